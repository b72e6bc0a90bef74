#pragma once

#include <cstdint>
#include <string_view>

#include "ops/solver.hpp"

namespace clf {

/// What a schedule asks of its tiles. All but `lanes` are powers of two.
struct WarpTiling {
  std::int64_t groupSize = 1;
  std::int64_t pixels = 1;
  std::int64_t width = 1;  ///< A tile is wider only where its other axes are too short to hold the pixels.
  std::int64_t lanes = 1;
  std::int64_t patchWidth = 32;
};

/// A tile grows along x to its width, and then along the other warped axes in turn. It never depends on the matrix.
[[nodiscard]] PerDim<std::int64_t> warpTileShape(const Problem& problem, const WarpTiling& tiling);

/// With all that kernels/warp/warp_tiles.cl needs.
[[nodiscard]] Kernel warpKernel(std::string_view name, const Problem& problem, const WarpTiling& tiling);

/// How many channels, up to `most`, can share their coordinates.
[[nodiscard]] std::int64_t warpLanes(const Problem& problem, std::int64_t most);

}  // namespace clf
