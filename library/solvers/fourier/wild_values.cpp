#include "solvers/fourier/wild_values.hpp"

#include <algorithm>

#include "graph/formula.hpp"
#include "solvers/grids.hpp"

namespace clf {
namespace {

/// A grid that just fills the device, and so ends soon if there is no alarm.
void spreadAlarmed(Kernel& kernel, const DeviceFacts& device, std::int64_t items, NodeId alarm) {
  spreadItems(kernel, device, items);
  kernel.groups = std::min(kernel.groups, static_cast<std::int64_t>(8 * device.computeUnits));
  kernel.needs.emplace_back("wild");
  kernel.fields.push_back({"items", kernel.groups * kernel.groupSize});
  kernel.workspaces.push_back({"alarm", alarm});
}

Kernel marksKernel(const Problem& problem, NodeId input, Dim axis, std::int64_t taps, NodeId alarm) {
  Shape shape = problem.flow[input].shape;
  shape[axis] = problem.shape()[axis];
  Shape runs = shape;
  const std::int64_t runLength = std::max<std::int64_t>(taps, 32);
  runs[axis] = divideUp(shape[axis], runLength);
  Kernel kernel{
      .name = "wild_marks",
      .reads = {input},
      .result = addTemporary(problem, Type::U8, shape),
      .defines = {{"AXIS", axis}, {"FROM_VALUES", problem.flow[input].type == Type::U8 ? 0 : 1}},
      .fields = {{"taps", taps}, {"runLength", runLength}, {"runs", runs.elements()}, {"runCounts", runs.extents}}};
  spreadAlarmed(kernel, problem.device, runs.elements(), alarm);
  return kernel;
}

NodeId anyWild(Dataflow& flow, NodeId array) {
  const Formula wild = !(abs(Formula(flow, array)) < leastWild);
  const Reduce most{{.axes = {true, true, true, true, true}}, Reduce::Statistic::Max};
  return flow.add(most, {wild.node(), flow.literal(1)}, flow.working(), {.rank = flow[array].shape.rank});
}

}  // namespace

WildValues handleWildValues(const Problem& problem, NodeId padded, NodeId weights, bool flipped, bool oneKernel) {
  Dataflow& flow = problem.flow;
  WildValues wild;
  wild.alarm = oneKernel ? anyWild(flow, padded) : addTemporary(problem, flow.working(), {});
  if (!oneKernel) wild.beforeFirst.push_back(copyingKernel(problem, flow.literal(0), wild.alarm));

  const PerDim<std::int64_t> taps = flow[weights].shape.extents;
  NodeId marks = padded;
  for (const Dim axis : spatialDims) {
    if (taps[axis] == 1 && (axis != X || marks != padded)) continue;
    wild.beforeLast.push_back(marksKernel(problem, marks, axis, taps[axis], wild.alarm));
    marks = wild.beforeLast.back().result;
  }

  wild.corrections = addTemporary(problem, flow.working(), problem.shape());
  Kernel sums{.name = "wild_sums",
              .needs = {"weights"},
              .reads = {padded, weights, marks},
              .result = wild.corrections,
              .defines = {{"FLIPPED", flipped ? 1 : 0}},
              .fields = {{"taps", taps}, {"elements", problem.shape().elements()}}};
  spreadAlarmed(sums, problem.device, problem.shape().elements(), wild.alarm);
  wild.beforeLast.push_back(std::move(sums));
  return wild;
}

}  // namespace clf
