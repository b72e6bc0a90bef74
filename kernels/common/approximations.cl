// What NVIDIA's GPUs estimate in one instruction. The native_ functions spend three more on subnormal numbers.

#if HAS_INLINE_PTX
#define APPROXIMATE(name, instruction)                                 \
  INLINE float name(float v) {                                         \
    __asm__(instruction ".approx.ftz.f32 %0, %1;" : "=f"(v) : "f"(v)); \
    return v;                                                          \
  }
APPROXIMATE(quickLog2, "lg2")
APPROXIMATE(quickExp2, "ex2")
APPROXIMATE(quickSqrt, "sqrt")
APPROXIMATE(quickReciprocalRoot, "rsqrt")
#else
#define quickSqrt sqrt
#endif
