#include "files/foreign_types.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>

#include "support/refuse.hpp"

namespace clf::client {
namespace {

template <typename To, typename From>
void convert(Array& array, clfilterType type) {
  const auto values = array.elements<From>();
  Bytes data(values.size() * sizeof(To));
  std::ranges::transform(values, reinterpret_cast<To*>(data.data()), [](From value) { return static_cast<To>(value); });
  array.data = std::move(data);
  array.type = type;
}

template <typename Integer>
bool isExactInDouble(Integer value) {
  const auto bits = static_cast<std::uint64_t>(value);
  const std::uint64_t magnitude = std::cmp_less(value, 0) ? 0 - bits : bits;
  return 64 - std::countl_zero(magnitude) - std::countr_zero(magnitude) <= std::numeric_limits<double>::digits;
}

template <typename From>
void narrow(Array& array) {
  const auto values = array.elements<From>();
  const auto [low, high] = std::ranges::minmax(values);
  if (std::in_range<std::int32_t>(low) && std::in_range<std::int32_t>(high)) {
    convert<std::int32_t, From>(array, CLFILTER_I32);
  } else if (std::in_range<std::uint32_t>(low) && std::in_range<std::uint32_t>(high)) {
    convert<std::uint32_t, From>(array, CLFILTER_U32);
  } else if (const auto odd = std::ranges::find_if_not(values, isExactInDouble<From>); odd != values.end()) {
    refuse("clfilter has no 64-bit integers, and no other type holds the value {} exactly", *odd);
  } else {
    convert<double, From>(array, CLFILTER_F64);
  }
}

}  // namespace

void adoptBool(Array& array) {
  for (std::byte& value : array.data) value = static_cast<std::byte>(value != std::byte{0});
  array.type = CLFILTER_U8;
}

void adoptInt8(Array& array) { convert<std::int16_t, std::int8_t>(array, CLFILTER_I16); }

void adoptInt64(Array& array, bool isSigned) { isSigned ? narrow<std::int64_t>(array) : narrow<std::uint64_t>(array); }

}  // namespace clf::client
