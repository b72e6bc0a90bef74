// What the kernels share that make a pass over the labels. Each gathers `Totals` by itself, and adds them to the table.
//
// Parameters
//   PASS         Its name in measure/totals.cl, after PASS_.
//   WORDS        The totals of a label in this pass.
//   LABEL        The type of the labels.
//   args.keep    The bits of a label that count.
//   args.first   The lowest label that is measured.
//   args.rows    The labels that the table has room for.
//   args.origin  The place of the first element in the whole array.
//   io->totals   The table. It starts as 0 for sums, and with all bits set for minima.
//   load, load1  The label of an element, and its value.

#include "measure/totals.cl"

#define PASS_EXTREMES 0
#define PASS_SUMS 1
#define PASS_LOW_WORDS 2
#define PASS_POSITIONS 3
#define PASS_DEVIATIONS 4

#define TAKES_SUMS (PASS == PASS_SUMS || PASS == PASS_DEVIATIONS)
#if TAKES_SUMS
typedef long Total;
#define NO_TOTAL 0
#else
typedef uint Total;
#define NO_TOTAL NO_MINIMUM
#endif

typedef struct {
  Total words[WORDS];
} Totals;

// What earlier passes have found out about a label.
typedef struct {
  Centring centring;
  Key extremes[2];
} LabelFacts;

INLINE LABEL labelAt(const Io* io, Position at) { return load(io, at) & (LABEL)io->args->keep; }

INLINE bool isMeasured(const Arguments* args, LABEL label) {
  // One comparison, and in 32 bits where that is enough.
  if (sizeof(LABEL) > 4) return (ulong)label - args->first < (ulong)(args->rows - args->first);
  const uint end = (LABEL)-1 < 0 ? min((ulong)args->rows, 1UL << 31) : (ulong)args->rows;
  return (uint)label - (uint)args->first < end - (uint)args->first;
}

INLINE void clearTotals(Totals* totals) { UNROLL for (int k = 0; k < WORDS; ++k) totals->words[k] = NO_TOTAL; }

INLINE LabelFacts factsOfLabel(const Io* io, Index b, Index label) {
  const LabelRow row = {b, label};
  LabelFacts facts = {{0, 0, 0}, {0, 0}};
  if (PASS == PASS_SUMS && RANGE_AT >= 0) facts.centring.scale = valueScale(io, row);
  if (PASS == PASS_DEVIATIONS) facts.centring = centringOf(io, row);
  if (!TAKES_SUMS && PASS != PASS_EXTREMES) {
    UNROLL for (int side = 0; side < 2; ++side) facts.extremes[side] = extremeKey(io, row, side);
  }
  return facts;
}

INLINE Dims placeInWhole(const Arguments* args, Position at) {
  const Dims place = {0, at.z + args->origin.z, at.y + args->origin.y, at.x + args->origin.x, 0};
  return place;
}

INLINE void addTerm(Totals* totals, int word, Total term) {
  totals->words[word] = TAKES_SUMS ? totals->words[word] + term : min(totals->words[word], term);
}

INLINE void addDigits(const Arguments* args, Totals* totals, int first, Work term) {
  // The extremes tell of NaN and infinities.
  term = fabs(term) < 1 ? term : 0;
  UNROLL for (int k = 0; k < DIGITS; ++k) {
    term *= args->radix;
    const int digit = (int)term;
    term -= digit;
    addTerm(totals, first + k, digit);
  }
}

// What does not depend on the values, for `length` elements along x.
INLINE void addPlaces(const Arguments* args, Totals* totals, Position first, Index length) {
  const Dims place = placeInWhole(args, first);
  if (PASS == PASS_SUMS) addTerm(totals, 0, length);
  UNROLL for (int axis = 0; axis < RANK; ++axis) {
    const Index start = alongAxis(place, axis), last = start + (axis == RANK - 1 ? length - 1 : 0);
    if (PASS == PASS_SUMS && PLACES_AT >= 0) addTerm(totals, PLACES_AT + axis, ((ulong)start + last) * length / 2);
    if (PASS == PASS_EXTREMES && BOX_AT >= 0) {
      addTerm(totals, BOX_AT + axis, (uint)start);
      addTerm(totals, BOX_AT + RANK + axis, ~(uint)(last + 1));
    }
  }
}

INLINE void addValue(const Arguments* args, Totals* totals, const LabelFacts* facts, Position at, Number value) {
  const Dims place = placeInWhole(args, at);
  if (PASS == PASS_SUMS) {
    const Work scaled = value * facts->centring.scale * facts->centring.scale;
    if (SUM_AT >= 0 && IS_FLOAT) addDigits(args, totals, SUM_AT, scaled);
    if (SUM_AT >= 0 && !IS_FLOAT) addTerm(totals, SUM_AT, value);
    UNROLL for (int axis = 0; axis < (MOMENTS_AT >= 0 ? RANK : 0); ++axis) {
      addDigits(args, totals, MOMENTS_AT + axis * DIGITS, scaled * (alongAxis(place, axis) * args->placeScale));
    }
  } else if (PASS == PASS_DEVIATIONS) {
    const Work distance = distanceFromCentre(&facts->centring, value) * facts->centring.factor;
    addDigits(args, totals, 0, distance);
    addDigits(args, totals, DIGITS, distance * distance);
  } else {
    const uint number = ((uint)place.z * (uint)args->whole.y + (uint)place.y) * (uint)args->whole.x + (uint)place.x;
    UNROLL for (int side = 0; side < 2; ++side) {
      const Key key = sidedKey(value, side), extreme = facts->extremes[side];
      if (PASS == PASS_EXTREMES && RANGE_AT >= 0) addTerm(totals, RANGE_AT + side, highWordOfKey(key));
      if (PASS == PASS_POSITIONS) addTerm(totals, side, key == extreme ? number : NO_MINIMUM);
      if (PASS == PASS_LOW_WORDS) {
        addTerm(totals, side, highWordOfKey(key) == highWordOfKey(extreme) ? (uint)key : NO_MINIMUM);
      }
    }
  }
}

// Adds a term to a total that others may add to.
#if !TAKES_SUMS
INLINE void addToTotal(volatile global Total* total, Total term) {
  if (term != NO_TOTAL) atomic_min(total, term);
}
#elif defined(cl_khr_int64_base_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
INLINE void addToTotal(volatile global Total* total, Total term) {
  if (term != NO_TOTAL) atom_add(total, term);
}
#else
// Whoever makes the low word wrap carries.
INLINE void addToTotal(volatile global Total* total, Total term) {
  if (term == NO_TOTAL) return;
  volatile global uint* const words = (volatile global uint*)total;
  const uint carry = atomic_add(words, (uint)term) > ~(uint)term, high = (uint)((ulong)term >> 32) + carry;
  if (high != 0) atomic_add(words + 1, high);
}
#endif

// `row` counts through the batch.
INLINE void addToTable(const Io* io, Index row, const Totals* totals) {
  UNROLL for (int k = 0; k < WORDS; ++k) addToTotal(io->totals + row * WORDS + k, totals->words[k]);
}
