#include "ops/resample/resampling.hpp"

#include <algorithm>

#include "ops/grids.hpp"

namespace clf {
namespace {

bool takesPass(const ResampleSchedule& schedule, const ResamplePass& pass) {
  // In a part, neighbouring outputs may lie far apart.
  return pass.along != X && schedule.takesColumns(pass.columns) && pass.rows.span() <= schedule.mostTapsX &&
         pass.rows.span(2) <= 2 * schedule.mostTapsX;
}

}  // namespace

std::vector<ResamplePass> splitResample(const Problem& problem, bool joinsX) {
  std::vector<Dim> axes;
  for (const Dim axis : spatialDims) {
    if (!AxisMap(problem, axis).isIdentity() && (axis != X || !joinsX)) axes.push_back(axis);
  }
  if (axes.empty()) axes.push_back(Y);
  const Dim partner = axes.back();

  NodeId input = problem.node().operands.front();
  Shape shape = problem.flow[input].shape;
  const auto growth = [&](Dim axis) {
    return static_cast<double>(problem.shape()[axis]) / static_cast<double>(shape[axis]);
  };
  const auto takesX = [&](Dim axis) { return joinsX && axis == partner; };
  std::ranges::stable_sort(axes, {}, [&](Dim axis) { return growth(axis) * (takesX(axis) ? growth(X) : 1); });

  std::vector<ResamplePass> passes;
  for (const Dim axis : axes) {
    const AxisMap rows = takesX(axis) ? AxisMap(problem, X) : AxisMap(shape[X]);
    shape[X] = rows.outputs();
    shape[axis] = problem.shape()[axis];
    const NodeId result = axis == axes.back() ? problem.id : addTemporary(problem, problem.node().type, shape);
    passes.push_back({input, result, axis, AxisMap(problem, axis), rows});
    input = result;
  }
  return passes;
}

void addResamplePass(Offer& offer, const Problem& problem, const ResampleSchedule& schedule, const ResamplePass& pass) {
  const bool isTuned = takesPass(schedule, pass);
  offer.kernels.push_back(isTuned ? schedule.kernel(problem, pass) : generalResampleKernel(problem, pass));
  offer.cost += isTuned ? passCost : generalResampleCost;
}

Answer offerResample(const Problem& problem, const ResampleSchedule& schedule) {
  if (problem.as<Resample>().curve == nullptr) return Declined{"taking the nearest element needs no sums"};
  if (schedule.mostTapsX < 1) return Declined{"a pixel outgrows a tile"};
  const auto isTuned = [&](const ResamplePass& pass) { return takesPass(schedule, pass); };
  std::vector<ResamplePass> passes = splitResample(problem, true);
  if (!std::ranges::all_of(passes, isTuned)) passes = splitResample(problem, false);
  if (std::ranges::none_of(passes, isTuned))
    return Declined{"the axes are too short, or the windows too long, for a tile"};

  Offer offer;
  for (const ResamplePass& pass : passes) addResamplePass(offer, problem, schedule, pass);
  return offer;
}

Kernel tiledResampleKernel(std::string_view name, const Problem& problem, const ResamplePass& pass,
                           const ResampleGrid& grid) {
  const Shape& shape = problem.flow[pass.result].shape;
  const std::int64_t tiles = divideUp(shape[X], grid.tileWidth);
  const std::int64_t columns = tiles * grid.sets * shape[across(pass.along)] * shape[Batch];
  const std::int64_t strips = divideUp(wantedStrips(problem), columns);
  const std::int64_t stripRows =
      resampleBlockRows * std::min(grid.mostBlocks, divideUp(shape[pass.along], strips * resampleBlockRows));
  return {.name = name,
          .reads = {pass.input, pass.columns.boundsTable(problem.flow), pass.rows.boundsTable(problem.flow)},
          .result = pass.result,
          .groups = columns * divideUp(shape[pass.along], stripRows),
          .defines = {{"ALONG", pass.along},
                      {"ACROSS", across(pass.along)},
                      {"SETS", grid.sets},
                      {"ROWS", resampleBlockRows}},
          .fields = {{"source", problem.flow[pass.input].shape.extents},
                     {"tiles", tiles},
                     {"tileWidth", grid.tileWidth},
                     {"stripRows", stripRows}}};
}

}  // namespace clf
