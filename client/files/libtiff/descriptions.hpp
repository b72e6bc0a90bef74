// The conventions by which programs say, in a TIFF's description, what its pages and samples mean.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "files/libtiff/series.hpp"

namespace clf::client {

[[nodiscard]] inline bool isImageJDescription(std::string_view text) { return text.starts_with("ImageJ="); }
[[nodiscard]] Series imageJSeries(std::vector<Page> pages);
/// Turns stored numbers into the values that ImageJ shows.
void calibrateAsImageJ(std::string_view description, OpenArray& array);
/// Empty for an array that ImageJ does not read.
[[nodiscard]] std::optional<std::string> describeForImageJ(const ArrayInfo& array);

/// For pages of which the first has a record of Zeiss's.
[[nodiscard]] Series lsmSeries(std::vector<Page> pages);

/// The JSON of Python's tifffile, which gives the shape of the whole array.
[[nodiscard]] inline bool isShapeDescription(std::string_view text) {
  return text.starts_with('{') && text.find(R"("shape":)") != std::string_view::npos;
}
[[nodiscard]] std::vector<OfferedSeries> shapedSeries(const std::vector<Page>& pages);
[[nodiscard]] std::string describeShape(const ArrayInfo& array);

[[nodiscard]] inline bool isOmeDescription(std::string_view text) {
  return text.find("<OME") != std::string_view::npos || text.find(":OME ") != std::string_view::npos;
}
inline constexpr std::array<std::pair<char, const char*>, 4> kOmeSpacings = {
    {{'x', "PhysicalSizeX"}, {'y', "PhysicalSizeY"}, {'z', "PhysicalSizeZ"}, {'b', "TimeIncrement"}}};
/// Takes the auxiliary pages too, since OME counts them. With `isAlone`, the other files of a set are left out. A
/// single page with a description that is of no use gives none.
[[nodiscard]] std::vector<OfferedSeries> omeSeries(std::vector<Page> pages, bool isAlone);
[[nodiscard]] std::string describeForOme(const ArrayInfo& array);

}  // namespace clf::client
