#include "ops/fourier/gpu_stages.hpp"

namespace clf {

std::int64_t gapAfter(std::int64_t radix, std::int64_t done, std::int64_t banks) {
  if (done == 1) return radix % 2 == 0 && banks > 1 ? 1 : 0;
  return roundUp((radix - 1) * done, banks) - (radix - 1) * done;
}

SharedStages shareStages(const Factors& radices, std::int64_t length, std::int64_t items) {
  constexpr double exchangeCost = 10, twiddleCost = 5;
  SharedStages stages{radices, items, 1, 0};
  for (const std::int64_t radix : radices) {
    const std::int64_t iterations = divideUp(length / radix, items);
    stages.held = std::max(stages.held, iterations * radix);
    stages.cost +=
        (static_cast<double>(butterflyOperations(radix)) + (exchangeCost + twiddleCost) * static_cast<double>(radix)) *
        static_cast<double>(iterations * items) / static_cast<double>(length);
  }
  return stages;
}

}  // namespace clf
