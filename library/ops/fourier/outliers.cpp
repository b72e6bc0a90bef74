#include "ops/fourier/outliers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "ir/formula.hpp"
#include "ops/dense/dense.hpp"
#include "ops/grids.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/separable/separable.hpp"
#include "ops/settings.hpp"
#include "ops/traits.hpp"

namespace clf {
namespace {

void runOnlyIf(Kernel& kernel, const OutlierArrays& arrays, std::string condition) {
  kernel.defines.emplace_back("RUNS_IF", std::move(condition));
  kernel.workspaces.push_back({"flags", arrays.flags});
}

/// A grid that just fills the device, and so ends soon if it has no work. A CPU's work-items take neighbouring items.
void setLoopingGrid(Kernel& kernel, const DeviceFacts& device, std::int64_t items) {
  setItemGrid(kernel, device, items);
  if (device.isCpu) kernel.groupSize = 1;
  kernel.groups = std::min(kernel.groups, static_cast<std::int64_t>((device.isCpu ? 32 : 8) * device.computeUnits));
  const std::int64_t workItems = kernel.groups * kernel.groupSize, iterations = divideUp(items, workItems);
  kernel.fields.insert(kernel.fields.end(), {{"items", items},
                                             {"iterations", iterations},
                                             {"spacing", device.isCpu ? iterations : 1},
                                             {"stride", device.isCpu ? 1 : workItems}});
}

/// The window's longest axis first. Of equal ones, a CPU walks best along x, and a GPU across it.
std::array<Dim, 3> axesByTaps(const DeviceFacts& device, const Shape& taps) {
  std::array axes = device.isCpu ? std::array{X, Y, Z} : std::array{Y, Z, X};
  std::ranges::stable_sort(axes, std::greater(), [&](Dim axis) { return taps[axis]; });
  return axes;
}

/// So many outliers, each with a term for every element of the window, take about as long as the direct sums.
std::int64_t mostFewOutliers(const Problem& problem, const std::vector<CorrelationStep>& steps) {
  constexpr double termCost = 64, mostCounted = 1 << 30;
  double directTerms = 0, windowElements = 1;
  for (const CorrelationStep& step : steps) {
    const auto taps = static_cast<double>(problem.flow[step.weights].shape.elements());
    directTerms += taps;
    windowElements *= taps;
  }
  const auto elements = static_cast<double>(problem.shape().elements());
  return static_cast<std::int64_t>(std::min(mostCounted, elements * directTerms / (termCost * windowElements)));
}

Kernel marksKernel(const Problem& problem, NodeId input, const CorrelationStep& step) {
  const Dim axis = axesByTaps(problem.device, problem.flow[step.weights].shape).front();
  Shape words = problem.flow[input].shape;
  const std::int64_t length = std::exchange(words[axis], divideUp(words[axis], 32));
  Kernel kernel{.name = "outlier_marks",
                .reads = {input},
                .result = addTemporary(problem, Type::U32, words),
                .defines = {{"AXIS", axis}},
                .fields = {{"length", length}}};
  defineOutlierFlags(kernel);
  setLoopingGrid(kernel, problem.device, words.elements());
  return kernel;
}

Kernel rowsKernel(const Problem& problem, NodeId marks, Dim inner, std::int64_t taps) {
  Shape words = problem.flow[marks].shape;
  words[inner] -= taps - 1;
  Kernel kernel{.name = "outlier_rows",
                .reads = {marks},
                .result = addTemporary(problem, Type::U32, words),
                .defines = {{"INNER", inner}},
                .fields = {{"taps", taps}}};
  setLoopingGrid(kernel, problem.device, words.elements());
  return kernel;
}

/// Appends the kernels that put what the marked elements of `input` give in one step into `sums`.
void addSumsKernels(std::vector<Kernel>& kernels, const Problem& problem, const CorrelationStep& step, NodeId input,
                    NodeId marks, NodeId sums) {
  const Shape &taps = problem.flow[step.weights].shape, &shape = problem.flow[sums].shape;
  const auto [axis, inner, outer] = axesByTaps(problem.device, taps);
  NodeId rows = marks;
  if (taps[inner] > 1) rows = kernels.emplace_back(rowsKernel(problem, marks, inner, taps[inner])).result;

  const std::int64_t longestRun = problem.device.isCpu ? 32 : 16, run = std::min(longestRun, taps[axis]);
  Shape runs = shape;
  runs[axis] = divideUp(shape[axis], run);
  Kernel kernel{.name = "outlier_sums",
                .reads = {input, step.weights},
                .result = addTemporary(problem, problem.flow.working(), shape),
                .defines = {{"AXIS", axis},
                            {"INNER", inner},
                            {"OUTER", outer},
                            {"RUN", longestRun},
                            {"FLIPPED", "io->args->flipped"}},
                .fields = {{"taps", taps.extents},
                           {"runLength", run},
                           {"runCounts", runs.extents},
                           {"flipped", std::int64_t{step.flipped ? 1 : 0}}},
                .workspaces = {{"sums", sums}}};
  addNamedRead(kernel, "LOAD_MARKS", marks);
  addNamedRead(kernel, "LOAD_ROWS", rows);
  setLoopingGrid(kernel, problem.device, runs.elements());
  kernels.push_back(std::move(kernel));
}

/// The kernels that `method=direct` would take, with `result` in place of the problem's node.
std::vector<Kernel> directKernels(const Problem& problem, NodeId result) {
  const Primitive& own = problem.node().primitive;
  const Primitive direct = own.is<Dense>() ? Primitive(Dense{}) : Separable{};
  const std::vector<Trait> traits = traitsOf(problem.flow, problem.id, {});
  Offer best{.kernels = {}, .cost = HUGE_VAL};
  for (const Solver& solver : own.rules().solvers()) {
    if (!solver.takes(direct) || !whyUnsuited(solver.suits, problem.device).empty()) continue;
    // Tall strips make few groups, which a GPU is soon through when they have no work.
    Settings settings({std::string(solver.name), {{"strip_rows", 128}}}, traits, problem.device);
    Answer answer = solver.solve({problem.flow, problem.id, problem.device, settings});
    auto* offer = std::get_if<Offer>(&answer);
    if (offer != nullptr && offer->cost < best.cost) best = std::move(*offer);
  }
  best.kernels.back().result = result;
  return std::move(best.kernels);
}

/// NaN if the array holds one.
NodeId greatestMagnitude(Dataflow& flow, NodeId array) {
  const Reduce most{{.axes = {true, true, true, true, true}}, Statistic::Max};
  return flow.add(most, {abs(Formula(flow, array)).node(), flow.literal(1)}, flow.working(),
                  {.rank = flow[array].shape.rank});
}

}  // namespace

std::optional<OutlierArrays> addOutlierArrays(const Problem& problem, const Border& border) {
  Dataflow& flow = problem.flow;
  const Type stored = flow[flow.unwidened(problem.node().operands.front())].type;
  if (isInteger(stored) && traits(stored).bytes <= 2 && std::abs(border.fill) < 0x1p16) return {};
  Shape planes = problem.shape();
  for (const Dim axis : spatialDims) planes[axis] = 1;
  return OutlierArrays{addTemporary(problem, flow.working(), planes), addWords(problem, 3),
                       addTemporary(problem, flow.working(), problem.shape())};
}

Kernel boundsKernel(const Problem& problem, const OutlierArrays& arrays) {
  constexpr std::int64_t inFlight = 8, fewestSamples = 64, mostSamples = 2048;
  const std::int64_t planes = problem.flow[arrays.bounds].shape.elements();
  const std::int64_t samples = std::clamp(problem.shape().elements() / planes / 16, fewestSamples, mostSamples);
  Kernel kernel{.name = "outlier_bounds",
                .reads = {problem.node().operands.front()},
                .result = arrays.bounds,
                .groupSize = problem.device.isCpu
                                 ? 1
                                 : std::min<std::int64_t>(256, static_cast<std::int64_t>(problem.device.maxGroupSize)),
                .groups = planes,
                .defines = {{"IN_FLIGHT", problem.device.isCpu ? 1 : inFlight}},
                .fields = {{"samples", roundUp(samples, inFlight)}, {"sampled", problem.shape().extents}},
                .workspaces = {{"flags", arrays.flags}}};
  defineOutlierFlags(kernel);
  return kernel;
}

std::vector<Kernel> correctionKernels(const Problem& problem, const OutlierArrays& arrays, NodeId padded,
                                      const std::vector<CorrelationStep>& steps, bool searches) {
  Dataflow& flow = problem.flow;
  Kernel counting = marksKernel(problem, padded, steps.front());
  counting.fields.push_back({"mostFew", mostFewOutliers(problem, steps)});
  addNamedRead(counting, "LOAD_BOUND", arrays.bounds);
  if (searches) addNamedRead(counting, "LOAD_PEAK", greatestMagnitude(flow, padded));
  runOnlyIf(counting, arrays, searches ? "true" : anyOutliers);

  std::vector<Kernel> ifFew;
  NodeId input = padded, marks = counting.result;
  for (const CorrelationStep& step : steps) {
    if (input != padded) marks = ifFew.emplace_back(marksKernel(problem, input, step)).result;
    Shape shape = flow[input].shape;
    for (const Dim axis : spatialDims) shape[axis] -= flow[step.weights].shape[axis] - 1;
    const NodeId sums = &step == &steps.back() ? arrays.corrections : addTemporary(problem, flow.working(), shape);
    addSumsKernels(ifFew, problem, step, input, marks, sums);
    input = sums;
  }

  std::vector kernels{std::move(counting)};
  for (Kernel& kernel : directKernels(problem, arrays.corrections)) {
    runOnlyIf(kernels.emplace_back(std::move(kernel)), arrays, manyOutliers);
  }
  const std::string ifFewOutliers = fmt::format("{} && !{}", anyOutliers, manyOutliers);
  for (Kernel& kernel : ifFew) runOnlyIf(kernels.emplace_back(std::move(kernel)), arrays, ifFewOutliers);
  return kernels;
}

}  // namespace clf
