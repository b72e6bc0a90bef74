#pragma once

#include <cstdint>
#include <vector>

#include "ops/resample/axis_map.hpp"

namespace clf {

/// A step of kernels/resample/resample_matrix_gpu.cl. It reads 16 rows, and gives each open output what that still
/// lacks of them.
struct RowStep {
  std::int64_t firstRow = 0, firstOutput = 0;
  std::vector<Interval> taken;  ///< The rows for each open output.
  bool completes = false;       ///< After it the first 16 lack nothing.
};

/// The steps for a strip of outputs, of which 8 times `octets` are open at a time.
[[nodiscard]] std::vector<RowStep> planRowSteps(const AxisMap& map, Interval strip, std::int64_t octets);

}  // namespace clf
