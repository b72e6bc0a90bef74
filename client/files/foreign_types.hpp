#pragma once

#include <clfilter/clfilter.h>

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

#include "files/array.hpp"

namespace clf::client {

/// Files hold integer types that the library lacks. This turns them into one that it has, changing no value.
struct Adoption {
  clfilterType type;
  void (*convert)(std::span<const std::byte> from, void* to);
};

/// Calls its argument for all elements of a file, some at a time and in the host's byte order.
using Scan = std::function<void(const std::function<void(std::span<const std::byte>)>&)>;

/// For NumPy's b1, i1, i8 or u8. The last two become the first of i32, u32 and f64 that holds every value; it refuses
/// them if none does.
[[nodiscard]] Adoption adopt(std::string_view code, const Scan& scan);

/// The same for an array in memory, whose bytes are of that type.
void adopt(std::string_view code, Array& array);

}  // namespace clf::client
