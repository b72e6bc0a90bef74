#include <algorithm>
#include <optional>

#include "graph/error.hpp"
#include "solvers/grids.hpp"
#include "solvers/separable_passes.hpp"

namespace clf {
namespace {

constexpr std::int64_t maxStripRows = 256;
/// What a work-item's registers can spare for its column's window.
constexpr std::int64_t windowBytes = 4 * 97;
/// Beyond this the unrolled x pass compiles slowly.
constexpr std::int64_t maxTapsX = 129;

/// Registers hold narrow integers as int.
std::int64_t registerBytes(const Problem& problem) { return std::max<std::int64_t>(4, problem.elementBytes()); }
std::string sampleCode(Type type) {
  return type == Type::U32 ? "uint" : isInteger(type) ? "int" : isDouble(type) ? "double" : "float";
}

/// The pitches spread a warp's accesses over the banks of local memory, both by column and by run.
std::int64_t lanePitch(const ColumnTiling& tiling) {
  return tiling.pixels() + (tiling.lanes == 1 ? 0 : roundUp(32 / tiling.lanes, 4));
}
std::int64_t rowPitch(const ColumnTiling& tiling) { return roundUp(tiling.lanes * lanePitch(tiling), 8) + 4; }

/// Then the rows in flight take several registers each.
bool readsSeveralArrays(const Dataflow& flow, NodeId input) {
  int arrays = 0;
  flow.walk({input}, [&](NodeId id) {
    arrays += isPointwise(flow[id].primitive) ? 0 : 1;
    return isPointwise(flow[id].primitive);
  });
  return arrays > 1;
}

std::optional<ColumnTiling> fittingTiling(const Problem& problem, const SeparablePass& pass) {
  const std::int64_t taps = pass.window.size[pass.along];
  const std::int64_t rows =
      registerBytes(problem) > 4 || taps > 65 || readsSeveralArrays(problem.flow, pass.input) ? 8 : 16;
  // With a tall window's registers, a group of 512 would have a multiprocessor to itself, or not fit at all.
  const std::size_t preferred =
      taps * registerBytes(problem) <= 4 * (problem.shape()[Channel] > 1 ? 65 : 33) ? 512 : 256;
  for (auto largest = static_cast<std::int64_t>(std::min(preferred, problem.device.maxGroupSize));; largest /= 2) {
    const ColumnTiling tiling = chooseColumnTiling(problem.shape()[Channel], pass.window.size[X], rows, largest);
    if (tiling.groupSize == 0) return {};
    const std::int64_t bytes =
        (rowPitch(tiling) + 2) * rows * registerBytes(problem) + (maxStripRows + rows + taps) * 8;
    if (bytes <= static_cast<std::int64_t>(problem.device.localBytes)) return tiling;
  }
}

/// Short strips keep all groups in the same pages of memory. Tall ones spread the cost of filling the window.
std::int64_t chooseStripRows(const Problem& problem, const SeparablePass& pass) {
  const bool boundByMemory = problem.flow.storedBytes(pass.input) >= 4;
  const std::int64_t halo = pass.window.size[pass.along] - 1;
  return boundByMemory ? std::clamp<std::int64_t>(roundUp(4 * halo, 32), 32, 128) : maxStripRows;
}

}  // namespace

Answer separableGpu(const Problem& problem) {
  const bool isBox = std::holds_alternative<Box>(problem.node().primitive);
  Offer offer;
  for (const SeparablePass& pass : splitSeparable(problem, AxesPerPass::XAndAnother)) {
    const std::int64_t tapsAlong = pass.window.size[pass.along];
    const std::int64_t tapsX = pass.window.size[X];
    if (tapsAlong * registerBytes(problem) > windowBytes || tapsX > maxTapsX) {
      return Declined{fmt::format("a window of {} by {} outgrows the registers", tapsAlong, tapsX)};
    }
    const std::optional<ColumnTiling> tiling = fittingTiling(problem, pass);
    if (!tiling) return Declined{fmt::format("a window {} wide outgrows the device's groups", tapsX)};

    Kernel kernel = passKernel("separable_gpu", problem, pass);
    kernel.defines.insert(kernel.defines.end(), {{"SAMPLE", sampleCode(problem.node().type)},
                                                 {"TAPS_ALONG", tapsAlong},
                                                 {"TAPS_X", tapsX},
                                                 {"LANE_PITCH", lanePitch(*tiling)},
                                                 {"ROW_PITCH", rowPitch(*tiling)},
                                                 {"MAX_STRIP_ROWS", maxStripRows},
                                                 {"PREFETCH", tapsAlong <= 33 ? 1 : 0}});
    if (!isBox)
      kernel.fields.insert(kernel.fields.end(), {{"tapsAlong", pass.taps[pass.along]}, {"tapsX", pass.taps[X]}});
    spreadColumns(kernel, *tiling, problem.shape(), pass.along,
                  fillingStripRows(problem, *tiling, pass.along, chooseStripRows(problem, pass)));
    offer.kernels.push_back(std::move(kernel));
    const auto work = static_cast<double>(isBox ? 30 : tapsAlong + tapsX);
    offer.cost += std::max(passCost, work / tiling->yield(problem.shape()[Channel]));
  }
  return offer;
}

}  // namespace clf
