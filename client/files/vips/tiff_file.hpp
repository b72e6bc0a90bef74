#pragma once

#include <tiffio.h>

#include <cstdint>
#include <memory>
#include <string>

#include "files/vips/image.hpp"

namespace clf::client {

using TiffFile = std::unique_ptr<TIFF, void (*)(TIFF*)>;

/// At its first page. Needs `startVips`, since libvips collects libtiff's errors.
[[nodiscard]] inline TiffFile openTiff(const std::string& path) {
  TiffFile file(TIFFOpen(path.c_str(), "rm"), TIFFClose);
  checkDecoded(file != nullptr);
  return file;
}

/// A tag of one value on the current page. `T` must be the type that libtiff has for it.
template <typename T>
[[nodiscard]] T tag(TIFF* tiff, std::uint32_t number, T otherwise) {
  TIFFGetField(tiff, number, &otherwise);
  return otherwise;
}

}  // namespace clf::client
