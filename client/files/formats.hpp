#pragma once

#include <string>

#include "files/array.hpp"

namespace clf::client {

enum class Format { Npy, Png, Jpeg, Tiff };

/// Goes by the file's contents, not its name. A picture is decoded now, and may take so many bytes.
[[nodiscard]] OpenArray openArray(const std::string& path, std::size_t pictureLimit);

/// Goes by the name's ending.
[[nodiscard]] Format outputFormat(const std::string& path);

/// Refuses an array that the format cannot hold.
void checkHolds(Format format, const ArrayInfo& array);

/// Its axes must be in the library's order.
void writePicture(const std::string& path, const Array& array);

}  // namespace clf::client
