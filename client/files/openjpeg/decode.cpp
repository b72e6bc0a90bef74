#include <openjpeg.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

#include "files/jpeg2000.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

using DecodedImage = std::unique_ptr<opj_image_t, void (*)(opj_image_t*)>;

struct StreamCursor {
  std::span<const std::byte> bytes;
  std::size_t position = 0;
};

OPJ_SIZE_T readFromCursor(void* to, OPJ_SIZE_T wanted, void* user) {
  auto& cursor = *static_cast<StreamCursor*>(user);
  if (cursor.position >= cursor.bytes.size()) return static_cast<OPJ_SIZE_T>(-1);
  const std::size_t count = std::min(wanted, cursor.bytes.size() - cursor.position);
  std::memcpy(to, &cursor.bytes[cursor.position], count);
  cursor.position += count;
  return count;
}

OPJ_OFF_T skipCursor(OPJ_OFF_T count, void* user) {
  static_cast<StreamCursor*>(user)->position += static_cast<std::size_t>(count);
  return count;
}

OPJ_BOOL seekCursor(OPJ_OFF_T position, void* user) {
  static_cast<StreamCursor*>(user)->position = static_cast<std::size_t>(position);
  return OPJ_TRUE;
}

void checkJpeg2000(bool holds) {
  if (!holds) refuse("the file is truncated or damaged in a JPEG 2000 block");
}

/// The last strip of a page may be padded.
bool holdsBlock(const opj_image_t& image, const Jpeg2000Block& block) {
  return image.numcomps == block.samples && image.x0 == 0 && image.y0 == 0 && image.x1 == block.width &&
         image.y1 >= block.height &&
         std::ranges::all_of(std::span(image.comps, image.numcomps),
                             [&](const opj_image_comp_t& each) { return each.prec <= 8 * block.sampleBytes; });
}

DecodedImage decodedImage(std::span<const std::byte> bytes, const Jpeg2000Block& block) {
  StreamCursor cursor{bytes};
  const std::unique_ptr<opj_stream_t, void (*)(opj_stream_t*)> stream(opj_stream_create(bytes.size(), OPJ_TRUE),
                                                                      opj_stream_destroy);
  // A bare code stream begins with a marker, and one in a JP2 container with a length.
  const bool isBare = !bytes.empty() && bytes.front() == std::byte{0xff};
  const std::unique_ptr<opj_codec_t, void (*)(opj_codec_t*)> codec(
      opj_create_decompress(isBare ? OPJ_CODEC_J2K : OPJ_CODEC_JP2), opj_destroy_codec);
  if (!stream || !codec) throw std::bad_alloc();
  opj_stream_set_user_data(stream.get(), &cursor, nullptr);
  opj_stream_set_user_data_length(stream.get(), bytes.size());
  opj_stream_set_read_function(stream.get(), readFromCursor);
  opj_stream_set_skip_function(stream.get(), skipCursor);
  opj_stream_set_seek_function(stream.get(), seekCursor);

  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  opj_image_t* header = nullptr;
  const bool hasHeader =
      opj_setup_decoder(codec.get(), &parameters) != 0 && opj_read_header(stream.get(), codec.get(), &header) != 0;
  DecodedImage image(header, opj_image_destroy);
  checkJpeg2000(hasHeader && holdsBlock(*image, block));
  checkJpeg2000(opj_set_decode_area(codec.get(), header, 0, 0, static_cast<OPJ_INT32>(block.width),
                                    static_cast<OPJ_INT32>(block.height)) != 0);
  checkJpeg2000(opj_decode(codec.get(), stream.get(), header) != 0 && holdsBlock(*image, block));
  if (isBare) image->color_space = OPJ_CLRSPC_SYCC;
  return image;
}

/// Full-range BT.601. The products are truncated, as in OpenJPEG's own tools.
void convertToRgb(std::span<std::int32_t> pixel, std::uint32_t bits) {
  const std::int64_t middle = std::int64_t{1} << (bits - 1), luma = pixel[0];
  const auto blue = static_cast<double>(pixel[1] - middle), red = static_cast<double>(pixel[2] - middle);
  const std::array offsets{1.402 * red, -(0.344 * blue + 0.714 * red), 1.772 * blue};
  for (std::size_t k = 0; k < offsets.size(); ++k) {
    pixel[k] = static_cast<std::int32_t>(
        std::clamp<std::int64_t>(luma + static_cast<std::int64_t>(offsets.at(k)), 0, 2 * middle - 1));
  }
}

template <typename Sample>
void interleave(const opj_image_t& image, const Jpeg2000Block& block, std::byte* to) {
  std::vector<std::int32_t> pixel(block.samples);
  for (std::size_t y = 0; y < block.height; ++y) {
    for (std::size_t x = 0; x < block.width; ++x) {
      for (std::size_t k = 0; k < pixel.size(); ++k) {
        const opj_image_comp_t& component = image.comps[k];
        pixel[k] = component.data[y / component.dy * component.w + x / component.dx];
      }
      if (block.mayBeYCbCr && image.color_space == OPJ_CLRSPC_SYCC) convertToRgb(pixel, image.comps->prec);
      for (const std::int32_t value : pixel) {
        const auto sample = static_cast<Sample>(value);
        std::memcpy(to, &sample, sizeof(sample));
        to += sizeof(sample);
      }
    }
  }
}

}  // namespace

void decodeJpeg2000(std::span<const std::byte> stream, const Jpeg2000Block& block, Bytes& to) {
  const DecodedImage image = decodedImage(stream, block);
  (block.sampleBytes == 1   ? interleave<std::uint8_t>
   : block.sampleBytes == 2 ? interleave<std::uint16_t>
                            : interleave<std::uint32_t>)(*image, block, to.data());
}

}  // namespace clf::client
