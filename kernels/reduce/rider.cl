// A reduction that rides on the store of another kernel. Each work-item reduces what it stores, and leaves one part for
// an ordinary reduction to finish. A sum keeps its rounding error. Huge values, infinities and NaN go into a second
// sum, scaled down, so that no part overflows.
//
// Parameters
//   RIDERS           How many ride on the store.
//   EACH_RIDER       Calls DO(number, kind, parts) for each, with one of the kinds below.
//   [RIDES_IN_ROWS]  The store only collects a piece of a row, as common/rider_rows.cl says.
//   io->riders       Their state.
//   [io->riderParts0, io->riderParts1, io->riderParts2, io->riderParts3]
//                    For each, the parts of all work-items.

#include "common/loop_hints.cl"
#include "reduce/safe_range.cl"

#define RIDES_SUM 0
#define RIDES_MIN 1
#define RIDES_MAX 2

// Values below this can be added up over any array.
#define ORDINARY_LIMIT (SAFE_RANGE * 0x1p-30f)
#define RIDER_ROW 8192
#define RIDER_LANES 32
#define RIDER_BLOCK (4 * RIDER_LANES)

// The GPUs with matrix units add doubles about as quickly as floats, which needs no branch and no compensation.
#if HAS_MATRIX_UNITS && !defined(DOUBLE) && !defined(RIDES_IN_ROWS)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define RIDES_IN_DOUBLE 1
#else
#define RIDES_IN_DOUBLE 0
#endif

typedef struct {
  Work total, compensation;
} RiderSum;

typedef struct {
  RiderSum ordinary, huge;  // An extreme has only the first total.
#if RIDES_IN_DOUBLE
  double wide;
#endif
#ifdef RIDES_IN_ROWS
  Index first;
  Work totals[RIDER_LANES], compensations[RIDER_LANES];
  Work row[RIDER_ROW + RIDER_BLOCK];
#endif
} Rider;

INLINE Work neutralOfRider(const int kind) { return kind == RIDES_SUM ? 0 : kind == RIDES_MIN ? INFINITY : -INFINITY; }

INLINE Work joinRidden(const int kind, Work a, Work b) {
  return kind == RIDES_SUM ? a + b : (kind == RIDES_MIN ? a < b : a > b) | (a != a) ? a : b;
}

INLINE bool isOrdinary(Work value) { return (value < ORDINARY_LIMIT) & (value > -ORDINARY_LIMIT); }

// Kahan's sum.
INLINE void addRidden(const int kind, Work* total, Work* compensation, Work value) {
  const Work term = kind == RIDES_SUM ? value + *compensation : value, next = joinRidden(kind, term, *total);
  *compensation = kind == RIDES_SUM ? term - (next - *total) : 0;
  *total = next;
}

// Knuth's, which also suits a term as large as the total.
INLINE void addExactly(RiderSum* sum, Work value) {
  const Work next = sum->total + value, taken = next - sum->total;
  sum->compensation += (sum->total - (next - taken)) + (value - taken);
  sum->total = next;
}

INLINE void takeRidden(Rider* rider, const int kind, Work value) {
  if (kind != RIDES_SUM || fabs(value) < ORDINARY_LIMIT) {
    addRidden(kind, &rider->ordinary.total, &rider->ordinary.compensation, value);
  } else {
    addExactly(&rider->huge, value * (1 / SAFE_RANGE));
  }
}

INLINE void openRider(Rider* rider, const int kind) {
  rider->ordinary.total = neutralOfRider(kind);
  rider->ordinary.compensation = rider->huge.total = rider->huge.compensation = 0;
#if RIDES_IN_DOUBLE
  rider->wide = 0;
#endif
#ifdef RIDES_IN_ROWS
  for (int lane = 0; lane < RIDER_LANES; ++lane)
    rider->totals[lane] = neutralOfRider(kind), rider->compensations[lane] = 0;
#endif
}

// The store calls this for each element.
INLINE void ride(Rider* rider, const int kind, Index i, Work value) {
#ifdef RIDES_IN_ROWS
  rider->row[i - rider->first] = value;
#elif RIDES_IN_DOUBLE
  if (kind == RIDES_SUM) rider->wide += value;
  if (kind != RIDES_SUM) takeRidden(rider, kind, value);
#else
  takeRidden(rider, kind, value);
#endif
}

#ifdef RIDES_IN_ROWS
INLINE void takeRiddenRow(Rider* rider, const int kind, int count) {
  Work* const row = rider->row;
  const int whole = ROUND_UP(count, RIDER_BLOCK);
  for (int j = count; j < whole; ++j) row[j] = neutralOfRider(kind);
  int allOrdinary = 1;
  VECTORISED for (int j = 0; j < (kind == RIDES_SUM ? whole : 0); ++j) allOrdinary &= isOrdinary(row[j]);
  ROLLED for (int j = 0; !allOrdinary && j < count; ++j) {
    if (isOrdinary(row[j])) continue;
    takeRidden(rider, kind, row[j]);
    row[j] = 0;
    // Over a CPU's long sums, the compensation would grow until it rounds.
    const Work rest = rider->huge.compensation;
    if (rest == rest) rider->huge.compensation = 0, addExactly(&rider->huge, rest);
  }
  ROLLED for (const Work* block = row; block < row + whole; block += RIDER_BLOCK) {
    VECTORISED ROLLED for (int lane = 0; lane < RIDER_LANES; ++lane) {
      const Work first = joinRidden(kind, block[lane], block[lane + RIDER_LANES]);
      const Work second = joinRidden(kind, block[lane + 2 * RIDER_LANES], block[lane + 3 * RIDER_LANES]);
      addRidden(kind, rider->totals + lane, rider->compensations + lane, joinRidden(kind, first, second));
    }
  }
}
#endif

// A sum's part is a total and its compensation. If they are scaled down, the smaller comes first.
INLINE void closeRider(Rider* rider, const int kind, global Work* parts, Index item) {
#if RIDES_IN_DOUBLE
  if (kind == RIDES_SUM) {
    const bool isHuge = !(fabs(rider->wide) < ORDINARY_LIMIT);
    const double wide = isHuge ? rider->wide * (1 / SAFE_RANGE) : rider->wide;
    const RiderSum split = {(float)wide, (float)(wide - (float)wide)};
    if (isHuge) rider->huge = split;
    if (!isHuge) rider->ordinary = split;
  }
#endif
  RiderSum sum = rider->ordinary;
#ifdef RIDES_IN_ROWS
  ROLLED for (int lane = 0; lane < RIDER_LANES; ++lane) {
    if (kind == RIDES_SUM) addExactly(&sum, rider->totals[lane]), sum.compensation += rider->compensations[lane];
    if (kind != RIDES_SUM) sum.total = joinRidden(kind, sum.total, rider->totals[lane]);
  }
#endif
  if (kind != RIDES_SUM) {
    parts[item] = sum.total;
    return;
  }
  const bool isScaled = rider->huge.total != 0 || rider->huge.compensation != 0;
  RiderSum part = {isScaled ? rider->huge.total : sum.total, 0};
  const Work rest = isScaled ? rider->huge.compensation + sum.total * (1 / SAFE_RANGE) : sum.compensation;
  // An infinity has left a compensation of NaN.
  if (rest == rest) addExactly(&part, rest);
  const bool swaps = isScaled && rest == rest;
  ((global JOIN(WORK, 2)*)parts)[item] =
      (JOIN(WORK, 2))(swaps ? part.compensation : part.total, swaps ? part.total : part.compensation);
}

#define OPEN_RIDER(number, kind, parts) openRider(riders + number, kind);
#define TAKE_RIDDEN_ROW(number, kind, parts) takeRiddenRow(io->riders + number, kind, ridden);
#define CLOSE_RIDER(number, kind, parts) \
  closeRider(io->riders + number, kind, (global Work*)io->parts, GROUP_SIZE == 1 ? group : itemNumber(group));
