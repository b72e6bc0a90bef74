// The built-in functions that the kernels call, for PoCL 3, which takes longer to read its own 13,000 declarations than
// to compile a small kernel. A name needs all its numeric overloads, or a call might convert its arguments.

#define BUILTIN __attribute__((overloadable))
#define BUILTIN_CONST __attribute__((overloadable, const))

// DECLARE takes the name, a vector's element type, and its width, which is empty for a scalar.
#define FOR_VECTORS(DECLARE, name, T) \
  DECLARE(name, T, 2) DECLARE(name, T, 3) DECLARE(name, T, 4) DECLARE(name, T, 8) DECLARE(name, T, 16)
#define FOR_WIDTHS(DECLARE, name, T) DECLARE(name, T, ) FOR_VECTORS(DECLARE, name, T)
#define FOR_REALS(FOR, DECLARE, name) FOR(DECLARE, name, float) FOR(DECLARE, name, double)
#define FOR_SIGNS(FOR, DECLARE, name, T) FOR(DECLARE, name, T) FOR(DECLARE, name, u##T)
#define FOR_INTEGERS(FOR, DECLARE, name) \
  FOR_SIGNS(FOR, DECLARE, name, char)    \
  FOR_SIGNS(FOR, DECLARE, name, short) FOR_SIGNS(FOR, DECLARE, name, int) FOR_SIGNS(FOR, DECLARE, name, long)
#define FOR_NUMBERS(FOR, DECLARE, name) FOR_REALS(FOR, DECLARE, name) FOR_INTEGERS(FOR, DECLARE, name)

#define OF_ONE(name, T, n) T##n BUILTIN_CONST name(T##n);
#define OF_TWO(name, T, n) T##n BUILTIN_CONST name(T##n, T##n);
#define OF_THREE(name, T, n) T##n BUILTIN_CONST name(T##n, T##n, T##n);
#define WITH_A_SCALAR(name, T, n) T##n BUILTIN_CONST name(T##n, T);
#define WITH_TWO_SCALARS(name, T, n) T##n BUILTIN_CONST name(T##n, T, T);
#define REAL_OF_ONE(name) FOR_REALS(FOR_WIDTHS, OF_ONE, name)
#define REAL_OF_TWO(name) FOR_REALS(FOR_WIDTHS, OF_TWO, name)
#define EXTREME(FOR_TYPES, name) FOR_TYPES(FOR_WIDTHS, OF_TWO, name) FOR_TYPES(FOR_VECTORS, WITH_A_SCALAR, name)
#define FLOAT_TEST(name, T, n) int##n BUILTIN_CONST name(T##n);
#define DOUBLE_TEST(name, T, n) long##n BUILTIN_CONST name(T##n);
#define TEST(name)                                                    \
  FOR_WIDTHS(FLOAT_TEST, name, float) int BUILTIN_CONST name(double); \
  FOR_VECTORS(DOUBLE_TEST, name, double)
#define TO_FLOAT2(name, T, n) float2 BUILTIN_CONST name(T##n);
#define TO_DOUBLE2(name, T, n) double2 BUILTIN_CONST name(T##n);
#define FOR_PAIRS(DECLARE, name, T) DECLARE(name, T, 2)
#define ATOMICS(space, T)                      \
  T BUILTIN atomic_add(volatile space T*, T);  \
  T BUILTIN atomic_min(volatile space T*, T);  \
  T BUILTIN atomic_xchg(volatile space T*, T); \
  T BUILTIN atomic_inc(volatile space T*);     \
  T BUILTIN atomic_cmpxchg(volatile space T*, T, T);
#define HALVES(space)                                                        \
  float BUILTIN __attribute__((pure)) vload_half(size_t, const space half*); \
  void BUILTIN vstore_half_rte(float, size_t, space half*);                  \
  void BUILTIN vstore_half_rte(double, size_t, space half*);

// clang-format off
REAL_OF_ONE(acos) REAL_OF_ONE(acosh) REAL_OF_ONE(asin) REAL_OF_ONE(asinh) REAL_OF_ONE(atan) REAL_OF_ONE(atanh)
REAL_OF_ONE(cbrt) REAL_OF_ONE(ceil) REAL_OF_ONE(cos) REAL_OF_ONE(cosh) REAL_OF_ONE(erf) REAL_OF_ONE(erfc)
REAL_OF_ONE(exp) REAL_OF_ONE(exp2) REAL_OF_ONE(expm1) REAL_OF_ONE(fabs) REAL_OF_ONE(floor) REAL_OF_ONE(log)
REAL_OF_ONE(log10) REAL_OF_ONE(log1p) REAL_OF_ONE(log2) REAL_OF_ONE(rint) REAL_OF_ONE(round) REAL_OF_ONE(sin)
REAL_OF_ONE(sinh) REAL_OF_ONE(sinpi) REAL_OF_ONE(sqrt) REAL_OF_ONE(tan) REAL_OF_ONE(tanh) REAL_OF_ONE(trunc)
REAL_OF_TWO(atan2) REAL_OF_TWO(copysign) REAL_OF_TWO(fmod)
REAL_OF_TWO(hypot) REAL_OF_TWO(nextafter) REAL_OF_TWO(pow)
EXTREME(FOR_REALS, fmin) EXTREME(FOR_REALS, fmax) EXTREME(FOR_NUMBERS, min) EXTREME(FOR_NUMBERS, max)
FOR_NUMBERS(FOR_WIDTHS, OF_THREE, clamp) FOR_NUMBERS(FOR_VECTORS, WITH_TWO_SCALARS, clamp)
FOR_REALS(FOR_WIDTHS, OF_THREE, fma)
FOR_INTEGERS(FOR_WIDTHS, OF_ONE, popcount)
FOR_WIDTHS(OF_ONE, native_sin, float) FOR_WIDTHS(OF_TWO, native_divide, float)
TEST(isfinite) TEST(isinf) TEST(isnan)
FOR_NUMBERS(FOR_PAIRS, TO_FLOAT2, convert_float2) FOR_NUMBERS(FOR_PAIRS, TO_DOUBLE2, convert_double2)
ATOMICS(global, int) ATOMICS(global, uint) ATOMICS(local, int) ATOMICS(local, uint)
long BUILTIN atom_add(volatile global long*, long);
ulong BUILTIN atom_add(volatile global ulong*, ulong);
float BUILTIN atomic_xchg(volatile global float*, float);
float BUILTIN atomic_xchg(volatile local float*, float);
HALVES(global) HALVES(private)

size_t BUILTIN_CONST get_group_id(uint);
size_t BUILTIN_CONST get_local_id(uint);
size_t BUILTIN_CONST get_num_groups(uint);
void BUILTIN __attribute__((convergent)) barrier(cl_mem_fence_flags);
// clang-format on
