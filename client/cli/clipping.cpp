#include "cli/clipping.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <limits>

#include "support/types.hpp"

namespace clf::client {
namespace {

constexpr double kMuchPercent = 1;

/// Alpha is left out: an opaque picture's is all at the end of the range.
template <typename T, typename Predicate>
double percentWhere(const Array& array, Predicate holds) {
  const std::span<const T> values = array.elements<T>();
  const std::size_t channels = array.length('c');
  const std::size_t colours = array.alpha && channels > 1 ? channels - 1 : channels;
  std::size_t count = 0, total = 0;
  for (std::size_t pixel = 0; pixel < values.size(); pixel += channels, total += colours) {
    for (const T value : values.subspan(pixel, colours)) count += holds(value) ? 1 : 0;
  }
  return 100 * static_cast<double>(count) / static_cast<double>(total);
}

template <typename T>
void warnFor(const Array& result, const std::function<Bytes()>& unclipped) {
  constexpr T low = std::numeric_limits<T>::min();
  constexpr T high = std::numeric_limits<T>::max();
  if (percentWhere<T>(result, [](T value) { return value == low || value == high; }) <= kMuchPercent) return;
  const Array exact{static_cast<const ArrayInfo&>(result), unclipped()};
  const double percent = percentWhere<float>(
      exact, [](double value) { return std::isnan(value) || value < low - 1.0 || value > high + 1.0; });
  if (percent <= kMuchPercent) return;
  fmt::print(stderr,
             "clfilter: warning: {:.0f}% of the values do not fit {} ({} to {}) and were clipped; "
             "a .npy file, or a TIFF with --type f32, keeps them\n",
             percent, typeInfo(result.type).name, low, high);
}

}  // namespace

void warnIfClipped(const Array& result, const std::function<Bytes()>& unclipped) {
  if (result.type == CLFILTER_U8) warnFor<std::uint8_t>(result, unclipped);
  if (result.type == CLFILTER_U16) warnFor<std::uint16_t>(result, unclipped);
  if (result.type == CLFILTER_I16) warnFor<std::int16_t>(result, unclipped);
  if (result.type == CLFILTER_U32) warnFor<std::uint32_t>(result, unclipped);
  if (result.type == CLFILTER_I32) warnFor<std::int32_t>(result, unclipped);
}

}  // namespace clf::client
