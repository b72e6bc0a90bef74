// What every transform kernel reads and writes. The axis is cut into segments, each with a transform of its own. A
// kernel does one step of Stockham's algorithm, or the whole transform. Its unit of work is a line: values of a segment
// that lie a stride apart. It multiplies them by the twiddle factors of the steps so far, and transforms them. On a
// ROUND_TRIP it then changes them, and does the first step of the inverse, which leaves conjugates.
//
//   a segment of 12, in 3 lines of 4     a b c a b c a b c a b c
//   after the first step                 A A A A B B B B C C C C
//
// Parameters
//   AXIS                         The axis of the transform.
//   RADIX                        The values in a line.
//   WHOLE                        A line is the whole transform.
//   ROUND_TRIP                   The spectrum is multiplied by LOAD_SPECTRUM, or goes through a formula.
//   [SINE]                       Given where the kernel meets the reals of a cosine or sine transform.
//   [STORES_IN_PLACE]            The first of two steps leaves each line where it was: A B C A B C A B C A B C.
//   [LOADS_IN_ORDER]             So each line of the second lies together.
//   [FOLD]                       Given for a step of a folded real transform: which of those that are listed below.
//   FROM, TO                     The packings of the input and of the output, which are listed below.
//   PACKED_VALUES                Half the real elements of a NEIGHBOURS or HALF packing. Without a chirp it is RADIX.
//   RUNS_OUT                     Some values lie past args.fromCount, and are 0.
//   CROPS                        Some outputs are not stored.
//   SKIPS                        args.skip is not 0.
//   CHIRP_IN, CHIRP_OUT          The input is multiplied by Bluestein's chirp, and the output by its conjugate.
//   [LOAD_CHIRP]                 Then that chirp.
//   [LOAD_SPLIT_ROOT]            After the first step, the twiddle factors: 2^args.fineBits single steps, then
//                                multiples of that.
//   [LOAD_HALF_ROOT]             For a HALF packing, the roots of twice the length.
//   [LOAD_SPECTRUM]              The factors of a product.
//   [args.spectrum]              Their shape, which repeats along the other axes.
//   [args.spectrumSign]          -1 to conjugate them, or else 1.
//   [ANY_OUTLIERS]               Given to the first and the last kernel of a convolution that keeps outliers apart.
//   [LOAD_CORRECTION]            For the last: what the outliers add to each output.
//   args.lines, args.lineCounts  The lines in all, and along each axis.
//   args.inverses, args.shifts   For each of those counts: a number below 2^30, doubled and multiplied by the first,
//                                has their quotient from bit 32 plus the second on.
//   args.length, args.stride     The length of a transform, and that divided by RADIX.
//   args.done                    The product of the earlier steps' radices.
//   args.fineBits                See LOAD_SPLIT_ROOT.
//   args.points                  The length that a chirp or a HERMITIAN packing belongs to.
//   args.fromStep, args.toStep   The elements from one segment to the next.
//   args.fromCount               The elements of the input along the axis.
//   args.fromSign                -1 to conjugate the input, or else 1.
//   args.skip                    The element of a segment's result that the output begins with.
//   args.gain                    The factors of an output's real and imaginary part.

#include "common/axis.cl"
#include "fourier/fourier_pairs.cl"
#ifdef ANY_OUTLIERS
#include "fourier/outliers.cl"
#endif
#ifdef FOLD
#include "fourier/fourier_folds.cl"
#endif
#ifdef SINE
#include "fourier/fourier_cosines.cl"
#endif

// How the values lie in the arrays that they come FROM and go TO; see ops/fourier/line_pass.hpp.
#define COMPLEX 0
#define REAL 1
#define NEIGHBOURS 2
#define SEGMENTS 3
#define HALF 4
#define HERMITIAN 5

// The steps of a folded transform. Those of the inverse also have STORES_IN_PLACE and LOADS_IN_ORDER.
#define FORWARD_ROWS 1
#define FORWARD_COLUMNS 2
#define INVERSE_COLUMNS 3
#define INVERSE_ROWS 4
#ifndef FOLD
#define FOLD 0
#endif

#define LENGTH (WHOLE ? RADIX : io->args->length)
#define STRIDE (WHOLE ? 1 : io->args->stride)

typedef struct {
  Position at;
  Index segment, first;
  bool exists;  // A line past the last reads that one, and writes nothing.
} Line;

// A work-item of a GPU has few values, and would feel three true divisions.
INLINE Index takeCount(Index* number, Index count, Index inverse, Index shift) {
  if (sizeof(Index) > sizeof(uint)) return takeDigit(number, count);
  const Index rest = (uint)((ulong)(2 * (uint)*number) * (uint)inverse >> 32) >> shift, digit = *number - rest * count;
  *number = rest;
  return digit;
}

#define TAKE_COUNT(dim) takeCount(&number, io->args->lineCounts.dim, io->args->inverses.dim, io->args->shifts.dim)

INLINE Line findLine(const Io* io, Index number) {
  Line line;
  line.exists = number < io->args->lines;
  number = min(number, io->args->lines - 1);
  const Index c = takeDigit(&number, CHANNELS), x = TAKE_COUNT(x), y = TAKE_COUNT(y), z = TAKE_COUNT(z);
  line.at = position(number, z, y, x, c, CHANNELS);
  line.segment = line.at.AXIS;
  line.first = takeDigit(&line.segment, STRIDE);
  return line;
}

#ifdef LOAD_SPLIT_ROOT
// The twiddle factor of the line's value r, from the earlier steps. Those of two values multiply to that of their sum.
INLINE Pair twiddleOf(const Io* io, const Line* line, int r) {
  const Index done = io->args->done, bits = io->args->fineBits, fine = (Index)1 << bits;
  const Index power = line->first % done * (STRIDE / done) * r;
  return times(ENTRY(LOAD_SPLIT_ROOT, power & (fine - 1)), ENTRY(LOAD_SPLIT_ROOT, fine + (power >> bits)));
}
#endif

#ifdef LOAD_CHIRP
INLINE Pair chirpAt(const Io* io, Index i) { return ENTRY(LOAD_CHIRP, min(i, io->args->points - 1)); }
#endif

#ifdef LOAD_SPECTRUM
INLINE Pair factorOf(const Io* io, const Line* line, int k) {
  const Dims period = io->args->spectrum;
  Position at = position(0, line->at.z % period.z, line->at.y % period.y, line->at.x % period.x, 0, 1);
  at.AXIS = line->first + k * STRIDE;
  return LOAD_SPECTRUM(io, position(at.b, at.z, at.y, at.x, 0, 1));
}

// The product, ready for the inverse transform.
INLINE Pair withFactor(const Io* io, Pair value, Pair factor) {
  return conjugate(times(value, (Pair)(factor.x, factor.y * io->args->spectrumSign)));
}
#endif

// ---- Reading, in two halves, so that a GPU has all its reads in flight before it waits for one ----

#if FROM == REAL || FROM == NEIGHBOURS || FROM == SEGMENTS
typedef Work Element;
#define AS_ELEMENT(pair) (pair).x
#else
typedef Pair Element;
#define AS_ELEMENT(pair) (pair)
#endif

#ifdef COSINE_FROM
#define LOAD_ELEMENT(at) AS_ELEMENT(loadReals(io, at))
#define PREFETCH_ELEMENT prefetchLoadReals
#else
#define LOAD_ELEMENT(at) load(io, at)
#define PREFETCH_ELEMENT prefetchLoad
#endif

#define TWO_READS (FROM == NEIGHBOURS || FROM == SEGMENTS || FROM == HALF)

typedef struct {
  Element first, second;
} Reads;

// Where the first or second element for the line's value r lies along the axis.
INLINE Index sourceOf(const Io* io, const Line* line, int r, const int second) {
  const Index i = line->first + r * STRIDE, points = io->args->points;
#if FOLD == FORWARD_COLUMNS
  Index inSegment = foldedPlace(r, RADIX, line->first, STRIDE);
#elif FOLD == INVERSE_ROWS
  Index inSegment = foldedPlace(line->first, STRIDE, min((Index)r, (Index)RADIX - r), RADIX);
#elif defined(LOADS_IN_ORDER)
  Index inSegment = line->first * RADIX + r;
#else
  Index inSegment = i;
#endif
  if (FROM == NEIGHBOURS) inSegment = 2 * i + second;
  if (FROM == SEGMENTS) inSegment = i + second * (io->args->fromStep / 2);
  if (FROM == HALF && CHIRP_IN) inSegment = min(i, (Index)PACKED_VALUES);
  if (FROM == HALF && second) inSegment = PACKED_VALUES - inSegment;
  if (FROM == HERMITIAN && !CHIRP_IN) inSegment = min(i, points - i);
  return line->segment * io->args->fromStep + inSegment;
}

INLINE Position sourcePosition(const Io* io, const Line* line, int r, const int second) {
  const Index source = sourceOf(io, line, r, second);
  return movedAlong(line->at, RUNS_OUT ? min(source, io->args->fromCount - 1) : source);
}

INLINE Reads readValue(const Io* io, const Line* line, int r) {
  Reads reads;
  reads.first = LOAD_ELEMENT(sourcePosition(io, line, r, 0));
  reads.second = TWO_READS ? LOAD_ELEMENT(sourcePosition(io, line, r, 1)) : reads.first;
  return reads;
}

// What the first kernel of a convolution needs to take a line's outliers as 0.
typedef struct {
  Work bound;
  bool found;
} Outliers;

INLINE Outliers watchOutliers(const Io* io, const Line* line) {
  Outliers outliers = {0, false};
#ifdef LOAD_BOUND
  outliers.bound = BOUND_AT(line->at);
#endif
  return outliers;
}

INLINE Pair makeValue(const Io* io, const Line* line, int r, Reads reads, Outliers* outliers) {
  const Index i = line->first + r * STRIDE;
  Element first = reads.first, second = reads.second;
  if (RUNS_OUT && sourceOf(io, line, r, 0) >= io->args->fromCount) first = 0;
  if (RUNS_OUT && sourceOf(io, line, r, TWO_READS) >= io->args->fromCount) second = 0;
#ifdef LOAD_BOUND
  outliers->found |= isOutlier(first, outliers->bound) | isOutlier(second, outliers->bound);
  first = isOutlier(first, outliers->bound) ? 0 : first;
  second = isOutlier(second, outliers->bound) ? 0 : second;
#endif
#if FOLD == INVERSE_ROWS
  // A value and its mirror are conjugates once each has its twiddle factor.
  Pair value = 2 * r > RADIX ? conjugate(times(first, twiddleOf(io, line, RADIX))) : first;
#elif FROM == COMPLEX
  Pair value = first;
#elif FROM == HERMITIAN
  const Index points = io->args->points;
  // Only real parts come out. So a chirp, which is shorter for fewer inputs, takes a bin twice in place of its mirror.
  if (CHIRP_IN && i > 0 && 2 * i != points) first *= 2;
  Pair value = (Pair)(first.x, i == 0 || 2 * i == points ? 0 : 2 * i < points ? first.y : -first.y);
#elif FROM == HALF
  if (i == 0) first.y = second.y = 0;
  Pair value = CHIRP_IN && i >= PACKED_VALUES ? (Pair)(0) : joinBins(first, second, ENTRY(LOAD_HALF_ROOT, i));
#else
  Pair value = (Pair)(first, TWO_READS ? second : 0);
#endif
  if (FROM != REAL && FROM != NEIGHBOURS && FROM != SEGMENTS) value.y *= io->args->fromSign;
#if CHIRP_IN
  value = times(value, chirpAt(io, i));
#endif
  return value;
}

INLINE void flagOutliers(const Io* io, bool found) {
#if defined(LOAD_BOUND) && !defined(LOAD_CORRECTION)
  if (found) atomic_xchg(&ANY_OUTLIERS, 1u);
#endif
}

// ---- Writing ----

#if TO == COMPLEX || TO == HALF
typedef Pair Output;
#define AS_PAIR(output) (output)
#else
typedef Work Output;
#define AS_PAIR(output) (Pair)(output, 0)
#endif

// `store`, its two halves, and the length of the output along the axis.
#ifdef COSINE_TO
#define STORE_OUTPUT(at, output) storeReals(io, at, AS_PAIR(output))
#define PREFETCH_OUTPUT prefetchStoreReals
#define REQUEST_FOR_OUTPUT(at) 0
#define STORE_OUTPUT_WITH(at, output, requested) STORE_OUTPUT(at, output), (void)(requested)
#define OUTPUT_COUNT io->args->toStep
typedef int ForOutput;
#else
#define STORE_OUTPUT(at, output) store(io, at, output)
#define PREFETCH_OUTPUT prefetchStore
#define REQUEST_FOR_OUTPUT(at) requestForStore(io, at)
#define STORE_OUTPUT_WITH(at, output, requested) storeWith(io, at, output, requested)
#define OUTPUT_COUNT io->args->extent.AXIS
typedef ForStore ForOutput;
#endif

// A line's outputs, each of one element or two. With NEIGHBOURS and HALF they are not one for each value.
#define OUTPUTS (TO == NEIGHBOURS ? 2 * PACKED_VALUES : TO == HALF ? PACKED_VALUES / 2 + 1 : RADIX)
#define ELEMENTS (TO == SEGMENTS || TO == HALF ? 2 : 1)

// The values that output k is made of.
#define OWN_VALUE(k) (TO == NEIGHBOURS ? (k) / 2 : (k))
#define MIRROR_VALUE(k) (TO != HALF || (k) == 0 ? 0 : PACKED_VALUES - (k))

// The line's output k within its segment.
INLINE Index placeOf(const Io* io, const Line* line, int k) {
#if defined(STORES_IN_PLACE)
  return line->first + k * STRIDE;
#elif defined(LOAD_SPLIT_ROOT) && !ROUND_TRIP
  const Index done = io->args->done, low = line->first % done;
  return (line->first - low) * RADIX + low + k * done;
#else
  return line->first * RADIX + k;
#endif
}

typedef struct {
  Position at;
  bool exists;
} Target;

// Such a bin is stored as its mirror.
INLINE bool isPastHalf(const Io* io, const Line* line, int k) {
  return FOLD == FORWARD_COLUMNS && 2 * placeOf(io, line, k) > LENGTH;
}

INLINE Target findTarget(const Io* io, const Line* line, int k, const int second) {
#if FOLD == FORWARD_ROWS
  const Target target = {movedAlong(line->at, foldedPlace(line->first, STRIDE, k, RADIX)), 2 * k <= RADIX};
#elif FOLD == FORWARD_COLUMNS || FOLD == INVERSE_COLUMNS
  const Target target = {movedAlong(line->at, foldedPlace(k, RADIX, line->first, STRIDE)),
                         !(isPastHalf(io, line, k) && isOwnMirror(line->first, STRIDE))};
#else
  const Index step = io->args->toStep, kept = TO == SEGMENTS ? step / 2 : step;
  Index i = TO == HALF && second ? PACKED_VALUES - k : placeOf(io, line, k);
  if (SKIPS) i += (i < io->args->skip ? (TO == NEIGHBOURS ? 2 * LENGTH : LENGTH) : 0) - io->args->skip;
  const Index first = line->segment * step + (TO == SEGMENTS && second ? kept : 0);
  const Target target = {movedAlong(line->at, first + i), (!CROPS || i < min(kept, OUTPUT_COUNT - first)) &&
                                                              !(TO == HALF && second && 2 * k == PACKED_VALUES)};
#endif
  return target;
}

INLINE Output makeElement(const Io* io, const Line* line, int k, const int second, Pair value, Pair mirror) {
#if CHIRP_OUT && TO == HALF
  value = times(conjugate(value), chirpAt(io, k));
  mirror = times(conjugate(mirror), chirpAt(io, MIRROR_VALUE(k)));
#elif CHIRP_OUT
  value = times(value, conjugate(chirpAt(io, placeOf(io, line, OWN_VALUE(k)))));
#endif
#if TO == HALF
  value = splitBin(value, mirror, ENTRY(LOAD_HALF_ROOT, k), second);
#endif
  value *= (Pair)(io->args->gain[0], io->args->gain[1]) / (TO == HALF ? 2 : 1);
#if TO == COMPLEX || TO == HALF
  return isPastHalf(io, line, k) ? conjugate(value) : value;
#else
  return (TO == NEIGHBOURS ? k % 2 : second) ? value.y : value.x;
#endif
}

#ifdef LOAD_CORRECTION
#define CORRECTS (ANY_OUTLIERS != 0)
#define CORRECTED(element, at) ((MANY_OUTLIERS ? 0 : (element)) + LOAD_CORRECTION(io, at))
#else
#define CORRECTS false
#define CORRECTED(element, at) (element)
#endif

INLINE void writeOutput(const Io* io, const Line* line, int k, Pair value, Pair mirror, bool corrects) {
  UNROLL for (int second = 0; second < ELEMENTS; ++second) {
    const Target target = findTarget(io, line, k, second);
    if (!target.exists) continue;
    const Output element = makeElement(io, line, k, second, value, mirror);
    STORE_OUTPUT(target.at, corrects ? CORRECTED(element, target.at) : element);
  }
}
