// JPEG 2000 through OpenJPEG, for the TIFFs of slide scanners.
#pragma once

#include <cstddef>
#include <span>

#include "files/array.hpp"

namespace clf::client {

inline constexpr bool kHaveJpeg2000 = CLFILTER_HAVE_OPENJPEG != 0;

/// Rows of interleaved samples, in the host's byte order.
struct Jpeg2000Block {
  std::size_t height = 0, width = 0, samples = 1, sampleBytes = 1;
  /// The components are converted from YCbCr to RGB, unless a JP2 container names another colour space.
  bool mayBeYCbCr = false;
};

/// Fills `to` with the block. It refuses a stream that is damaged or holds something else.
void decodeJpeg2000(std::span<const std::byte> stream, const Jpeg2000Block& block, Bytes& to);

}  // namespace clf::client
