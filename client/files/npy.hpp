#pragma once

#include <string>
#include <string_view>

#include "files/array.hpp"

namespace clf::client {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// Checks the header and the file's size. The axes are left unnamed.
[[nodiscard]] OpenArray openNpy(const std::string& path);

/// What comes before the elements in a file.
[[nodiscard]] std::string npyHeader(const ArrayInfo& array);

}  // namespace clf::client
