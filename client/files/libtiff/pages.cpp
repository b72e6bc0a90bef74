#include "files/libtiff/pages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "files/jpeg2000.hpp"
#include "files/libtiff/descriptions.hpp"
#include "files/libtiff/handle.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

/// MetaMorph's tag has an entry for each plane, which begins with the plane's distance in z.
constexpr std::uint32_t kStkPlanesTag = 33629, kLsmInfoTag = 34412;

PageKind kindOfPage(TIFF* tiff) {
  return {tag<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH, 0),
          tag<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH, 0),
          tag<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1),
          tag<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE, 1),
          tag<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT),
          tag<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
          tag<std::uint16_t>(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT)};
}

PixelSize resolutionOf(TIFF* tiff) {
  const auto unit = tag<std::uint16_t>(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
  const char* const name = unit == RESUNIT_INCH ? "inch" : unit == RESUNIT_CENTIMETER ? "cm" : "";
  PixelSize pixelSize;
  for (const auto& [axis, number] : {std::pair{'x', TIFFTAG_XRESOLUTION}, {'y', TIFFTAG_YRESOLUTION}}) {
    if (const double perUnit = tag<float>(tiff, number, 0); perUnit > 0) setSpacing(pixelSize, axis, 1 / perUnit, name);
  }
  return pixelSize;
}

/// Most files repeat these tables on every page.
template <typename Table>
std::shared_ptr<const Table> sharedWith(const std::shared_ptr<const Table>& earlier, Table table) {
  return earlier && *earlier == table ? earlier : std::make_shared<const Table>(std::move(table));
}

void readColourTags(TIFF* tiff, const Page& previous, Page& page) {
  std::uint16_t count = 0;
  const std::uint16_t *kinds = nullptr, *red = nullptr, *green = nullptr, *blue = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) != 0) page.extraSamples.assign(kinds, kinds + count);
  if (page.kind.photometric == PHOTOMETRIC_PALETTE && page.kind.bits <= 16 &&
      TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue) != 0) {
    std::vector<std::uint16_t> palette;
    for (const std::uint16_t* colour : {red, green, blue})
      palette.insert(palette.end(), colour, colour + (std::size_t{1} << page.kind.bits));
    page.palette = sharedWith(previous.palette, std::move(palette));
  }
  std::uint32_t bytes = 0;
  const std::byte* profile = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &bytes, &profile) != 0)
    page.colourProfile = sharedWith(previous.colourProfile, Bytes(profile, profile + bytes));
}

void readStkTag(TIFF* tiff, Page& page) {
  const TIFFField* const field = TIFFFindField(tiff, kStkPlanesTag, TIFF_ANY);
  std::uint32_t count = 0;
  const float* distances = nullptr;
  if (field == nullptr || TIFFGetField(tiff, kStkPlanesTag, &count, &distances) == 0 || count == 0) return;
  page.stkPlanes = count;
  page.stkIsTimeSeries = TIFFFieldDataType(field) == TIFF_RATIONAL && distances[0] == 0;
}

bool isSubsampled(TIFF* tiff, const Page& page) {
  std::uint16_t across = 1, down = 1;
  if (page.kind.photometric == PHOTOMETRIC_YCBCR) TIFFGetFieldDefaulted(tiff, TIFFTAG_YCBCRSUBSAMPLING, &across, &down);
  return across * down > 1;
}

std::string whyUnsupported(TIFF* tiff, const Page& page) {
  if (tag<std::uint32_t>(tiff, TIFFTAG_IMAGEDEPTH, 1) > 1) return "its pages have a depth; save a page for each plane";
  if (page.isJpeg2000()) {
    if (!kHaveJpeg2000) return "it holds JPEG 2000, and this build of the client has no OpenJPEG";
    const bool hasWholeBytes = page.kind.bits == 8 || page.kind.bits == 16 || page.kind.bits == 32;
    return hasWholeBytes ? "" : "JPEG 2000 is read only with samples of 8, 16 or 32 bits";
  }
  if (TIFFIsCODECConfigured(page.compression) == 0) {
    const TIFFCodec* const codec = TIFFFindCODEC(page.compression);
    return fmt::format("libtiff lacks its compression, number {}{}; save it with another, such as deflate",
                       page.compression, codec == nullptr ? "" : fmt::format(" ({})", codec->name));
  }
  if (isSubsampled(tiff, page) && (page.compression != COMPRESSION_JPEG || page.isPlanar))
    return "its colours are subsampled YCbCr, which is read only from JPEG";
  return "";
}

Bytes lsmRecordOf(TIFF* tiff) {
  std::uint32_t count = 0;
  const std::byte* bytes = nullptr;
  if (TIFFFindField(tiff, kLsmInfoTag, TIFF_ANY) == nullptr || TIFFGetField(tiff, kLsmInfoTag, &count, &bytes) == 0)
    return {};
  return {bytes, bytes + count};
}

/// Checks that the file has all strips or tiles, and finds out whether they are just rows.
void locatePixels(TIFF* tiff, std::uintmax_t fileBytes, Page& page) {
  const std::uint32_t chunks = page.isTiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  const std::size_t stripsPerPlane = (page.kind.height - 1) / page.chunkHeight + 1;
  const bool hasRawRows = page.compression == COMPRESSION_NONE && !page.isTiled;
  bool isGapless = hasRawRows && tag<std::uint16_t>(tiff, TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) == FILLORDER_MSB2LSB;
  std::uint64_t next = TIFFGetStrileOffset(tiff, 0);
  for (std::uint32_t chunk = 0; chunk < chunks; ++chunk) {
    const std::uint64_t start = TIFFGetStrileOffset(tiff, chunk), stated = TIFFGetStrileByteCount(tiff, chunk);
    if (start == 0 && stated == 0) {
      page.unsupported =
          fmt::format("page {} is sparse or truncated: some of its pixels are not stored", page.number + 1);
      return;
    }
    const std::size_t rows = std::min(page.chunkHeight, page.kind.height - chunk % stripsPerPlane * page.chunkHeight);
    const std::uint64_t bytes = hasRawRows ? rows * page.rowBytes(page.kind.width) : page.unsizedStripsEnd ? 1 : stated;
    if (bytes == 0 || stated < bytes || start > fileBytes || bytes > fileBytes - start)
      refuse("the file is truncated or damaged in page {}", page.number + 1);
    isGapless = isGapless && start == next;
    next = start + bytes;
  }
  if (isGapless) page.start = TIFFGetStrileOffset(tiff, 0);
}

Page pageAfter(const Page& previous, std::size_t number, TIFF* tiff) {
  Page page;
  page.path = previous.path;
  page.number = number;
  page.directory = TIFFCurrentDirOffset(tiff);
  page.kind = kindOfPage(tiff);
  checkedBytes({page.kind.height, page.kind.width, page.kind.samples, page.kind.bits}, 1, PTRDIFF_MAX, "a file");
  page.compression = tag<std::uint16_t>(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  page.isPlanar = tag<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE &&
                  page.kind.samples > 1;
  page.isSwapped = TIFFIsByteSwapped(tiff) != 0;
  page.isAuxiliary = (tag<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
  // Aperio stores YCbCr under the first number and libvips under the second, though both call it RGB.
  page.jpeg2000MayBeYCbCr = page.isJpeg2000() && page.compression <= 33004 && page.kind.samples == 3 && !page.isPlanar;
  if (page.jpeg2000MayBeYCbCr) page.kind.photometric = PHOTOMETRIC_RGB;
  page.isTiled = TIFFIsTiled(tiff) != 0;
  page.chunkWidth = page.isTiled ? tag<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH, 0) : page.kind.width;
  page.chunkHeight = page.isTiled ? tag<std::uint32_t>(tiff, TIFFTAG_TILELENGTH, 0)
                                  : std::min<std::size_t>(tag<std::uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP, UINT32_MAX),
                                                          page.kind.height);
  checkTiffRead(page.chunkHeight > 0 && page.chunkWidth > 0);
  page.unsupported = whyUnsupported(tiff, page);
  page.resolution = resolutionOf(tiff);
  const char* const description = tag<const char*>(tiff, TIFFTAG_IMAGEDESCRIPTION, "");
  if (number == 0 || isShapeDescription(description)) page.description = description;
  readColourTags(tiff, previous, page);
  readStkTag(tiff, page);
  return page;
}

}  // namespace

std::vector<Page> readPages(const std::string& path) {
  const TiffHandle tiff = openTiff(path);
  const std::uintmax_t fileBytes = std::filesystem::file_size(path);
  const Bytes lsmRecord = lsmRecordOf(tiff.get());
  if (!lsmRecord.empty() && fileBytes > UINT32_MAX)
    refuse("it is a Zeiss LSM file past 4 GiB, whose offsets wrap round; export it as OME-TIFF");
  Page none;
  none.path = std::make_shared<const std::string>(path);
  for (std::vector<Page> pages;;) {
    Page& page = pages.emplace_back(pageAfter(pages.empty() ? none : pages.back(), pages.size(), tiff.get()));
    if (page.number == 0) page.lsmRecord = lsmRecord;
    if (!lsmRecord.empty() && page.compression == COMPRESSION_LZW) page.unsizedStripsEnd = fileBytes;
    if (page.unsupported.empty()) locatePixels(tiff.get(), fileBytes, page);
    if (TIFFLastDirectory(tiff.get()) != 0) return pages;
    if (TIFFReadDirectory(tiff.get()) != 0) continue;
    refuseUnlikeSamples();
    refuse("the file is truncated or damaged after page {}", pages.size());
  }
}

}  // namespace clf::client
