#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "reference/array.hpp"

namespace reference {

/// Samples in 0..1. Alpha, if there is any, is the last channel.
struct Picture {
  Array samples;
  bool alpha = false;
};

[[nodiscard]] Picture contrast(const Picture& input, double sign);
[[nodiscard]] Picture modulate(const Picture& input, double brightness, double saturation, double hue);
[[nodiscard]] Picture grayscale(const Picture& input, const std::string& method);
/// All parameters must be given.
[[nodiscard]] Picture curve(const Picture& input, const std::string& kind, const std::vector<double>& parameters);

struct Composition {
  std::string operation;
  std::int64_t x = 0, y = 0;
  double sourceWeight = 1, destinationWeight = 1;
};

[[nodiscard]] Picture composite(const Picture& destination, const Picture& source, const Composition& how);

[[nodiscard]] Picture equalize(const Picture& input, bool byChannel);
[[nodiscard]] Picture contrastStretch(const Picture& input, bool byChannel, double low, double high);

/// Philox2x32 with 10 rounds.
[[nodiscard]] std::array<std::uint32_t, 2> philox(std::array<std::uint32_t, 2> counter, std::uint32_t key);

/// The probability that a sample of `value` is at most `bound` after noise.
[[nodiscard]] double noiseDistribution(const std::string& type, double attenuation, double value, double bound);

}  // namespace reference
