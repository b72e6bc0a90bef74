#include <algorithm>
#include <cmath>
#include <optional>

#include "base/error.hpp"
#include "ir/builtins.hpp"
#include "ops/grids.hpp"
#include "ops/matrix_strips.hpp"
#include "ops/narrow_integers.hpp"
#include "ops/separable/separable.hpp"

namespace clf {
namespace {

constexpr std::int64_t mostBandBlocks = 7, tallestMatrixStrip = 384;

/// The taps of one axis, scaled by 2^power.
struct Band {
  std::vector<double> taps;
  int power = 0;

  /// The blocks of input that a block of output needs.
  [[nodiscard]] std::int64_t steps() const { return 1 + divideUp(std::ssize(taps) - 1, blockSide); }
};

std::optional<Band> bandOf(const std::vector<double>& taps) {
  Band band{taps.empty() ? std::vector<double>{1} : taps};
  const double gain = gainOf(band.taps);
  if (std::isnan(gain) || gain < 0x1p-40 || gain > 0x1p40) return {};
  band.power = powerForHalves(gain);
  for (double& tap : band.taps) tap = std::ldexp(tap, band.power);
  return band;
}

NodeId bandTable(Dataflow& flow, const Band& x, const Band& y) {
  const std::int64_t length = blockSide * (1 + std::max(x.steps(), y.steps()));
  std::vector<double> values(static_cast<std::size_t>(2 * length));
  std::ranges::copy(x.taps, values.begin() + blockSide);
  std::ranges::copy(y.taps, values.begin() + length + blockSide);
  return flow.table(std::move(values), {.rank = 2, .extents = {1, 1, 2, length, 1}});
}

/// From times on an H200. The other solvers count every short window as a whole pass, which on narrow integers takes
/// them less. So this is their cost times the share of their time that the matrix units take.
double matrixCost(const Problem& problem, const MatrixGroup& group, const Kernel& kernel, const MatrixWalk& walk,
                  std::int64_t stepsY) {
  const Shape& shape = problem.shape();
  const auto products = static_cast<double>(2 * group.elementBytes * walk.stepsX + 3 * stepsY);
  double time = std::max(23.0, (group.elementBytes == 1 ? 4 : 9) + 1.9 * products);
  // Elements that are stored or loaded one by one: in odd rows, through fused stages, and at the border.
  if (shape[X] * shape[Channel] % 4 != 0) time += 6;
  if (isPointwise(problem.flow[kernel.reads.front()].primitive)) time += 14;
  const double atBorder = std::min(1.0, 2.0 / static_cast<double>(divideUp(shape[X], group.pixels())));
  time += 30 * atBorder / static_cast<double>(group.channels == 1 ? group.blocks : 1);
  if (readsUnpackedRows(problem.flow, kernel.reads.front())) time *= 3;
  // Halos and idle lanes count as work, and so does a group's start.
  const std::int64_t worked = kernel.groups * (walk.stripRows + blockSide * stepsY) * group.pixels() * group.channels;
  time *= static_cast<double>(worked) / static_cast<double>(shape.elements());

  const Window& window = problem.as<Separable>().window;
  const auto taps = static_cast<double>(window.size[Y] + window.size[X]);
  return std::max(passCost, taps) * time / std::max(24.0, 10 + 0.85 * taps);
}

}  // namespace

Answer separableMatrixGpu(const Problem& problem) {
  const auto& separable = problem.as<Separable>();
  const Shape& shape = problem.shape();
  if (problem.node().type != Type::F32) return Declined{"it works in single precision"};
  if (separable.window.size[Z] > 1 || shape[Channel] > mostMatrixChannels)
    return Declined{fmt::format("it takes y and x, and at most {} channels", mostMatrixChannels)};
  const std::optional<Band> x = bandOf(separable.taps[X]), y = bandOf(separable.taps[Y]);
  if (!x || !y) return Declined{"the taps are too large or too small for halves"};
  if (std::max(x->steps(), y->steps()) > mostBandBlocks)
    return Declined{fmt::format("it takes at most {} taps", blockSide * (mostBandBlocks - 1) + 1)};

  Border border = separable.border;
  if (border.mode[Y] != BorderMode::Constant && border.mode[X] != BorderMode::Constant) border.fill = 0;
  const std::optional<NodeId> input = asNarrowIntegers(problem.flow, problem.node().operands.front(), border.fill);
  if (!input) return Declined{"the values and the fill are not known to be integers of 16 bits or fewer"};

  const std::int64_t stepsX = x->steps(), stepsY = y->steps();
  const std::int64_t tallestStrip = problem.setting("strip_rows", {256, 128, tallestMatrixStrip});
  const std::optional<MatrixGroup> group = fittingMatrixGroup(problem, *input, [&](MatrixGroup& each) {
    each.inputPixels = each.pixels() + blockSide * (stepsX - 1);
    each.listedRows = tallestStrip + blockSide * (stepsY - 1);
    each.registers = 8 * (stepsX + stepsY - 1) + 8 * each.blocks * each.channels * (stepsY - 1) +
                     2 * (each.blocks + stepsX - 1) * each.channels * each.elementBytes;
  });
  if (!group) return Declined{"the window outgrows the registers, or the device's groups"};

  const MatrixWalk walk{*input, matrixStripRows(problem, *group, tallestStrip), stepsX, x->power + y->power};
  Kernel kernel = matrixKernel("separable_matrix_gpu", problem, *group, walk);
  kernel.reads.push_back(bandTable(problem.flow, *x, *y));
  kernel.defines.insert(kernel.defines.end(),
                        {{"STEPS_Y", stepsY}, {"OCTETS_Y", 1 + divideUp(separable.window.size[Y] - 1, 8)}});
  kernel.fields.push_back({"tapsX", separable.window.size[X]});
  addWindow(kernel, separable.window, border, Type::I32);
  const double cost = matrixCost(problem, *group, kernel, walk, stepsY);
  return Offer{{std::move(kernel)}, cost};
}

}  // namespace clf
