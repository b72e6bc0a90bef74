#include <algorithm>
#include <fstream>
#include <string_view>

#include "files/foreign_types.hpp"
#include "files/picture.hpp"
#include "files/vips/image.hpp"
#include "files/vips/tiff_samples.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

constexpr int kFirstTransposedOrientation = 5;

Image loaded(VipsImage* image) {
  checkDecoded(image != nullptr);
  return Image(image);
}

/// Reads only the header. The loaders are called by name, so that no part of the path is taken for an option.
Image open(const std::string& path, Format format) {
  VipsImage* image = nullptr;
  const VipsAccess access = VIPS_ACCESS_SEQUENTIAL;
  int status = 0;
  if (format == Format::Png) {
    status = vips_pngload(path.c_str(), &image, "access", access, "fail_on", VIPS_FAIL_ON_ERROR, nullptr);
  } else if (format == Format::Jpeg) {
    // This decoder only warns of damage, and fills in gray.
    status = vips_jpegload(path.c_str(), &image, "access", access, "fail_on", VIPS_FAIL_ON_WARNING, nullptr);
  } else {
    status = vips_tiffload(path.c_str(), &image, "access", access, "fail_on", VIPS_FAIL_ON_ERROR, "n", -1, nullptr);
  }
  return loaded(status == 0 ? image : nullptr);
}

/// An animation's control chunk comes before the pixels, of which libvips would read only the first frame's.
bool isAnimatedPng(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::array<char, 8> chunk{};
  file.seekg(8);
  while (file.read(chunk.data(), chunk.size())) {
    const std::string_view name(&chunk[4], 4);
    if (name == "acTL" || name == "IDAT") return name == "acTL";
    std::streamoff length = 0;
    for (std::size_t at = 0; at < 4; ++at) length = length * 256 + static_cast<unsigned char>(chunk[at]);
    file.seekg(length + 4, std::ios::cur);
  }
  return false;
}

void checkColourSpace(VipsImage* image) {
  const VipsInterpretation space = vips_image_get_interpretation(image);
  if (vips_image_get_coding(image) != VIPS_CODING_NONE || space == VIPS_INTERPRETATION_LAB ||
      space == VIPS_INTERPRETATION_LABS || space == VIPS_INTERPRETATION_XYZ) {
    refuse("its colours are Lab or XYZ; gray, RGB and CMYK are read");
  }
}

PictureInfo infoOf(const Image& image, double unitsPerMm) {
  PictureInfo info;
  if (vips_image_get_typeof(image.get(), VIPS_META_ICC_NAME) != 0) {
    const void* profile = nullptr;
    std::size_t bytes = 0;
    checkVips(vips_image_get_blob(image.get(), VIPS_META_ICC_NAME, &profile, &bytes) == 0);
    info.colourProfile.assign(static_cast<const std::byte*>(profile), static_cast<const std::byte*>(profile) + bytes);
  }
  info.pixelsPerMmX = vips_image_get_xres(image.get()) * unitsPerMm;
  info.pixelsPerMmY = vips_image_get_yres(image.get()) * unitsPerMm;
  if (vips_image_get_orientation(image.get()) >= kFirstTransposedOrientation) {
    std::swap(info.pixelsPerMmX, info.pixelsPerMmY);
  }
  info.resolutionUnit = textField(image, VIPS_META_RESOLUTION_UNIT);
  info.cmyk = vips_image_get_interpretation(image.get()) == VIPS_INTERPRETATION_CMYK;
  return info;
}

/// Decodes every pixel.
Image upright(const Image& image) {
  Image decoded = loaded(vips_image_copy_memory(image.get()));
  if (vips_image_get_orientation(decoded.get()) == 1) return decoded;
  VipsImage* turned = nullptr;
  checkVips(vips_autorot(decoded.get(), &turned, nullptr) == 0);
  return owned(vips_image_copy_memory(owned(turned).get()));
}

void describePages(Array& array, const Image& image, const TiffStack& stack) {
  stack.describe(array, static_cast<std::size_t>(image->Ysize) / stack.pages, static_cast<std::size_t>(image->Xsize),
                 static_cast<std::size_t>(image->Bands));
}

}  // namespace

Array readPicture(const std::string& path, Format format, std::size_t byteLimit) {
  startVips();
  TiffStack stack;
  if (format == Format::Tiff) {
    stack = inspectTiff(path);
    if (auto samples = readTiffSamples(path, stack, byteLimit)) return std::move(*samples);
  }
  const Image file = open(path, format);
  if (format == Format::Png) {
    if (isAnimatedPng(path)) refuse("it is animated; save the frames as pages of a TIFF");
    stack.alpha = file->Bands % 2 == 0;
  }
  if (stack.pages > 1 && vips_image_get_orientation(file.get()) != 1) refuse("its pages are stored turned or flipped");
  if (static_cast<std::size_t>(vips_image_get_n_pages(file.get())) != stack.images) {
    refuse("libvips cannot read all its {} images", stack.images);
  }
  checkColourSpace(file.get());

  Array array;
  describePages(array, file, stack);
  const std::size_t bytes = checkedBytes(array.shape, VIPS_IMAGE_SIZEOF_ELEMENT(file), byteLimit);
  array.picture = infoOf(file, stack.unitsPerMm);

  const Image image = upright(file);
  const auto* pixels = static_cast<const std::byte*>(vips_image_get_data(image.get()));
  checkVips(pixels != nullptr);
  describePages(array, image, stack);
  array.data.assign(pixels, pixels + bytes);
  if (image->BandFmt == VIPS_FORMAT_CHAR) {
    adopt("i1", array);
  } else {
    array.type = std::ranges::find(kBandFormats, image->BandFmt, [](const auto& pair) { return pair.second; })->first;
  }
  return array;
}

}  // namespace clf::client
