// FITS images and cubes. The functions exist only where kHaveFits is true.
#pragma once

#include <string>

#include "files/array.hpp"

namespace clf::client {

inline constexpr bool kHaveFits = CLFILTER_HAVE_CFITSIO != 0;

/// The file's one image, scaled, with its rows in the file's order. The axes are left unnamed.
[[nodiscard]] Array readFits(const std::string& path, std::size_t byteLimit);

/// The bytes of a file. The array must have passed `checkHolds`.
[[nodiscard]] Bytes encodeFits(const Array& array);

}  // namespace clf::client
