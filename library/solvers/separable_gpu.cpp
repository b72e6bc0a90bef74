#include <algorithm>
#include <optional>

#include "graph/error.hpp"
#include "solvers/grids.hpp"
#include "solvers/separable_passes.hpp"
#include <cstdlib> //TUNE
#define TUNE(n, v) (getenv(n) ? atol(getenv(n)) : (v)) //TUNE

namespace clf {
namespace {

constexpr std::int64_t maxStripRows = 256;
/// What a work-item's registers can spare for its column's window.
constexpr std::int64_t windowBytes = 4 * 97;
/// Beyond this the unrolled x pass compiles slowly.
constexpr std::int64_t maxTapsX = 129;

/// Registers hold narrow integers as int.
std::int64_t sampleBytes(const Problem& problem) { return std::max<std::int64_t>(4, problem.elementBytes()); }
std::string sampleCode(Type type) {
  return type == Type::U32 ? "uint" : isInteger(type) ? "int" : isDouble(type) ? "double" : "float";
}

/// The pitches spread a warp's accesses over the banks of local memory, both by column and by run.
std::int64_t lanePitch(const ColumnTiling& tiling) {
  return tiling.pixels() + (tiling.lanes == 1 ? 0 : roundUp(32 / tiling.lanes, 4));
}
std::int64_t rowPitch(const ColumnTiling& tiling) { return roundUp(tiling.lanes * lanePitch(tiling), 8) + 4; }

std::optional<ColumnTiling> fittingTiling(const Problem& problem, const SeparablePass& pass) {
  const std::int64_t taps = pass.window.size[pass.along];
  const std::int64_t rows = TUNE("R", sampleBytes(problem) > 4 ? 8 : 16);
  // A group of 512 has at most 128 registers for each work-item.
  const std::size_t preferred = taps * sampleBytes(problem) <= 4 * 65 ? 512 : 256;
  for (auto largest = static_cast<std::int64_t>(std::min(preferred, problem.device.maxGroupSize));; largest /= 2) {
    ColumnTiling tiling = chooseColumnTiling(problem.shape()[Channel], pass.window.size[X], rows, largest);
    tiling.groupSize = TUNE("G", tiling.groupSize); //TUNE
    if (tiling.groupSize == 0) return {};
    const std::int64_t bytes = (rowPitch(tiling) + 2) * rows * sampleBytes(problem) + (maxStripRows + rows + taps) * 8;
    if (bytes <= static_cast<std::int64_t>(problem.device.localBytes)) return tiling;
  }
}

bool isBoundByMemory(const Problem& problem, const SeparablePass& pass) { return problem.flow.storedBytes(pass.input) >= 4; }

/// Short strips keep all groups in the same pages of memory. Tall ones spread the cost of filling the window.
std::int64_t chooseStripRows(const Problem& problem, const SeparablePass& pass, const ColumnTiling& tiling) {
  const bool boundByMemory = isBoundByMemory(problem, pass);
  std::int64_t stripRows = roundUp(pass.window.size[pass.along] * (boundByMemory ? 2 : 8) - 2, 32);
  stripRows = std::clamp<std::int64_t>(stripRows, boundByMemory ? 32 : 128, maxStripRows);
  const std::int64_t tiles = countColumnTiles(tiling, problem.shape(), pass.along);
  const auto groupsWanted = static_cast<std::int64_t>(8 * problem.device.computeUnits);
  while (stripRows > tiling.rows && tiles * divideUp(problem.shape()[pass.along], stripRows) < groupsWanted) {
    stripRows -= tiling.rows;
  }
  return TUNE("S", stripRows);
}

}  // namespace

Answer separableGpu(const Problem& problem) {
  const bool isBox = std::holds_alternative<Box>(problem.node().primitive);
  Offer offer;
  for (const SeparablePass& pass : splitSeparable(problem, AxesPerPass::XAndAnother)) {
    const std::int64_t tapsAlong = pass.window.size[pass.along];
    const std::int64_t tapsX = pass.window.size[X];
    if (tapsAlong * sampleBytes(problem) > windowBytes || tapsX > maxTapsX) {
      return Declined{fmt::format("a window of {} by {} outgrows the registers", tapsAlong, tapsX)};
    }
    const std::optional<ColumnTiling> tiling = fittingTiling(problem, pass);
    if (!tiling) return Declined{fmt::format("a window {} wide outgrows the device's groups", tapsX)};

    Kernel kernel = passKernel("separable_gpu", problem, pass);
    kernel.reads = {problem.flow.unwidened(pass.input)};
    kernel.defines.insert(kernel.defines.end(), {{"SAMPLE", sampleCode(problem.node().type)},
                              {"TAPS_ALONG", tapsAlong},
                              {"TAPS_X", tapsX},
                              {"LANE_PITCH", lanePitch(*tiling)},
                              {"ROW_PITCH", rowPitch(*tiling)},
                              {"MAX_STRIP_ROWS", maxStripRows},
                              {"PREFETCH", TUNE("P", isBoundByMemory(problem, pass) && tapsAlong <= 33 ? 1 : 0)}});
    if (!isBox) kernel.fields.insert(kernel.fields.end(), {{"tapsAlong", pass.taps[pass.along]}, {"tapsX", pass.taps[X]}});
    spreadColumns(kernel, *tiling, problem.shape(), pass.along, chooseStripRows(problem, pass, *tiling));
    offer.kernels.push_back(std::move(kernel));
    const auto work = static_cast<double>(isBox ? 30 : tapsAlong + tapsX);
    offer.cost += std::max(passCost, work / tiling->yield(problem.shape()[Channel]));
  }
  return offer;
}

}  // namespace clf
