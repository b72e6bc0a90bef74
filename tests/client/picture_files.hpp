// Small picture files made byte by byte, so that no picture library vouches for itself.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace clf::test {

[[nodiscard]] std::string bigEndian(std::size_t value, int bytes);

enum class PngColour { Gray = 0, GrayAlpha = 4 };

[[nodiscard]] std::string pngChunk(const std::string& name, const std::string& data);
/// One row of packed samples. `chunks` come before it.
[[nodiscard]] std::string pngRow(std::size_t width, int bits, PngColour colour, const std::string& row,
                                 const std::string& chunks = "");

struct TiffPage {
  unsigned width = 0, height = 0;
  std::string pixels;
  std::map<unsigned, unsigned> tags = {};  ///< Short values, on top of those for 8-bit gray.
  std::string description = {};
};

/// Little-endian and uncompressed, each page's directory after its pixels.
[[nodiscard]] std::string tiff(const std::vector<TiffPage>& pages);

}  // namespace clf::test
