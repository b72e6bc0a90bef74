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

#include "files/npy.hpp"
#include "files/picture.hpp"
#include "files/replace.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

using namespace std::string_view_literals;
using Mark = std::pair<std::string_view, Format>;

constexpr std::array<Mark, 7> kMagics = {{{kNpyMagic, Format::Npy},
                                          {"\x89PNG", Format::Png},
                                          {"\xff\xd8\xff", Format::Jpeg},
                                          {"II*\0"sv, Format::Tiff},
                                          {"MM\0*"sv, Format::Tiff},
                                          {"II+\0"sv, Format::Tiff},
                                          {"MM\0+"sv, Format::Tiff}}};

constexpr std::array<Mark, 6> kEndings = {{{".npy", Format::Npy},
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
  refuse("it is not a .npy, PNG, JPEG or TIFF file");
}

Format available(Format format) {
  if (format != Format::Npy && !kHavePictures) {
    refuse("this clfilter was built without libvips, which PNG, JPEG and TIFF need; .npy works");
  }
  return format;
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

}  // namespace

OpenArray openArray(const std::string& path, std::size_t pictureLimit) {
  const Format format = available(inputFormat(path));
  if constexpr (kHavePictures) {
    if (format != Format::Npy) {
      const auto picture = std::make_shared<const Array>(readPicture(path, format, pictureLimit));
      return {*picture, false, [picture](std::size_t offset, std::span<std::byte> to) {
                std::memcpy(to.data(), &picture->data[offset], to.size());
              }};
    }
  }
  return openNpy(path);
}

Format outputFormat(const std::string& path) {
  for (const auto& [ending, format] : kEndings) {
    if (boost::iends_with(path, ending)) return available(format);
  }
  refuse("the name must end in .npy, .png, .jpg, .jpeg, .tif or .tiff");
}

void checkHolds(Format format, const ArrayInfo& array) {
  if (format == Format::Npy) return;
  try {
    checkPictureSize(format, array);
    checkPictureChannels(format, array);
    checkPictureType(format, array.type);
  } catch (const std::runtime_error& error) {
    refuse("cannot hold a result of {}: {}. A .npy file holds any result", summary(array), error.what());
  }
}

void writePicture([[maybe_unused]] const std::string& path, [[maybe_unused]] const Array& array) {
  if constexpr (kHavePictures) replaceFile(path, encodePicture(array, outputFormat(path)));
}

}  // namespace clf::client
