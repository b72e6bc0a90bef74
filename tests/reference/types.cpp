#include "reference/types.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace reference {

const TypeFacts& facts(Type type) {
  static constexpr std::array<TypeFacts, 10> table{{
      {"u8", 1, U8, 0, 255, 0, 0},
      {"u16", 2, U16, 0, 65535, 0, 0},
      {"i16", 2, I16, -32768, 32767, 0, 0},
      {"u32", 4, U32, 0, 4294967295.0, 0, 0},
      {"i32", 4, I32, -2147483648.0, 2147483647.0, 0, 0},
      {"f16", 2, F16, -65504, 65504, 11, -24},
      {"f32", 4, F32, -FLT_MAX, FLT_MAX, 24, -149},
      {"f64", 8, F64, -DBL_MAX, DBL_MAX, 53, -1074},
      {"c64", 8, F32, -FLT_MAX, FLT_MAX, 24, -149},
      {"c128", 16, F64, -DBL_MAX, DBL_MAX, 53, -1074},
  }};
  return table.at(type - 1);
}

double step(double value, Type type) {
  if (isInteger(type)) return 1;
  const TypeFacts& own = facts(type);
  const int exponent = value == 0 ? own.lowestExponent : std::ilogb(value) + 1 - own.significandBits;
  return std::ldexp(1, std::max(exponent, own.lowestExponent));
}

double stored(double value, Type type) {
  const TypeFacts& own = facts(type);
  if (isInteger(type)) return std::isnan(value) ? 0 : std::clamp(std::nearbyint(value), own.lowest, own.highest);
  if (!std::isfinite(value)) return value;
  const double unit = step(value, type);
  const double rounded = std::nearbyint(value / unit) * unit;
  return std::abs(rounded) > own.highest ? std::copysign(HUGE_VAL, value) : rounded;
}

Array stored(const Array& array, Type type) {
  return mapped(array, [type](double value) { return stored(value, type); });
}

Result rescaled(const Result& input, double fromWhite, double toWhite) {
  const auto scale = [&](double value) { return value * toWhite / fromWhite; };
  return {mapped(input.value, scale), mapped(input.magnitude, scale), input.stages + 1};
}

}  // namespace reference
