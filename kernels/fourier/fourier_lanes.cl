// How a CPU takes LANES lines into the lanes of vectors, and out again. Moving single elements takes most of the time,
// so the packings' arithmetic is done on the vectors. Only a chirp and a Hermitian input, which differ by lane, are
// done singly.
//
// Parameters
//   args.batches                 So many times LANES lines move together, in longer runs of memory.
//   BATCHES                      A bound on that.
//   LOADS_ACROSS, STORES_ACROSS  Neighbours in the input, or in the output, belong to different lines.

#include "fourier/fourier_rows.cl"
#include "fourier/fourier_stages.cl"

// In vectors, moves along a line would be gathers and scatters, which are slower.
#define SINGLY LOOP_HINT("clang loop vectorize(disable) unroll(disable)")

// A batch of lines, with room for a half spectrum.
typedef Row Rows[RADIX + 1];

#define FOR_BATCHES ROLLED for (int batch = 0; batch < (BATCHES > 1 ? io->args->batches : 1); ++batch)

// The line that lies so many places on in memory, if the array goes on so far.
INLINE Line beside(Line line, int lane) {
  Dims axis = {0};
  axis.AXIS = 1;
  if (axis.x && CHANNELS == 1) {
    line.first += lane;
  } else {
    line.at = positionInRow(line.at.b, line.at.z, line.at.y, line.at.i + lane, CHANNELS);
  }
  return line;
}

// A row of such lines moves as one vector.
INLINE bool areSideBySide(const Line* lines) {
  const Line last = lines[LANES - 1], expected = beside(lines[0], LANES - 1);
  const Position a = movedAlong(last.at, 0), b = movedAlong(expected.at, 0);
  return last.exists && last.segment == expected.segment && last.first == expected.first && a.b == b.b && a.z == b.z &&
         a.y == b.y && a.i == b.i;
}

// The processor cannot foresee lines that lie across memory, so the outer two ask for their values so far ahead.
#define AHEAD (BATCHES > 1 ? 8 : 16)

// Visits every value of every line, in runs that stay within the cache whichever way the lines lie.
#define FOR_RUNS(index, count, across, lanes)                  \
  for (int start = 0; start < count; start += across ? 8 : 64) \
  ROLLED for (int lane = 0; lane < lanes; ++lane)              \
      SINGLY for (int index = start; index < min(start + (across ? 8 : 64), count); ++index)

// ---- Reading ----

#define READS_SINGLY (CHIRP_IN || FROM == HERMITIAN || FOLD == INVERSE_ROWS)

INLINE Element readElement(const Io* io, const Line* line, int r, const int second) {
  const Index source = sourceOf(io, line, r, second);
  if (RUNS_OUT && source >= io->args->fromCount) return 0;
  return LOAD_ELEMENT(movedAlong(line->at, source));
}

INLINE Pair readPair(const Io* io, const Line* line, int r) {
#if READS_SINGLY
  Outliers outliers = watchOutliers(io, line);
  return makeValue(io, line, r, readValue(io, line, r), &outliers);
#elif FROM == COMPLEX || FROM == HALF
  return readElement(io, line, r, 0);
#else
  return (Pair)(readElement(io, line, r, 0), TWO_READS ? readElement(io, line, r, 1) : 0);
#endif
}

INLINE void dropOutliers(const Io* io, const Line* lines, Row* rows) {
  Row bounds, found = {.whole = 0};
  ROLLED for (int lane = 0; lane < LANES; ++lane) bounds.pairs[lane] = watchOutliers(io, lines + lane).bound;
  ROLLED for (int r = 0; r < RADIX; ++r) {
    const Pairs values = rows[r].whole;
    found.whole = (values < bounds.whole) & (values > -bounds.whole) ? found.whole : (Pairs)(1);
    rows[r].whole = (values < bounds.whole) & (values > -bounds.whole) ? values : (Pairs)(0);
  }
  Pair sum = 0;
  ROLLED for (int lane = 0; lane < LANES; ++lane) sum += found.pairs[lane];
  flagOutliers(io, sum.x + sum.y > 0);
}

#define JOINS_BINS (FROM == HALF && !READS_SINGLY)
#define READS (RADIX + JOINS_BINS)
INLINE void prefetchRead(const Io* io, const Line* line, int r) {
  PREFETCH_ELEMENT(io, sourcePosition(io, line, r, 0));
}

INLINE void readLines(const Io* io, const Line* lines, Rows* restrict batches) {
  bool together[BATCHES];
  FOR_BATCHES together[batch] = LOADS_ACROSS && areSideBySide(lines + batch * LANES);
  ROLLED for (int r = 0; r < (LOADS_ACROSS ? READS : 0); ++r) FOR_BATCHES {
    if (!together[batch]) continue;
    const Line first = lines[batch * LANES], last = beside(first, LANES - 1);
    if (r + AHEAD < READS) prefetchRead(io, &first, r + AHEAD), prefetchRead(io, &last, r + AHEAD);
    for (int lane = 0; lane < LANES; ++lane) {
      const Line line = beside(first, lane);
      batches[batch][r].pairs[lane] = readPair(io, &line, r);
    }
  }
  FOR_BATCHES {
    if (!together[batch]) {
      FOR_RUNS(r, READS, LOADS_ACROSS, LANES) {
        batches[batch][r].pairs[lane] = readPair(io, lines + batch * LANES + lane, r);
      }
    }
#ifdef LOAD_BOUND
    dropOutliers(io, lines + batch * LANES, batches[batch]);
#endif
  }
}

// Value r of the lines, from the rows that were read.
INLINE Complex valuesOf(const Io* io, const Row* rows, int r) {
  Complex value = unzipped(rows + r);
#if JOINS_BINS
  Complex mirror = unzipped(rows + RADIX - r);
  if (r == 0) value.im = mirror.im = 0;
  const Complex difference = {value.re - mirror.re, value.im + mirror.im};
  const Complex odd = twiddled(difference, conjugate(ENTRY(LOAD_HALF_ROOT, r)));
  value.re = value.re + mirror.re - odd.im, value.im = value.im - mirror.im + odd.re;
#endif
  if (!READS_SINGLY && (FROM == COMPLEX || FROM == HALF)) value.im *= io->args->fromSign;
  return value;
}

// ---- Writing ----

INLINE void writePair(const Io* io, const Line* line, int k, const Row* row, int lane, bool corrects) {
#if CHIRP_OUT
  writeOutput(io, line, k, row[OWN_VALUE(k) - k].pairs[lane], row[MIRROR_VALUE(k) - k].pairs[lane], corrects);
#else
  UNROLL for (int part = 0; part < (TO == NEIGHBOURS || TO == SEGMENTS ? 2 : 1); ++part) {
    const Target target = TO == NEIGHBOURS ? findTarget(io, line, 2 * k + part, 0) : findTarget(io, line, k, part);
    if (!target.exists) continue;
#if TO == COMPLEX || TO == HALF
    const Output element = isPastHalf(io, line, k) ? conjugate(row->pairs[lane]) : row->pairs[lane];
#else
    const Output element = row->parts[lane][part];
#endif
    STORE_OUTPUT(target.at, corrects ? CORRECTED(element, target.at) : element);
  }
#endif
}

#define SPLITS_BINS (TO == HALF && !CHIRP_OUT)
#define WRITES (CHIRP_OUT ? OUTPUTS : RADIX + SPLITS_BINS)
INLINE void prefetchWrite(const Io* io, const Line* line, int k) {
  PREFETCH_OUTPUT(io, findTarget(io, line, TO == NEIGHBOURS && !CHIRP_OUT ? 2 * k : k, 0).at);
}

INLINE Pair gainOfRows(const Io* io) {
  return CHIRP_OUT ? (Pair)(1) : (Pair)(io->args->gain[0], io->args->gain[1]) / (TO == HALF ? 2 : 1);
}

#if SPLITS_BINS
// Leaves RADIX + 1 rows as memory holds them.
INLINE void splitRows(const Io* io, Row* rows) {
  ROLLED for (int k = 0; k < OUTPUTS; ++k) {
    const Complex value = rows[k].all, mirror = rows[MIRROR_VALUE(k)].all;
    const Complex even = {value.re + mirror.re, value.im - mirror.im};
    const Complex difference = {value.re - mirror.re, value.im + mirror.im};
    const Complex odd = twiddled(difference, ENTRY(LOAD_HALF_ROOT, k));
    const Complex lower = {even.re + odd.im, even.im - odd.re}, upper = {even.re - odd.im, -even.im - odd.re};
    zip(upper, gainOfRows(io), rows + RADIX - k);
    zip(lower, gainOfRows(io), rows + k);
  }
}
#endif

INLINE void writeLines(const Io* io, const Line* lines, int existing, const Rows* restrict batches) {
  const bool corrects = CORRECTS;
  bool together[BATCHES];
  FOR_BATCHES together[batch] = STORES_ACROSS && areSideBySide(lines + batch * LANES);
  ROLLED for (int k = 0; k < (STORES_ACROSS ? WRITES : 0); ++k) FOR_BATCHES {
    if (!together[batch]) continue;
    const Line first = lines[batch * LANES], last = beside(first, LANES - 1);
    if (k + AHEAD < WRITES) prefetchWrite(io, &first, k + AHEAD), prefetchWrite(io, &last, k + AHEAD);
    for (int lane = 0; lane < LANES; ++lane) {
      const Line line = beside(first, lane);
      writePair(io, &line, k, batches[batch] + k, lane, corrects);
    }
  }
  FOR_BATCHES {
    const int lanes = together[batch] ? 0 : min(existing - batch * LANES, LANES);
    FOR_RUNS(k, WRITES, STORES_ACROSS, lanes)
    writePair(io, lines + batch * LANES + lane, k, batches[batch] + k, lane, corrects);
  }
}
