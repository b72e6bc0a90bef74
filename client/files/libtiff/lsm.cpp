// Zeiss's LSM files, whose first page has a record of the scan.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include "files/libtiff/descriptions.hpp"

namespace clf::client {
namespace {

/// Where the record has its fields.
constexpr std::size_t kRecordSizeAt = 4, kSlicesAt = 16, kFramesAt = 24, kVoxelSizeAt = 40, kIntervalAt = 112,
                      kPositionsAt = 264, kMosaicTilesAt = 268;

/// It is little-endian. A field that an older, shorter record lacks is 0.
std::uint64_t lsmField(std::span<const std::byte> record, std::size_t at, std::size_t bytes = 4) {
  std::uint64_t bits = 0;
  for (std::size_t k = 0; k < bytes && at + bytes <= record.size(); ++k)
    bits |= std::to_integer<std::uint64_t>(record[at + k]) << (8 * k);
  return bits;
}

}  // namespace

Series lsmSeries(std::vector<Page> pages) {
  Bytes record = pages.front().lsmRecord;
  record.resize(std::min<std::size_t>(record.size(), lsmField(record, kRecordSizeAt)));
  const auto count = [&](std::size_t at) { return std::max<std::size_t>(lsmField(record, at), 1); };
  const auto real = [&](std::size_t at) { return std::bit_cast<double>(lsmField(record, at, sizeof(double))); };

  Series series(std::move(pages));
  const std::size_t slices = count(kSlicesAt), frames = count(kFramesAt);
  const std::size_t places = count(kPositionsAt) * count(kMosaicTilesAt);
  if (series.images % places != 0 || series.images / places != slices * frames) {
    // In a line scan or a vertical section, z or time runs within a page.
    if (series.images > 1)
      series.info.warnings.emplace_back("its LSM record does not count its pages, so they are read as z");
    return series;
  }
  series.setAxes({{'b', places * frames}, {'z', slices}});
  for (const char axis : {'x', 'y', 'z'})
    setSpacing(series.info.pixelSize, axis, 1e6 * real(kVoxelSizeAt + (axis - 'x') * sizeof(double)), "micron");
  if (places == 1 && frames > 1) setSpacing(series.info.pixelSize, 'b', real(kIntervalAt), "s");
  if (places > 1) series.info.warnings.emplace_back("its positions of the stage, each with its frames, are read as b");
  return series;
}

}  // namespace clf::client
