#include <algorithm>
#include <optional>

#include "graph/error.hpp"
#include "solvers/grids.hpp"

namespace clf {
namespace {

constexpr std::int64_t maxSlabRows = 16;
constexpr std::int64_t tallestStrip = 64;
constexpr std::int64_t smallWindow = 49;
constexpr std::int64_t maxTapsY = 1024;

std::optional<ColumnTiling> fittingTiling(const Problem& problem, const Window& window, std::int64_t slab) {
  // Small windows have little halo to waste, and hide their loads best in many small groups.
  const bool isSmall = window.elements() <= smallWindow;
  const std::int64_t preferred = isSmall && problem.shape()[Channel] == 1 ? 128 : 256;
  for (auto largest = std::min(preferred, static_cast<std::int64_t>(problem.device.maxGroupSize)); largest >= 32;
       largest /= 2) {
    for (std::int64_t rows = isSmall || problem.elementBytes() > 4 ? 16 : 24; rows >= 8; rows -= 8) {
      const ColumnTiling tiling = chooseColumnTiling(problem.shape()[Channel], window.size[X], rows, largest);
      if (tiling.groupSize == 0) return {};
      const std::int64_t elements =
          roundUp(rows + slab - 1, 4) * tiling.groupSize + window.size[X] * (roundUp(slab, 4) + 4 * tiling.lanes);
      const std::int64_t bytes =
          elements * problem.elementBytes() + (tallestStrip + rows + window.size[Y] + slab + 8) * 8;
      if (bytes <= static_cast<std::int64_t>(problem.device.localBytes)) return tiling;
    }
  }
  return {};
}

}  // namespace

Answer denseGpu(const Problem& problem) {
  const auto& dense = problem.as<Dense>();
  const PerDim<std::int64_t>& taps = dense.window.size;
  const std::int64_t slab = divideUp(taps[Y], divideUp(taps[Y], maxSlabRows * 4 / problem.elementBytes()));
  const std::optional<ColumnTiling> tiling = fittingTiling(problem, dense.window, slab);
  if (!tiling || taps[Y] > maxTapsY) {
    return Declined{fmt::format("a window of {} by {} outgrows the device's groups", taps[Y], taps[X])};
  }
  const bool boundByMemory = dense.window.elements() <= 9 && problem.flow.storedBytes(problem.node().operands[0]) >= 4;
  const bool prefetches = taps[Z] == 1 && slab == taps[Y] && dense.window.elements() <= smallWindow && !boundByMemory;
  Kernel kernel{.name = "dense_gpu",
                .needs = {"weights"},
                .reads = problem.node().operands,
                .result = problem.id,
                .defines = {{"TAPS_Z", taps[Z]},
                            {"TAPS_Y", taps[Y]},
                            {"TAPS_X", taps[X]},
                            {"SLAB", slab},
                            {"MAX_STRIP_ROWS", tallestStrip},
                            {"PREFETCH", prefetches ? 1 : 0},
                            {"FLIPPED", dense.flipped ? 1 : 0}},
                .fields = {{"taps", taps}}};
  addWindow(kernel, dense.window, dense.border);
  spreadColumns(kernel, *tiling, problem.shape(), Y,
                prefetches ? fillingStripRows(problem, *tiling, Y, tallestStrip) : tiling->rows);
  // Each term also takes its share of a read from local memory.
  const double termCost = (1 + 3.0 / static_cast<double>(slab)) / tiling->yield(problem.shape()[Channel]);
  return Offer{{kernel}, std::max(passCost, termCost * static_cast<double>(dense.window.elements()))};
}

}  // namespace clf
