#include <algorithm>

#include "ops/grids.hpp"
#include "ops/rank/network_code.hpp"
#include "ops/rank/ranking.hpp"

namespace clf {
namespace {

using Block = SelectionNetwork::Block;

constexpr std::int64_t maxComparisons = 5200;
/// Keeps the channels of a pixel in different banks of local memory.
constexpr std::int64_t lanePadding = 8;

/// Longer sides share more, but hardly so beyond the window's own.
Block blockFor(const Problem& problem, const Window& window, std::int64_t outputs) {
  const std::int64_t height = window.size[networkAxis(window)], width = window.size[X];
  std::int64_t columns = width == 1 ? 1 : width < 4 ? 2 : 4;
  if (height == 1 && width >= 8) columns = 8;
  if (const std::int64_t fixed = problem.setting("block_columns", {0, 1, 2, 4}); fixed > 0 && width > 1)
    columns = fixed;
  columns = std::min(columns, height == 1 ? outputs : outputs / 2);
  return {outputs / columns, columns};
}

std::optional<ColumnTiling> fittingTiling(const Problem& problem, const Window& window, Block block) {
  const Dim along = networkAxis(window);
  const std::int64_t rows = block.rows * block.columns;
  const std::int64_t stagedRows = window.size[across(along)] * (rows + window.size[along] - 1);
  const std::int64_t first = largestColumnGroup(problem);
  for (std::int64_t largest = first; largest >= std::min<std::int64_t>(first, 64); largest /= 2) {
    const ColumnTiling tiling = chooseColumnTiling(problem, window.size[X], rows, largest);
    if (tiling.groupSize == 0) return {};
    const std::int64_t rowBytes =
        (tiling.groupSize + tiling.lanes * lanePadding) * std::max<std::int64_t>(4, sampleBytes(problem));
    if (stagedRows * rowBytes + (2 * rows + window.size[along]) * 8 + 32 <=
        static_cast<std::int64_t>(problem.device.localBytes))
      return tiling;
  }
  return {};
}

}  // namespace

Answer rankNetworkGpu(const Problem& problem) {
  const auto& rank = problem.as<Rank>();
  const Dim along = networkAxis(rank.window);
  const bool isSignal = problem.shape().rank == 1;
  const std::int64_t layers =
      problem.device.hasPairedMinMax && sampleBytes(problem) <= 2 && !isSignal ? problem.setting("layers", {1, 2}) : 1;
  for (std::int64_t outputs = problem.setting("outputs", {4, 8, 16}, {{"signal", isSignal}}); outputs >= 4;
       outputs /= 2) {
    const Block block = blockFor(problem, rank.window, outputs);
    const std::optional<ColumnTiling> tiling = fittingTiling(problem, rank.window, block);
    if (!tiling) continue;
    const std::optional<SelectionNetwork> network = rankNetwork(rank, block, maxComparisons);
    if (!network) continue;

    Kernel kernel = rankKernel(problem, "rank_network_gpu");
    kernel.defines.insert(kernel.defines.end(), {{"PLANES", rank.window.size[across(along)]},
                                                 {"TAPS_ALONG", rank.window.size[along]},
                                                 {"LAYERS", layers},
                                                 {"BLOCK_COLUMNS", block.columns},
                                                 {"LANE_PITCH", tiling->pixels() + lanePadding},
                                                 networkDefine(rank, *network)});
    setColumnGrid(kernel, *tiling, problem.shape(), along, layers * tiling->rows);
    // Minima and maxima issue at half the rate of multiply-adds.
    const double comparisonCost = (sampleBytes(problem) > 4 ? 6 : 2) / tiling->yield(problem.shape()[Channel]);
    // Each further plane of the window is loaded and staged anew.
    const double stagingCost = 6 * static_cast<double>(rank.window.size[across(along)] - 1);
    // The cells under a block come from local memory, which outweighs the few comparisons of a minimum. A few for each
    // output hide behind the pass.
    const std::int64_t cells = rank.window.size[across(along)] * (block.rows + rank.window.size[along] - 1) *
                               (block.columns + rank.window.size[X] - 1);
    const double blockCost = comparisonCost * static_cast<double>(network->comparisons()) +
                             4 * static_cast<double>(std::max<std::int64_t>(0, cells - 3 * outputs));
    const double cost = passCost + stagingCost + blockCost / static_cast<double>(layers * outputs);
    return Offer{{kernel}, isSignal ? cost * static_cast<double>(outputs) : cost};
  }
  return Declined{"the window outgrows the device's groups, or its network would be too slow to compile"};
}

}  // namespace clf
