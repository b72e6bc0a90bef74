// Small picture files made byte by byte, so that no picture library vouches for itself.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace clf::test {

[[nodiscard]] std::string bigEndian(std::size_t value, int bytes);

enum class PngColour { Gray = 0, Rgb = 2, Palette = 3, GrayAlpha = 4 };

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

/// The JPEG file with an application segment put first.
[[nodiscard]] std::string withSegment(const std::string& jpeg, int application, const std::string& data);
[[nodiscard]] std::string withOrientation(const std::string& jpeg, unsigned orientation);

}  // namespace clf::test
