#include <algorithm>
#include <fstream>
#include <string_view>
#include <tuple>

#include "files/foreign_types.hpp"
#include "files/picture.hpp"
#include "files/vips/image.hpp"
#include "files/vips/tiff_samples.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

constexpr int kFirstTransposedOrientation = 5;
constexpr int kStripRows = 16;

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
  checkDecoded(status == 0);
  return Image(image);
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

/// Decodes on this thread: libvips's own threads can lose an error in the last rows, and leave those black.
Bytes decode(const Image& image) {
  const std::unique_ptr<VipsRegion, void (*)(gpointer)> region(vips_region_new(image.get()), g_object_unref);
  checkVips(region != nullptr);
  const std::size_t rowBytes = VIPS_IMAGE_SIZEOF_LINE(image);
  Bytes pixels;
  pixels.reserve(rowBytes * static_cast<std::size_t>(image->Ysize));
  for (int top = 0; top < image->Ysize; top += kStripRows) {
    const VipsRect strip{0, top, image->Xsize, std::min(kStripRows, image->Ysize - top)};
    checkDecoded(vips_region_prepare(region.get(), &strip) == 0);
    for (int y = top; y < top + strip.height; ++y) {
      const auto* row = static_cast<const std::byte*>(static_cast<const void*>(VIPS_REGION_ADDR(region, 0, y)));
      pixels.insert(pixels.end(), row, row + rowBytes);
    }
  }
  return pixels;
}

/// A view of the file's decoded pixels, turned as the file says.
Image upright(const Image& file, const Bytes& pixels) {
  const Image stored = owned(
      vips_image_new_from_memory(pixels.data(), pixels.size(), file->Xsize, file->Ysize, file->Bands, file->BandFmt));
  vips_image_set_int(stored.get(), VIPS_META_ORIENTATION, vips_image_get_orientation(file.get()));
  VipsImage* turned = nullptr;
  checkVips(vips_autorot(stored.get(), &turned, nullptr) == 0);
  return owned(turned);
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
  std::ignore = checkedBytes(array.shape, VIPS_IMAGE_SIZEOF_ELEMENT(file), byteLimit);
  array.picture = infoOf(file, stack.unitsPerMm);

  array.data = decode(file);
  if (vips_image_get_orientation(file.get()) != 1) {
    const Bytes stored = std::move(array.data);
    const Image turned = upright(file, stored);
    describePages(array, turned, stack);
    array.data = decode(turned);
  }
  if (file->BandFmt == VIPS_FORMAT_CHAR) {
    adopt("i1", array);
  } else {
    array.type = std::ranges::find(kBandFormats, file->BandFmt, [](const auto& pair) { return pair.second; })->first;
  }
  return array;
}

}  // namespace clf::client
