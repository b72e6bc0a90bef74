// A group transforms some lines. The work-items of a line hold its values in registers, and exchange them through local
// memory between stages.
//
//   memory -> butterflies -> local memory -> butterflies -> ... -> butterflies -> memory
//
// Parameters
//   LINES                        The lines of a group.
//   ITEMS                        The work-items of a line.
//   HELD                         The most values that one of them holds.
//   FIRST_RADIX, LAST_RADIX      Those of the forward stages.
//   LIVE_INPUTS                  The inputs of a first butterfly that may be other than 0.
//   LIVE_OUTPUTS                 The results of a final butterfly that may be needed.
//   PITCH                        The cells of one line in local memory.
//   GAP                          Given a stage's radix and done: the free cells after each radix * done of its results.
//   SPLITS                       The real and the imaginary parts go through local memory one after the other.
//   [EARLY]                      With LOAD_SPECTRUM: it is too large for the caches, and is asked for before the
//                                input.
//   [TOUCHES_ROOTS]              With a HALF output: the twiddle factors are brought into the cache beside the input.
//   [TEAM]                       With NEIGHBOURS along memory: the work-items that store a line, if `store` also reads.
//   LOADS_ACROSS, STORES_ACROSS  Neighbours in the input, or in the output, belong to different lines.
//   args.backwards               1 if the first group takes the last lines, and else 0.

#include "fourier/fourier_stages.cl"

#if SPLITS
typedef Work Cell;
#else
typedef Pair Cell;
#endif

// A work-item's place. Neighbours take neighbouring lines if those lie across memory.
typedef struct {
  int line, item;
} ItemIndex;

INLINE ItemIndex findItemIndex(const bool across) {
  const uint id = get_local_id(0);
  const ItemIndex self = {across ? id % LINES : id / ITEMS, across ? id / LINES : id % ITEMS};
  return self;
}

// A work-item takes every ITEMS-th of `count` things. In the last iteration some have none, and repeat the last.
#define FOR_ITERATIONS(count) UNROLL for (int iteration = 0; iteration < ((count) + ITEMS - 1) / ITEMS; ++iteration)
#define HAS_WORK(self, count) ((iteration + 1) * ITEMS <= (count) || (self).item + iteration * ITEMS < (count))
#define TAKEN(self, count) (HAS_WORK(self, count) ? (self).item + iteration * ITEMS : (count)-1)
#define FOR_VALUES(radix) FOR_ITERATIONS(RADIX / (radix)) UNROLL for (int q = 0; q < (radix); ++q)
#define OWN(radix) v[iteration * (radix) + q]
#define OWN_INDEX(self, radix) (TAKEN(self, RADIX / (radix)) + q * (RADIX / (radix)))

INLINE Cell partOf(Complex a, const int part) {
#if SPLITS
  return part ? a.im : a.re;
#else
  return asPair(a);
#endif
}

INLINE void setPart(Complex* a, const int part, Cell cell) {
#if SPLITS
  if (part == 0) a->re = cell;
  if (part == 1) a->im = cell;
#else
  *a = asComplex(cell);
#endif
}

// Roots that are products of two others cost less than reading them all.
INLINE void runStage(const Io* io, Complex* v, ItemIndex self, const int radix, const int done, const bool inverse) {
  FOR_ITERATIONS(RADIX / radix) {
    const int j = TAKEN(self, RADIX / radix);
    UNROLL for (int q = 1; q < (done > 1 ? radix : 0); ++q) {
      const int fine = q % 4;
      Pair root = stageRoot(io, inverse, done, j, q == fine ? q : q - fine);
      if (q != fine && fine != 0) root = times(root, stageRoot(io, inverse, done, j, fine));
      OWN(radix) = twiddled(OWN(radix), root);
    }
    butterfly(radix, v + iteration * radix);
  }
}

#define GAPPED(index) ((index) + (int)((uint)(index) / (radix * done)) * GAP(radix, done))

INLINE void shareResults(local Cell* cells, const Complex* v, ItemIndex self, const int radix, const int done,
                         const int part, const int begin, const int end) {
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_VALUES(radix) {
    if (q < begin || q >= end) continue;
    const int j = self.item + iteration * ITEMS, first = firstResult(j, radix, done) + j / done * GAP(radix, done);
    if (HAS_WORK(self, RADIX / radix)) cells[self.line * PITCH + first + q * done] = partOf(OWN(radix), part);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void exchange(local Cell* cells, Complex* v, ItemIndex from, ItemIndex to, const int radix, const int done,
                     const int next) {
  UNROLL for (int part = 0; part <= SPLITS; ++part) {
    shareResults(cells, v, from, radix, done, part, 0, radix);
    FOR_VALUES(next) {
      setPart(&OWN(next), part, cells[to.line * PITCH + GAPPED(TAKEN(to, RADIX / next)) + q * GAPPED(RADIX / next)]);
    }
  }
}

#define SHARED_STAGE(radix, done, next)        \
  runStage(io, v, self, radix, done, inverse); \
  if (next) exchange(cells, v, self, storing, radix, done, next ? next : 1), self = storing

// The registers cannot hold the four reals of each value of a cosine transform.
#ifdef COSINE_FROM
#define READS_FIRST (FROM != HALF)
#else
#define READS_FIRST true
#endif

INLINE void readLine(const Io* io, const Line* line, Complex* v, ItemIndex self) {
  Outliers outliers = watchOutliers(io, line);
  Reads reads[HELD];
#define READ_OWN reads[iteration * FIRST_RADIX + q] = readValue(io, line, OWN_INDEX(self, FIRST_RADIX))
  FOR_VALUES(FIRST_RADIX) if (READS_FIRST && q < LIVE_INPUTS) READ_OWN;
  FOR_VALUES(FIRST_RADIX) {
    OWN(FIRST_RADIX) = asComplex((Pair)(0));
    if (q >= LIVE_INPUTS) continue;
    if (!READS_FIRST) READ_OWN;
    Pair value = makeValue(io, line, OWN_INDEX(self, FIRST_RADIX), reads[iteration * FIRST_RADIX + q], &outliers);
#ifdef LOAD_SPLIT_ROOT
    const int fine = q % 4, step = RADIX / FIRST_RADIX;
    Pair root = twiddleOf(io, line, TAKEN(self, step));
    if (q != fine) root = times(root, twiddleOf(io, line, (q - fine) * step));
    value = times(value, fine ? times(root, twiddleOf(io, line, fine * step)) : root);
#endif
    OWN(FIRST_RADIX) = asComplex(value);
  }
  flagOutliers(io, outliers.found);
}

#ifdef BINS
// With a HALF packing, the work-items of a value and of its mirror both compute the two bins. That spares an exchange.
INLINE void filterLine(const Io* io, const Line* line, local Cell* cells, Complex* v, ItemIndex self) {
#if BINS == HALF
  Complex mirrors[HELD];
  UNROLL for (int part = 0; part <= SPLITS; ++part) {
    shareResults(cells, v, self, LAST_RADIX, RADIX / LAST_RADIX, part, 0, LAST_RADIX);
    FOR_VALUES(LAST_RADIX) {
      const int k = OWN_INDEX(self, LAST_RADIX);
      setPart(mirrors + iteration * LAST_RADIX + q, part, cells[self.line * PITCH + (k == 0 ? 0 : RADIX - k)]);
    }
  }
#endif
  if (!isInSpectrum(io, line)) return;
  FOR_VALUES(LAST_RADIX) {
    const int k = OWN_INDEX(self, LAST_RADIX);
#if BINS == HALF
    const Pair own = asPair(OWN(LAST_RADIX)), mirror = asPair(mirrors[iteration * LAST_RADIX + q]);
    const bool isLow = 2 * k <= RADIX;
    Pair low = isLow ? own : mirror, high = isLow ? mirror : own;
    filterMirrored(io, line, isLow ? k : RADIX - k, &low, &high);
    OWN(LAST_RADIX) = asComplex(isLow ? low : high);
#else
    OWN(LAST_RADIX) = asComplex(filterValue(io, line, k, asPair(OWN(LAST_RADIX))));
#endif
  }
}
#endif

#if ROUND_TRIP
#define FINAL_RADIX FIRST_RADIX
#else
#define FINAL_RADIX LAST_RADIX
#endif

// Each work-item makes the outputs of the values that it holds. With a HALF packing, those are the values of the lower
// half, and it fetches their mirrors. NEIGHBOURS are dealt out anew.
#define DEALS (TO == NEIGHBOURS)
#define DEALT (DEALS ? OUTPUTS : RADIX / FINAL_RADIX)
#define PER_ITERATION (DEALS ? 1 : TO == HALF ? (OUTPUTS - 1) / DEALT + 1 : LIVE_OUTPUTS)
#define MOST_OUTPUTS ((DEALT + ITEMS - 1) / ITEMS * PER_ITERATION)

#define FOR_OUTPUTS \
  FOR_ITERATIONS(DEALT) UNROLL for (int q = 0; q < PER_ITERATION; ++q) if (iteration * ITEMS + q * DEALT < OUTPUTS)
#define FOR_ELEMENTS FOR_OUTPUTS UNROLL for (int second = 0; second < ELEMENTS; ++second)
#define IS_OUTPUT ((q + 1) * DEALT <= OUTPUTS || TAKEN(self, DEALT) + q * DEALT < OUTPUTS)
#define OUTPUT_NUMBER (IS_OUTPUT ? TAKEN(self, DEALT) + q * DEALT : OUTPUTS - 1)
#define TARGET findTarget(io, line, OUTPUT_NUMBER, second)
#define STORES (HAS_WORK(self, DEALT) && IS_OUTPUT && TARGET.exists)
#define OUTPUT(array) array[iteration * PER_ITERATION + q]
#define ELEMENT(array) OUTPUT(array)[second]

INLINE void writeLine(const Io* io, const Line* line, local Cell* cells, const Complex* v, ItemIndex self) {
  ForOutput requested[MOST_OUTPUTS][ELEMENTS];
  FOR_ELEMENTS ELEMENT(requested) = REQUEST_FOR_OUTPUT(STORES ? TARGET.at : movedAlong(line->at, 0));
  Complex fetched[MOST_OUTPUTS];
  UNROLL for (int part = 0; part < (DEALS || TO == HALF ? 1 + SPLITS : 0); ++part) {
    shareResults(cells, v, self, FINAL_RADIX, RADIX / FINAL_RADIX, part, DEALS ? 0 : PER_ITERATION - 1, LIVE_OUTPUTS);
    FOR_OUTPUTS {
      const int k = OUTPUT_NUMBER, index = DEALS ? OWN_VALUE(k) : PACKED_VALUES - max(k, 1);
      setPart(&OUTPUT(fetched), part, cells[self.line * PITCH + index]);
    }
  }
  if (!line->exists) return;

  Output elements[MOST_OUTPUTS][ELEMENTS];
  FOR_ELEMENTS {
    const Pair value = asPair(DEALS ? OUTPUT(fetched) : OWN(FINAL_RADIX));
    const Pair mirror = TO == HALF && OUTPUT_NUMBER > 0 ? asPair(OUTPUT(fetched)) : value;
    ELEMENT(elements) = makeElement(io, line, OUTPUT_NUMBER, second, value, mirror);
  }
  if (CORRECTS) {
    FOR_ELEMENTS ELEMENT(elements) = CORRECTED(ELEMENT(elements), STORES ? TARGET.at : movedAlong(line->at, 0));
  }
  FOR_ELEMENTS {
    if (STORES) STORE_OUTPUT_WITH(TARGET.at, ELEMENT(elements), ELEMENT(requested));
  }
}

#ifdef TOUCHES_ROOTS
// A short launch would otherwise wait for them at each stage. The result only keeps the reads alive: it is finite.
INLINE Work touchRoots(const Io* io) {
  Work sum = 0;
  UNROLL for (int first = 0; first < RADIX; first += 4 * GROUP_SIZE) {
    const int k = first + 4 * (int)get_local_id(0);
    if (first < RADIX - 1) sum += ENTRY(LOAD_FORWARD_ROOT, min(k, RADIX - 2)).x;
    if (first < OUTPUTS) sum += ENTRY(LOAD_HALF_ROOT, min(k, OUTPUTS - 1)).x;
  }
  return sum;
}
#endif

#if defined(TEAM) && STORE_READS
#define TEAM_OUTPUTS ((OUTPUTS + TEAM - 1) / TEAM)
#define FOR_SHARE UNROLL for (int n = 0; n < TEAM_OUTPUTS; ++n)

// The group's lines leave local memory a few at a time, so that a fused formula has few of its reads in registers.
INLINE void writeInTurns(const Io* io, Index firstLine, const local Cell* cells) {
  const uint id = get_local_id(0);
  ROLLED for (int turn = 0; turn < TEAM / ITEMS; ++turn) {
    const int number = turn * (GROUP_SIZE / TEAM) + id / TEAM;
    const Line line = findLine(io, firstLine + number);
    Target targets[TEAM_OUTPUTS];
    ForOutput requested[TEAM_OUTPUTS];
    Output elements[TEAM_OUTPUTS];
    FOR_SHARE {
      const int dealt = id % TEAM + n * TEAM, k = min(dealt, OUTPUTS - 1);
      const Pair value = cells[number * PITCH + OWN_VALUE(k)];
      targets[n] = findTarget(io, &line, k, 0);
      targets[n].exists &= line.exists & (dealt < OUTPUTS);
      targets[n].at = movedAlong(line.at, targets[n].exists ? targets[n].at.AXIS : 0);
      requested[n] = REQUEST_FOR_OUTPUT(targets[n].at);
      elements[n] = makeElement(io, &line, k, 0, value, value);
    }
    if (CORRECTS) {
      FOR_SHARE elements[n] = CORRECTED(elements[n], targets[n].at);
    }
    FOR_SHARE {
      if (targets[n].exists) STORE_OUTPUT_WITH(targets[n].at, elements[n], requested[n]);
    }
  }
}
#endif

KERNEL fourier_gpu(PARAMETERS) {
  BEGIN;
  local Cell cells[LINES * PITCH];
  const ItemIndex storing = findItemIndex(STORES_ACROSS);
  ItemIndex self = findItemIndex(LOADS_ACROSS);
  const Index firstLine = (args.backwards ? (Index)packet.groups - 1 - group : group) * LINES;
  Line line = findLine(io, firstLine + self.line);
  Complex v[HELD];
#ifdef LOAD_SPECTRUM
  Pair factors[HELD];
#define READ_FACTORS \
  FOR_VALUES(LAST_RADIX) factors[iteration * LAST_RADIX + q] = factorOf(io, &line, OWN_INDEX(storing, LAST_RADIX))
// NVIDIA's compiler moves reads that follow the input's down to their use, and the pass takes 1.45 times as long.
#define FACTORS_FIRST (EARLY && LOADS_ACROSS == STORES_ACROSS)
  if (FACTORS_FIRST) READ_FACTORS;
#endif
#ifdef TOUCHES_ROOTS
  const Work touched = touchRoots(io);
#endif
  readLine(io, &line, v, self);
#ifdef TOUCHES_ROOTS
  if (touched == INFINITY) v[0].re = touched;
#endif
#if defined(SINE) && ROUND_TRIP && WHOLE && BINS == HALF && LOADS_ACROSS
  FOR_ITERATIONS(2 * RADIX) prefetchFormula(io, movedAlong(line.at, TAKEN(self, 2 * RADIX)));
#endif
  bool inverse = false;
  if (LOADS_ACROSS != STORES_ACROSS) line = findLine(io, firstLine + storing.line);
  FORWARD_STAGES(SHARED_STAGE);
#ifdef LOAD_SPECTRUM
  if (!FACTORS_FIRST) READ_FACTORS;
  FOR_VALUES(LAST_RADIX)
  OWN(LAST_RADIX) = asComplex(withFactor(io, asPair(OWN(LAST_RADIX)), factors[iteration * LAST_RADIX + q]));
#elif ROUND_TRIP
  filterLine(io, &line, cells, v, self);
#endif
#if ROUND_TRIP
  inverse = true;
  INVERSE_STAGES(SHARED_STAGE);
#endif
#if defined(TEAM) && STORE_READS
  shareResults(cells, v, self, FINAL_RADIX, RADIX / FINAL_RADIX, 0, 0, LIVE_OUTPUTS);
  writeInTurns(io, firstLine, cells);
#else
  writeLine(io, &line, cells, v, self);
#endif
#if ON_CPU
  // PoCL 3 needs all work-items to meet at the end.
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}
