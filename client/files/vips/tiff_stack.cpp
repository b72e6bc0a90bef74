#include "files/vips/tiff_stack.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "files/vips/tiff_file.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

/// The number after `key`, and at least 1.
std::size_t countAfter(std::string_view description, std::string_view key) {
  std::size_t count = 1;
  if (const std::size_t at = description.find(key); at != std::string_view::npos) {
    std::from_chars(description.data() + at + key.size(), description.data() + description.size(), count);
  }
  return std::max<std::size_t>(count, 1);
}

void findAlpha(TIFF* tiff, TiffStack& stack) {
  std::uint16_t count = 0;
  std::uint16_t* kinds = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) == 0 || count == 0) return;
  const auto isAlpha = [](std::uint16_t kind) { return kind != EXTRASAMPLE_UNSPECIFIED; };
  if (count > 1 && std::ranges::any_of(std::span(kinds, count), isAlpha)) {
    refuse("it has {} extra channels with alpha among them; only one, the last, can be alpha", count);
  }
  stack.alpha = isAlpha(kinds[0]);
  stack.premultiplied = kinds[0] == EXTRASAMPLE_ASSOCALPHA;
}

/// libvips can take pixels that are missing for black.
void checkPage(TIFF* tiff, std::uintmax_t fileBytes, std::size_t number) {
  if (tag<std::uint32_t>(tiff, TIFFTAG_IMAGEDEPTH, 1) > 1) refuse("its pages have a depth; save a page for each plane");
  const std::uint32_t blocks = TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  for (std::uint32_t block = 0; block < blocks; ++block) {
    const std::uint64_t start = TIFFGetStrileOffset(tiff, block), bytes = TIFFGetStrileByteCount(tiff, block);
    if (bytes == 0 || start > fileBytes || bytes > fileBytes - start) {
      refuse("the file is truncated or damaged in page {}", number);
    }
  }
}

std::size_t countPages(TIFF* tiff, std::uintmax_t fileBytes) {
  for (std::size_t pages = 1;; ++pages) {
    checkPage(tiff, fileBytes, pages);
    if (TIFFLastDirectory(tiff) != 0) return pages;
    if (TIFFReadDirectory(tiff) == 0) refuse("the file is truncated or damaged after page {}", pages);
  }
}

void setImages(TiffStack& stack, std::size_t images) {
  if (images > stack.pages && stack.pages > 1) {
    refuse("the file is truncated: it describes {} images, and has {} pages", images, stack.pages);
  }
  stack.images = std::max(images, stack.pages);
  if (stack.images == 1) return;
  stack.axes = std::string(1, 'z');
  stack.shape = {stack.images};
}

/// ImageJ stores channels fastest, then slices, then frames.
void applyImageJ(std::string_view description, TiffStack& stack) {
  stack.isImageJ = true;
  setImages(stack, countAfter(description, "\nimages="));
  if (description.find("\nunit=micron") != std::string_view::npos ||
      description.find("\nunit=um") != std::string_view::npos ||
      description.find("\nunit=\\u00B5m") != std::string_view::npos) {
    stack.unitsPerMm = 1000;
  }

  const std::size_t frames = countAfter(description, "\nframes=");
  const std::size_t slices = countAfter(description, "\nslices=");
  const std::size_t channels = countAfter(description, "\nchannels=");
  if (frames <= 1 && channels <= 1) return;
  if (stack.images % frames != 0 || stack.images / frames % slices != 0 || stack.images / frames / slices != channels) {
    refuse("its ImageJ description gives {} frames, {} slices and {} channels, but it has {} images", frames, slices,
           channels, stack.images);
  }
  stack.axes.clear();
  stack.shape.clear();
  for (const auto& [axis, length] : {std::pair{'b', frames}, {'z', slices}, {'c', channels}}) {
    if (length == 1) continue;
    stack.axes += axis;
    stack.shape.push_back(length);
  }
}

constexpr std::string_view kShapeKey = R"({"shape": [)";

/// Python's tifffile gives the shape of the whole array, whose last dimensions make up a page.
void applyShape(std::string_view description, std::size_t pageSamples, TiffStack& stack) {
  std::vector<std::size_t> lengths;
  std::string_view list = description.substr(0, description.find(']'));
  for (std::string_view key = kShapeKey; list.find(key) != std::string_view::npos; key = ", ") {
    if (const std::size_t length = countAfter(list, key); length > 1) lengths.push_back(length);
    list.remove_prefix(list.find(key) + key.size());
  }
  for (; pageSamples > 1; lengths.pop_back()) {
    // Another program has changed the pages and kept the description.
    if (lengths.empty() || pageSamples % lengths.back() != 0) return;
    pageSamples /= lengths.back();
  }
  const std::size_t images = checkedBytes(lengths, 1, SIZE_MAX);
  if (description.find(R"("truncated": true)") != std::string_view::npos) setImages(stack, images);
  if (images != stack.images || lengths.size() < 2) return;
  if (lengths.size() > 2) refuse("its pages run along {} dimensions; save it as .npy", lengths.size());
  stack.axes = "bz";
  stack.shape = lengths;
}

void checkOme(std::string_view description, std::size_t pages) {
  if (pages > 1 && countAfter(description, "SizeZ=\"") != pages && countAfter(description, "SizeT=\"") != pages) {
    refuse("the pages of this OME-TIFF are not one series in z or time; save one series and channel, or .npy");
  }
}

}  // namespace

void TiffStack::describe(ArrayInfo& array, std::size_t height, std::size_t width, std::size_t channels) const {
  array.axes = axes + (channels > 1 ? "yxc" : "yx");
  if (!areValidAxes(array.axes)) refuse("it has channels both within its pages and across them");
  array.shape = shape;
  array.shape.insert(array.shape.end(), {height, width});
  if (channels > 1) array.shape.push_back(channels);
  array.alpha = alpha;
}

TiffStack inspectTiff(const std::string& path) {
  const TiffFile tiff = openTiff(path);
  const std::string description = tag<const char*>(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, "");
  const std::size_t pageSamples = std::size_t{tag<std::uint32_t>(tiff.get(), TIFFTAG_IMAGEWIDTH, 0)} *
                                  tag<std::uint32_t>(tiff.get(), TIFFTAG_IMAGELENGTH, 0) *
                                  tag<std::uint16_t>(tiff.get(), TIFFTAG_SAMPLESPERPIXEL, 1);
  TiffStack stack;
  findAlpha(tiff.get(), stack);
  stack.pages = countPages(tiff.get(), std::filesystem::file_size(path));
  setImages(stack, stack.pages);
  if (description.starts_with("ImageJ=")) applyImageJ(description, stack);
  if (description.starts_with(kShapeKey)) applyShape(description, pageSamples, stack);
  if (description.find("<OME") != std::string::npos) checkOme(description, stack.pages);
  return stack;
}

}  // namespace clf::client
