#include <algorithm>
#include <optional>

#include "base/error.hpp"
#include "ops/dense/dense.hpp"
#include "ops/dense/terms.hpp"
#include "ops/grids.hpp"

namespace clf {
namespace {

constexpr std::int64_t maxTapsY = 1024;
/// So many make one unrolled sum. More are summed a column at a time, to keep the rounding error small.
constexpr std::int64_t mostUnrolledWeights = 49;

std::optional<ColumnTiling> fittingTiling(const Problem& problem, const Window& window, std::int64_t slab,
                                          std::int64_t mostStripRows) {
  const Trait taps{"taps", window.elements()};
  for (std::int64_t largest = largestColumnGroup(problem, {taps}); largest >= 32; largest /= 2) {
    for (std::int64_t rows = problem.setting("rows", {8, 16, 24, 32}, {taps}); rows >= 8; rows -= 8) {
      const ColumnTiling tiling = chooseColumnTiling(problem, window.size[X], rows, largest);
      if (tiling.groupSize == 0) return {};
      const std::int64_t elements =
          roundUp(rows + slab - 1, 4) * tiling.groupSize + window.size[X] * (roundUp(slab, 4) + 4 * tiling.lanes);
      const std::int64_t bytes =
          elements * problem.elementBytes() + (mostStripRows + rows + window.size[Y] + slab + 8) * 8;
      if (bytes <= static_cast<std::int64_t>(problem.device.localBytes)) return tiling;
    }
  }
  return {};
}

}  // namespace

Answer denseGpu(const Problem& problem) {
  const auto& dense = problem.as<Dense>();
  const PerDim<std::int64_t>& taps = dense.window.size;
  const std::int64_t mostSlabRows = problem.setting("slab_bytes", {32, 64, 128}) / problem.elementBytes();
  const std::int64_t slab = divideUp(taps[Y], divideUp(taps[Y], mostSlabRows));
  const bool prefetches =
      taps[Z] == 1 && slab == taps[Y] && problem.setting("prefetch", {0, 1}, {{"taps", dense.window.elements()}}) == 1;
  const std::int64_t stripRows = problem.setting("strip_rows", {8, 32, 64, 128}, {{"prefetching", prefetches}});
  const std::int64_t mostStripRows = std::max<std::int64_t>(stripRows, 64);
  const std::optional<ColumnTiling> tiling = fittingTiling(problem, dense.window, slab, mostStripRows);
  if (!tiling || taps[Y] > maxTapsY) {
    return Declined{fmt::format("a window of {} by {} outgrows the device's groups", taps[Y], taps[X])};
  }
  Kernel kernel{.name = "dense_gpu",
                .reads = problem.node().operands,
                .result = problem.id,
                .defines = {{"TAPS_Z", taps[Z]},
                            {"TAPS_Y", taps[Y]},
                            {"TAPS_X", taps[X]},
                            {"SLAB", slab},
                            {"MAX_STRIP_ROWS", mostStripRows},
                            {"REQUESTS_EARLY", prefetches ? 1 : 0},
                            {"FLIPPED", "io->args->flipped"}},
                .fields = {{"taps", taps}, {"flipped", std::int64_t{dense.flipped ? 1 : 0}}}};
  // Arguments are operands as they are, which spares local memory.
  const auto* table = problem.flow[problem.node().operands[1]].primitive.getIf<Table>();
  const bool asArguments = table != nullptr && !dense.flipped && taps[Z] == 1 && slab == taps[Y] &&
                           dense.window.elements() <= mostUnrolledWeights &&
                           problem.setting("weights_as_arguments", {1, 0}) == 1;
  kernel.defines.insert(kernel.defines.end(),
                        {{"IS_SMALL", slab * taps[X] <= mostUnrolledWeights}, {"WEIGHTS_ARE_ARGUMENTS", asArguments}});
  if (asArguments) kernel.fields.push_back({"weights", *table->values});
  addWindow(kernel, dense.window, dense.border);
  addTerms(kernel, dense);
  setColumnGrid(
      kernel, *tiling, problem.shape(), Y,
      fillingStripRows(problem, *tiling, Y, std::max<std::int64_t>(stripRows / tiling->rows, 1) * tiling->rows));
  // Each term also takes its share of a read from local memory.
  const double termCost = (1 + 3.0 / static_cast<double>(slab)) / tiling->yield(problem.shape()[Channel]);
  return Offer{{kernel}, std::max(passCost, termCost * static_cast<double>(dense.window.elements()))};
}

}  // namespace clf
