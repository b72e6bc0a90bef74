#include <algorithm>
#include <filesystem>
#include <memory>
#include <utility>

#include "files/libtiff/descriptions.hpp"
#include "files/libtiff/handle.hpp"
#include "files/libtiff/samples.hpp"
#include "files/orientation.hpp"
#include "files/tiff.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

std::vector<OfferedSeries> seriesOfFile(const std::string& path, bool isAlone) {
  std::vector<Page> pages = readPages(path);
  const std::string& text = pages.front().description;
  if (isOmeDescription(text) && !isImageJDescription(text) && !isShapeDescription(text)) {
    std::vector<OfferedSeries> all = omeSeries(pages, isAlone);
    if (!all.empty()) return all;
  }
  if (!std::ranges::all_of(pages, &Page::isAuxiliary)) std::erase_if(pages, std::mem_fn(&Page::isAuxiliary));
  const Page& first = pages.front();
  if (pages.size() == 1 && first.stkPlanes > 1) {
    Series series(pages);
    series.setImages(first.stkPlanes);
    series.setAxes({{first.stkIsTimeSeries ? 'b' : 'z', first.stkPlanes}});
    return {offered(std::move(series))};
  }
  if (!first.lsmRecord.empty()) return {offered(lsmSeries(std::move(pages)))};
  if (isImageJDescription(first.description)) return {offered(imageJSeries(std::move(pages)))};
  return isShapeDescription(first.description) ? shapedSeries(pages) : seriesByKind(pages);
}

void checkPages(const Series& series) {
  const Page& first = series.pages.front();
  for (const Page& page : series.pages) {
    if (!page.unsupported.empty()) refuse("{}", page.unsupported);
    if (page.kind != first.kind || (series.coversPages && page.isPlanar != first.isPlanar)) {
      refuse("page {}{} differs from the first in size or type", page.number + 1,
             page.path == first.path ? "" : " of " + listed({*page.path}));
    }
  }
  if (series.images == series.pages.size()) return;
  // MetaMorph writes any stack so, and ImageJ a large one.
  if (!first.start)
    refuse("only the first image of its stack is listed: it is truncated, or a compressed or tiled STK");
  const std::size_t needed = checkedBytes({series.images}, first.bytes(), PTRDIFF_MAX, "a file");
  const std::size_t present = std::filesystem::file_size(*first.path) - *first.start;
  if (present < needed) refuse("the file is truncated: its stack needs {} bytes, and it has {}", needed, present);
}

/// Writers that must give a resolution, and know none, give 1 without a unit.
void dropPlaceholder(PixelSize& pixelSize) {
  const auto saysNothing = [&](char axis) {
    return !pixelSize.contains(axis) || (pixelSize[axis].size == 1 && pixelSize[axis].unit.empty());
  };
  if (saysNothing('x') && saysNothing('y'))
    std::erase_if(pixelSize, [](const auto& item) { return item.first == 'x' || item.first == 'y'; });
}

OpenArray openSeries(Series series, const ReadOptions& options) {
  checkPages(series);
  const Page first = series.pages.front();
  const Photometry photometry(series);
  const Orientation orientation(first.kind.orientation);
  if (series.coversPages && !orientation.isUpright()) refuse("its pages are stored turned or flipped");
  OpenArray array{series.info};
  photometry.describe(series, array);
  dropPlaceholder(array.pixelSize);
  orientation.describeUpright(array);
  array.isCompressed = first.compression != COMPRESSION_NONE;
  const bool isImageJ = series.isImageJ;
  array.read = readerOfSeries(std::move(series), photometry, options);
  if (isImageJ) calibrateAsImageJ(first.description, array);
  return array;
}

}  // namespace

std::vector<Part> tiffParts(const std::string& path, const ReadOptions& options) {
  std::vector<Part> parts;
  for (OfferedSeries& series : seriesOfFile(path, options.isFrame)) {
    std::vector<std::string> names = {std::to_string(parts.size())};
    if (!series.name.empty()) names.push_back(series.name);
    parts.push_back({names,
                     [options, assemble = std::move(series.assemble)] { return openSeries(assemble(), options); },
                     series.isDefault});
  }
  return parts;
}

}  // namespace clf::client
