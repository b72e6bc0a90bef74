#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "ops/grids.hpp"
#include "ops/narrow_integers.hpp"
#include "ops/rank/ranking.hpp"
#include "ops/rank/slice_network.hpp"

namespace clf {
namespace {

constexpr std::int64_t tallestSliceStrip = 256;
/// What a work-item can spare for wires and loads in flight, of the 255 of NVIDIA's and AMD's GPUs.
constexpr std::int64_t sliceRegisters = 176;

/// Whether a rank filter meets only the integers 0 and 1.
bool ranksMask(const Dataflow& flow, NodeId id) {
  if (!isInteger(flow[id].type)) return false;
  for (; flow[id].primitive.is<Rank>(); id = flow[id].operands.front()) {
    const double fill = flow[id].primitive.as<Rank>().border.fill;
    if (fill != 0 && fill != 1) return false;
  }
  const std::optional<IntegerRange> range = knownIntegerRange(flow, id);
  return range && IntegerRange{0, 1}.holds(*range);
}

/// A group of kernels/rank/rank_slices_gpu.cl.
struct SliceGroup {
  std::int64_t items, width, layers;
  SliceStep step;

  [[nodiscard]] std::int64_t rows() const { return items / width * step.rows; }
  [[nodiscard]] std::int64_t wordsPerWire(const Problem& problem) const {
    return layers == 1 && sampleBytes(problem) == 8 ? 2 : 1;
  }
  /// Those that it stages of one slice.
  [[nodiscard]] std::int64_t cells(const Problem& problem) const {
    const Window& window = problem.as<Rank>().window;
    return (rows() + window.size[across(walkedAxis(window))] - 1) *
           (width + (window.size[X] - 1) * problem.shape()[Channel]);
  }
  [[nodiscard]] bool fits(const Problem& problem, const SliceNetwork& network) const {
    const Window& window = problem.as<Rank>().window;
    const std::int64_t taps = window.size[walkedAxis(window)], words = wordsPerWire(problem);
    const std::int64_t wires = step.rows * (taps + step.slices * (network.sections + layers));
    const std::int64_t registers = words * wires + divideUp(cells(problem), items) * (2 + words * step.slices * layers);
    const std::int64_t localBytes =
        4 * words * step.slices * cells(problem) + 8 * layers * (tallestSliceStrip + taps + step.slices) + 64;
    return registers <= sliceRegisters && std::cmp_less_equal(localBytes, problem.device.localBytes);
  }
};

SliceGroup largestSliceGroup(const Problem& problem) {
  const Window& window = problem.as<Rank>().window;
  const bool pairs = problem.device.hasPairedMinMax && sampleBytes(problem) <= 2;
  const std::int64_t mostLayers = ranksMask(problem.flow, problem.id) ? 4 : pairs ? 2 : 1;
  const std::int64_t layers = mostLayers > 1 && problem.setting("packs", {1, 0}) == 1 ? mostLayers : 1;
  std::int64_t items = problem.setting("tile_items", {128, 256, 64});
  while (std::cmp_greater(items, problem.device.maxGroupSize)) items /= 2;
  if (window.size[across(walkedAxis(window))] == 1) {
    return {items, items, layers, {.slices = problem.setting("step_slices", {4, 2, 8})}};
  }
  const std::int64_t width = std::min(items, problem.setting("tile_width", {32, 64}));
  return {items, width, layers, {.rows = problem.setting("item_rows", {4, 2, 8})}};
}

/// Tall strips read few slices twice, but the device needs enough of them.
std::int64_t sliceStripRows(const Problem& problem, std::int64_t tiles, std::int64_t layers) {
  const Window& window = problem.as<Rank>().window;
  const Dim along = walkedAxis(window);
  const auto groupsAlong = [&](std::int64_t rows) { return divideUp(problem.shape()[along], layers * rows); };
  std::int64_t rows = problem.setting("strip_rows", {128, 64, tallestSliceStrip});
  while (rows > std::max<std::int64_t>(16, 2 * window.size[along]) &&
         tiles * groupsAlong(rows) < 8 * computeUnits(problem)) {
    rows -= 8;
  }
  return divideUp(problem.shape()[along], layers * groupsAlong(rows));
}

Offer offerSlices(const Problem& problem, const SliceGroup& group, const SliceNetwork& network) {
  const Shape& shape = problem.shape();
  const Window& window = problem.as<Rank>().window;
  const Dim along = walkedAxis(window);
  Shape grid{.extents = {shape[Batch], 1, 1, divideUp(shape[X] * shape[Channel], group.width), 1}};
  grid[across(along)] = divideUp(shape[across(along)], group.rows());
  const std::int64_t stripRows = sliceStripRows(problem, grid.elements(), group.layers);
  grid[along] = divideUp(shape[along], group.layers * stripRows);

  Kernel kernel = sliceKernel(problem, "rank_slices_gpu", network, group.rows());
  kernel.groupSize = group.items;
  kernel.groups = grid.elements();
  kernel.defines.insert(kernel.defines.end(), {{"ALONG", along},
                                               {"ACROSS", across(along)},
                                               {"TAPS_ALONG", window.size[along]},
                                               {"TAPS_X", window.size[X]},
                                               {"TILE_WIDTH", group.width},
                                               {"LAYERS", group.layers},
                                               {"MAX_STRIP_ROWS", tallestSliceStrip}});
  kernel.fields.insert(kernel.fields.end(), {{"grid", grid.extents}, {"stripRows", stripRows}});

  // The instructions of a group's step. Halos and idle work-items count as work.
  const std::int64_t stepCost = group.items * group.wordsPerWire(problem) * (2 * network.inputs + network.comparisons) +
                                6 * group.step.slices * group.layers * group.cells(problem);
  const std::int64_t steps = kernel.groups * divideUp(stripRows + window.size[along] - 1, group.step.slices);
  const double stepsPerElement = static_cast<double>(steps) / static_cast<double>(shape.elements());
  return {{kernel}, passCost + static_cast<double>(stepCost) * stepsPerElement};
}

}  // namespace

Answer rankSlicesGpu(const Problem& problem) {
  const auto& rank = problem.as<Rank>();
  if (extremity(rank) == Extremity::Neither) return Declined{std::string(notAnExtreme)};
  for (SliceGroup group = largestSliceGroup(problem);;
       (group.step.rows > 1 ? group.step.rows : group.step.slices) /= 2) {
    const std::optional<SliceNetwork> network = sliceNetwork(rank, group.step);
    if (network && group.fits(problem, *network)) return offerSlices(problem, group, *network);
    if (group.step.slices * group.step.rows > 1) continue;
    return Declined{
        std::string(network ? "the window outgrows the registers, or the device's groups" : sliceNetworkTooLong)};
  }
}

}  // namespace clf
