#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ops/fourier/gpu_stages.hpp"

// The stages of kernels/fourier/fourier_block_gpu.cl, and their places in local memory.
namespace clf {

/// A number for each dimension, of which that of the channels is 1.
using BlockBox = PerDim<std::int64_t>;

/// Where the values lie between two stages.
struct CellLayout {
  BlockBox pitches{};
  std::int64_t span = 1, gap = 0;  ///< Along x, `gap` cells stay free after each `span`.
  std::int64_t cells = 0;
};

struct BlockStage {
  BlockBox radices{}, done{};
  CellLayout results{};  ///< Of all but the last.
};

struct BlockStages {
  std::vector<BlockStage> stages;  ///< At least two.
  SharedStages shared;
};

/// The cheapest for a transform of these lengths, if a group has the registers for the block. Up to `wellHeld` values
/// in a work-item count as no burden.
[[nodiscard]] std::optional<BlockStages> chooseBlockStages(const Problem& problem, const BlockBox& block,
                                                           const BlockBox& lengths, std::int64_t mostCells,
                                                           std::int64_t wellHeld);

}  // namespace clf
