// Each work-item reads its own taps. Where they all lie inside the array they need no border, and it requests those of
// several pixels at once. It leaves the others for later, and makes them in the general way.
//
// Parameters
//   TOGETHER  Those pixels: a power of two, and no more than a work-item has.

#include "warp/warp_tiles.cl"

// Of the pixel so many steps after `first`. Returns whether they are huge, which no matrix here makes them.
INLINE bool findLaterCoordinates(const Io* io, const Mapping* mapping, Position first, const int steps,
                                 Coordinate* coordinates) {
#if IS_AFFINE && ORDER > 0 && !defined(DOUBLE)
  // Adding is quicker than multiplying. It may lose 2^-32 of an element, which only order 0 could show.
  const Position move = movedInTile(position(0, 0, 0, 0, 0, 1), steps * GROUP_SIZE);
  EACH_AXIS(row) {
    if (!isWarped(row)) continue;
    Fixed sum = 0;
    EACH_AXIS(axis) {
      if (isWarped(axis)) sum = plusProduct(io->args, sum, mapping->entries[row][axis], OF_AXIS(axis, move));
    }
    coordinates[row] = coordinateOfSum(sumOfTerms(io->args, mapping, row, first) + sum);
  }
  return false;
#else
  return findCoordinates(io, mapping, movedInTile(first, steps * GROUP_SIZE), coordinates) && !IS_AFFINE;
#endif
}

// Returns whether the point is well inside. Then `support` has the places of its first taps.
INLINE bool placeKeptSupport(const Io* io, Position pixel, const Coordinate* coordinates, Support* support) {
  bool isInner = placeInnerSupport(io->args, pixel, coordinates, support);
#ifdef IN_PART
  EACH_AXIS(axis) {
    support->first[axis] = keptPlace(io, axis, support->first[axis]);
    if (isWarped(axis)) isInner &= support->first[axis] + ORDER < OF_AXIS(axis, io->args->kept);
  }
#endif
  return isInner;
}

INLINE bool isCutOff(const Arguments* args, const Coordinate* coordinates) {
  bool isPast = false;
  EACH_AXIS(axis) {
    if (endsOf(axis) == CUTOFF) isPast |= isPastEnds(coordinates[axis], OF_AXIS(axis, args->source));
  }
  return isPast;
}

INLINE void interpolateInside(const Io* io, Position pixel, const Support* support, Sample* values) {
  const int z = support->first[0], y = support->first[1], x = support->first[2];
#if ORDER == 0
  EACH_LANE(lane) values[lane] = load(io, atLane(pixel, z, y, x, lane));
#else
  SplineWeights weights;
  weighSupport(support, &weights);
  EACH_LANE(lane) values[lane] = 0;
#if ORDER == 1 || WARPED_AXES < 3
  UNROLL
#else
  ROLLED
#endif
  for (int kz = 0; kz < TAPS_FOR(ENDS_Z); ++kz) {
    EACH_LANE(lane) {
      Work plane = 0;
      UNROLL for (int ky = 0; ky < TAPS_FOR(ENDS_Y); ++ky) {
        Work row = 0;
        UNROLL for (int k = 0; k < TAPS_FOR(ENDS_X); ++k) {
          row += weights.along[2][k] * load(io, atLane(pixel, z + kz, y + ky, x + k, lane));
        }
        plane += weights.along[1][ky] * row;
      }
      values[lane] += nthWeight(&weights, 0, kz) * plane;
    }
  }
#endif
}

#define ALL_TOGETHER ((1U << TOGETHER) - 1)

// Takes the pixels from `first` on, and returns a bit for each that it leaves.
INLINE uint warpInnerPixels(const Io* io, const Mapping* mapping, Position first) {
  if (!isInResult(io->args, movedInTile(first, (TOGETHER - 1) * GROUP_SIZE))) return ALL_TOGETHER;
  Coordinate coordinates[TOGETHER][3];
  Support supports[TOGETHER];
  bool isHuge[TOGETHER], isInner[TOGETHER], areInner = true;
  UNROLL for (int k = 0; k < TOGETHER; ++k) {
    isHuge[k] = findLaterCoordinates(io, mapping, first, k, coordinates[k]);
    isInner[k] = !isHuge[k] & placeKeptSupport(io, movedInTile(first, k * GROUP_SIZE), coordinates[k], &supports[k]);
    areInner &= isInner[k];
  }
  uint outer = 0, left = 0;
  UNROLL for (int k = 0; k < TOGETHER; ++k) {
    if (areInner) break;
    outer |= !isInner[k] << k;
    left |= (!isInner[k] & !isHuge[k] & !isCutOff(io->args, coordinates[k])) << k;
    // If any pixel is inner, the array's first taps exist.
    EACH_AXIS(axis) supports[k].first[axis] = isWarped(axis) && !isInner[k] ? 0 : supports[k].first[axis];
  }
  Sample values[TOGETHER][LANES] = {{0}};
  if (outer != ALL_TOGETHER) {
    UNROLL for (int k = 0; k < TOGETHER; ++k) interpolateInside(io, first, &supports[k], values[k]);
  }
  UNROLL for (int k = 0; k < TOGETHER; ++k) {
    EACH_LANE(lane) values[k][lane] = outer >> k & 1 ? loadFill(io) : values[k][lane];
    if (!(left >> k & 1)) storeLanes(io, movedInTile(first, k * GROUP_SIZE), values[k]);
  }
  return left;
}

KERNEL warp_gpu(PARAMETERS) {
  BEGIN;
  const Position tile = findWarpTile(&args, group);
  const uint item = itemInPatches();
  Mapping mapping;
  loadMapping(io, tile, &mapping);
  int steps = stepsOfItem(&args, tile, item);
  uint left = 0;
#if IS_AFFINE
  if (mapsToHuge(&args, &mapping, lastOfTile(&args, tile))) steps = 0, left = ALL_STEPS;
#endif
  ROLLED for (int step = 0; step < steps; step += TOGETHER) {
    left |= warpInnerPixels(io, &mapping, pixelOfStep(tile, item, step)) << step;
  }
  if (left != 0) warpTileDirectly(io, tile, item, left);
}
