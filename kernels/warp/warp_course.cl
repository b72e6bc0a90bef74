// A Course follows one work-item through its tile, and gives the coordinates of its pixels. With a matrix in fixed
// point it adds them up step by step, which is quicker than multiplying.

#include "warp/warp_tiles.cl"

#if IS_AFFINE && !defined(DOUBLE)
typedef struct {
  Fixed sums[3], strides[3][3];
} Course;

// The distance between a work-item's pixels.
INLINE int strideAlong(const int axis) {
  const int stride = GROUP_SIZE / ((axis < 2 ? TILE_X : 1) * (axis < 1 ? TILE_Y : 1));
  return stride > 1 ? stride : 1;
}

// Those that so many steps make. Where an axis takes all steps, the count does not wrap, so it rises by a constant.
INLINE int stridesAlong(const int axis, uint steps) {
  const Position move = movedInTile(position(0, 0, 0, 0, 0, 1), steps * GROUP_SIZE);
  const bool takesAll = tileLength(axis) / strideAlong(axis) == WARP_STEPS;
  return takesAll ? steps : (uint)OF_AXIS(axis, move) / strideAlong(axis);
}

// A stride may lose 2^-32 of an element, which only order 0 could show. There the strides leave out the entries' rests,
// and this is what those add.
INLINE Fixed sumOfRests(const Arguments* args, const Mapping* mapping, const int row, Position pixel) {
  Fixed sum = 0;
  EACH_AXIS(axis) {
    if (ORDER > 0 || !isWarped(axis)) continue;
    const MatrixEntry rest = {0, mapping->entries[row][axis].rest};
    sum = plusProduct(args, sum, rest, wholeIndex(args, axis, pixel));
  }
  return sum;
}

INLINE void setCourse(const Arguments* args, const Mapping* mapping, Position first, Course* course) {
  EACH_AXIS(row) {
    if (!isWarped(row)) continue;
    course->sums[row] = sumOfTerms(args, mapping, row, first) - sumOfRests(args, mapping, row, first) + HALF_LAST_PLACE;
    EACH_AXIS(axis) {
      if (!isWarped(axis)) continue;
      MatrixEntry entry = mapping->entries[row][axis];
      if (ORDER == 0) entry.rest = 0;
      course->strides[row][axis] = plusProduct(args, 0, entry, strideAlong(axis));
    }
  }
}

INLINE Fixed sumAfterSteps(const Course* course, const int row, int from, int to) {
  Fixed sum = course->sums[row];
  EACH_AXIS(axis) {
    if (isWarped(axis)) sum += course->strides[row][axis] * (stridesAlong(axis, to) - stridesAlong(axis, from));
  }
  return sum;
}

INLINE void advanceCourse(Course* course, int from, int to) {
  EACH_AXIS(row) {
    if (isWarped(row)) course->sums[row] = sumAfterSteps(course, row, from, to);
  }
}

// `pixel` is `later` steps ahead, and the course stands at a multiple of a greater power of two. Returns whether the
// coordinates are huge, unless a matrix makes them so.
INLINE bool followCourse(const Io* io, const Mapping* mapping, const Course* course, Position pixel, int later,
                         Coordinate* coordinates) {
  EACH_AXIS(row) {
    if (!isWarped(row)) continue;
    coordinates[row] = truncatedSum(sumAfterSteps(course, row, 0, later) + sumOfRests(io->args, mapping, row, pixel));
  }
  return false;
}
#else
typedef int Course;

INLINE void setCourse(const Arguments* args, const Mapping* mapping, Position first, Course* course) {}
INLINE void advanceCourse(Course* course, int from, int to) {}

INLINE bool followCourse(const Io* io, const Mapping* mapping, const Course* course, Position pixel, int later,
                         Coordinate* coordinates) {
  return findCoordinates(io, mapping, pixel, coordinates) && !IS_AFFINE;
}
#endif
