#include <algorithm>
#include <utility>

#include "graph/error.hpp"
#include "solvers/grids.hpp"

namespace clf {
namespace {

/// What a work-item's registers can spare for the sums of planes, and those of a whole group.
constexpr std::int64_t itemSumBytes = 4 * 136, groupSumBytes = 140 << 10;
constexpr std::int64_t widestVolumeWindow = 33;

std::int64_t oddQuads(std::int64_t elements) { return divideUp(elements, 4) / 2 * 2 + 1; }

/// The planes for each group with which the device is soonest done. A group also filters the planes round its own.
std::int64_t chooseDepth(std::int64_t planes, std::int64_t halo, std::int64_t tiles, std::int64_t groupsAtOnce) {
  const auto steps = [&](std::int64_t depth) {
    return divideUp(tiles * divideUp(planes, depth), groupsAtOnce) * (depth + halo);
  };
  std::int64_t best = planes;
  for (std::int64_t parts = 2; parts <= std::min(planes, groupsAtOnce); ++parts) {
    if (steps(divideUp(planes, parts)) < steps(best)) best = divideUp(planes, parts);
  }
  return best;
}

}  // namespace

Answer separableVolumeGpu(const Problem& problem) {
  const auto& separable = problem.as<Separable>();
  const PerDim<std::int64_t>& taps = separable.window.size;
  const Shape& shape = problem.shape();
  if (std::min({taps[Z], taps[Y], taps[X]}) == 1 || shape[Channel] > 1)
    return Declined{"it takes three axes of one channel"};

  const std::int64_t tileX = problem.setting("tile_x", {64, 32, 128}), rows = problem.setting("rows", {4, 8, 2});
  const std::int64_t groupSize = std::min(problem.setting("group_limit", {512, 256, 128}),
                                          static_cast<std::int64_t>(problem.device.maxGroupSize)) /
                                 tileX * tileX;
  const std::int64_t tileY = groupSize / tileX * rows, paddedX = tileX + taps[X] - 1, paddedY = tileY + taps[Y] - 1;
  const std::int64_t sumBytes = rows * taps[Z] * problem.elementBytes();
  if (std::max(taps[Y], taps[X]) > widestVolumeWindow || paddedX > groupSize || sumBytes > itemSumBytes ||
      sumBytes * groupSize > groupSumBytes) {
    return Declined{"the window outgrows the registers"};
  }
  const std::int64_t quads = roundUp(paddedY, groupSize / paddedX) * oddQuads(paddedX) + paddedY * oddQuads(tileX);
  if (std::cmp_greater(4 * quads * problem.elementBytes(), problem.device.localBytes))
    return Declined{"a tile outgrows local memory"};

  PerDim<std::int64_t> grid{shape[Batch], 1, divideUp(shape[Y], tileY), divideUp(shape[X], tileX), 1};
  const std::int64_t tiles = grid[Batch] * grid[Y] * grid[X];
  const std::int64_t groupsAtOnce =
      problem.setting("groups_per_unit", {1, 2, 3, 4}) * static_cast<std::int64_t>(problem.device.computeUnits);
  const std::int64_t depth = chooseDepth(shape[Z], taps[Z] - 1, tiles, groupsAtOnce);
  grid[Z] = divideUp(shape[Z], depth);

  Kernel kernel{.name = "separable_volume_gpu",
                .needs = {"weighted_runs"},
                .reads = problem.node().operands,
                .result = problem.id,
                .groupSize = groupSize,
                .groups = tiles * grid[Z],
                .defines = {{"TAPS_Z", taps[Z]},
                            {"TAPS_Y", taps[Y]},
                            {"TAPS_X", taps[X]},
                            {"TILE_Y", tileY},
                            {"TILE_X", tileX},
                            {"ROWS", rows},
                            {"AHEAD", problem.setting("ahead", {3, 0})},
                            {"RUN", problem.setting("run", {8, 4, 16})},
                            {"PADDED_QUADS", oddQuads(paddedX)},
                            {"FILTERED_QUADS", oddQuads(tileX)}},
                .fields = {{"tapsZ", separable.taps[Z]},
                           {"tapsY", separable.taps[Y]},
                           {"tapsX", separable.taps[X]},
                           {"grid", grid},
                           {"depth", depth}}};
  addWindow(kernel, separable.window, separable.border);
  // Idle units and the halos count as work.
  const auto worked = static_cast<double>(roundUp(kernel.groups, groupsAtOnce) * (depth + taps[Z] - 1) * tileX * tileY);
  const std::int64_t terms = taps[X] * paddedY / tileY + taps[Y] + taps[Z];
  // A small volume also gains by the launch that it saves.
  const double cost = (std::max(passCost, static_cast<double>(30 + terms)) * worked -
                       1e6 * static_cast<double>(problem.device.computeUnits)) /
                      static_cast<double>(shape.elements());
  return Offer{{kernel}, std::max(cost, passCost)};
}

}  // namespace clf
