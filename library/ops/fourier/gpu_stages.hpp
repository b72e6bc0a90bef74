#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "ops/fourier/butterfly_code.hpp"
#include "ops/fourier/lengths.hpp"
#include "ops/solver.hpp"

// What the GPU schedules of transforms share.
namespace clf {

/// Reading and writing a c64 value.
inline constexpr double complexPassCost = 2.3 * passCost;

/// The banks of local memory, side by side.
inline constexpr std::int64_t bankRowBytes = 128;

[[nodiscard]] inline std::int64_t complexBytes(const Problem& problem) {
  return static_cast<std::int64_t>(traits(problem.flow.workingComplex()).bytes);
}

/// The values that a work-item has the registers for.
[[nodiscard]] inline std::int64_t mostHeld(const Problem& problem) { return largestRadix * 8 / complexBytes(problem); }

[[nodiscard]] inline std::int64_t mostGroupItems(const Problem& problem) {
  return std::min<std::int64_t>(512, static_cast<std::int64_t>(problem.device.maxGroupSize));
}

/// In a stage, neighbours write runs of `done` cells of local memory, which lie `radix` runs apart. With this gap after
/// each `radix` runs, a run goes on in the bank where the one before it ended. For runs of one cell any odd step does
/// as well.
[[nodiscard]] std::int64_t gapAfter(std::int64_t radix, std::int64_t done, std::int64_t banks);

/// How some work-items share the stages of a transform.
struct SharedStages {
  Factors radices;
  std::int64_t items = 1;
  std::int64_t held = 1;                                  ///< The most values that one of them holds.
  double cost = std::numeric_limits<double>::infinity();  ///< For one value.
};

/// For so many values in all.
[[nodiscard]] SharedStages shareStages(const Factors& radices, std::int64_t length, std::int64_t items);

}  // namespace clf
