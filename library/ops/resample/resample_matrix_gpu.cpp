#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "ops/grids.hpp"
#include "ops/matrix_strips.hpp"
#include "ops/narrow_integers.hpp"
#include "ops/resample/resampling.hpp"
#include "ops/resample/row_steps.hpp"

namespace clf {
namespace {

/// The steps that a group can list, and an axis whose tables are still small.
constexpr std::int64_t mostStripSteps = 48, longestMatrixAxis = 1 << 18;
/// The units cut their sums off, which longer ones would show.
constexpr std::int64_t mostTapsAlongY = 64;

/// The weights of each output, scaled by 2^power.
struct ScaledWeights {
  std::vector<std::vector<double>> ofOutputs;
  int power = 0;
};

ScaledWeights scaledWeights(const AxisMap& map) {
  ScaledWeights scaled;
  double gain = 0;
  for (std::int64_t output = 0; output < map.outputs(); ++output) {
    gain = std::max(gain, gainOf(scaled.ofOutputs.emplace_back(map.weights(output))));
  }
  scaled.power = powerForHalves(gain);
  const double factor = std::ldexp(1.0, scaled.power);
  for (std::vector<double>& weights : scaled.ofOutputs) {
    for (double& weight : weights) weight *= factor;
  }
  return scaled;
}

/// The steps of all strips.
struct StripSteps {
  std::int64_t octets = 0, stripRows = 0;
  std::vector<std::vector<RowStep>> strips{};
  std::int64_t most = 0, total = 0;
};

StripSteps planStrips(const AxisMap& map, std::int64_t octets, std::int64_t stripRows) {
  StripSteps plan{octets, stripRows};
  for (std::int64_t top = 0; top < map.outputs(); top += stripRows) {
    plan.strips.push_back(planRowSteps(map, {top, std::min(top + stripRows, map.outputs())}, octets));
    plan.most = std::max(plan.most, std::ssize(plan.strips.back()));
    plan.total += std::ssize(plan.strips.back());
  }
  return plan;
}

/// More open outputs read fewer rows twice, but each step has more products. A strip in the middle stands for all.
std::int64_t cheapestOctets(const Problem& problem, const AxisMap& map, std::int64_t stepsX) {
  if (const std::int64_t fixed = problem.setting("octets", {0, 2, 3, 4}); fixed > 0) return fixed;
  const Interval strip{map.outputs() / 2 / blockSide * blockSide, std::min(map.outputs() / 2 + 128, map.outputs())};
  const auto cost = [&](std::int64_t octets) {
    return std::ssize(planRowSteps(map, strip, octets)) * (2 + 2 * stepsX + octets);
  };
  return std::min({2, 3, 4}, [&](int a, int b) { return cost(a) < cost(b); });
}

/// The most pixels from a strip's first input to the end of its last block's band.
std::int64_t bandedPixels(const AxisMap& map, std::int64_t stripPixels, std::int64_t stepsX) {
  std::int64_t most = 0;
  for (std::int64_t x = 0; x < map.outputs(); x += blockSide) {
    most = std::max(most, map.first(x) - map.first(x - x % stripPixels));
  }
  return most + blockSide * stepsX;
}

NodeId tableAlongX(Dataflow& flow, const ScaledWeights& weights, std::int64_t taps) {
  std::vector<double> table(weights.ofOutputs.size() * static_cast<std::size_t>(taps));
  for (std::int64_t x = 0; x < std::ssize(weights.ofOutputs); ++x) {
    std::ranges::copy(weights.ofOutputs.begin()[x], table.begin() + x * taps);
  }
  return flow.list(std::move(table), Type::F32);
}

/// Gives the bits of the nearest half, and leaves the rest in `value`.
std::uint32_t takeHalf(double& value) {
  if (value == 0) return 0;
  const int exponent = std::max(std::ilogb(value), -14);
  const double units = std::round(std::ldexp(value, 10 - exponent));
  value -= std::ldexp(units, exponent - 10);
  return static_cast<std::uint32_t>((units < 0 ? 0x8000 : 0) + (exponent + 14) * 1024 + std::abs(units));
}

/// Lays out right factors as kernels/common/matrix_units.cl has them. Returns a bit for each set that has weights.
std::int64_t placeStepWeights(const AxisMap& map, const ScaledWeights& weights, const RowStep& step,
                              std::vector<std::uint32_t>::iterator words) {
  std::int64_t used = 0;
  for (std::int64_t open = 0; open < std::ssize(step.taken); ++open) {
    const std::int64_t output = step.firstOutput + open, first = map.first(output);
    const Interval rows = step.taken.begin()[open];
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
      const std::int64_t k = row - step.firstRow, lane = open % 8 * 4 + k % 8 / 2;
      double weight = weights.ofOutputs.begin()[output].begin()[row - first];
      for (const std::int64_t part : {0, 1}) {
        words[(open / 8 * 4 + part * 2 + k / 8) * warpLanes + lane] |= takeHalf(weight) << (k % 2 * 16);
      }
      used |= std::int64_t{1} << (open / 8);
    }
  }
  return used;
}

void addStepTables(Kernel& kernel, Dataflow& flow, const AxisMap& map, const ScaledWeights& weights,
                   const StripSteps& plan) {
  const std::int64_t stepWords = 4 * plan.octets * warpLanes;
  std::vector<std::uint32_t> words(plan.strips.size() * static_cast<std::size_t>(plan.most * stepWords));
  std::vector<double> steps, table(words.size());
  for (const std::vector<RowStep>& strip : plan.strips) {
    for (const RowStep& step : strip) {
      const std::int64_t used = placeStepWeights(map, weights, step, words.begin() + std::ssize(steps) * stepWords);
      steps.push_back(static_cast<double>(32 * step.firstRow + (step.completes ? 16 : 0) + used));
    }
    steps.resize(static_cast<std::size_t>(roundUp(std::ssize(steps), plan.most)));
  }
  std::ranges::transform(words, table.begin(), [](std::uint32_t word) { return static_cast<std::int32_t>(word); });
  kernel.reads.insert(kernel.reads.end(),
                      {flow.list(std::move(steps), Type::I32), flow.list(std::move(table), Type::I32)});
  kernel.defines.emplace_back("OCTETS", plan.octets);
  kernel.fields.insert(kernel.fields.end(), {{"stripSteps", plan.most}, {"lastRow", map.inputs() - 1}});
}

/// resample_gpu counts any pass as `passCost`, so this is that times the share of its time that the matrix units take.
/// Both times are cycles of a scheduler, fitted to ten problems on an H200.
double matrixResampleCost(const Problem& problem, const MatrixGroup& group, const Kernel& kernel,
                          const MatrixWalk& walk, const AxisMap& y, const StripSteps& plan) {
  const auto real = [](std::int64_t number) { return static_cast<double>(number); };
  const std::int64_t products = walk.stepsX * group.elementBytes;
  const std::int64_t step =
      250 + group.blocks * (group.channels * (75 * products + 90) + (group.channels % 4 == 0 ? 0 : 110 * products));
  // Few groups take as long as those that fill the device.
  const std::int64_t warps = std::max(kernel.groups, 2 * computeUnits(problem)) * group.warps;
  double time = real(warps * step) * real(plan.total) / real(std::ssize(plan.strips));
  if (isPointwise(problem.flow[walk.input].primitive)) time *= 1.3;
  if (readsUnpackedRows(problem.flow, walk.input)) time *= 3;

  const double widening = real(problem.flow[walk.input].shape[X]) / real(problem.shape()[X]);
  const double perElement = (1 + 0.105 * widening * real(y.span(4) + 2)) * (group.channels == 1 ? 1.65 : 1.1);
  return passCost * time / (perElement * real(problem.shape().elements()));
}

/// The problem's node is the result of the pass.
Answer resamplePlanes(const Problem& problem, NodeId input, const AxisMap& x, const AxisMap& y) {
  if (std::max({x.inputs(), x.outputs(), y.inputs(), y.outputs()}) > longestMatrixAxis)
    return Declined{fmt::format("its tables would be too large for an axis of over {}", longestMatrixAxis)};
  if (y.span() > mostTapsAlongY || y.span(blockSide) > blockSide * mostStripSteps / 2)
    return Declined{"the window along y is too long"};

  const std::int64_t stepsX = divideUp(x.span(blockSide), blockSide), octets = cheapestOctets(problem, y, stepsX);
  const std::optional<MatrixGroup> group = fittingMatrixGroup(problem, input, [&](MatrixGroup& each) {
    each.inputPixels = bandedPixels(x, each.pixels(), stepsX);
    each.listedRows = blockSide * mostStripSteps;
    each.registers =
        8 * octets + each.blocks * (stepsX * (8 + 2 * each.channels * each.elementBytes) + 4 * octets * each.channels);
  });
  if (!group) return Declined{"the window along x outgrows the registers, or the device's groups"};

  StripSteps plan =
      planStrips(y, octets, matrixStripRows(problem, *group, problem.setting("strip_rows", {256, 128, 64})));
  while (plan.most > mostStripSteps) {
    plan = planStrips(y, octets,
                      std::max<std::int64_t>(1, plan.stripRows / blockSide * mostStripSteps / plan.most) * blockSide);
  }
  const ScaledWeights alongX = scaledWeights(x), alongY = scaledWeights(y);
  const MatrixWalk walk{input, plan.stripRows, stepsX, alongX.power + alongY.power};
  Kernel kernel = matrixKernel("resample_matrix_gpu", problem, *group, walk);
  kernel.reads.insert(kernel.reads.end(), {x.boundsTable(problem.flow), tableAlongX(problem.flow, alongX, x.span())});
  kernel.fields.push_back({"tapsX", x.span()});
  addStepTables(kernel, problem.flow, y, alongY, plan);
  // What lies outside has no weight.
  addWindow(kernel, {}, {BorderMode::Nearest}, Type::I32);
  const double cost = matrixResampleCost(problem, *group, kernel, walk, y, plan);
  return Offer{{std::move(kernel)}, cost};
}

}  // namespace

Answer resampleMatrixGpu(const Problem& problem) {
  if (problem.as<Resample>().curve == nullptr) return Declined{"taking the nearest element needs no sums"};
  if (problem.node().type != Type::F32) return Declined{"it works in single precision"};
  const std::optional<NodeId> input = asNarrowIntegers(problem.flow, problem.node().operands.front(), 0);
  if (!input) return Declined{"the values are not known to be integers of 16 bits or fewer"};
  const std::vector<ResamplePass> passes = splitResample(problem, true);
  const ResamplePass& planes = passes.front();
  if (planes.along != Y || problem.shape()[Channel] > mostMatrixChannels)
    return Declined{fmt::format("it takes y and x before z, and at most {} channels", mostMatrixChannels)};

  Answer answer = resamplePlanes({problem.flow, planes.result, problem.device, problem.settings}, *input, planes.rows,
                                 planes.columns);
  if (auto* offer = std::get_if<Offer>(&answer); offer != nullptr && passes.size() > 1) {
    addResamplePass(*offer, problem, gpuResampleSchedule(problem), passes.back());
  }
  return answer;
}

}  // namespace clf
