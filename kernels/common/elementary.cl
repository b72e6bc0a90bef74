// Elementary functions without branches, right to a few units in the last place. A CPU runtime's own are calls that
// stop a loop from vectorising. The polynomials interpolate at Chebyshev points.

#include "common/approximations.cl"

#if HAS_INLINE_PTX
#define quickDivide native_divide
#else
#define quickDivide(a, b) ((a) / (b))

// Of a positive, normal number.
INLINE float quickLog2(float v) {
  const int exponent = (as_int(v) - as_int(M_SQRT1_2_F)) >> 23;
  const float s = as_float(as_int(v) - exponent * (1 << 23)) - 1;
  const float high = (((0.123109684f * s - 0.20586188f) * s + 0.216078226f) * s - 0.239169881f) * s + 0.287903261f;
  return ((((high * s - 0.360693268f) * s + 0.480910753f) * s - 0.721347468f) * s + 1.442695f) * s + exponent;
}

// Of a number from -126 to 127.
INLINE float quickExp2(float v) {
  const float shifted = v + 0x1.8p23f, s = v - (shifted - 0x1.8p23f);
  const float high = ((0.000154614447f * s + 0.00134004282f) * s + 0.00961805668f) * s + 0.0555032723f;
  return (((high * s + 0.240226509f) * s + 0.693147207f) * s + 1) * as_float((as_uint(shifted) + 127) << 23);
}
#endif

// Of an angle within a quarter of a turn of 0.
INLINE float sineOfFewTurns(float turns) {
  const float s = turns * turns;
  return ((((39.7598271f * s - 76.5811726f) * s + 81.6024764f) * s - 41.3416806f) * s + 6.28318528f) * turns;
}

#ifdef DOUBLE

INLINE double quotient(double a, double b) { return a / b; }
INLINE double sineInTurns(double turns) { return sinpi(2 * turns); }
INLINE double arcSine(double v) { return asin(v); }
INLINE double arcTangent(double v) { return atan(v); }
INLINE double srgbPower(double v) { return pow(v, 2.4); }

#else

// The divisor must be below 2^126.
INLINE float quotient(float a, float b) { return quickDivide(a, b); }

INLINE float sineInTurns(float turns) {
  const float rest = turns - rint(turns);
  return sineOfFewTurns(rest > 0.25f ? 0.5f - rest : rest < -0.25f ? -0.5f - rest : rest);
}

INLINE float arcSine(float v) {
  const bool far = fabs(v) > 0.5f;
  const float s = far ? 0.5f - 0.5f * fabs(v) : v * v, root = quickSqrt(fabs(s)), near = far ? root : fabs(v);
  const float high = (0.0424173738f * s + 0.0239939996f) * s + 0.0455206356f;
  const float angle = (((high * s + 0.0749469669f) * s + 0.16666782f) * s + 1) * near;
  return copysign(far ? M_PI_2_F - 2 * angle : angle, v);
}

INLINE float arcTangent(float v) {
  const bool far = fabs(v) > 1;
  const float inverse = quickDivide(1.0f, fabs(v)), near = far ? inverse : fabs(v), s = near * near;
  const float high = (((0.00276628348f * s - 0.015731249f) * s + 0.0421376235f) * s - 0.0745685482f) * s + 0.106183706f;
  const float angle = ((((high * s - 0.141977978f) * s + 0.19991872f) * s - 0.333330367f) * s + 1) * near;
  return copysign(far ? M_PI_2_F - angle : angle, v);
}

// To the power 2.4, for a positive number.
INLINE float srgbPower(float v) { return v * v * quickExp2(0.4f * quickLog2(v)); }

#endif
