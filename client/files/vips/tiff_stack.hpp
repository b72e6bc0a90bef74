#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace clf::client {

/// What libvips does not tell, or guesses, about a TIFF file.
struct TiffStack {
  std::string axes;                ///< Those along which the pages run; empty for one page.
  std::vector<std::size_t> shape;  ///< Their lengths.
  std::size_t pages = 1;
  bool alpha = false;
  double unitsPerMm = 1;  ///< Corrects a resolution whose unit only the description names.
};

/// Refuses a file of which libvips would read a part, or whose pages would be mixed up.
[[nodiscard]] TiffStack inspectTiff(const std::string& path);

}  // namespace clf::client
