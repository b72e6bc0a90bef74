// A work-item walks down a column, and gathers totals in registers until it meets another measured label. They then go
// to a slot of local memory, which the first label that hashes to it keeps. Others try a second slot, and then go
// straight to the table. So a group adds a large object to the table a few times, however many of its elements it has.
//
//   0 1 2 3 4 5 6     the work-item of each element, with args.stripRows = 2
//   0 1 2 3 4 5 6
//   7 8 9 a b c d
//
// Parameters
//   SLOTS           The labels that local memory holds, a power of two.
//   RUN             The rows that a work-item loads before it looks at the first.
//   args.stripRows  The rows of a work-item, a multiple of that.
//   args.copies     The slots of one label among 32 neighbouring work-items, which would otherwise queue for one.

#include "measure/accumulating.cl"

#define FREE_SLOT 0xffffffffU
// So many labels in a row get slots in a row, and so reach the table in whole lines of memory.
#define CLUSTER_LABELS 16
#define TOTAL_HALVES (TAKES_SUMS ? 2 : 1)
// A group has at most 2^15 elements, whose terms have 32 bits. So neither half of a sum overflows, and none carries.
#define LOW_HALF_BITS 17
// Being odd, it spreads the slots over all banks.
#define TOTALS_PITCH (WORDS | 1)

typedef struct {
  uint rows[SLOTS], halves[TOTAL_HALVES][SLOTS * TOTALS_PITCH];
} LocalTotals;

INLINE void addToHalves(local LocalTotals* slots, int word, Total term) {
#if TAKES_SUMS
  const uint high = term >> LOW_HALF_BITS;
  atomic_add(&slots->halves[0][word], (uint)term & ((1U << LOW_HALF_BITS) - 1));
  if (high != 0) atomic_add(&slots->halves[1][word], high);
#else
  atomic_min(&slots->halves[0][word], term);
#endif
}

INLINE Total joinedHalves(const local LocalTotals* slots, int word) {
#if TAKES_SUMS
  return (long)as_int(slots->halves[1][word]) * (1 << LOW_HALF_BITS) + slots->halves[0][word];
#else
  return slots->halves[0][word];
#endif
}

INLINE void addToSlot(const Io* io, local LocalTotals* slots, Index row, const Totals* totals) {
  // Fibonacci hashing spreads the clusters, also those that are a row of objects apart.
  const uint copies = io->args->copies, copy = (uint)get_local_id(0) % 32 * copies / 32,
             cluster = (uint)row / CLUSTER_LABELS;
  uint slot = (cluster * 0x9e3779b1U / (0xffffffffU / SLOTS + 1) + (uint)row % CLUSTER_LABELS) % SLOTS ^ copy;
  uint owner = atomic_cmpxchg(slots->rows + slot, FREE_SLOT, (uint)row);
  if (owner != FREE_SLOT && owner != (uint)row) {
    slot = (slot + (2 * cluster + 1) * copies * CLUSTER_LABELS) % SLOTS;
    owner = atomic_cmpxchg(slots->rows + slot, FREE_SLOT, (uint)row);
  }
  if (owner != FREE_SLOT && owner != (uint)row) {
    addToTable(io, row, totals);
    return;
  }
  UNROLL for (int k = 0; k < WORDS; ++k) addToHalves(slots, slot * TOTALS_PITCH + k, totals->words[k]);
}

INLINE void measureColumn(const Io* io, local LocalTotals* slots, Position at) {
  const Arguments* const args = io->args;
  const Index end = min(at.y + args->stripRows, args->extent.y), firstRow = at.b * args->rows;
  Index current = -1;
  LabelFacts facts = {{0, 0, 0}, {0, 0}};
  Totals totals;
  clearTotals(&totals);
  ROLLED for (Index first = at.y; first < end; first += RUN) {
    LABEL labels[RUN];
    Number values[RUN];
    UNROLL for (int k = 0; k < RUN; ++k) {
      at.y = min(first + k, end - 1);
      labels[k] = labelAt(io, at);
      values[k] = load1(io, at);
    }
    UNROLL for (int k = 0; k < RUN; ++k) {
      at.y = first + k;
      if (at.y >= end || !isMeasured(args, labels[k])) continue;
      if ((Index)labels[k] != current) {
        if (current >= 0) addToSlot(io, slots, firstRow + current, &totals);
        current = labels[k];
        facts = factsOfLabel(io, at.b, current);
        clearTotals(&totals);
      }
      addPlaces(args, &totals, at, 1);
      addValue(args, &totals, &facts, at, values[k]);
    }
  }
  if (current >= 0) addToSlot(io, slots, firstRow + current, &totals);
}

KERNEL measure_gpu(PARAMETERS) {
  local LocalTotals slots;
  BEGIN;
  for (int slot = get_local_id(0); slot < SLOTS; slot += GROUP_SIZE) slots.rows[slot] = FREE_SLOT;
  for (int k = get_local_id(0); k < SLOTS * TOTALS_PITCH; k += GROUP_SIZE) {
    slots.halves[0][k] = slots.halves[TOTAL_HALVES - 1][k] = NO_TOTAL;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  Index b = itemNumber(group);
  const Index x = takeDigit(&b, args.extent.x);
  const Index y = takeDigit(&b, (args.extent.y + args.stripRows - 1) / args.stripRows) * args.stripRows;
  const Index z = takeDigit(&b, args.extent.z);
  if (b < args.extent.b) measureColumn(io, &slots, position(b, z, y, x, 0, 1));
  barrier(CLK_LOCAL_MEM_FENCE);

  // Neighbouring work-items take the totals of one label, which are neighbours in the table.
  for (int k = get_local_id(0); k < SLOTS * WORDS; k += GROUP_SIZE) {
    const uint row = slots.rows[k / WORDS];
    if (row == FREE_SLOT) continue;
    addToTotal(io->totals + (Index)row * WORDS + k % WORDS, joinedHalves(&slots, k / WORDS * TOTALS_PITCH + k % WORDS));
  }
  // Without it, PoCL 3 sends every work-item down the branch that the first one takes.
  barrier(CLK_LOCAL_MEM_FENCE);
}
