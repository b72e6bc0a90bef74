#include "support/random_data.hpp"

#include <CL/cl_half.h>

#include <clfilter/clfilter.hpp>
#include <cstdint>
#include <cstring>
#include <random>

namespace clf::client {
namespace {

float unitFloat(std::uint64_t bits) { return static_cast<float>(bits >> 40U) * 0x1p-24F; }

template <typename Convert>
std::vector<std::byte> generate(std::size_t bytes, unsigned seed, Convert fromBits) {
  constexpr std::size_t step = sizeof(fromBits(0));
  std::mt19937_64 engine(seed);
  std::vector<std::byte> data(bytes + step);
  for (std::size_t at = 0; at < bytes; at += step) {
    const auto value = fromBits(engine());
    std::memcpy(&data[at], &value, step);
  }
  data.resize(bytes);
  return data;
}

}  // namespace

std::vector<std::byte> randomData(clfilterType type, std::size_t count, unsigned seed) {
  const std::size_t bytes = count * clfilter::elementSize(type);
  switch (type) {
    case CLFILTER_F16:
      return generate(bytes, seed, [](std::uint64_t bits) { return cl_half_from_float(unitFloat(bits), CL_HALF_RTZ); });
    case CLFILTER_F32:
    case CLFILTER_C64:
      return generate(bytes, seed, unitFloat);
    case CLFILTER_F64:
    case CLFILTER_C128:
      return generate(bytes, seed, [](std::uint64_t bits) { return static_cast<double>(bits >> 11U) * 0x1p-53; });
    default:
      return generate(bytes, seed, [](std::uint64_t bits) { return bits; });
  }
}

}  // namespace clf::client
