#include "files/libtiff/samples.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include "files/chunks.hpp"
#include "files/handle_pool.hpp"
#include "files/jpeg2000.hpp"
#include "files/libtiff/handle.hpp"
#include "files/orientation.hpp"
#include "files/pieces.hpp"
#include "files/raw_file.hpp"

namespace clf::client {
namespace {

/// Pixels of a page, as it is stored.
struct Window {
  std::size_t top = 0, left = 0, height = 0, width = 0;
};

/// Samples of under 16 bits follow each other from the highest bit on.
template <typename T>
void unpack(const std::byte* row, std::size_t bits, std::size_t first, std::span<T> to) {
  std::size_t bit = first * bits;
  for (T& sample : to) {
    const std::size_t end = bit + bits;
    std::uint32_t held = 0;
    for (std::size_t at = bit / 8; at * 8 < end; ++at) held = held << 8U | std::to_integer<std::uint32_t>(row[at]);
    sample = static_cast<T>(held >> (7 - (end - 1) % 8) & ((1U << bits) - 1));
    bit = end;
  }
}

/// Collects a window's samples, in whole bytes, from the strips or tiles that meet it.
class WindowSamples {
 public:
  WindowSamples(const Page& page, const Window& window, std::size_t samples)
      : page_(page),
        window_(window),
        sampleBytes_((page.kind.bits + 7) / 8),
        pixelBytes_(samples * sampleBytes_),
        data_(window.height * window.width * pixelBytes_) {}

  /// The rows are those of `chunk`, in the plane that gives this channel.
  void take(const Bytes& rows, const Window& chunk, std::size_t channel) {
    const std::size_t left = std::max(chunk.left, window_.left), stored = page_.kind.samples / page_.planes();
    const std::size_t columns = std::min(chunk.left + chunk.width, window_.left + window_.width) - left;
    const std::size_t bottom = std::min(chunk.top + chunk.height, window_.top + window_.height);
    const std::size_t run = stored * sampleBytes_;
    for (std::size_t y = std::max(chunk.top, window_.top); y < bottom; ++y) {
      const std::byte* const from = samplesIn(&rows[(y - chunk.top) * page_.rowBytes(chunk.width)],
                                              (left - chunk.left) * stored, columns * stored);
      std::byte* const to =
          &data_[((y - window_.top) * window_.width + left - window_.left) * pixelBytes_ + channel * run];
      if (run == pixelBytes_) std::memcpy(to, from, columns * run);
      for (std::size_t x = 0; run < pixelBytes_ && x < columns; ++x)
        std::memcpy(to + x * pixelBytes_, from + x * run, run);
    }
  }

  [[nodiscard]] Bytes release() { return std::move(data_); }

 private:
  const std::byte* samplesIn(const std::byte* row, std::size_t first, std::size_t count) {
    const std::size_t bits = page_.kind.bits;
    if (bits % 8 == 0) return row + first * sampleBytes_;
    unpacked_.resize(count * sampleBytes_);
    if (bits < 8) unpack(row, bits, first, std::span(reinterpret_cast<std::uint8_t*>(unpacked_.data()), count));
    if (bits > 8) unpack(row, bits, first, std::span(reinterpret_cast<std::uint16_t*>(unpacked_.data()), count));
    return unpacked_.data();
  }

  const Page& page_;
  Window window_;
  std::size_t sampleBytes_, pixelBytes_;
  Bytes data_, unpacked_;
};

/// Safe from many threads. A sheet is an image, or where the axes go through its planes, one of those.
class SheetReader {
 public:
  SheetReader(Series series, const Photometry& photometry, std::size_t byteLimit)
      : series_(std::move(series)),
        photometry_(photometry),
        orientation_(first().kind.orientation),
        sheetsPerImage_(series_.coversPages ? first().planes() : 1),
        byteLimit_(byteLimit) {}

  /// Whether each image lies in its file as it is to be read, but for the byte order.
  [[nodiscard]] bool isPlain() const {
    return photometry_.keepsSamples() && orientation_.isUpright() &&
           std::ranges::all_of(series_.pages,
                               [&](const Page& page) { return page.start && page.planes() == sheetsPerImage_; });
  }

  void readPlain(std::size_t offset, std::span<std::byte> to) {
    forEachSlice(first().bytes(), offset, to, [&](std::size_t image, std::size_t within, std::span<std::byte> part) {
      readRaw(image, within, part);
    });
  }

  /// Of sheets, rows and columns.
  [[nodiscard]] Chunking chunking() const {
    const Page& page = first();
    Chunking chunking{{series_.images * sheetsPerImage_, page.kind.height, page.kind.width},
                      {1, page.start ? 1 : page.chunkHeight, page.chunkWidth},
                      photometry_.channels() * clfilter::elementSize(photometry_.type()),
                      page.compression != COMPRESSION_NONE};
    if (orientation_.transposes) {
      std::swap(chunking.shape[1], chunking.shape[2]);
      std::swap(chunking.chunk[1], chunking.chunk[2]);
    }
    return chunking;
  }

  void readBox(const Box& box, std::span<std::byte> to) {
    const Window window = storedWindow(box);
    for (std::size_t k = 0; k < box.lengths[0]; ++k) {
      const std::size_t sheet = box.start[0] + k;
      const Bytes values = orientation_.upright(
          photometry_.valuesOf(samplesOf(sheet, window), pageOf(sheet / sheetsPerImage_)), window.height, window.width);
      std::memcpy(&to[k * values.size()], values.data(), values.size());
    }
  }

 private:
  using Path = std::shared_ptr<const std::string>;

  [[nodiscard]] const Page& first() const { return series_.pages.front(); }
  [[nodiscard]] const Page& pageOf(std::size_t image) const {
    return series_.pages[series_.pages.size() == 1 ? 0 : image];
  }

  [[nodiscard]] Window storedWindow(const Box& box) const {
    const std::vector<std::size_t> shape = chunking().shape;
    const auto begin = [&](std::size_t k, bool flips) {
      return flips ? shape[k] - box.start[k] - box.lengths[k] : box.start[k];
    };
    const std::size_t top = begin(1, orientation_.flipsY), left = begin(2, orientation_.flipsX);
    return orientation_.transposes ? Window{left, top, box.lengths[2], box.lengths[1]}
                                   : Window{top, left, box.lengths[1], box.lengths[2]};
  }

  /// From a page that has a `start`.
  void readRaw(std::size_t image, std::size_t offset, std::span<std::byte> to) {
    const Page& page = pageOf(image);
    const std::size_t start = *page.start + (series_.pages.size() == 1 ? image * page.bytes() : 0);
    rawFiles_.lend(page.path, [&](const std::unique_ptr<RawFile>& file) { file->read(start + offset, to); });
    if (page.isSwapped && page.kind.bits % 8 == 0) swapBytes(to, wordBytes(photometry_.type()));
  }

  Bytes samplesOf(std::size_t sheet, const Window& window) {
    const std::size_t image = sheet / sheetsPerImage_;
    const Page& page = pageOf(image);
    WindowSamples samples(page, window, page.kind.samples / sheetsPerImage_);
    for (std::size_t channel = 0; channel < page.planes() / sheetsPerImage_; ++channel) {
      const std::size_t plane = channel + sheet % sheetsPerImage_, rowBytes = page.rowBytes(page.kind.width);
      if (page.start) {
        Bytes rows(window.height * rowBytes);
        readRaw(image, (plane * page.kind.height + window.top) * rowBytes, rows);
        samples.take(rows, {window.top, 0, window.height, page.kind.width}, channel);
      } else {
        decode(page, plane, window,
               [&](const Bytes& rows, const Window& chunk) { samples.take(rows, chunk, channel); });
      }
    }
    return samples.release();
  }

  void decodeChunk(TIFF* tiff, const Page& page, std::uint32_t number, const Window& chunk, Bytes& rows) {
    const auto bytes = static_cast<tmsize_t>(chunk.height * page.rowBytes(chunk.width));
    if (!page.isJpeg2000() && !page.unsizedStripsEnd) {
      checkTiffRead((page.isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, number, rows.data(), bytes) ==
                    bytes);
      return;
    }
    // LZW spends at most 12 bits on a byte.
    const std::uint64_t start = TIFFGetStrileOffset(tiff, number);
    Bytes stream(page.unsizedStripsEnd ? std::min<std::uint64_t>(2 * bytes + 8, *page.unsizedStripsEnd - start)
                                       : TIFFGetStrileByteCount(tiff, number));
    rawFiles_.lend(page.path, [&](const std::unique_ptr<RawFile>& file) { file->read(start, stream); });
    if (page.unsizedStripsEnd) {
      checkTiffRead(TIFFReadFromUserBuffer(tiff, number, stream.data(), std::ssize(stream), rows.data(), bytes) != 0);
    } else if constexpr (kHaveJpeg2000) {
      const std::size_t samples = page.kind.samples / page.planes();
      decodeJpeg2000(stream, {chunk.height, chunk.width, samples, page.kind.bits / 8, page.jpeg2000MayBeYCbCr}, rows);
    }
  }

  /// A strip is a tile as wide as the page, except that the last one is not padded.
  template <typename Use>
  void decode(const Page& page, std::size_t plane, const Window& window, const Use& use) {
    const std::size_t height = page.chunkHeight, width = page.chunkWidth;
    const std::size_t down = (page.kind.height - 1) / height + 1, across = (page.kind.width - 1) / width + 1;
    Bytes rows(checkedBytes({height, page.rowBytes(width)}, 1, byteLimit_));
    handles_.lend(page.path, [&](const TiffHandle& handle) {
      TIFF* const tiff = handle.get();
      checkTiffRead(TIFFCurrentDirOffset(tiff) == page.directory || TIFFSetSubDirectory(tiff, page.directory) != 0);
      if (page.compression == COMPRESSION_JPEG) TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
      for (std::size_t row = window.top / height; row * height < window.top + window.height; ++row) {
        for (std::size_t column = window.left / width; column * width < window.left + window.width; ++column) {
          const Window chunk{row * height, column * width,
                             page.isTiled ? height : std::min(height, page.kind.height - row * height), width};
          const auto number = static_cast<std::uint32_t>((plane * down + row) * across + column);
          decodeChunk(tiff, page, number, chunk, rows);
          use(rows, chunk);
        }
      }
    });
  }

  Series series_;
  Photometry photometry_;
  Orientation orientation_;
  std::size_t sheetsPerImage_, byteLimit_;
  HandlePool<Path, std::unique_ptr<RawFile>> rawFiles_{
      [](const Path& path) { return std::make_unique<RawFile>(*path); }};
  HandlePool<Path, TiffHandle> handles_{[](const Path& path) { return openTiff(*path); }};
};

}  // namespace

ReadBytes readerOfSeries(Series series, const Photometry& photometry, const ReadOptions& options) {
  const auto reader = std::make_shared<SheetReader>(std::move(series), photometry, options.byteLimit);
  if (reader->isPlain())
    return [reader](std::size_t offset, std::span<std::byte> to) { reader->readPlain(offset, to); };
  return readerOfChunks(
      reader->chunking(), [reader](const Box& box, std::span<std::byte> to) { reader->readBox(box, to); }, options);
}

}  // namespace clf::client
