// Conversions that round to nearest even and saturate, and turn NaN into 0. They are written out because some
// compilers' own convert_*_sat_rte do not vectorise.

// Adding MAGIC leaves the rounded number in the low bits of the mantissa.
#define TO_SMALL_INTEGER(To, From, Bits, MAGIC, LOWEST, HIGHEST) \
  INLINE To To##_from_##From(From v) {                           \
    if (LOWEST < 0) v = v == v ? v : 0;                          \
    v = v > LOWEST ? v : LOWEST;                                 \
    v = v < HIGHEST ? v : HIGHEST;                               \
    return (To)as_##Bits(v + MAGIC);                             \
  }

#define TO_WIDE_INTEGER(To, From, LOWEST, HIGHEST)                                         \
  INLINE To To##_from_##From(From v) {                                                     \
    v = rint(v);                                                                           \
    return v != v ? 0 : v >= (From)HIGHEST ? HIGHEST : v <= (From)LOWEST ? LOWEST : (To)v; \
  }

#define CONVERSIONS_FROM(From, Bits, MAGIC)                 \
  TO_SMALL_INTEGER(uchar, From, Bits, MAGIC, 0, 255)        \
  TO_SMALL_INTEGER(ushort, From, Bits, MAGIC, 0, 65535)     \
  TO_SMALL_INTEGER(short, From, Bits, MAGIC, -32768, 32767) \
  TO_WIDE_INTEGER(uint, From, 0U, UINT_MAX)                 \
  TO_WIDE_INTEGER(int, From, INT_MIN, INT_MAX)              \
  INLINE float half_from_##From(From v) {                   \
    ushort bits;                                            \
    vstore_half_rte(v, 0, (half*)&bits);                    \
    return vload_half(0, (const half*)&bits);               \
  }

CONVERSIONS_FROM(float, int, 0x1.8p23f)
#ifdef DOUBLE
CONVERSIONS_FROM(double, long, 0x1.8p52)
#endif

#ifdef __NV_CL_C_VERSION
// Left to itself, NVIDIA's compiler converts narrow integers by a slow 16-bit instruction.
INLINE float float_from_int(int v) {
  float converted;
  __asm__("cvt.rn.f32.s32 %0, %1;" : "=f"(converted) : "r"(v));
  return converted;
}

INLINE uchar saturatedByte(float v) {
  uint converted;
  __asm__("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(converted) : "f"(v));
  return converted;
}
#define uchar_from_float saturatedByte
#else
INLINE float float_from_int(int v) { return v; }
#endif
