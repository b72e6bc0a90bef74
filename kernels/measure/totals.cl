// The totals of each label, which up to five passes gather. Each pass takes either sums of 64-bit integers or minima of
// 32-bit ones. Neither depends on the order of its terms, so the bits are the same on every run, and in tiles.
//
//   pass          takes    of
//   EXTREMES      minima   the key of the value and its complement; each coordinate and its complement
//   SUMS          sums     1; the value; each coordinate; the value times each coordinate
//   LOW_WORDS     minima   the rest of a double's key and its complement, where the high word is the extreme one
//   POSITIONS     minima   the element's number, where it has the least value; the same for the greatest
//   DEVIATIONS    sums     the distance from the mean; its square
//
// A real term is scaled into (-1, 1) by a power of two that follows from its own label's extremes. It is then cut into
// DIGITS digits, each with a sum of its own, so that no sum overflows and no carry passes between them.
//
// Parameters
//   RANK                       The axes that have columns.
//   DIGITS, args.radix         The digits of a real term, and their base.
//   RANGE_AT, BOX_AT           Where these begin among the EXTREMES, or -1.
//   SUM_AT, PLACES_AT          Where these begin among the SUMS, or -1. The count comes first.
//   MOMENTS_AT                 The same for the values times the coordinates.
//   EXTREME_WORDS, SUM_WORDS   How many of each a label has.
//   HAS_LOW_WORDS              That pass has run.
//   args.whole                 The shape of the labels, of which a tile holds only a part.
//   args.placeScale            A power of two that takes each coordinate below 1.
//   load2, load3, load4        The EXTREMES, SUMS and LOW_WORDS, with labels along x and totals as channels.

#include "common/sort_keys.cl"

#define NO_MINIMUM 0xffffffffU
#define FRACTION_BITS (sizeof(Work) == 8 ? 52 : 23)
#define EXPONENT_BIAS (sizeof(Work) == 8 ? 1023 : 127)
#ifdef DOUBLE
#define WORK_BITS ulong
#else
#define WORK_BITS uint
#endif

// A label of a batch entry.
typedef struct {
  Index b, label;
} LabelRow;

INLINE Position totalAt(LabelRow row, int word, int words) { return position(row.b, 0, 0, row.label, word, words); }
INLINE uint extremeOfRow(const Io* io, LabelRow row, int word) { return load2(io, totalAt(row, word, EXTREME_WORDS)); }
INLINE long sumOfRow(const Io* io, LabelRow row, int word) { return load3(io, totalAt(row, word, SUM_WORDS)); }

INLINE Index alongAxis(Dims dims, int axis) { return RANK - axis == 3 ? dims.z : RANK - axis == 2 ? dims.y : dims.x; }

// The least of these keys gives the minimum (side 0) or the maximum (side 1). NaN wins both, and -0 equals 0.
INLINE Key sidedKey(Number value, int side) {
  const Key key = keyOf(value == 0 ? 0 : value);
  return isNan(value) ? 0 : side ? ~key : key;
}

INLINE uint highWordOfKey(Key key) { return key >> (KEY_BITS - 32); }

// Without LOW_WORDS, a double is rounded towards 0.
INLINE Key extremeKey(const Io* io, LabelRow row, int side) {
  const uint high = extremeOfRow(io, row, RANGE_AT + side);
  if (KEY_BITS == 32) return high;
  const uint low = HAS_LOW_WORDS ? load4(io, totalAt(row, side, 2)) : high >> 31 ? 0 : ~0U;
  return (ulong)high << 32 | low;
}

INLINE Number extremeValue(const Io* io, LabelRow row, int side) {
  const Key key = extremeKey(io, row, side);
  return numberOf(side ? ~key : key);
}

INLINE Work powerOfTwo(int exponent) { return JOIN(as_, WORK)((WORK_BITS)(exponent + EXPONENT_BIAS) << FRACTION_BITS); }

// 2 to this power is greater than the magnitude.
INLINE int exponentAbove(Work value) {
  return (int)(JOIN(as_, WORK_BITS)(value) >> FRACTION_BITS & (2 * EXPONENT_BIAS + 1)) - EXPONENT_BIAS + 1;
}

// A factor that is applied twice, since its square may be beyond the range of Work.
INLINE Work valueScale(const Io* io, LabelRow row) {
  const int exponent = max(exponentAbove(extremeValue(io, row, 0)), exponentAbove(extremeValue(io, row, 1)));
  return powerOfTwo(-((exponent + 1) >> 1));
}

// The value of the digits that `loadDigits` has from `first` on.
#define JOIN_DIGITS(total, loadDigits, row, first, words)                                               \
  Work total = 0;                                                                                       \
  UNROLL for (int digit = DIGITS - 1; digit >= 0; --digit) {                                            \
    total = (total + (Work)loadDigits(io, totalAt(row, first + digit, words))) * (1 / io->args->radix); \
  }

// The sum of the values, scaled.
INLINE Work scaledSum(const Io* io, LabelRow row, Work scale) {
  if (!IS_FLOAT) return (Work)sumOfRow(io, row, SUM_AT) * scale * scale;
  JOIN_DIGITS(sum, load3, row, SUM_AT, SUM_WORDS)
  return sum;
}

// The distances from a number near the mean, times `factor`, lie in (-1, 1). Real values are scaled first.
typedef struct {
  Number centre;
  Work scale, factor;
} Centring;

INLINE Work distanceFromCentre(const Centring* centring, Number value) {
#if IS_FLOAT
  return value * centring->scale * centring->scale - centring->centre * centring->scale * centring->scale;
#else
  return (long)value - centring->centre;
#endif
}

INLINE Centring centringOf(const Io* io, LabelRow row) {
  const Number least = extremeValue(io, row, 0), greatest = extremeValue(io, row, 1);
  const long count = max(sumOfRow(io, row, 0), 1L);
  Centring centring = {least, IS_FLOAT ? valueScale(io, row) : 1, 1};
  centring.factor = powerOfTwo(-exponentAbove(distanceFromCentre(&centring, greatest)));
#if IS_FLOAT
  const Number mean = scaledSum(io, row, centring.scale) / count / centring.scale / centring.scale;
  centring.centre = mean < least ? least : mean > greatest ? greatest : mean;
#else
  centring.centre = sumOfRow(io, row, SUM_AT) / count;
#endif
  return centring;
}
