#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "files/array.hpp"

namespace clf::client {

/// What libvips does not tell, or guesses, about a TIFF file. The default stands for any other picture.
struct TiffStack {
  std::string axes;                ///< Those along which the pages run; empty for one page.
  std::vector<std::size_t> shape;  ///< Their lengths.
  std::size_t pages = 1;
  std::size_t images = 1;  ///< More than the pages if the images follow a single page's pixels.
  bool alpha = false, premultiplied = false, isImageJ = false;
  double unitsPerMm = 1;  ///< Corrects a resolution whose unit only the description names.

  /// Sets the shape, the axes and alpha, for pages of this size.
  void describe(ArrayInfo& array, std::size_t height, std::size_t width, std::size_t channels) const;
};

/// Refuses a file that is cut short, or whose pages would be mixed up.
[[nodiscard]] TiffStack inspectTiff(const std::string& path);

}  // namespace clf::client
