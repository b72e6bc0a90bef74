// The real operations that OpenCL C lacks, or defines otherwise than NumPy.

#include "common/approximations.cl"
#include "common/nan_extremes.cl"

// NaN if either is.
#if HAS_MATRIX_UNITS && !defined(DOUBLE)
INLINE Work realMin(Work a, Work b) { return minOrNan(a, b); }
INLINE Work realMax(Work a, Work b) { return maxOrNan(a, b); }
#else
INLINE Work realMin(Work a, Work b) { return (a < b) | (a != a) ? a : b; }
INLINE Work realMax(Work a, Work b) { return (a > b) | (a != a) ? a : b; }
#endif

// Has the sign of the divisor.
INLINE Work realModulo(Work a, Work b) {
  const Work rest = fmod(a, b);
  return rest == 0 ? copysign((Work)0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

#if HAS_INLINE_PTX && !defined(DOUBLE)
// NVIDIA's own sqrt branches for rare arguments, so a work-item waits for each root before it begins the next.

// Correctly rounded from 2^-100 up to the largest number, given an estimate of the root's reciprocal.
INLINE float refinedRoot(float square, float reciprocal) {
  const float root = square * reciprocal;
  return fma(fma(-root, root, square), 0.5f * reciprocal, root);
}

// The compiler would turn `?:` into a branch round the arithmetic of one side.
INLINE float ifEqual(float a, float b, float then, float otherwise) {
  __asm__("{ .reg .pred p; setp.eq.f32 p, %1, %2; selp.f32 %0, %3, %4, p; }"
          : "=f"(then)
          : "f"(a), "f"(b), "f"(then), "f"(otherwise));
  return then;
}

INLINE float realSqrt(float a) {
  const bool isTiny = a < 0x1p-100f;
  const float square = isTiny ? a * 0x1p64f : a, root = refinedRoot(square, quickReciprocalRoot(square));
  return ifEqual(root, root, isTiny ? root * 0x1p-32f : root, quickSqrt(square));
}

// A power of two brings the larger to between 2^-23 and 8.
INLINE float realHypot(float a, float b) {
  const float larger = fmax(fabs(a), fabs(b)), up = as_float((as_int(larger) & 0x7e000000) | 0x00800000);
  const float down = as_float(0x7f000000 - as_int(up)), x = a * down, y = b * down, square = x * x + y * y;
  return ifEqual(larger, INFINITY, INFINITY, refinedRoot(square, quickReciprocalRoot(square + 0x1p-100f)) * up);
}
#else
#define realSqrt sqrt

// A power of two brings very large and very small numbers to where their squares fit. Unlike hypot, this vectorises.
INLINE Work realHypot(Work a, Work b) {
#ifdef DOUBLE
  const Work far = 0x1p500, scale = 0x1p600;
#else
  const Work far = 0x1p50f, scale = 0x1p90f;
#endif
  const Work size = fabs(a) + fabs(b);
  const Work down = size > far ? 1 / scale : size < 1 / far ? scale : 1;
  const Work up = size > far ? scale : size < 1 / far ? 1 / scale : 1;
  const Work x = a * down, y = b * down;
  return (fabs(a) == INFINITY) | (fabs(b) == INFINITY) ? INFINITY : sqrt(x * x + y * y) * up;
}
#endif
