#pragma once

#include <string>

#include "files/array.hpp"

namespace clf::client {

enum class Format { Npy, Png, Jpeg, Tiff };

/// Goes by the file's contents, not its name. The whole array comes back, or an exception.
[[nodiscard]] Array readArray(const std::string& path, std::size_t byteLimit);

/// Goes by the name's ending.
[[nodiscard]] Format outputFormat(const std::string& path);

/// Refuses an array that the format cannot hold.
void checkHolds(Format format, const ArrayInfo& array);

/// A picture's axes must be in the library's order.
void writeArray(const std::string& path, const Array& array);

}  // namespace clf::client
