#include <algorithm>

#include "files/picture.hpp"
#include "files/vips/image.hpp"

namespace clf::client {
namespace {

constexpr int kJpegQuality = 95;
/// Plain TIFF has 32-bit offsets, and its directories need room too.
constexpr std::size_t kMaxPlainTiffBytes = 3'500'000'000;

/// libvips converts pixels whose interpretation does not suit their type, so this must.
VipsInterpretation interpretationOf(const Array& array) {
  if (array.picture && array.picture->cmyk) return VIPS_INTERPRETATION_CMYK;
  const bool colour = array.length('c') >= 3;
  if (array.type == CLFILTER_U16) return colour ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_GREY16;
  return colour ? VIPS_INTERPRETATION_sRGB : VIPS_INTERPRETATION_B_W;
}

void attach(const PictureInfo& info, VipsImage* image) {
  image->Xres = info.pixelsPerMmX;
  image->Yres = info.pixelsPerMmY;
  if (!info.resolutionUnit.empty()) {
    vips_image_set_string(image, VIPS_META_RESOLUTION_UNIT, info.resolutionUnit.c_str());
  }
  if (!info.colourProfile.empty()) {
    vips_image_set_blob_copy(image, VIPS_META_ICC_NAME, info.colourProfile.data(), info.colourProfile.size());
  }
}

/// Borrows the array's elements. Pages lie one below the other.
Image imageOf(const Array& array) {
  const auto length = [&](char axis) { return static_cast<int>(array.length(axis)); };
  const auto format = std::ranges::find(kBandFormats, array.type, [](const auto& pair) { return pair.first; })->second;
  Image image = owned(vips_image_new_from_memory(array.data.data(), array.data.size(), length('x'),
                                                 length('b') * length('z') * length('y'), length('c'), format));
  image->Type = interpretationOf(array);
  if (image->Ysize > length('y')) vips_image_set_int(image.get(), VIPS_META_PAGE_HEIGHT, length('y'));
  if (array.picture) attach(*array.picture, image.get());
  return image;
}

}  // namespace

Bytes encodePicture(const Array& array, Format format) {
  startVips();
  const Image image = imageOf(array);
  void* encoded = nullptr;
  std::size_t bytes = 0;
  if (format == Format::Png) {
    checkVips(vips_pngsave_buffer(image.get(), &encoded, &bytes, nullptr) == 0);
  } else if (format == Format::Jpeg) {
    checkVips(vips_jpegsave_buffer(image.get(), &encoded, &bytes, "Q", kJpegQuality, nullptr) == 0);
  } else {
    const gboolean big = array.data.size() > kMaxPlainTiffBytes ? TRUE : FALSE;
    checkVips(vips_tiffsave_buffer(image.get(), &encoded, &bytes, "bigtiff", big, nullptr) == 0);
  }
  const std::unique_ptr<std::byte, void (*)(gpointer)> owner(static_cast<std::byte*>(encoded), g_free);
  return {owner.get(), owner.get() + bytes};
}

}  // namespace clf::client
