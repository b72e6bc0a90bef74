// Where each output of a warp comes from.
//
// Floats are too coarse for a long axis, so without doubles a matrix is applied in fixed point: its entries have 64
// binary places, and their products with an index 32. Sums of integers are exact, so every schedule and every tile
// can find the same coordinate.
//
// Parameters
//   MAPPING       One of the cases below.
//   MAP_CHANNELS  The channels of an array of coordinates.
//   args.origin   Where the result begins in the whole of it.
//   args.margin   The coefficients that come before coordinate 0.
//   args.pivot    With doubles: what is added to an index before the matrix takes it.
//   [args.sizes]  For each column of a known matrix, the sum of its magnitudes.
//   [args.zEntries, args.yEntries, args.xEntries]
//                 With doubles: a known matrix. Each row has its entries for z, y and x, and then the offset.
//   [args.zWholes, args.yWholes, args.xWholes]
//                 Without them: the floors of those entries, with the offset under c.
//   [args.zFractions, args.yFractions, args.xFractions]
//                 Their first 32 binary places.
//   [args.zRests, args.yRests, args.xRests]
//                 The next 32.
//   load3         An input's matrix, with a row for each warped axis and the offset last. Or the first coordinate.
//   load4, load5  Further coordinates.

#include "warp/sampling.cl"

#define KNOWN_MATRIX 0
#define INPUT_MATRIX 1  // One for each batch entry, and for each plane if z is not warped.
#define ABSOLUTE_COORDINATES 2
#define DISPLACEMENTS 3

#define IS_AFFINE (MAPPING == KNOWN_MATRIX || MAPPING == INPUT_MATRIX)
#define WARPED_AXES ((ENDS_Z != UNWARPED) + (ENDS_Y != UNWARPED) + (ENDS_X != UNWARPED))
// From here on a coordinate gives the fill. Below it, no index overflows.
#define HUGE_COORDINATE 0x1p30f

// The row or column of an axis in the matrix; 3 stands for the offset.
INLINE int matrixIndex(const int axis) {
  return (axis > 0 && isWarped(0)) + (axis > 1 && isWarped(1)) + (axis > 2 && isWarped(2));
}

INLINE int wholeIndex(const Arguments* args, const int axis, Position pixel) {
  return OF_AXIS(axis, args->origin) + OF_AXIS(axis, pixel);
}

// Only a prefilter needs one.
INLINE int marginAlong(const Arguments* args, const int axis) { return ORDER > 1 ? OF_AXIS(axis, args->margin) : 0; }

// The built-in floor does not vectorise everywhere.
INLINE Coordinate splitCoordinate(Work value) {
  value = fabs(value) < HUGE_COORDINATE ? value : 0;
  const int truncated = value, whole = truncated - (value < truncated);
  const Coordinate split = {whole, value - whole};
  return split;
}

#if IS_AFFINE

#if MAPPING == KNOWN_MATRIX
#define OF_ROW(row, part) ((row) == 0 ? io->args->z##part : (row) == 1 ? io->args->y##part : io->args->x##part)
#else
INLINE Work loadInputEntry(const Io* io, Position tile, const int row, const int column) {
  return load3(io, position(tile.b, isWarped(0) ? 0 : tile.z, matrixIndex(row), matrixIndex(column), 0, 1));
}
#endif

#ifdef DOUBLE
typedef Work Fixed;
typedef Work MatrixEntry;

INLINE MatrixEntry loadEntry(const Io* io, Position tile, const int row, const int column) {
#if MAPPING == KNOWN_MATRIX
  return OF_ROW(row, Entries[column]);
#else
  return loadInputEntry(io, tile, row, column);
#endif
}

INLINE bool isRising(MatrixEntry entry) { return entry >= 0; }
INLINE Fixed valueOfEntry(MatrixEntry entry) { return entry; }

// It rounds as SciPy does, so that ties and the array's ends fall alike.
INLINE Fixed plusProduct(const Arguments* args, Fixed sum, MatrixEntry entry, int index) {
#pragma OPENCL FP_CONTRACT OFF
  return sum + entry * (index + args->pivot);
}

INLINE Coordinate coordinateOfSum(Fixed sum) { return splitCoordinate(sum); }
#else
// Unsigned numbers may wrap, as those of a huge coordinate do.
typedef ulong Fixed;
typedef struct {
  Fixed value;
  uint rest;
} MatrixEntry;

INLINE MatrixEntry loadEntry(const Io* io, Position tile, const int row, const int column) {
  MatrixEntry entry;
#if MAPPING == KNOWN_MATRIX
#define KNOWN_PART(part)               \
  (column == 0   ? OF_ROW(row, part.z) \
   : column == 1 ? OF_ROW(row, part.y) \
   : column == 2 ? OF_ROW(row, part.x) \
                 : OF_ROW(row, part.c))
  entry.value = (ulong)KNOWN_PART(Wholes) << 32 | (uint)KNOWN_PART(Fractions);
  entry.rest = KNOWN_PART(Rests);
#else
  const Work value = loadInputEntry(io, tile, row, column);
  const Work scaled = fabs(value) < HUGE_COORDINATE ? value * 0x1p32f : 0, whole = floor(scaled);
  entry.value = (long)whole;
  entry.rest = fmin(scaled - whole, 0x1.fffffep-1f) * 0x1p32f;
#endif
  return entry;
}

INLINE bool isRising(MatrixEntry entry) { return (long)entry.value >= 0; }
INLINE Fixed valueOfEntry(MatrixEntry entry) { return entry.value; }

INLINE Fixed plusProduct(const Arguments* args, Fixed sum, MatrixEntry entry, int index) {
  return sum + entry.value * (uint)index + ((ulong)entry.rest * (uint)index >> 32);
}

#define HALF_LAST_PLACE (1 << 8)

INLINE Coordinate truncatedSum(Fixed sum) {
  const Coordinate split = {(int)(sum >> 32), as_float(as_uint(1.0f) | (uint)sum >> 9) - 1};
  return split;
}

// Rounding to 23 places puts a coordinate that is meant to be whole, or a tie, exactly there.
INLINE Coordinate coordinateOfSum(Fixed sum) { return truncatedSum(sum + HALF_LAST_PLACE); }
#endif

typedef struct {
  MatrixEntry entries[3][4];
  Work sizes[4];  // Of each column.
} Mapping;

INLINE void loadMapping(const Io* io, Position tile, Mapping* mapping) {
  UNROLL for (int column = 0; column < 4; ++column) {
    mapping->sizes[column] = 0;
    EACH_AXIS(row) {
      if (!isWarped(row) || (column < 3 && !isWarped(column))) continue;
      mapping->entries[row][column] = loadEntry(io, tile, row, column);
#if MAPPING == KNOWN_MATRIX
      mapping->sizes[column] = io->args->sizes[column];
#else
      mapping->sizes[column] += fabs(loadInputEntry(io, tile, row, column));
#endif
    }
  }
}

// It never turns false as an index rises.
INLINE bool mapsToHuge(const Arguments* args, const Mapping* mapping, Position pixel) {
  Work size = mapping->sizes[3];
  EACH_AXIS(axis) {
    if (isWarped(axis)) size += mapping->sizes[axis] * wholeIndex(args, axis, pixel);
  }
  return !(size < HUGE_COORDINATE);
}

// What one axis of the result adds to a coordinate. The first also brings the offset.
INLINE Fixed matrixTerm(const Arguments* args, const Mapping* mapping, const int row, const int axis, int index) {
  const Fixed offset = matrixIndex(axis) == 0 ? valueOfEntry(mapping->entries[row][3]) : 0;
  return plusProduct(args, offset, mapping->entries[row][axis], OF_AXIS(axis, args->origin) + index);
}

INLINE Fixed sumOfTerms(const Arguments* args, const Mapping* mapping, const int row, Position pixel) {
  Fixed sum = 0;
  EACH_AXIS(axis) {
    if (isWarped(axis)) sum += matrixTerm(args, mapping, row, axis, OF_AXIS(axis, pixel));
  }
  return sum;
}

// Along each axis of the result it only rises or only falls, as its entry says.
INLINE Coordinate mappedAlong(const Arguments* args, const Mapping* mapping, const int row, Position pixel) {
  return coordinateOfSum(sumOfTerms(args, mapping, row, pixel));
}

// Returns whether they are huge.
INLINE bool findCoordinates(const Io* io, const Mapping* mapping, Position pixel, Coordinate* coordinates) {
  EACH_AXIS(row) {
    if (isWarped(row)) coordinates[row] = mappedAlong(io->args, mapping, row, pixel);
  }
  return mapsToHuge(io->args, mapping, pixel);
}

#else

typedef int Mapping;
INLINE void loadMapping(const Io* io, Position tile, Mapping* mapping) {}
INLINE bool mapsToHuge(const Arguments* args, const Mapping* mapping, Position pixel) { return false; }

INLINE Work loadCoordinate(const Io* io, const int axis, Position pixel) {
  const Position at = position(pixel.b, pixel.z, pixel.y, pixel.x, MAP_CHANNELS > 1 ? pixel.c : 0, MAP_CHANNELS);
#if WARPED_AXES == 3
  return axis == 0 ? load3(io, at) : axis == 1 ? load4(io, at) : load5(io, at);
#elif WARPED_AXES == 2
  return matrixIndex(axis) == 0 ? load3(io, at) : load4(io, at);
#else
  return load3(io, at);
#endif
}

INLINE bool findCoordinates(const Io* io, const Mapping* mapping, Position pixel, Coordinate* coordinates) {
  bool isHuge = false;
  EACH_AXIS(axis) {
    if (!isWarped(axis)) continue;
    const Work value = loadCoordinate(io, axis, pixel);
    isHuge |= !(fabs(value) < HUGE_COORDINATE);
    coordinates[axis] = splitCoordinate(value);
    if (MAPPING == DISPLACEMENTS) coordinates[axis].whole += wholeIndex(io->args, axis, pixel);
  }
  return isHuge;
}

#endif

INLINE void placeSupport(const Arguments* args, Position pixel, const Coordinate* coordinates, bool isHuge,
                         Support* support) {
  support->isFill = isHuge;
  EACH_AXIS(axis) {
    support->first[axis] = OF_AXIS(axis, pixel);
    support->phase[axis] = 0;
    if (!isWarped(axis)) continue;
    const Coordinate at = {(isHuge ? 0 : coordinates[axis].whole) + marginAlong(args, axis),
                           coordinates[axis].fraction};
    placeAlong(args, axis, at, support);
  }
}

// The same for a point that is well inside, which it returns.
INLINE bool placeInnerSupport(const Arguments* args, Position pixel, const Coordinate* coordinates, Support* support) {
  bool isInner = true;
  support->isFill = false;
  EACH_AXIS(axis) {
    support->first[axis] = OF_AXIS(axis, pixel);
    support->phase[axis] = 0;
    if (!isWarped(axis)) continue;
    const Coordinate at = {coordinates[axis].whole + marginAlong(args, axis), coordinates[axis].fraction};
    isInner &= isWellInside(at, OF_AXIS(axis, args->source));
    support->first[axis] = firstTapOf(at);
    support->phase[axis] = phaseOf(at);
  }
  return isInner;
}

INLINE void findSupport(const Io* io, const Mapping* mapping, Position pixel, Support* support) {
  Coordinate coordinates[3];
  const bool isHuge = findCoordinates(io, mapping, pixel, coordinates);
  placeSupport(io->args, pixel, coordinates, isHuge, support);
}
