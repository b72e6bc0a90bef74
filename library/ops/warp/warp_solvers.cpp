#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "ops/warp/warp.hpp"
#include "ops/warp/warp_kernel.hpp"

namespace clf {
namespace {

double warpCost(const Problem& problem, double tapCost) {
  const Warp& warp = problem.as<Warp>();
  return passCost + tapCost * std::pow(warp.order + 1, warp.axes().size());
}

std::int64_t warpGroupSize(const Problem& problem, std::int64_t wanted) {
  return std::min(wanted, static_cast<std::int64_t>(std::bit_floor(problem.device.maxGroupSize)));
}

WarpTiling gpuWarpTiling(const Problem& problem, std::int64_t lanes) {
  const std::int64_t groupSize = warpGroupSize(problem, problem.setting("group_limit", {256, 128, 64, 512}));
  return {groupSize, groupSize * problem.setting("run", {4, 2, 8, 16, 32}), problem.setting("tile_x", {32, 8, 16, 64}),
          lanes, problem.setting("patch_x", {32, 16, 8}, {{"rows_of_eights", problem.shape()[X] % 8 == 0}})};
}

std::int64_t pixelsTogether(const Problem& problem, const WarpTiling& tiling) {
  return std::min(problem.setting("together", {4, 2, 1, 8}), tiling.pixels / tiling.groupSize);
}

}  // namespace

Answer warpGeneral(const Problem& problem) {
  const std::int64_t groupSize = warpGroupSize(problem, 64);
  return Offer{{warpKernel("warp_direct", problem, {groupSize, groupSize, groupSize, 1})},
               warpCost(problem, 2 * loadedTermCost)};
}

Answer warpGpu(const Problem& problem) {
  const WarpTiling tiling = gpuWarpTiling(problem, warpLanes(problem, 4));
  Kernel kernel = warpKernel("warp_gpu", problem, tiling);
  kernel.defines.emplace_back("TOGETHER", pixelsTogether(problem, tiling));
  return Offer{{kernel}, warpCost(problem, 6)};
}

Answer warpLocalGpu(const Problem& problem) {
  const Warp& warp = problem.as<Warp>();
  if (!warp.isAffine()) return Declined{"only a matrix shows what a tile reads"};
  if (warp.order == 0) return Declined{"one tap for each output gains nothing from a copy"};
  // The box of a volume's tile leaves no room for several channels.
  const WarpTiling tiling = gpuWarpTiling(problem, warpLanes(problem, warp.axes().size() == 3 ? 1 : 4));
  const auto room = static_cast<std::int64_t>(std::max(problem.device.localBytes, problem.device.declaredLocalBytes));
  const std::int64_t wanted = problem.setting("box_pixels", {3328, 6656, 7680, 10752, 18432});
  // The table of terms has 8 bytes for each warped axis and each index along a side. The rest describes the box.
  const PerDim<std::int64_t> tile = warpTileShape(problem, tiling);
  const std::int64_t otherBytes = 8 * std::ssize(warp.axes()) * (tile[Z] + tile[Y] + tile[X]) + 256;
  const std::int64_t pixels = std::min(wanted, (room - otherBytes) / (tiling.lanes * problem.elementBytes()));
  if (pixels < tiling.pixels) return Declined{"a tile outgrows local memory"};
  Kernel kernel = warpKernel("warp_local_gpu", problem, tiling);
  kernel.defines.insert(kernel.defines.end(), {{"BOX_PIXELS", pixels},
                                               {"TOGETHER", pixelsTogether(problem, tiling)},
                                               {"IN_FLIGHT", problem.setting("in_flight", {8, 4, 12})}});
  // From an H200. The box of a volume's tile has four times its pixels, and along one axis the cache serves as well.
  const double copyCost = std::array{16.0, 8.5, 40.0}.at(warp.axes().size() - 1) * (tiling.lanes > 1 ? 2 : 1);
  return Offer{{kernel}, warpCost(problem, 4) + copyCost};
}

Answer warpCpu(const Problem& problem) {
  // A worker's stack may be as small as 2 MiB.
  constexpr std::int64_t boxBytes = 384 << 10;
  const Warp& warp = problem.as<Warp>();
  const std::int64_t taps = warp.ends[X] == Warp::Ends::Unwarped ? 1 : warp.order + 1;
  const std::int64_t lanes = warpLanes(problem, 4);
  const WarpTiling tiling{1, problem.setting("tile_pixels", {2048, 1024, 4096}),
                          problem.setting("tile_x", {64, 32, 128}), lanes};
  Kernel kernel = warpKernel("warp_cpu", problem, tiling);
  const auto wide = std::bit_ceil(static_cast<std::size_t>(std::max<std::int64_t>(2, lanes > 1 ? lanes : taps)));
  kernel.defines.insert(kernel.defines.end(), {{"BOX_PIXELS", boxBytes / (lanes * sampleBytes(problem))},
                                               {"WIDE", static_cast<std::int64_t>(wide)}});
  return Offer{{kernel}, warpCost(problem, 2)};
}

}  // namespace clf
