#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <string>

#include "ops/grids.hpp"
#include "ops/separable/separable.hpp"
#include "ops/separable/separable_passes.hpp"
#include "ops/siblings/axis_steps.hpp"
#include "ops/traits.hpp"

namespace clf {
namespace {

/// What a work-item's registers can spare for the sums of planes, its column and its windows along x.
constexpr std::int64_t itemBytes = std::int64_t{4} * 240;
constexpr std::int64_t widestVolumeWindow = 33;
/// More at a step would only lengthen the code.
constexpr std::int64_t mostStepPlanes = 4;
/// The kernel counts a group's planes in 32 bits.
constexpr std::int64_t mostGroupPlanes = std::numeric_limits<std::int32_t>::max();

/// How groups share the planes of all tiles. While there is a tile for each group that the device runs at once, each
/// takes a whole one. The rest are split so that it is soonest done, though a group also filters the planes round its
/// own.
struct PlaneShares {
  PlaneShares(std::int64_t planes, std::int64_t halo, std::int64_t tiles, std::int64_t groupsAtOnce)
      : wholeTiles(planes > mostGroupPlanes ? 0 : (tiles - 1) / groupsAtOnce * groupsAtOnce),
        splitTiles(tiles - wholeTiles),
        depth(std::min(planes, mostGroupPlanes)) {
    const auto turnsOfRest = [&](std::int64_t deep) {
      return divideUp(splitTiles * divideUp(planes, deep), groupsAtOnce) * (deep + halo);
    };
    for (std::int64_t parts = 2; parts <= std::min(planes, groupsAtOnce); ++parts) {
      const std::int64_t deep = divideUp(planes, parts);
      if (deep < depth && turnsOfRest(deep) < turnsOfRest(depth)) depth = deep;
    }
    groups = wholeTiles + splitTiles * divideUp(planes, depth);
    workedPlanes = wholeTiles * (planes + halo) + groupsAtOnce * turnsOfRest(depth);
  }

  std::int64_t wholeTiles, splitTiles, depth, groups = 0;
  std::int64_t workedPlanes = 0;  ///< Idle units and the planes round a group's own count too.
};

/// How a group divides its work.
class VolumeGroup {
 public:
  VolumeGroup(const Problem& problem, const Window& window, const std::vector<AxisStep>& steps)
      : problem_(problem), taps_(window.size), y_(steps[0]), x_(steps[1]), z_(steps[2]) {
    rowItems = problem.setting("tile_x", {64, 32}) / 4;
    size = std::min(problem.setting("group_limit", {256, 128}),
                    static_cast<std::int64_t>(std::bit_floor(problem.device.maxGroupSize)));
    quads = problem.setting("quads", {2, 1});
    if (!fitsRegisters()) quads = 1;
    tileX = 4 * rowItems;
    narrowIfThatPays();
  }

  [[nodiscard]] std::int64_t tileY() const { return quads * (size / rowItems); }

  [[nodiscard]] bool fitsRegisters() const {
    const std::int64_t arrays = countArrays(problem_.flow, problem_.node().operands.front());
    const std::int64_t held = 4 * quads * z_.outputs * taps_[Z] + arrays * paddedY() + y_.outputs * (taps_[X] + 3) +
                              (z_.correlations.size() > 1 ? 8 * x_.outputs : 0);
    return held * registerBytes(problem_) <= itemBytes;
  }

  /// Of a step; 0 if not even one fits the group and its local memory.
  [[nodiscard]] std::int64_t planes() const {
    const DeviceFacts& device = problem_.device;
    const std::int64_t paddedX = tileX + taps_[X] - 1;
    if (paddedX > size) return 0;
    const std::size_t local = std::max(device.localBytes, y_.outputs > 1 ? device.declaredLocalBytes : 0);
    return std::clamp<std::int64_t>(planesIn(local), 0, std::min(size / paddedX, mostStepPlanes));
  }

  [[nodiscard]] bool holdsTwoBuffers() const {
    return planesIn(std::max(problem_.device.localBytes, problem_.device.declaredLocalBytes / 2)) >= 2 * planes();
  }

  /// For each element of a tile. Idle work-items and the halos count as work, a load as three multiply-adds, and so
  /// does each further array in local memory.
  [[nodiscard]] std::int64_t multiplyAdds() const {
    const std::int64_t further = 3 * (y_.outputs - 1);
    return size * ((y_.multiplyAdds() + further) * tileY() + 3 * paddedY()) / (planes() * tileX * tileY()) +
           (x_.multiplyAdds() + z_.multiplyAdds() + further) * 4 * rowItems / tileX;
  }

  std::int64_t size = 0, rowItems = 0, quads = 0, tileX = 0;

 private:
  [[nodiscard]] std::int64_t paddedY() const { return tileY() + taps_[Y] - 1; }

  [[nodiscard]] std::int64_t planesIn(std::size_t localBytes) const {
    const std::int64_t bytes = registerBytes(problem_), others = 8 * (paddedY() + 4) + (4 * rowItems - tileX) * bytes;
    return (static_cast<std::int64_t>(localBytes) - others) /
           (y_.outputs * tileY() * roundUp(tileX + taps_[X] - 1, 4) * bytes);
  }

  /// A padded row that is just too long for one more plane leaves up to a third of the group idle along y.
  void narrowIfThatPays() {
    if (planes() == 0) return;
    const std::int64_t fullWidth = tileX, fullPlanes = planes(), fullWork = multiplyAdds();
    while (planes() == fullPlanes && 4 * tileX > 3 * fullWidth) tileX -= 4;
    if (planes() <= fullPlanes || 12 * multiplyAdds() > 11 * fullWork) tileX = fullWidth;
  }

  const Problem& problem_;
  PerDim<std::int64_t> taps_;
  const AxisStep &y_, &x_, &z_;
};

/// A single filter is its own only sibling, and a box has the steps of a filter whose taps are all 1.
Siblings asSiblings(const Primitive& primitive) {
  if (const auto* single = primitive.getIf<Separable>()) return {{{{*single}}}};
  const auto* box = primitive.getIf<Box>();
  if (box == nullptr) return primitive.as<Siblings>();
  Separable ones{{}, box->window, box->border};
  for (const Dim axis : spatialDims) ones.taps[axis].assign(static_cast<std::size_t>(box->window.size[axis]), 1);
  return {{{{ones}}}};
}

/// Beside a term of the schedules in two passes, as timed on an H200. An extreme takes as long as two terms, and counts
/// more for narrow integers, whose passes are quicker than `passCost`.
double termCost(const Problem& problem) {
  constexpr double weighted = 0.85, extreme = 2, narrowExtreme = 3;
  const auto* box = problem.node().primitive.getIf<Box>();
  if (box == nullptr || box->combine == Box::Combine::Sum) return weighted;
  return problem.elementBytes() < 4 ? narrowExtreme : extreme;
}

/// The bits of an unsigned integer, taken as a float, are its value times 2^-149. NVIDIA's GPUs multiply such subnormal
/// numbers at full speed, so the elements need no conversion if the taps along y and x make up for that factor.
constexpr int bitsPowerY = 100, bitsPowerX = 49;

/// Whether that applies, and leaves every sum as it is but for its exponent. Siblings gain nothing by it, and nor does
/// a constant border.
bool readsBits(const Problem& problem) {
  const auto* filter = problem.node().primitive.getIf<Separable>();
  if (filter == nullptr || !problem.device.hasInlinePtx || problem.flow.working() != Type::F32) return false;
  const Node& input = problem.flow[problem.flow.unwidened(problem.node().operands.front())];
  const auto staysNormal = [](double tap) { return tap == 0 || (std::abs(tap) >= 0x1p-50 && std::abs(tap) <= 0x1p20); };
  const auto isFilled = [&](Dim axis) { return filter->border.mode[axis] == BorderMode::Constant; };
  return (input.type == Type::U8 || input.type == Type::U16) && !isPointwise(input.primitive) &&
         std::ranges::none_of(spatialDims, isFilled) && std::ranges::all_of(filter->taps[Y], staysNormal) &&
         std::ranges::all_of(filter->taps[X], staysNormal);
}

AxisStep timesPowerOfTwo(AxisStep step, int power) {
  for (AxisStep::Correlation& each : step.correlations) {
    for (double& tap : each.taps) tap = std::ldexp(tap, power);
  }
  return step;
}

}  // namespace

Answer separableVolumeGpu(const Problem& problem) {
  const Primitive& primitive = problem.node().primitive;
  const auto* box = primitive.getIf<Box>();
  if (box != nullptr && std::ranges::max(box->window.size) > widestVolumeWindow)
    return Declined{"the window outgrows the registers"};
  const Siblings siblings = asSiblings(primitive);
  const Window window = siblings.window();
  const PerDim<std::int64_t>& taps = window.size;
  const Shape& shape = problem.shape();
  if (taps[Z] == 1 || taps[Y] == 1 || shape[Channel] > 1) return Declined{"it takes z and y of one channel"};

  const std::vector<AxisStep> steps = factorise(siblings, std::array{Y, X, Z});
  const VolumeGroup group(problem, window, steps);
  if (std::max(taps[Y], taps[X]) > widestVolumeWindow || !group.fitsRegisters())
    return Declined{"the window outgrows the registers"};
  if (group.planes() == 0) return Declined{"a tile outgrows the device's groups, or their local memory"};

  const std::int64_t tileX = group.tileX, tileY = group.tileY();
  const std::int64_t tilesY = divideUp(shape[Y], tileY), tilesX = divideUp(shape[X], tileX);
  const PlaneShares shares(shape[Z], taps[Z] - 1, shape[Batch] * tilesY * tilesX,
                           problem.setting("groups_per_unit", {1, 2, 3, 4}) * computeUnits(problem));

  const NodeId input = problem.node().operands.front();
  const bool asBits = readsBits(problem);
  const Trait wholeQuads{"whole_quads", shape[X] % 4 == 0 ? 1 : 0};
  Kernel kernel{.name = "separable_volume_gpu",
                .reads = {asBits ? problem.flow.unwidened(input) : input},
                .result = problem.id,
                .groupSize = group.size,
                .groups = shares.groups,
                .defines = {{"SAMPLE", sampleCode(problem.node().type)},
                            {"READS_BITS", asBits},
                            {"TAPS_Z", taps[Z]},
                            {"TAPS_Y", taps[Y]},
                            {"TAPS_X", taps[X]},
                            {"BEFORE_Y", window.before[Y]},
                            {"TILE_Y", tileY},
                            {"TILE_X", tileX},
                            {"ROW_ITEMS", group.rowItems},
                            {"IS_TALL", shape[Y] >= tileY},
                            {"PLANES", group.planes()},
                            {"QUADS", group.quads},
                            {"COLUMN_BLOCK", std::gcd(problem.setting("column_block", {8, 16}), tileY)},
                            {"QUAD_BLOCKS", problem.setting("quad_blocks", {1, 0}, {wholeQuads})},
                            {"BUFFERS", group.holdsTwoBuffers() ? problem.setting("buffers", {2, 1}) : 1},
                            {"AHEAD", problem.setting("ahead", {2, 0})}},
                .parts = primitive.is<Siblings>() ? siblings.sums.size() : 0};
  if (box != nullptr) kernel.defines.emplace_back("COMBINE", combineCode(box->combine));
  addStep(kernel, steps[2], zStepNames);
  addStep(kernel, timesPowerOfTwo(steps[0], asBits ? bitsPowerY : 0), yStepNames);
  addStep(kernel, timesPowerOfTwo(steps[1], asBits ? bitsPowerX : 0), xStepNames);
  kernel.fields.insert(kernel.fields.end(), {{"tilesY", tilesY},
                                             {"tilesX", tilesX},
                                             {"wholeTiles", shares.wholeTiles},
                                             {"splitTiles", shares.splitTiles},
                                             {"depth", shares.depth},
                                             {"blockLimit", tileY + group.planes()}});
  addWindow(kernel, window, siblings.border(), problem.node().type);
  const auto worked = static_cast<double>(shares.workedPlanes * tileX * tileY);
  // A small volume also gains by the launch that it saves.
  const double cost = (std::max(passCost, termCost(problem) * static_cast<double>(group.multiplyAdds())) * worked -
                       1e6 * static_cast<double>(problem.device.computeUnits)) /
                      static_cast<double>(shape.elements());
  return Offer{{kernel}, std::max(cost, passCost)};
}

}  // namespace clf
