#include "ops/fourier/blocks_gpu.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "ops/fourier/block_stages.hpp"
#include "ops/fourier/roots.hpp"

namespace clf {
namespace {

/// Transforms that follow one another, as one.
struct BlockTransform {
  LineEnd from, to;
  BlockBox lengths{1, 1, 1, 1, 1}, isTransformed{}, halved{};
  double gain = 1;
  std::optional<BinFormula> formula{};
  bool stepsAlongY = false;  ///< Its length there is the radix of the first step of a longer transform.
};

/// Nothing if one of them needs what only lines have.
std::optional<BlockTransform> joined(const Problem& problem, std::span<const AxisTransform> run) {
  const auto& fourier = problem.as<Fourier>();
  BlockTransform all{run.front().from, run.back().to};
  for (const AxisTransform& each : run) {
    const bool isHalved = fourier.realToComplex && each.axis == fourier.fastestAxis();
    const std::int64_t needed = isHalved && each.from.conjugated ? each.points / 2 + 1 : each.points;
    const bool isInMiddle = run.size() % 2 == 1 && &each == &run[run.size() / 2];
    if (!isSmooth(each.points, std::min(2 * mostHeld(problem), largestPrimeRadix)) ||
        problem.flow[each.from.node].shape[each.axis] < needed || (each.formula && !isInMiddle)) {
      return {};
    }
    all.lengths[each.axis] = each.points;
    all.isTransformed[each.axis] = 1;
    all.halved[each.axis] = isHalved ? 1 : 0;
    all.gain *= each.gain;
    if (each.formula) all.formula = each.formula;
  }
  // A half spectrum in scratch may be wider than the input, or than the formula's.
  const Shape& read = problem.flow[all.formula ? all.formula->nodes.given : all.from.node].shape;
  const bool isWider = std::ranges::any_of(allDims, [&](Dim dim) {
    return all.isTransformed[dim] == 0 && problem.flow[all.to.node].shape[dim] > read[dim];
  });
  return isWider ? std::nullopt : std::optional(all);
}

/// Lines do badly only along memory: where few work-items share one, or a single butterfly would be replaced by a
/// chirp.
bool gainsAlone(const Problem& problem, const AxisTransform& transform) {
  return !liesAcross(problem.shape(), transform.axis) && transform.length > 2 &&
         (transform.length < 16 || !hasButterflies(problem, gpuLines, transform.axis, transform.length));
}

/// It grows along the other axes, the fastest first, until it keeps a group busy and its rows fill sectors.
BlockBox blockFor(const Problem& problem, const BlockTransform& transform) {
  constexpr std::int64_t leastRowBytes = 64;
  const Shape& whole = problem.flow[transform.to.node].shape;
  const std::int64_t wanted =
      std::min(problem.setting("block_bytes", {16 << 10, 8 << 10, 32 << 10}) *
                   (largestSmallFactor(Shape{.extents = transform.lengths}.elements()) > 16 ? 2 : 1),
               static_cast<std::int64_t>(problem.device.localBytes) * 3 / 4) /
      complexBytes(problem);
  Shape block{.extents = transform.lengths};
  for (const Dim dim : {X, Y, Z, Batch}) {
    if (transform.isTransformed[dim] != 0) continue;
    const auto room = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(wanted / block.elements())));
    block[dim] = std::min(whole[dim], std::max(room, dim == X ? leastRowBytes / complexBytes(problem) : 1));
  }
  return block.extents;
}

std::string vectorCode(const BlockBox& box) {
  return fmt::format("((uint4)({}))", fmt::join(std::span(box).first(4), ", "));
}

void addBlockStages(Kernel& kernel, Dataflow& flow, const BlockStages& chosen) {
  const std::vector<BlockStage>& stages = chosen.stages;
  std::vector<Factors> ofAxes;
  Factors all;
  BlockBox rootsAt{};
  for (const Dim dim : {Batch, Z, Y, X}) {
    Factors& radices = ofAxes.emplace_back();
    for (const BlockStage& stage : stages) radices.push_back(stage.radices[dim]);
    std::ranges::copy_if(radices, std::back_inserter(all), [](std::int64_t radix) { return radix > 1; });
    rootsAt[dim + 1] = rootsAt[dim] + stages.back().done[dim] * radices.back();
  }
  addNamedRead(kernel, "LOAD_STAGE_ROOT", stageRootTable(flow, ofAxes));

  std::string forward, backward;
  std::int64_t cells = 0;
  for (std::size_t index = 0; index + 1 < stages.size(); ++index) {
    const auto& [radices, done, results] = stages[index];
    const std::string step =
        fmt::format("STEP({}, {}, {}, {}, {}, {}); ", vectorCode(radices), vectorCode(done),
                    vectorCode(stages[index + 1].radices), vectorCode(results.pitches), results.span, results.gap);
    forward += step;
    backward.insert(0, step);
    cells = std::max(cells, results.cells);
  }
  kernel.defines.insert(kernel.defines.end(), {{"BUTTERFLIES", butterflyCode(all, flow.working())},
                                               {"FORWARD_STEPS(STEP)", forward},
                                               {"FIRST_RADICES", vectorCode(stages.front().radices)},
                                               {"LAST_RADICES", vectorCode(stages.back().radices)},
                                               {"ROOTS_AT", vectorCode(rootsAt)},
                                               {"HELD", chosen.shared.held},
                                               {"CELLS", cells}});
  if (kernel.formula) kernel.defines.emplace_back("BACKWARD_STEPS(STEP)", backward);
}

Kernel blockKernel(Dataflow& flow, const BlockTransform& transform, const BlockBox& block, const BlockStages& stages) {
  const Node &from = flow[transform.from.node], &to = flow[transform.to.node];
  Shape blocks = to.shape;
  for (const Dim dim : allDims) blocks[dim] = transform.isTransformed[dim] != 0 ? 1 : divideUp(blocks[dim], block[dim]);
  if (transform.stepsAlongY) blocks[Y] = to.shape[Y] / block[Y];
  Kernel kernel{
      .name = "fourier_block_gpu",
      .reads = {transform.from.node},
      .result = transform.to.node,
      .groupSize = stages.shared.items,
      .groups = blocks.elements(),
      .defines = {{"BLOCK", vectorCode(block)},
                  {"IS_TRANSFORMED", vectorCode(transform.isTransformed)},
                  {"HALVED_AXIS", vectorCode(transform.halved)},
                  {"REAL_INPUT", isComplex(from.type) ? 0 : 1},
                  {"REAL_OUTPUT", isComplex(to.type) ? 0 : 1}},
      .fields = {{"blocks", blocks.extents},
                 {"fromSign", transform.from.conjugated ? -1.0 : 1.0},
                 {"gain", std::vector{transform.gain, transform.to.conjugated ? -transform.gain : transform.gain}}},
      .storesWhereItLoads = from.shape == to.shape && !transform.stepsAlongY &&
                            !mayReadInput(flow, transform.formula, transform.from.node)};
  if (transform.stepsAlongY) kernel.defines.emplace_back("STEPS_ALONG_Y", 1);
  if (transform.formula) {
    kernel.formula = transform.formula->nodes;
    kernel.fields.push_back({"binGain", transform.formula->gain});
  }
  addBlockStages(kernel, flow, stages);
  return kernel;
}

bool tryToAddBlock(Offer& offer, const Problem& problem, const BlockTransform& transform) {
  const bool isReal = transform.halved != BlockBox{};
  const BlockBox block = blockFor(problem, transform);
  const std::int64_t values = Shape{.extents = block}.elements();
  const auto cellsIn = [&](std::size_t bytes) { return static_cast<std::int64_t>(bytes) / complexBytes(problem); };
  // A compute unit holds one large block at a time, and a real one then gains too little over two passes.
  const bool isLarge = values > cellsIn(problem.device.localBytes);
  const std::int64_t mostCells = cellsIn(isLarge ? problem.device.declaredLocalBytes : problem.device.localBytes);
  if (values > mostCells || (isLarge && isReal && !transform.formula)) return false;
  const std::int64_t held = problem.setting("block_held", {16, 8, 32},
                                            {{"first_step_values", transform.stepsAlongY && !isReal ? values : 0}});
  const std::optional<BlockStages> stages = chooseBlockStages(problem, block, transform.lengths, mostCells, held);
  if (!stages) return false;

  const bool backwards = goesBackwards(offer);
  Kernel& kernel = offer.kernels.emplace_back(blockKernel(problem.flow, transform, block, *stages));
  kernel.fields.push_back({"backwards", std::int64_t{backwards ? 1 : 0}});
  const double moving = complexPassCost / (isReal ? 2 : 1),
               computing = (transform.formula ? 2 : 1) * stages->shared.cost;
  // Its groups also overlap less: on an H200, lines of 16384 take 1.25 times as long as short ones.
  const double each = isLarge ? moving / 2 + computing : std::max(moving, computing);
  const std::int64_t groups = isLarge ? roundUp(kernel.groups, computeUnits(problem)) : kernel.groups;
  offer.cost += each * static_cast<double>(groups * values * complexBytes(problem)) / 8 /
                static_cast<double>(problem.shape().elements());
  return true;
}

/// The radices for a first step along the columns, the best first. It pays if they would need large local memory, or
/// are long and the rows short. The block should leave room for other groups, leave short columns, and keep its group
/// busy. The sizes are those that suit an H200.
Factors firstStepRadices(const Problem& problem, std::int64_t width, std::int64_t height) {
  constexpr std::int64_t shortColumn = 160, longColumn = 512, shortRow = 384;
  const auto cells = static_cast<std::int64_t>(problem.device.localBytes) / complexBytes(problem);
  const std::int64_t longestColumn = std::min(cells / 3, gpuLines.longest(problem, true));
  if (height <= std::min(cells / 5, longestColumn) && (height < longColumn || width > shortRow)) return {};
  Factors radices;
  for (std::int64_t radix = 2; radix <= largestRadix; ++radix) {
    if (height % radix == 0 && height / radix <= longestColumn) radices.push_back(radix);
  }
  std::ranges::stable_sort(radices, {}, [&](std::int64_t radix) {
    return std::tuple(std::max(radix * width, cells * 2 / 3), std::max(height / radix, shortColumn),
                      -std::min(radix * width, cells / 4));
  });
  return radices;
}

/// Long columns lie badly on the chip, so the kernel of the rows takes a first step along them, and lines do the rest.
bool tryToAddFirstStep(Offer& offer, const Problem& problem, const AxisTransform& rows, AxisTransform columns) {
  if (rows.axis != X || columns.axis != Y || rows.formula || columns.formula ||
      columns.from.packing != Packing::Complex || problem.flow[columns.from.node].shape[Y] != columns.length ||
      !hasButterflies(problem, gpuLines, Y, columns.length)) {
    return false;
  }
  columns.from.conjugated = false;
  for (const std::int64_t radix : firstStepRadices(problem, rows.points, columns.length)) {
    const AxisTransform step{.axis = Y, .from = columns.from, .to = columns.from, .points = radix};
    std::optional<BlockTransform> transform = joined(problem, std::array{rows, step});
    if (!transform) break;
    transform->stepsAlongY = true;
    columns.done = radix;
    if (!tryToAddBlock(offer, problem, *transform)) continue;
    addTransform(offer, problem, gpuLines, columns);
    return true;
  }
  return false;
}

}  // namespace

std::size_t addBlockTransform(Offer& offer, const Problem& problem, std::span<const AxisTransform> transforms) {
  const auto tryToJoin = [&](std::size_t count) {
    const std::optional<BlockTransform> transform = joined(problem, transforms.first(count));
    return transform && tryToAddBlock(offer, problem, *transform);
  };
  for (std::size_t count = transforms.size(); count > 1; --count) {
    if (tryToJoin(count)) return count;
  }
  if (transforms.size() > 1 && tryToAddFirstStep(offer, problem, transforms[0], transforms[1])) return 2;
  return gainsAlone(problem, transforms.front()) && tryToJoin(1) ? 1 : 0;
}

}  // namespace clf
