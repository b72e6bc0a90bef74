#include "ops/matrix_strips.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/int128.hpp"
#include "ir/builtins.hpp"

namespace clf {
namespace {

/// What a work-item's registers can spare for bands, sums, pixels and words in flight.
constexpr std::int64_t matrixRegisters = 200;

bool fitsRegisters(const MatrixGroup& group) {
  return group.registers + blockSide / group.warps * group.laneWords() <= matrixRegisters;
}

bool fitsDevice(const MatrixGroup& group, const DeviceFacts& device) {
  const std::int64_t slotBytes = 4 * warpLanes * (group.laneWords() + 1) + 4 * (group.pixels() * group.channels + 48);
  const std::int64_t localBytes =
      blockSide * slotBytes + 16 * group.listedRows + 1536 * (device.hasMatrixUnits ? 1 : group.warps);
  return std::cmp_less_equal(localBytes, std::max(device.localBytes, device.declaredLocalBytes / 2)) &&
         std::cmp_less_equal(group.warps * warpLanes, device.maxGroupSize);
}

std::int64_t stripsAcross(const Shape& shape, const MatrixGroup& group) {
  return shape[Batch] * shape[Z] * divideUp(shape[X], group.pixels());
}

}  // namespace

double gainOf(std::span<const double> weights) {
  return std::accumulate(weights.begin(), weights.end(), 0.0,
                         [](double sum, double weight) { return sum + std::abs(weight); });
}

int powerForHalves(double gain) { return 12 - std::ilogb(gain); }

std::optional<MatrixGroup> fittingMatrixGroup(const Problem& problem, NodeId input,
                                              const std::function<void(MatrixGroup&)>& setNeeds) {
  const Shape& shape = problem.shape();
  const std::int64_t planes = problem.setting("planes", {4, 2, 8});
  MatrixGroup group{.channels = shape[Channel],
                    .elementBytes = static_cast<std::int64_t>(traits(problem.flow[input].type).bytes),
                    .warps = problem.setting("warps", {4, 8, 2}),
                    .blocks = std::max<std::int64_t>(1, planes / shape[Channel])};
  for (;; (group.blocks > 1 ? group.blocks : group.warps) /= 2) {
    setNeeds(group);
    if (group.blocks > 1 && (!fitsRegisters(group) || group.pixels() >= 2 * shape[X])) continue;
    if (fitsDevice(group, problem.device)) return fitsRegisters(group) ? std::optional(group) : std::nullopt;
    if (group.warps * group.blocks == 1) return {};
  }
}

std::int64_t matrixStripRows(const Problem& problem, const MatrixGroup& group, std::int64_t rows) {
  const std::int64_t height = problem.shape()[Y], strips = stripsAcross(problem.shape(), group);
  while (rows > 2 * blockSide && strips * divideUp(height, rows) < 6 * computeUnits(problem)) rows -= blockSide;
  return roundUp(divideUp(height, divideUp(height, rows)), blockSide);
}

Kernel matrixKernel(std::string_view name, const Problem& problem, const MatrixGroup& group, const MatrixWalk& walk) {
  const Shape& shape = problem.shape();
  const Node& input = problem.flow[walk.input];
  std::int64_t together = problem.setting("together", {3, 1, 4});
  while (group.blocks * group.channels % together != 0) --together;
  const PerDim<std::int64_t> grid{shape[Batch], shape[Z], divideUp(shape[Y], walk.stripRows),
                                  divideUp(shape[X], group.pixels()), 1};
  return {.name = name,
          .reads = {walk.input},
          .result = problem.id,
          .groupSize = group.warps * warpLanes,
          .groups = stripsAcross(shape, group) * grid[Y],
          .defines = {{"ELEMENT_BYTES", group.elementBytes},
                      {"IS_SIGNED", rangeOf(input.type).low < 0},
                      {"SAMPLE", "int"},
                      {"TOGETHER", together},
                      {"BLOCKS", group.blocks},
                      {"STEPS_X", walk.stepsX},
                      {"LANE_WORDS", group.laneWords()},
                      {"LISTED_ROWS", group.listedRows}},
          .fields = {{"grid", grid},
                     {"stripRows", walk.stripRows},
                     {"sourceWidth", input.shape[X]},
                     {"scale", std::ldexp(1.0, (group.elementBytes == 1 ? 6 : 14) - walk.power)}}};
}

bool readsUnpackedRows(const Dataflow& flow, NodeId read) {
  bool found = false;
  flow.walk({read}, [&](NodeId id) {
    found = found || flow.hasUnpackedRows(id) || flow[id].primitive.is<Permute>();
    return isPointwise(flow[id].primitive);
  });
  return found;
}

}  // namespace clf
