#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "ir/window.hpp"
#include "ops/solver.hpp"

// What the solvers on matrix units share. kernels/common/matrix_blocks.cl is the other side.
namespace clf {

/// The side of a matrix, and the work-items that hold one.
inline constexpr std::int64_t blockSide = 16, warpLanes = 32;
inline constexpr std::int64_t mostMatrixChannels = 8;

/// The sum of the weights' magnitudes.
[[nodiscard]] double gainOf(std::span<const double> weights);
/// Weights of this gain are scaled by 2^power. Their sums of elements below 4 then just fit a half.
[[nodiscard]] int powerForHalves(double gain);

/// A group of kernels/common/matrix_strips.cl.
struct MatrixGroup {
  std::int64_t channels = 1, elementBytes = 1, warps = 1, blocks = 1;
  /// What the solver needs with so many warps and blocks: the pixels that it reads of a row, and the rows that it
  /// lists.
  std::int64_t inputPixels = 0, listedRows = 0;
  /// Those of a work-item for bands, sums and pixels.
  std::int64_t registers = 0;

  [[nodiscard]] std::int64_t pixels() const { return blockSide * blocks * warps; }
  /// A row takes one word more for its lead.
  [[nodiscard]] std::int64_t laneWords() const {
    return divideUp(inputPixels * channels * elementBytes, 4) / warpLanes + 1;
  }
};

/// The group that the settings ask for, or a smaller one that fits the device and is not far wider than the array.
[[nodiscard]] std::optional<MatrixGroup> fittingMatrixGroup(const Problem& problem, NodeId input,
                                                            const std::function<void(MatrixGroup&)>& setNeeds);

/// Strips of equal height, and shorter than `rows` if the device would be left idle.
[[nodiscard]] std::int64_t matrixStripRows(const Problem& problem, const MatrixGroup& group, std::int64_t rows);

struct MatrixWalk {
  NodeId input = 0;  ///< Of narrow integers.
  std::int64_t stripRows = 0, stepsX = 0;
  int power = 0;  ///< Of the weights of both axes together.
};

/// It still lacks its tables and its border.
[[nodiscard]] Kernel matrixKernel(std::string_view name, const Problem& problem, const MatrixGroup& group,
                                  const MatrixWalk& walk);

[[nodiscard]] bool readsUnpackedRows(const Dataflow& flow, NodeId read);

}  // namespace clf
