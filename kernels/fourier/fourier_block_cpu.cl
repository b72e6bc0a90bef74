// A group is one work-item, which takes a whole transform through two steps while it stays in the cache. That is an
// image, or a long row that is folded into one. Each step takes its lines LANES at a time, as a strip.
//
//   memory --(SECOND_LENGTH lines of FIRST_LENGTH)--> block --(FIRST_LENGTH lines of SECOND_LENGTH)--> memory
//
// Parameters
//   FIRST_LENGTH, SECOND_LENGTH  Of an image, its width and height. Their product is the length of a row.
//   FIRST_STAGES, SECOND_STAGES  Each calls its argument for the stages of a step, with (radix, done, the next radix).
//   LARGEST_RADIX                That of any stage.
//   LOAD_STAGE_ROOT              The twiddle factors of the stages of both steps.
//   [LOAD_ROW_ROOT]              Given for a row: the powers of the root of its length.
//   args.blocks                  The transforms along each axis.
//   args.fromSign                -1 to conjugate the input, or else 1.
//   args.gain                    The factors of an output's real and imaginary part.

#include "fourier/fourier_rows.cl"

#define FIRST_STRIPS ((SECOND_LENGTH + LANES - 1) / LANES)
#define SECOND_STRIPS ((FIRST_LENGTH + LANES - 1) / LANES)
#define LONGER_LENGTH (FIRST_LENGTH > SECOND_LENGTH ? FIRST_LENGTH : SECOND_LENGTH)

// Of the element in row y and column x, where the transform is laid out in rows of this width.
INLINE Position inTransform(Position origin, Index y, Index x, const int width) {
#ifdef LOAD_ROW_ROOT
  return position(origin.b, origin.z, origin.y, y * width + x, 0, 1);
#else
  return position(origin.b, origin.z, y, x, 0, 1);
#endif
}

// A lane past the last line repeats that one.
INLINE int lineInLane(int strip, int lane, const int lines) {
  return lines % LANES == 0 || strip * LANES + lane < lines ? strip * LANES + lane : lines - 1;
}

// Memory would be idle during the stages. So the butterflies of the first step ask for this group's targets, and those
// of the second for the next group's sources.
INLINE void prefetchTransform(const Io* io, Position origin, const bool isSecond, int first, const int count) {
  UNROLL for (int k = 0; k < count; k += 64 / sizeof(Pair)) {
    const uint number = first + k;
    if (number >= FIRST_LENGTH * SECOND_LENGTH) continue;
    const Position at = inTransform(origin, number / FIRST_LENGTH, number % FIRST_LENGTH, FIRST_LENGTH);
    if (isSecond) prefetchLoad(io, at);
    if (!isSecond) prefetchStore(io, at);
  }
}

#define COUNT_STRIP_STAGE(radix, done, next) ++count
INLINE int countStripStages(const bool isSecond) {
  int count = 0;
  if (!isSecond) {
    FIRST_STAGES(COUNT_STRIP_STAGE);
  }
  if (isSecond) {
    SECOND_STAGES(COUNT_STRIP_STAGE);
  }
  return count;
}

// The first stage takes pairs, and all leave planes.
INLINE void runStripStage(const Io* io, Position prefetched, int strip, const Row* restrict from, Row* restrict to,
                          const bool isSecond, const int stage, const int radix, const int done) {
  const int length = isSecond ? SECOND_LENGTH : FIRST_LENGTH, stages = countStripStages(isSecond);
  const int firstLane = stage * LANES / stages, lanes = (stage + 1) * LANES / stages - firstLane;
  ROLLED for (int j = 0; j < length / radix; ++j) {
    prefetchTransform(io, prefetched, isSecond, (strip * LANES + firstLane) * length + j * radix * lanes,
                      radix * lanes);
    Complex v[LARGEST_RADIX];
    UNROLL for (int q = 0; q < radix; ++q) {
      const Row* row = from + j + q * (length / radix);
      v[q] = stage == 0 ? unzipped(row) : row->all;
      if (stage == 0 && !isSecond) v[q].im *= io->args->fromSign;
      if (done > 1 && q > 0)
        v[q] = twiddled(v[q], ENTRY(LOAD_STAGE_ROOT, (isSecond ? FIRST_LENGTH : 0) + q * done + j % done - 1));
    }
    butterfly(radix, v);
    UNROLL for (int q = 0; q < radix; ++q) to[firstResult(j, radix, done) + q * done].all = v[q];
  }
}

// The last stage leaves its results in the buffer `spare[(stage - 1) % 2]`.
#define STRIP_STAGE(radix, done, next)                                                                               \
  runStripStage(io, prefetched, strip, stage == 0 ? input : spare[1 - stage % 2], spare[stage % 2], isSecond, stage, \
                radix, done),                                                                                        \
      ++stage

// `input` may be the second spare buffer. Returns the one with the results.
INLINE Row* transformStrip(const Io* io, Position prefetched, int strip, const Row* input, const bool isSecond,
                           Row spare[2][LONGER_LENGTH + 1]) {
  int stage = 0;
  if (!isSecond) {
    FIRST_STAGES(STRIP_STAGE);
  }
  if (isSecond) {
    SECOND_STAGES(STRIP_STAGE);
  }
  return spare[1 - stage % 2];
}

INLINE void readStrip(const Io* io, Position origin, int strip, Row* restrict rows) {
#ifdef LOAD_ROW_ROOT
  ROLLED for (int r = 0; r < FIRST_LENGTH; ++r) {
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
      rows[r].pairs[lane] = load(io, inTransform(origin, r, lineInLane(strip, lane, SECOND_LENGTH), SECOND_LENGTH));
    }
  }
#else
  // In squares, which the compiler turns in its registers.
  ROLLED for (int square = 0; square < SECOND_STRIPS; ++square) {
    const int first = min(square * LANES, FIRST_LENGTH - LANES);
    Row read[LANES];
    UNROLL for (int k = 0; k < LANES * LANES; ++k) {
      const int y = lineInLane(strip, k / LANES, SECOND_LENGTH);
      read[k / LANES].pairs[k % LANES] = load(io, inTransform(origin, y, first + k % LANES, FIRST_LENGTH));
    }
    UNROLL for (int k = 0; k < LANES * LANES; ++k) {
      rows[first + k / LANES].pairs[k % LANES] = read[k % LANES].pairs[k / LANES];
    }
  }
#endif
}

// Value k of each line of a strip becomes one value of line k of the second step.
INLINE void turnStrip(const Row* restrict rows, int strip, Row (*restrict block)[FIRST_STRIPS * LANES + 1]) {
  ROLLED for (int next = 0; next < SECOND_STRIPS; ++next) {
    UNROLL for (int k = 0; k < LANES * LANES; ++k) {
      block[next][strip * LANES + k / LANES].pairs[k % LANES] =
          rows[lineInLane(next, k % LANES, FIRST_LENGTH)].pairs[k / LANES];
    }
  }
}

INLINE void writeStrip(const Io* io, Position origin, int strip, const Row* restrict rows) {
  ROLLED for (int k = 0; k < SECOND_LENGTH; ++k) {
    Row row;
    zip(rows[k].all, (Pair)(io->args->gain[0], io->args->gain[1]), &row);
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
      const int x = strip * LANES + lane;
      if (FIRST_LENGTH % LANES == 0 || x < FIRST_LENGTH)
        store(io, inTransform(origin, k, x, FIRST_LENGTH), row.pairs[lane]);
    }
  }
}

CPU_KERNEL(fourier_block_cpu) {
  OPEN;
  const Position origin = nthPosition(group, &args.blocks);
  const Position next = nthPosition(group + 1 < (Index)packet.groups ? group + 1 : group, &args.blocks);
  Row block[SECOND_STRIPS][FIRST_STRIPS * LANES + 1], spare[2][LONGER_LENGTH + 1];
#ifdef LOAD_ROW_ROOT
  // The twiddle factors between the steps are products: of those of the first strip, and of a strip's first line.
  Row ofLanes[FIRST_LENGTH];
  ROLLED for (int k = 0; k < FIRST_LENGTH; ++k) {
    Row roots;
    UNROLL for (int lane = 0; lane < LANES; ++lane) roots.pairs[lane] = ENTRY(LOAD_ROW_ROOT, k * lane);
    ofLanes[k].all = unzipped(&roots);
  }
#endif
  ROLLED for (int strip = 0; strip < FIRST_STRIPS; ++strip) {
    readStrip(io, origin, strip, spare[1]);
    Row* const rows = transformStrip(io, origin, strip, spare[1], false, spare);
    ROLLED for (int k = 0; k < FIRST_LENGTH; ++k) {
#ifdef LOAD_ROW_ROOT
      rows[k].all = product(rows[k].all, twiddled(ofLanes[k].all, ENTRY(LOAD_ROW_ROOT, k * strip * LANES)));
#endif
      zip(rows[k].all, (Pair)(1), rows + k);
    }
    turnStrip(rows, strip, block);
  }
  ROLLED for (int strip = 0; strip < SECOND_STRIPS; ++strip) {
    writeStrip(io, origin, strip, transformStrip(io, next, strip, block[strip], true, spare));
  }
}
