// The sum, minimum or maximum of two elements.
//
// Parameters
//   COMBINE        One of the ways below. Those OF_NUMBERS skip NaN, and the others keep it.
//   [IN_128_BITS]  Given if the elements are Int128, for which this is never called.

#include "common/nan_extremes.cl"
#include "common/sample.cl"

#define COMBINE_SUM 0
#define COMBINE_MIN 1
#define COMBINE_MAX 2
#define COMBINE_MIN_OF_NUMBERS 3
#define COMBINE_MAX_OF_NUMBERS 4

INLINE Sample combine(Sample a, Sample b) {
#if HAS_MATRIX_UNITS && !defined(IN_128_BITS) && (COMBINE == COMBINE_MIN || COMBINE == COMBINE_MAX)
  const bool isFloat = sizeof(Sample) == sizeof(float) && (Sample)0.5f != 0;
  if (isFloat) return COMBINE == COMBINE_MIN ? minOrNan(a, b) : maxOrNan(a, b);
#endif
#if COMBINE == COMBINE_SUM
  return a + b;
#elif COMBINE == COMBINE_MIN
  return (a < b) | (a != a) ? a : b;
#elif COMBINE == COMBINE_MAX
  return (a > b) | (a != a) ? a : b;
#elif COMBINE == COMBINE_MIN_OF_NUMBERS
  return (a < b) | (b != b) ? a : b;
#else
  return (a > b) | (b != b) ? a : b;
#endif
}
