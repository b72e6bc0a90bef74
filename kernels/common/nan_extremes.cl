// The smaller and the larger of two floats, or NaN if either is. NVIDIA's recent GPUs have one instruction for that,
// where a comparison, a test for NaN and a choice take three.

#if HAS_MATRIX_UNITS
#define DEFINE_NAN_EXTREME(name, instruction)                               \
  INLINE float name(float a, float b) {                                     \
    __asm__(instruction ".NaN.f32 %0, %1, %2;" : "=f"(a) : "f"(a), "f"(b)); \
    return a;                                                               \
  }
DEFINE_NAN_EXTREME(minOrNan, "min")
DEFINE_NAN_EXTREME(maxOrNan, "max")
#endif
