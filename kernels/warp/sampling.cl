// The value of a B-spline at a point, from the coefficients round it. Axes are numbered 0, 1, 2 for z, y, x.
//
// Parameters
//   ORDER                         Of the spline, from 0 to 5.
//   ENDS_Z, ENDS_Y, ENDS_X        What becomes of a coordinate outside the axis: one of the cases below.
//   BORDER_Z, BORDER_Y, BORDER_X  What becomes of a tap outside it: one of the modes of common/border_modes.cl.
//   LANES                         The channels that share one point.
//   args.source                   The shape of the coefficients.
//   [IN_PART]                     Given if `load` has only some of their slices.
//   [args.kept, args.intervals]   Then its shape, and the most intervals that it has of an axis.
//   load1                         The fill.
//   load2                         In a part: for each axis and interval, its first index, and that less its place.

#include "common/border_modes.cl"
#include "common/sample.cl"

#define UNWARPED 0   // Each output keeps its own index.
#define OPEN_ENDS 1  // It stays as it is.
#define CUTOFF 2     // It gives the fill.
#define OVERLAP 3    // It wraps, with the last element on the first.

#define SPLINE_TAPS (ORDER + 1)
#define EACH_AXIS(axis) UNROLL for (int axis = 0; axis < 3; ++axis)
#define EACH_LANE(lane) UNROLL for (int lane = 0; lane < LANES; ++lane)
#define OF_AXIS(axis, dims) (int)((axis) == 0 ? (dims).z : (axis) == 1 ? (dims).y : (dims).x)
#define TAPS_FOR(ends) ((ends) == UNWARPED ? 1 : SPLINE_TAPS)

INLINE int endsOf(const int axis) { return axis == 0 ? ENDS_Z : axis == 1 ? ENDS_Y : ENDS_X; }
INLINE int borderAlong(const int axis) { return axis == 0 ? BORDER_Z : axis == 1 ? BORDER_Y : BORDER_X; }
INLINE bool isWarped(const int axis) { return endsOf(axis) != UNWARPED; }

// A coordinate as its floor and the rest, so that a long axis costs it no precision.
typedef struct {
  int whole;
  Work fraction;
} Coordinate;

// The taps of a point. `phase` is its place between two knots, from 0 to 1.
typedef struct {
  int first[3];
  Work phase[3];
  bool isFill;
} Support;

INLINE bool isPastEnds(Coordinate at, int length) { return (uint)at.whole >= (uint)length - (at.fraction > 0); }

// Then neither the ends nor the border concern it.
INLINE bool isWellInside(Coordinate at, int length) {
  return (uint)at.whole - ORDER / 2 < (uint)max(length - (ORDER | 1), 0);
}

INLINE int firstTapOf(Coordinate at) { return at.whole + ((ORDER % 2 == 0) & (at.fraction >= 0.5f)) - ORDER / 2; }

INLINE Work phaseOf(Coordinate at) {
  return ORDER % 2 == 1 ? at.fraction : at.fraction + (at.fraction >= 0.5f ? -0.5f : 0.5f);
}

// From below, the seam counts as the last element, and from above as the first.
INLINE Coordinate wrappedWithOverlap(Coordinate at, int length) {
  const Coordinate only = {0, 0};
  if (length == 1) return only;
  const int whole = floorMod(at.whole, length - 1);
  at.whole = at.whole < 0 && whole == 0 && at.fraction == 0 ? length - 1 : whole;
  return at;
}

// SciPy folds a coordinate into the axis before it rounds, so in a mirror image a tie goes down.
INLINE bool isMirroredTie(const int mode, Coordinate at, int length) {
  if ((mode != REFLECT && mode != MIRROR) || at.fraction != 0.5f || !isOutside(at.whole, length)) return false;
  const int period = mode == REFLECT ? 2 * length : max(2 * length - 2, 1);
  return floorMod(at.whole, period) >= length - (mode == MIRROR && at.whole < 0);
}

INLINE void placeAlong(const Arguments* args, const int axis, Coordinate at, Support* support) {
  const int length = OF_AXIS(axis, args->source);
  if (endsOf(axis) == CUTOFF) support->isFill |= isPastEnds(at, length);
  if (endsOf(axis) == OVERLAP && isPastEnds(at, length)) at = wrappedWithOverlap(at, length);
  support->first[axis] = firstTapOf(at);
  if (ORDER == 0 && endsOf(axis) == OPEN_ENDS) support->first[axis] -= isMirroredTie(borderAlong(axis), at, length);
  support->phase[axis] = phaseOf(at);
}

// The Cox-de Boor recurrence, with its divisions left to the end.
INLINE void splineWeights(Work phase, Work* weights) {
  int factorial = 1;
  weights[0] = 1;
  UNROLL for (int degree = 1; degree <= ORDER; ++degree) {
    weights[degree] = phase * weights[degree - 1];
    UNROLL for (int k = ORDER - 1; k > 0; --k) {
      if (k < degree) weights[k] = (phase + (degree - k)) * weights[k - 1] + (k + 1 - phase) * weights[k];
    }
    weights[0] *= 1 - phase;
    factorial *= degree;
  }
  UNROLL for (int k = 0; k <= ORDER; ++k) weights[k] *= (Work)1 / factorial;
}

// Where `load` has an index of the whole axis. One that it lacks is not wanted, and gets any valid place.
INLINE int keptPlace(const Io* io, const int axis, int index) {
#ifdef IN_PART
  if (!isWarped(axis)) return index;
  int skipped = load2(io, position(0, 0, axis, 0, 1, 2));
  ROLLED for (int k = 1; k < io->args->intervals; ++k) {
    if (index >= load2(io, position(0, 0, axis, k, 0, 2))) skipped = load2(io, position(0, 0, axis, k, 1, 2));
  }
  return clamp(index - skipped, 0, OF_AXIS(axis, io->args->kept) - 1);
#else
  return index;
#endif
}

// Where to read a tap, or -1 if it is the fill.
INLINE int placeOfTap(const Io* io, const int axis, int tap) {
  const int length = OF_AXIS(axis, io->args->source);
  if (!isWarped(axis)) return tap;
  if (borderAlong(axis) == CONSTANT && isOutside(tap, length)) return -1;
  return keptPlace(io, axis, indexInside(borderAlong(axis), tap, length));
}

INLINE Sample loadFill(const Io* io) { return load1(io, position(0, 0, 0, 0, 0, 1)); }

// Past the last channel, lanes repeat it.
INLINE Position atLane(Position pixel, Index z, Index y, Index x, int lane) {
  const Index c = CHANNELS == LANES ? lane : min(pixel.c + lane, (Index)CHANNELS - 1);
  return position(pixel.b, z, y, x, c, CHANNELS);
}

INLINE Sample loadTap(const Io* io, Position pixel, int z, int y, int x, int lane) {
  const bool mayFill = BORDER_Z == CONSTANT || BORDER_Y == CONSTANT || BORDER_X == CONSTANT;
  return mayFill && (z | y | x) < 0 ? loadFill(io) : load(io, atLane(pixel, z, y, x, lane));
}

INLINE void storeLanes(const Io* io, Position pixel, const Sample* values) {
  EACH_LANE(lane) {
    if (CHANNELS % LANES == 0 || pixel.c + lane < CHANNELS)
      store(io, atLane(pixel, pixel.z, pixel.y, pixel.x, lane), values[lane]);
  }
}

#if ORDER == 0
INLINE void interpolateDirectly(const Io* io, Position pixel, const Support* support, Sample* values) {
  int places[3];
  EACH_AXIS(axis) places[axis] = placeOfTap(io, axis, support->first[axis]);
  EACH_LANE(lane) values[lane] = loadTap(io, pixel, places[0], places[1], places[2], lane);
}
#else
typedef struct {
  Work along[3][SPLINE_TAPS];
} SplineWeights;

INLINE void weighSupport(const Support* support, SplineWeights* weights) {
  EACH_AXIS(axis) {
    weights->along[axis][0] = 1;
    if (isWarped(axis)) splineWeights(support->phase[axis], weights->along[axis]);
  }
}

// An index that is unknown to the compiler would move the weights out of a GPU's registers.
INLINE Work nthWeight(const SplineWeights* weights, const int axis, int k) {
  Work weight = weights->along[axis][0];
  UNROLL for (int other = 1; other < TAPS_FOR(endsOf(axis)); ++other) {
    weight = other == k ? weights->along[axis][other] : weight;
  }
  return weight;
}

// Each tap is a copy of the fused load, so only a few are unrolled.
#if ORDER == 1 || (ORDER <= 3 && ENDS_Z == UNWARPED && LANES == 1 && !ON_CPU)
#define OVER_TAPS UNROLL
#else
#define OVER_TAPS ROLLED
#endif

INLINE void interpolateDirectly(const Io* io, Position pixel, const Support* support, Sample* values) {
  SplineWeights weights;
  weighSupport(support, &weights);
  int columns[TAPS_FOR(ENDS_X)];
  UNROLL for (int k = 0; k < TAPS_FOR(ENDS_X); ++k) columns[k] = placeOfTap(io, 2, support->first[2] + k);
  EACH_LANE(lane) values[lane] = 0;
  OVER_TAPS for (int kz = 0; kz < TAPS_FOR(ENDS_Z); ++kz) {
    const int z = placeOfTap(io, 0, support->first[0] + kz);
    OVER_TAPS for (int ky = 0; ky < TAPS_FOR(ENDS_Y); ++ky) {
      const int y = placeOfTap(io, 1, support->first[1] + ky);
      const Work weight = nthWeight(&weights, 0, kz) * nthWeight(&weights, 1, ky);
      EACH_LANE(lane) {
        Work row = 0;
        UNROLL for (int k = 0; k < TAPS_FOR(ENDS_X); ++k) {
          row += weights.along[2][k] * loadTap(io, pixel, z, y, columns[k], lane);
        }
        values[lane] += weight * row;
      }
    }
  }
}
#endif

// Stores a pixel's lanes, and reads each tap through `load`.
INLINE void warpPixel(const Io* io, Position pixel, const Support* support) {
  Sample values[LANES];
  EACH_LANE(lane) values[lane] = loadFill(io);
  if (!support->isFill) interpolateDirectly(io, pixel, support, values);
  storeLanes(io, pixel, values);
}
