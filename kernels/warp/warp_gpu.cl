// Each work-item reads its own taps. Where they all lie inside the array they need no border, and it requests those of
// several pixels at once. It makes the others one by one, in the general way.
//
// Parameters
//   TOGETHER  Those pixels: a power of two, and no more than a work-item has.

#include "warp/warp_course.cl"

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

// Takes the pixels from `first` on. If one needs the border, it does nothing and returns false.
INLINE bool warpInnerPixels(const Io* io, const Mapping* mapping, const Course* course, Position first) {
  if (!isInResult(io->args, movedInTile(first, (TOGETHER - 1) * GROUP_SIZE))) return false;
  Coordinate coordinates[TOGETHER][3];
  Support supports[TOGETHER];
  bool isHuge[TOGETHER], isInner[TOGETHER], areInner = true;
  UNROLL for (int k = 0; k < TOGETHER; ++k) {
    const Position pixel = movedInTile(first, k * GROUP_SIZE);
    isHuge[k] = followCourse(io, mapping, course, pixel, k, coordinates[k]);
    isInner[k] = !isHuge[k] & placeKeptSupport(io, pixel, coordinates[k], &supports[k]);
    areInner &= isInner[k];
  }
  uint filled = 0;
  if (!areInner) {
    bool meetsBorder = false;
    UNROLL for (int k = 0; k < TOGETHER; ++k) {
      filled |= !isInner[k] << k;
      meetsBorder |= !isInner[k] & !isHuge[k] & !isCutOff(io->args, coordinates[k]);
      // If any pixel is inner, the array's first taps exist.
      EACH_AXIS(axis) supports[k].first[axis] = isWarped(axis) && !isInner[k] ? 0 : supports[k].first[axis];
    }
    if (meetsBorder) return false;
  }
  Sample values[TOGETHER][LANES] = {{0}};
  if (filled != ALL_TOGETHER) {
    UNROLL for (int k = 0; k < TOGETHER; ++k) interpolateInside(io, first, &supports[k], values[k]);
  }
  UNROLL for (int k = 0; k < TOGETHER; ++k) {
    EACH_LANE(lane) values[k][lane] = filled >> k & 1 ? loadFill(io) : values[k][lane];
    storeLanes(io, movedInTile(first, k * GROUP_SIZE), values[k]);
  }
  return true;
}

KERNEL warp_gpu(PARAMETERS) {
  BEGIN;
  const Position tile = findWarpTile(&args, group);
  const uint item = itemInPatches();
  Mapping mapping;
  loadMapping(io, tile, &mapping);
  Course course;
  setCourse(&args, &mapping, pixelOfStep(tile, item, 0), &course);
  const bool mayBeHuge = mapsToHuge(&args, &mapping, lastOfTile(&args, tile));
  const int steps = stepsOfItem(&args, tile, item);
  ROLLED for (int step = 0; step < steps; step += TOGETHER) {
    const Position first = pixelOfStep(tile, item, step);
    const int left = !mayBeHuge && warpInnerPixels(io, &mapping, &course, first) ? 0 : TOGETHER;
    // These follow the course too, since another way to their coordinates would keep many more registers.
    ROLLED for (int k = 0; k < left; ++k) {
      const Position pixel = movedInTile(first, k * GROUP_SIZE);
      if (!isInResult(&args, pixel)) continue;
      Coordinate coordinates[3];
      const bool isHuge =
          followCourse(io, &mapping, &course, pixel, k, coordinates) || mapsToHuge(&args, &mapping, pixel);
      Support support;
      placeSupport(&args, pixel, coordinates, isHuge, &support);
      warpPixel(io, pixel, &support);
    }
    advanceCourse(&course, step, step + TOGETHER);
  }
}
