#include <algorithm>
#include <optional>

#include "base/error.hpp"
#include "ops/box/box.hpp"
#include "ops/grids.hpp"
#include "ops/separable/row_tiles.hpp"
#include "ops/separable/separable_passes.hpp"
#include "ops/traits.hpp"

namespace clf {
namespace {

constexpr std::int64_t maxStripRows = 256;
/// What a work-item's registers can spare for its column's window.
constexpr std::int64_t windowBytes = 4 * 97;
/// Beyond this the unrolled x pass compiles slowly.
constexpr std::int64_t maxTapsX = 129;

std::vector<Trait> passTraits(const Problem& problem, const SeparablePass& pass) {
  const std::int64_t taps = pass.window.size[pass.along];
  return {{"pass_taps", taps},
          {"pass_window_bytes", taps * registerBytes(problem)},
          {"pass_bytes", static_cast<std::int64_t>(problem.flow.storedBytes(pass.input))},
          {"pass_arrays", countArrays(problem.flow, pass.input)}};
}

std::optional<ColumnTiling> fittingTiling(const Problem& problem, const SeparablePass& pass,
                                          const std::vector<Trait>& more) {
  const std::int64_t taps = pass.window.size[pass.along];
  const std::int64_t rows = problem.setting("rows", {8, 16, 32}, more);
  return fittingRowTiles(problem, {.tapsX = pass.window.size[X],
                                   .rows = rows,
                                   .largestGroup = largestColumnGroup(problem, more),
                                   .bytesInAllTiles = registerBytes(problem),
                                   .listedRows = maxStripRows + rows + taps,
                                   .localBytes = static_cast<std::int64_t>(problem.device.localBytes)});
}

}  // namespace

Answer separableGpu(const Problem& problem) {
  const bool isBox = problem.node().primitive.is<Box>();
  Offer offer;
  for (const SeparablePass& pass : splitSeparable(problem, AxesPerPass::XAndAnother)) {
    const std::int64_t tapsAlong = pass.window.size[pass.along];
    const std::int64_t tapsX = pass.window.size[X];
    if (tapsAlong * registerBytes(problem) > windowBytes || tapsX > maxTapsX) {
      return Declined{fmt::format("a window of {} by {} outgrows the registers", tapsAlong, tapsX)};
    }
    const std::vector<Trait> more = passTraits(problem, pass);
    const std::optional<ColumnTiling> tiling = fittingTiling(problem, pass, more);
    if (!tiling) return Declined{fmt::format("a window {} wide outgrows the device's groups", tapsX)};

    Kernel kernel = passKernel("separable_gpu", problem, pass);
    kernel.defines.insert(kernel.defines.end(), {{"SAMPLE", sampleCode(problem.node().type)},
                                                 {"TAPS_ALONG", tapsAlong},
                                                 {"TAPS_X", tapsX},
                                                 {"AHEAD", problem.setting("ahead", {0, 1, 2}, more)},
                                                 {"LANE_PITCH", lanePitch(*tiling)},
                                                 {"ROW_PITCH", rowPitch(*tiling)},
                                                 {"MAX_STRIP_ROWS", maxStripRows},
                                                 {"REQUESTS_EARLY", problem.setting("prefetch", {0, 1}, more)}});
    if (!isBox)
      kernel.fields.insert(kernel.fields.end(), {{"tapsAlong", pass.taps[pass.along]}, {"tapsX", pass.taps[X]}});
    const std::int64_t stripRows = problem.setting("strip_rows", {32, 64, 96, 128, 192, maxStripRows}, more);
    setColumnGrid(kernel, *tiling, problem.shape(), pass.along,
                  fillingStripRows(problem, *tiling, pass.along, stripRows));
    offer.kernels.push_back(std::move(kernel));
    const auto work = static_cast<double>(isBox ? 30 : tapsAlong + tapsX);
    offer.cost += std::max(passCost, work / tiling->yield(problem.shape()[Channel]));
  }
  return offer;
}

}  // namespace clf
