// What the tags of a TIFF's pages say.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "files/array.hpp"

namespace clf::client {

/// What the pages of a series must agree on.
struct PageKind {
  std::size_t width = 0, height = 0, samples = 1, bits = 1;
  std::uint16_t format = 0, photometric = 0, orientation = 0;

  bool operator==(const PageKind&) const = default;
  [[nodiscard]] std::size_t values() const { return width * height * samples; }
};

/// A page of a TIFF. Its directory is no longer needed, but to decode strips or tiles.
struct Page {
  std::shared_ptr<const std::string> path;
  std::size_t number = 0;  ///< From 0, among all pages of the file.
  std::uint64_t directory = 0;
  PageKind kind;
  std::uint16_t compression = 0;
  bool isPlanar = false, isSwapped = false;
  bool isAuxiliary = false;                     ///< A reduced copy of another page, or its mask.
  std::size_t chunkHeight = 0, chunkWidth = 0;  ///< Of a strip or a tile.
  bool isTiled = false;
  bool jpeg2000MayBeYCbCr = false;
  std::optional<std::uint64_t> start;  ///< Of the rows, if they follow each other uncompressed and without gaps.
  std::string unsupported;             ///< Why a sound page cannot be read. Empty if it can.

  std::vector<std::uint16_t> extraSamples;
  std::shared_ptr<const std::vector<std::uint16_t>> palette;  ///< All reds, all greens, then all blues.
  std::shared_ptr<const Bytes> colourProfile;
  PixelSize resolution;
  std::string description;    ///< Of a later page only if it is in tifffile's form.
  std::size_t stkPlanes = 1;  ///< MetaMorph's images, which follow this page's rows.
  bool stkIsTimeSeries = false;
  Bytes lsmRecord;  ///< Zeiss's account of the scan.
  /// LSM files state the size that a strip had before compression, so it may end anywhere up to this place.
  std::optional<std::uint64_t> unsizedStripsEnd;

  /// Aperio's numbers for YCbCr and RGB, Bio-Formats' for lossy streams, and the registered one.
  [[nodiscard]] bool isJpeg2000() const {
    return (compression >= 33003 && compression <= 33005) || compression == 34712;
  }
  [[nodiscard]] std::size_t planes() const { return isPlanar ? kind.samples : 1; }
  /// Of so many pixels in a row of one plane.
  [[nodiscard]] std::size_t rowBytes(std::size_t pixels) const {
    return (pixels * (kind.samples / planes()) * kind.bits + 7) / 8;
  }
  [[nodiscard]] std::size_t bytes() const { return planes() * kind.height * rowBytes(kind.width); }
};

/// All of them. It refuses a file that is cut short.
[[nodiscard]] std::vector<Page> readPages(const std::string& path);

}  // namespace clf::client
