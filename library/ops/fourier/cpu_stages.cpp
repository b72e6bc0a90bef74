#include "ops/fourier/cpu_stages.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clf {

std::int64_t vectorLanes(const Problem& problem) {
  const std::size_t lanes = std::bit_floor(problem.device.vectorBytes) / traits(problem.flow.working()).bytes;
  return std::clamp<std::int64_t>(static_cast<std::int64_t>(lanes), 2, 8);
}

Factors cpuRadices(std::int64_t length) {
  // Sixteen vector registers hold a butterfly of 8. A prime that spills from them has a stage to itself.
  Factors large = smallFactors(length);
  std::erase_if(large, [](std::int64_t prime) { return prime <= largestCommonPrime; });
  for (const std::int64_t prime : large) length /= prime;
  if (length == 1 && !large.empty()) return large;
  Factors radices = evenFactors(length, std::max<std::int64_t>(8, largestSmallFactor(length)));
  // The first stage has no twiddle factors.
  radices.insert(radices.begin(), large.rbegin(), large.rend());
  return radices;
}

double cpuPassCost(std::int64_t length, bool isRoundTrip) {
  return 2 * passCost + (isRoundTrip ? 12 : 6) * std::log2(length);
}

}  // namespace clf
