#include "files/vips/tiff_stack.hpp"

#include <tiffio.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "files/vips/image.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

/// The number after `key`, or 1.
std::size_t countAfter(std::string_view description, std::string_view key) {
  std::size_t count = 1;
  if (const std::size_t at = description.find(key); at != std::string_view::npos) {
    std::from_chars(description.data() + at + key.size(), description.data() + description.size(), count);
  }
  return count;
}

bool endsInAlpha(TIFF* tiff) {
  std::uint16_t count = 0;
  std::uint16_t* kinds = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) == 0 || count == 0) return false;
  const auto isAlpha = [](std::uint16_t kind) { return kind != EXTRASAMPLE_UNSPECIFIED; };
  if (count > 1 && std::ranges::any_of(std::span(kinds, count), isAlpha)) {
    refuse("it has {} extra channels with alpha among them; only one, the last, can be alpha", count);
  }
  return isAlpha(kinds[0]);
}

std::size_t countPages(TIFF* tiff) {
  std::size_t pages = 1;
  for (; TIFFLastDirectory(tiff) == 0; ++pages) {
    if (TIFFReadDirectory(tiff) == 0) refuse("the file is truncated or damaged after page {}", pages);
  }
  return pages;
}

/// ImageJ stores channels fastest, then slices, then frames.
void applyImageJ(std::string_view description, TiffStack& stack) {
  const std::size_t images = countAfter(description, "\nimages=");
  if (images > stack.pages) {
    refuse("it is an ImageJ stack of {} images with TIFF pages for only {}; save it with a page for each, or as .npy",
           images, stack.pages);
  }
  if (description.find("\nunit=micron") != std::string_view::npos ||
      description.find("\nunit=um") != std::string_view::npos ||
      description.find("\nunit=\\u00B5m") != std::string_view::npos) {
    stack.unitsPerMm = 1000;
  }

  const std::size_t frames = countAfter(description, "\nframes=");
  const std::size_t slices = countAfter(description, "\nslices=");
  const std::size_t channels = countAfter(description, "\nchannels=");
  if (frames <= 1 && channels <= 1) return;
  if (std::max({frames, slices, channels}) > stack.pages || frames * slices * channels != stack.pages) {
    refuse("its ImageJ description gives {} frames, {} slices and {} channels, but it has {} pages", frames, slices,
           channels, stack.pages);
  }
  stack.axes.clear();
  stack.shape.clear();
  for (const auto& [axis, length] : {std::pair{'b', frames}, {'z', slices}, {'c', channels}}) {
    if (length == 1) continue;
    stack.axes += axis;
    stack.shape.push_back(length);
  }
}

void checkOme(std::string_view description, std::size_t pages) {
  if (pages > 1 && countAfter(description, "SizeZ=\"") != pages && countAfter(description, "SizeT=\"") != pages) {
    refuse("the pages of this OME-TIFF are not one series in z or time; save one series and channel, or .npy");
  }
}

}  // namespace

TiffStack inspectTiff(const std::string& path) {
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(path.c_str(), "rm"), TIFFClose);
  checkVips(tiff != nullptr);  // libvips collects libtiff's errors
  const char* text = "";
  TIFFGetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, &text);
  const std::string description = text;

  TiffStack stack;
  stack.alpha = endsInAlpha(tiff.get());
  stack.pages = countPages(tiff.get());
  if (stack.pages > 1) {
    stack.axes = "z";
    stack.shape = {stack.pages};
  }
  if (description.starts_with("ImageJ=")) applyImageJ(description, stack);
  if (description.find("<OME") != std::string::npos) checkOme(description, stack.pages);
  return stack;
}

}  // namespace clf::client
