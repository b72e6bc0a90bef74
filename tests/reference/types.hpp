#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "reference/array.hpp"

namespace reference {

/// The numbers are those of the C interface.
enum Type : unsigned { U8 = 1, U16, I16, U32, I32, F16, F32, F64, C64, C128 };
inline constexpr std::array realTypes{U8, U16, I16, U32, I32, F16, F32, F64};

struct TypeFacts {
  std::string_view name;
  std::size_t bytes;
  Type part;               ///< Of a complex number; otherwise the type itself.
  double lowest, highest;  ///< Finite.
  int significandBits;     ///< 0 for integers.
  int lowestExponent;      ///< The smallest step is 2 to this power.
};

[[nodiscard]] const TypeFacts& facts(Type type);
[[nodiscard]] inline bool isInteger(Type type) { return facts(type).significandBits == 0; }

/// The distance between the type's numbers near this one.
[[nodiscard]] double step(double value, Type type);

/// What a store leaves: the nearest number, ties to even. Integers saturate and turn NaN into 0.
[[nodiscard]] double stored(double value, Type type);
[[nodiscard]] Array stored(const Array& array, Type type);

[[nodiscard]] Result rescaled(const Result& input, double fromWhite, double toWhite);

}  // namespace reference
