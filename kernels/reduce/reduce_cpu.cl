// A group is one work-item. Its tile is a piece of a row, with an accumulator for each element, in loops that
// vectorise.
//
// Parameters
//   LANES      A bound on the elements of a tile.
//   AHEAD      So many elements ahead are prefetched, unless it is 0.
//   [SCREENS]  Given if all lanes seek one minimum of long integers whose upper halves are much the cheaper to load.

#include "common/loop_hints.cl"
#include "reduce/accumulator.cl"

// Some lanes of the tiles from `at` on.
typedef struct {
  Position at;
  Index first, end;
} LaneBlock;

typedef struct {
  Sample total[TERMS][LANES], compensation[TERMS][LANES];
  COUNT_TYPE count[LANES];
  int exponent[LANES];
  long leastUpperHalf;
  LaneBlock waiting;
} LaneAccumulators;

INLINE void getLane(const LaneAccumulators* lanes, Index lane, Accumulator* accumulator) {
  EACH_TERM accumulator->total[t] = lanes->total[t][lane], accumulator->compensation[t] = lanes->compensation[t][lane];
  accumulator->count = lanes->count[lane];
  accumulator->exponent = lanes->exponent[lane];
}

// It leaves the exponent, which does not change during a walk.
INLINE void setLane(LaneAccumulators* lanes, Index lane, const Accumulator* accumulator) {
  EACH_TERM lanes->total[t][lane] = accumulator->total[t], lanes->compensation[t][lane] = accumulator->compensation[t];
  lanes->count[lane] = accumulator->count;
}

INLINE void mergeLanes(LaneAccumulators* lanes, Index lane, Index other) {
  Accumulator accumulator, added;
  getLane(lanes, lane, &accumulator);
  getLane(lanes, other, &added);
  merge(&accumulator, &added);
  setLane(lanes, lane, &accumulator);
  lanes->exponent[lane] = accumulator.exponent;
}

// The sums' long chains keep the processor from reading far ahead, so a block of lanes first asks for a later block.
#ifdef SCREENS
#define LANE_BLOCK 128
#else
#define LANE_BLOCK (AHEAD > 0 ? 64 : LANES)
#endif

INLINE void prefetchBlock(const Io* io, Position at, Index first) {
  UNROLL for (int k = 0; k < RUN; ++k) {
    UNROLL for (int lane = 0; lane < LANE_BLOCK; lane += 64 / sizeof(Work)) {
      prefetchLoad(io, along(positionInRow(at.b, at.z, at.y, at.i + first + lane, SOURCE_CHANNELS), runStep(io), k));
    }
  }
}

#ifdef SCREENS
#ifdef IN_128_BITS
typedef long UpperHalf;
#define UPPER_HALF(sample) (long)(sample).y
#else
typedef int UpperHalf;
#define UPPER_HALF(sample) (int)((sample) >> 32)
#endif

// The processor cannot foresee narrow tiles that are read side by side.
INLINE void prefetchLaterTiles(const Io* io, const LaneBlock* block) {
  const Position at = block->at;
  ROLLED for (Index lane = block->first; lane < block->end; lane += 64 / sizeof(Work)) {
    UNROLL for (int k = 2 * RUN; k < 3 * RUN; ++k) {
      prefetchLoad(io, along(positionInRow(at.b, at.z, at.y, at.i + lane, 1), runStep(io), k));
    }
  }
}

// Whether a block must be added now. One with a new minimum waits for the walk's end, as a later one may outdo it.
INLINE bool passesScreen(const Io* io, LaneAccumulators* lanes, const LaneBlock* block, const int size) {
  const UpperHalf none = UPPER_HALF(NEUTRAL);
  const Position at = block->at;
  UpperHalf least = none;
  VECTORISED for (Index lane = block->first; lane < block->end; ++lane) {
    EACH_OF(size) {
      const Position element = along(positionInRow(at.b, at.z, at.y, at.i + lane, 1), runStep(io), k);
      const UpperHalf loaded = UPPER_HALF(load(io, element)), upper = load1(io, element) != 0 ? loaded : none;
      least = LESSER(upper, least);
    }
  }
  if (least > lanes->leastUpperHalf) return false;
  const bool waits = size == RUN && least < lanes->leastUpperHalf;
  if (waits) lanes->waiting = *block;
  lanes->leastUpperHalf = least;
  return !waits;
}
#endif

INLINE void addLaneBlock(const Io* io, LaneAccumulators* lanes, const LaneBlock* block, const int size,
                         const bool scales) {
  const Position at = block->at;
  const Index end = block->end;
  VECTORISED for (Index lane = block->first; lane < end; ++lane) {
    Accumulator accumulator;
    getLane(lanes, lane, &accumulator);
    accumulateChunk(io, &accumulator, positionInRow(at.b, at.z, at.y, at.i + lane, SOURCE_CHANNELS), runStep(io), size,
                    size, scales ? scaleFor(accumulator.exponent) : 1);
    setLane(lanes, lane, &accumulator);
  }
}

INLINE void addTiles(const Io* io, LaneAccumulators* lanes, Position at, Index pixels, const int size,
                     const bool scales) {
  const Index count = pixels * SOURCE_CHANNELS;
  ROLLED for (Index first = 0; first < count; first += LANE_BLOCK) {
    if (AHEAD > 0 && size == RUN && first + AHEAD < count) prefetchBlock(io, at, first + AHEAD);
    const LaneBlock block = {at, first, LESSER(first + LANE_BLOCK, count)};
#ifdef SCREENS
    if (size == RUN && count <= LANE_BLOCK) prefetchLaterTiles(io, &block);
    if (!passesScreen(io, lanes, &block, size)) continue;
#endif
    addLaneBlock(io, lanes, &block, size, scales);
  }
}

INLINE void walkLanes(const Io* io, const Walk* walk, LaneAccumulators* lanes, Index pixels, const bool scales) {
  Accumulator empty;
  clear(&empty);
  const LaneBlock none = {walk->first, 0, 0};
  lanes->leastUpperHalf = LONG_MAX;
  lanes->waiting = none;
  for (Index lane = 0; lane < pixels * SOURCE_CHANNELS; ++lane) setLane(lanes, lane, &empty);

  Position start = walk->first;
  do {
    for (Index step = 0; step < walk->length;) {
      const Position at = along(start, runStep(io), step);
      const Index width = min(pixels, walk->end.x - at.x);
      if (!scales && step + RUN <= walk->length && along(at, runStep(io), RUN - 1).x + width <= walk->end.x) {
        addTiles(io, lanes, at, width, RUN, false);
        step += RUN;
      } else {
        addTiles(io, lanes, at, width, 1, scales);
        step += 1;
      }
    }
  } while (nextRun(io, walk, &start));
#ifdef SCREENS
  addLaneBlock(io, lanes, &lanes->waiting, RUN, false);
#endif
}

// Says whether any lane must walk again.
INLINE bool chooseExponents(LaneAccumulators* lanes, Index count) {
  int again = 0;
  VECTORISED for (Index lane = 0; lane < count; ++lane) {
    Accumulator accumulator;
    getLane(lanes, lane, &accumulator);
    lanes->exponent[lane] = neededExponent(&accumulator);
    again |= (lanes->exponent[lane] != 0) & (accumulator.count > 0);
  }
  return again != 0;
}

CPU_KERNEL(reduce_cpu) {
  OPEN;
  const Walk walk = findWalk(&args, group);
  Index pixels = min(args.tile.x, walk.end.x - walk.first.x);
  // Vectors that straddle two cache lines would slow every step.
  LaneAccumulators lanes __attribute__((aligned(64)));
  for (Index lane = 0; lane < pixels * SOURCE_CHANNELS; ++lane) lanes.exponent[lane] = 0;
  walkLanes(io, &walk, &lanes, pixels, false);
  if (RESCALES && chooseExponents(&lanes, pixels * SOURCE_CHANNELS)) walkLanes(io, &walk, &lanes, pixels, true);

  while (REDUCES_x && pixels > 1) {
    const Index left = (pixels + 1) / 2;
    VECTORISED for (Index lane = 0; lane < (pixels - left) * SOURCE_CHANNELS; ++lane) {
      mergeLanes(&lanes, lane, lane + left * SOURCE_CHANNELS);
    }
    pixels = left;
  }
  VECTORISED for (Index i = 0; i < pixels * CHANNELS; ++i) {
    const Index lane = i * (SOURCE_CHANNELS / CHANNELS);
    for (int c = 1; c < SOURCE_CHANNELS / CHANNELS; ++c) mergeLanes(&lanes, lane, lane + c);
    Accumulator accumulator;
    getLane(&lanes, lane, &accumulator);
    finish(io, positionInRow(walk.place.b, walk.place.z, walk.place.y, walk.place.i + i, CHANNELS), &accumulator);
  }
}
