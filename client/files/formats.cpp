#include "files/formats.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <utility>

#include "files/fits.hpp"
#include "files/npy.hpp"
#include "files/picture.hpp"
#include "files/replace.hpp"
#include "support/refuse.hpp"
#include "support/types.hpp"

namespace clf::client {
namespace {

using namespace std::string_view_literals;
using Mark = std::pair<std::string_view, Format>;

constexpr std::array<Mark, 8> kMagics = {{{kNpyMagic, Format::Npy},
                                          {"SIMPLE  ", Format::Fits},
                                          {"\x89PNG", Format::Png},
                                          {"\xff\xd8\xff", Format::Jpeg},
                                          {"II*\0"sv, Format::Tiff},
                                          {"MM\0*"sv, Format::Tiff},
                                          {"II+\0"sv, Format::Tiff},
                                          {"MM\0+"sv, Format::Tiff}}};

constexpr std::array<Mark, 9> kEndings = {{{".npy", Format::Npy},
                                           {".fits", Format::Fits},
                                           {".fit", Format::Fits},
                                           {".fts", Format::Fits},
                                           {".png", Format::Png},
                                           {".jpg", Format::Jpeg},
                                           {".jpeg", Format::Jpeg},
                                           {".tif", Format::Tiff},
                                           {".tiff", Format::Tiff}}};

constexpr std::size_t kMaxJpegSide = 65500;
constexpr std::size_t kMaxPictureSide = 10'000'000;

Format inputFormat(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) refuse("{}", error ? error.message() : "not a regular file");
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("{}", std::strerror(errno));
  std::array<char, 8> buffer{};
  file.read(buffer.data(), buffer.size());
  const std::string_view start(buffer.data(), static_cast<std::size_t>(file.gcount()));
  for (const auto& [magic, format] : kMagics) {
    if (start.starts_with(magic)) return format;
  }
  if (start.empty()) refuse("the file is empty");
  if (start.starts_with("PK")) refuse("it is an archive, such as .npz; unpack it first");
  if (start.starts_with("\x1f\x8b")) refuse("it is compressed with gzip; unpack it first");
  refuse("it is not a .npy, FITS, PNG, JPEG or TIFF file");
}

Format available(Format format) {
  if (format == Format::Fits && !kHaveFits)
    refuse("this clfilter was built without CFITSIO, which FITS needs; .npy works");
  if (isPicture(format) && !kHavePictures) {
    refuse("this clfilter was built without libvips, which PNG, JPEG and TIFF need; .npy works");
  }
  return format;
}

void checkFitsType(clfilterType type) {
  if (typeInfo(type).isComplex()) refuse("FITS has no complex numbers");
  if (type == CLFILTER_F16) refuse("FITS has no f16; give --type f32");
}

void checkPictureType(Format format, clfilterType type) {
  if (format == Format::Jpeg && type != CLFILTER_U8) refuse("JPEG holds only u8; give --type u8");
  if (format == Format::Png && type != CLFILTER_U8 && type != CLFILTER_U16) {
    refuse("PNG holds only u8 and u16; give one as --type");
  }
  if (type == CLFILTER_F16) refuse("TIFF is not written as f16; give --type f32");
}

void checkPictureChannels(Format format, const ArrayInfo& array) {
  const bool cmyk = array.picture && array.picture->cmyk;
  const std::size_t channels = array.length('c');
  const std::size_t colours = channels - (array.alpha ? 1 : 0);
  if (format == Format::Png) {
    if (cmyk) refuse("PNG does not hold CMYK");
    if (channels > 4) refuse("PNG holds at most 4 channels");
  } else if (format == Format::Jpeg && array.alpha) {
    refuse("JPEG does not hold alpha");
  } else if (!cmyk && colours != 1 && colours != 3) {
    // libvips would drop the other channels, or mark them as alpha.
    refuse("JPEG and TIFF are written only as gray, RGB or CMYK");
  }
}

void checkPictureSize(Format format, const ArrayInfo& array) {
  if (array.length('b') > 1 && array.length('z') > 1) refuse("pages stand for z or for a batch, not both");
  const std::size_t pages = array.length('b') * array.length('z');
  if (pages > 1 && format != Format::Tiff) {
    refuse("PNG and JPEG hold one plane; if the last axis is colour, say so with --axes yxc");
  }
  const std::size_t limit = format == Format::Jpeg ? kMaxJpegSide : kMaxPictureSide;
  if (std::max(array.length('x'), array.length('y') * pages) > limit) refuse("at most {} rows or columns fit", limit);
}

[[maybe_unused]] OpenArray inMemory(Array whole) {
  const auto array = std::make_shared<const Array>(std::move(whole));
  return {*array, false, [array](std::size_t offset, std::span<std::byte> to) {
            std::memcpy(to.data(), &array->data[offset], to.size());
          }};
}

}  // namespace

OpenArray openArray(const std::string& path, [[maybe_unused]] std::size_t byteLimit) {
  [[maybe_unused]] const Format format = available(inputFormat(path));
  if constexpr (kHaveFits) {
    if (format == Format::Fits) return inMemory(readFits(path, byteLimit));
  }
  if constexpr (kHavePictures) {
    if (isPicture(format)) return inMemory(readPicture(path, format, byteLimit));
  }
  return openNpy(path);
}

Format outputFormat(const std::string& path) {
  for (const auto& [ending, format] : kEndings) {
    if (boost::iends_with(path, ending)) return available(format);
  }
  refuse("the name must end in .npy, .fits, .fit, .fts, .png, .jpg, .jpeg, .tif or .tiff");
}

ArrayInfo inFileOrder(Format format, const ArrayInfo& result, const ArrayInfo& firstInput) {
  if (isPicture(format)) return result;
  if (format == Format::Fits && firstInput.picture && result.axes.ends_with("yxc")) {
    // Programs for FITS expect colours as planes.
    return reordered(result, result.axes.substr(0, result.axes.size() - 3) + "cyx");
  }
  return inLibraryOrder(firstInput.axes) == result.axes ? reordered(result, firstInput.axes) : result;
}

void checkHolds(Format format, const ArrayInfo& array) {
  if (format == Format::Npy) return;
  try {
    if (format == Format::Fits) return checkFitsType(array.type);
    checkPictureSize(format, array);
    checkPictureChannels(format, array);
    checkPictureType(format, array.type);
  } catch (const std::runtime_error& error) {
    refuse("cannot hold a result of {}: {}. A .npy file holds any result", summary(array), error.what());
  }
}

void writeWhole(const std::string& path, [[maybe_unused]] const Array& array) {
  [[maybe_unused]] const Format format = outputFormat(path);
  if constexpr (kHaveFits) {
    if (format == Format::Fits) replaceFile(path, encodeFits(array));
  }
  if constexpr (kHavePictures) {
    if (isPicture(format)) replaceFile(path, encodePicture(array, format));
  }
}

}  // namespace clf::client
