// A group transforms a block along several axes at once: whole small images or volumes, or many short rows. It runs
// Stockham's algorithm with a radix for each axis in each stage, and exchanges the values through local memory between
// stages. A stage whose radices are all 1 only moves them, so that neighbours read or write neighbouring elements.
//
//   a . . . a . . .     the values of one butterfly in a block of 4x8,
//   . . . . . . . .     where the radices along y and x are 2 and 2
//   a . . . a . . .
//   . . . . . . . .
//
// A real transform is done as a complex one. Each uint4 has a number for b, z, y and x, in that order.
//
// Parameters
//   BLOCK                        Its lengths.
//   IS_TRANSFORMED               1 along the axes of the transform, which lie in the block whole, and else 0.
//   HALVED_AXIS                  1 along the axis of which a real transform's spectrum has the lower half, and else 0.
//   REAL_INPUT, REAL_OUTPUT      That side is real.
//   FORWARD_STEPS                Calls its argument for each stage but the last: with its radices, the products of the
//                                earlier ones, the next radices, and the pitches, span and gap of its cells.
//   [BACKWARD_STEPS]             The same in reverse order. The kernel then calls applyFormula, and transforms back.
//   FIRST_RADICES, LAST_RADICES  Those of the first and the last forward stage.
//   HELD                         The most values that a work-item holds.
//   CELLS                        The complex values in local memory.
//   LOAD_STAGE_ROOT              The twiddle factors of all axes.
//   ROOTS_AT                     Where those of each axis begin.
//   args.blocks                  The blocks along each axis.
//   args.backwards               1 if the first group takes the last block, and else 0.
//   [STEPS_ALONG_Y]              Along y it does just the first step of a longer transform. Its rows lie args.blocks.y
//                                apart in the input, and together in the output.
//   args.fromSign                -1 to conjugate the input, or else 1.
//   args.gain                    The factors of an output's real and imaginary part.
//   [args.binGain]               That of the spectrum, before the formula.

#include "fourier/fourier_butterflies.cl"

INLINE uint volumeOf(uint4 box) { return box.s0 * box.s1 * box.s2 * box.s3; }
INLINE uint sumOf(uint4 terms) { return terms.s0 + terms.s1 + terms.s2 + terms.s3; }

INLINE uint4 nthPlace(uint number, const uint4 box) {
  const uint row = number / box.s3, plane = row / box.s2;
  return (uint4)(plane / box.s1, plane % box.s1, row % box.s2, number % box.s3);
}

// A work-item takes every GROUP_SIZE-th butterfly. In the last iteration some have none, and repeat the last.
#define BUTTERFLY_COUNT(radices) volumeOf(BLOCK / (radices))
#define FOR_BUTTERFLIES(radices) \
  UNROLL for (uint iteration = 0; iteration * GROUP_SIZE < BUTTERFLY_COUNT(radices); ++iteration)
#define FOR_HELD(radices) UNROLL for (uint q = 0; q < volumeOf(radices); ++q)
#define HELD_VALUE(radices) v[iteration * volumeOf(radices) + q]

INLINE bool hasButterfly(const uint4 radices, const uint iteration) {
  return (iteration + 1) * GROUP_SIZE <= BUTTERFLY_COUNT(radices) ||
         (uint)get_local_id(0) + iteration * GROUP_SIZE < BUTTERFLY_COUNT(radices);
}

// That is also the place of its first value. The others lie `valueOffset` further on.
INLINE uint4 ownButterfly(const uint4 radices, const uint iteration) {
  const uint number = (uint)get_local_id(0) + iteration * GROUP_SIZE;
  return nthPlace(hasButterfly(radices, iteration) ? number : BUTTERFLY_COUNT(radices) - 1, BLOCK / radices);
}

INLINE uint4 valueOffset(const uint4 radices, const uint q) { return nthPlace(q, radices) * (BLOCK / radices); }

// ---- Stages ----

// Along one axis of a butterfly of `count` values, on which they lie `stride` apart. Backward, a stage is its own
// transpose, as the whole transform is.
INLINE void transformAlong(const Io* io, Complex* v, const uint count, const uint stride, const uint radix,
                           const uint done, uint j, const uint roots, const bool backward) {
  UNROLL for (uint line = 0; line < (radix > 1 ? count / radix : 0); ++line) {
    Complex *first = v + line / stride * stride * radix + line % stride, values[HELD];
    UNROLL for (uint q = 0; q < radix; ++q) values[q] = first[q * stride];
    if (backward) butterfly(radix, values);
    UNROLL for (uint q = 1; q < (done > 1 ? radix : 0); ++q) {
      values[q] = twiddled(values[q], ENTRY(LOAD_STAGE_ROOT, (Index)(j % done) + (Index)(roots + q * done - 1)));
    }
    if (!backward) butterfly(radix, values);
    UNROLL for (uint q = 0; q < radix; ++q) first[q * stride] = values[q];
  }
}

INLINE void runBlockStage(const Io* io, Complex* v, const uint4 radices, const uint4 done, const bool backward) {
  const uint count = volumeOf(radices);
  FOR_BUTTERFLIES(radices) {
    const uint4 j = ownButterfly(radices, iteration);
#define ALONG_AXIS(axis, stride) \
  transformAlong(io, v + iteration * count, count, stride, radices.axis, done.axis, j.axis, (ROOTS_AT).axis, backward)
    ALONG_AXIS(s3, 1);
    ALONG_AXIS(s2, radices.s3);
    ALONG_AXIS(s1, radices.s3 * radices.s2);
    ALONG_AXIS(s0, count / radices.s0);
  }
}

// Along x, `gap` cells stay free after each `span`.
INLINE uint cellOf(uint4 place, const uint4 pitches, const uint span, const uint gap) {
  return sumOf(place * pitches) + place.s3 / span * gap;
}

// The places of a butterfly's results are those of its values in a stage that has done all the rest.
INLINE void moveValues(local Pair* cells, Complex* v, const uint4 radices, const uint4 done, const uint4 pitches,
                       const uint span, const uint gap, const bool writes) {
  FOR_BUTTERFLIES(radices) {
    const uint4 j = ownButterfly(radices, iteration);
    local Pair* first = cells + cellOf(j / done * done * radices + j % done, pitches, span, gap);
    FOR_HELD(radices) {
      local Pair* cell = first + cellOf(nthPlace(q, radices) * done, pitches, span, gap);
      if (writes && hasButterfly(radices, iteration)) *cell = asPair(HELD_VALUE(radices));
      if (!writes) HELD_VALUE(radices) = asComplex(*cell);
    }
  }
}

#define EXCHANGE_VALUES(radices, done, others, othersDone, pitches, span, gap) \
  barrier(CLK_LOCAL_MEM_FENCE);                                                \
  moveValues(cells, v, radices, done, pitches, span, gap, true);               \
  barrier(CLK_LOCAL_MEM_FENCE);                                                \
  moveValues(cells, v, others, othersDone, pitches, span, gap, false)

#define FORWARD_STEP(radices, done, next, pitches, span, gap) \
  runBlockStage(io, v, radices, done, false);                 \
  EXCHANGE_VALUES(radices, done, next, BLOCK / next, pitches, span, gap)

#define BACKWARD_STEP(radices, done, next, pitches, span, gap)            \
  EXCHANGE_VALUES(next, BLOCK / next, radices, done, pitches, span, gap); \
  runBlockStage(io, v, radices, done, true)

// ---- Memory ----

typedef struct {
  Position origin;
  uint4 last;  // The last place that lies in the array.
} Block;

INLINE Block findBlock(const Io* io, Index group) {
  const Position number = nthPosition(group, &io->args->blocks);
  const Position at = position(number.b * (Index)(BLOCK).s0, number.z * (Index)(BLOCK).s1, number.y * (Index)(BLOCK).s2,
                               number.x * (Index)(BLOCK).s3, 0, 1);
#define LAST_ALONG(axis, dim)                                    \
  ((IS_TRANSFORMED).axis || (BLOCK).axis == 1 ? (BLOCK).axis - 1 \
                                              : (uint)min(io->args->extent.dim - at.dim, (Index)(BLOCK).axis) - 1)
  const Block block = {at, (uint4)(LAST_ALONG(s0, b), LAST_ALONG(s1, z), LAST_ALONG(s2, y), LAST_ALONG(s3, x))};
  return block;
}

INLINE Position positionOf(const Block* block, uint4 place) {
  const Position at = block->origin;
  return position(at.b + (Index)place.s0, at.z + (Index)place.s1, at.y + (Index)place.s2, at.x + (Index)place.s3, 0, 1);
}

INLINE Position sourceInBlock(const Io* io, const Block* block, uint4 place) {
  Position at = positionOf(block, place);
#ifdef STEPS_ALONG_Y
  at.y = block->origin.y / (Index)(BLOCK).s2 + (Index)place.s2 * io->args->blocks.y;
#endif
  return at;
}

// A place past the array's end stands for the last one.
#define HELD_PLACE(radices) (min(ownButterfly(radices, iteration), block->last) + valueOffset(radices, q))

INLINE bool isUpperHalf(uint4 place) { return 2 * sumOf(place * HALVED_AXIS) > sumOf(BLOCK * HALVED_AXIS); }

// In a real transform's spectrum, the place of the conjugate.
INLINE uint4 mirrorOf(uint4 place) { return IS_TRANSFORMED != 0 && place != 0 ? BLOCK - place : place; }
INLINE uint4 inLowerHalf(uint4 place) { return isUpperHalf(place) ? mirrorOf(place) : place; }

// The bin at a place, given that of the lower half.
INLINE Pair completed(uint4 place, Pair bin) {
  if (sumOf(HALVED_AXIS) > 0 && sumOf(mirrorOf(place) ^ place) == 0) bin.y = 0;
  return isUpperHalf(place) ? conjugate(bin) : bin;
}

INLINE void readBlock(const Io* io, const Block* block, Complex* v) {
  FOR_BUTTERFLIES(FIRST_RADICES) FOR_HELD(FIRST_RADICES) {
    const uint4 place = HELD_PLACE(FIRST_RADICES);
#if REAL_INPUT
    const Pair value = (Pair)(load(io, sourceInBlock(io, block, place)), 0);
#else
    const Pair value =
        completed(place, load(io, sourceInBlock(io, block, inLowerHalf(place)))) * (Pair)(1, io->args->fromSign);
#endif
    HELD_VALUE(FIRST_RADICES) = asComplex(value);
  }
}

INLINE void writeBlock(const Io* io, const Block* block, const Complex* v, const uint4 radices) {
  FOR_BUTTERFLIES(radices) {
    const uint4 j = ownButterfly(radices, iteration);
    if (!hasButterfly(radices, iteration) || sumOf(j - min(j, block->last)) > 0) continue;
    FOR_HELD(radices) {
      const uint4 place = j + valueOffset(radices, q);
      const Pair value = asPair(HELD_VALUE(radices)) * (Pair)(io->args->gain[0], io->args->gain[1]);
#if REAL_OUTPUT
      store(io, positionOf(block, place), value.x);
#else
      if (!isUpperHalf(place)) store(io, positionOf(block, place), value);
#endif
    }
  }
}

#ifdef BACKWARD_STEPS
// Leaves the conjugates that the inverse takes.
INLINE void filterBlock(const Io* io, const Block* block, Complex* v) {
  FOR_BUTTERFLIES(LAST_RADICES) FOR_HELD(LAST_RADICES) {
    const uint4 place = HELD_PLACE(LAST_RADICES);
    const Pair value = asPair(HELD_VALUE(LAST_RADICES)) * io->args->binGain;
    const Pair bin = applyFormula(io, positionOf(block, inLowerHalf(place)), completed(place, value));
    HELD_VALUE(LAST_RADICES) = asComplex(conjugate(completed(place, bin)));
  }
}
#endif

KERNEL fourier_block_gpu(PARAMETERS) {
  BEGIN;
  local Pair cells[CELLS];
  const Block block = findBlock(io, args.backwards ? (Index)packet.groups - 1 - group : group);
  Complex v[HELD];
  readBlock(io, &block, v);
  FORWARD_STEPS(FORWARD_STEP);
  runBlockStage(io, v, LAST_RADICES, BLOCK / LAST_RADICES, false);
#ifdef BACKWARD_STEPS
  filterBlock(io, &block, v);
  runBlockStage(io, v, LAST_RADICES, BLOCK / LAST_RADICES, true);
  BACKWARD_STEPS(BACKWARD_STEP);
  writeBlock(io, &block, v, FIRST_RADICES);
#else
  writeBlock(io, &block, v, LAST_RADICES);
#endif
#if ON_CPU
  // PoCL 3 needs all work-items to meet at the end.
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}
