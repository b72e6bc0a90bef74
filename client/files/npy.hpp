#pragma once

#include <string>
#include <string_view>

#include "files/array.hpp"

namespace clf::client {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// The axes are left unnamed.
[[nodiscard]] Array readNpy(const std::string& path, std::size_t byteLimit);

/// What comes before the elements in a file.
[[nodiscard]] std::string npyHeader(const ArrayInfo& array);

}  // namespace clf::client
