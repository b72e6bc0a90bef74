// The place of a maximum, between the elements.
#include <optional>
#include <vector>

#include "filters/axes.hpp"
#include "filters/reductions.hpp"
#include "ir/formula.hpp"

namespace clf {
namespace {

/// Up to here, a quotient that was rounded twice in f32 is still nearest to the right index.
constexpr std::int64_t longestSearchedAxis = std::int64_t{1} << 22;

std::vector<Dim> readSearchedAxes(const Call& call) {
  PerDim<bool> all{};
  for (const Dim axis : call.shape().axes()) all[axis] = true;
  const PerDim<bool> named = readAxes(call, all);
  if (named[Batch] || named[Channel] || !named[X] || (named[Z] && !named[Y])) reject("axes must be x, yx or zyx");
  if (call.shape()[Channel] > 1) reject("the input ({}) must have one channel", call.shape().text());
  std::vector<Dim> axes;
  for (const Dim axis : spatialDims) {
    if (!named[axis]) continue;
    if (call.shape()[axis] > longestSearchedAxis)
      reject("the length in {} is {}; the limit is {}", dimName(axis), call.shape()[axis], longestSearchedAxis);
    axes.push_back(axis);
  }
  return axes;
}

/// The index of the greatest element along each of the axes.
std::vector<Formula> indicesOfMaximum(const Call& call, const std::vector<Dim>& axes) {
  Dataflow& flow = call.flow;
  PerDim<bool> searched{};
  double stride = 1;
  for (const Dim axis : axes) {
    searched[axis] = true;
    stride *= static_cast<double>(call.shape()[axis]);
  }
  const auto exact = [&](const Formula& value) { return Formula(flow, flow.convert(value.node(), Type::I64)); };
  Formula rest(flow, placeOfMaximum(call, searched));
  std::vector<Formula> indices;
  for (const Dim axis : axes) {
    stride /= static_cast<double>(call.shape()[axis]);
    const Formula within = exact(rest % rest.constant(stride));
    indices.push_back(exact(exact(rest - within) / rest.constant(stride)));
    rest = within;
  }
  return indices;
}

NodeId lowerPeak(const Call& call) {
  Dataflow& flow = call.flow;
  const std::vector<Dim> axes = readSearchedAxes(call);
  const bool wraps = call.parameters.text("border") == "wrap";
  const std::vector<Formula> indices = indicesOfMaximum(call, axes);
  const auto beside = [&](Dim along, int step) {
    NodeId element = flow.real(call.input());
    for (std::size_t k = 0; k < axes.size(); ++k) {
      const NodeId index = flow.convert((indices[k] + (axes[k] == along ? step : 0)).node(), Type::I32);
      Shape shape = flow[element].shape;
      shape[axes[k]] = 1;
      element = flow.add(Take{axes[k], wraps ? BorderMode::Wrap : BorderMode::Nearest}, {element, index},
                         flow.working(), shape);
    }
    return Formula(flow, element);
  };

  Shape row = indices.front().shape();
  row[X] = std::ssize(axes);
  const Formula column(flow, flow.coordinate(X, row)), top = beside(X, 0);
  std::optional<Formula> places;
  for (std::size_t k = 0; k < axes.size(); ++k) {
    const Formula &index = indices[k], length = index.constant(static_cast<double>(call.shape()[axes[k]]));
    const Formula before = top - beside(axes[k], -1), after = top - beside(axes[k], 1);
    const Formula offset = select(before + after == 0, 0, 0.5 * (before - after) / (before + after));
    const Formula place = wraps ? select(2 * index >= length, index - length, index) + offset
                                : index + offset * (index > 0 && index + 1 < length);
    places = select(column == static_cast<double>(k), place, places.value_or(0));
  }
  return places.value().node();
}

}  // namespace

Filter peakFilter() {
  return {
      .name = "peak",
      .help =
          "Where the greatest value lies, as a row with a number for each axis, which shift takes. Along each axis, "
          "that is the top of the parabola through the greatest element and its two neighbours. A NaN in the input "
          "gives NaN.",
      .parameters = {axesParameter("The axes to search: x, yx or zyx. Each index of the others has its own row. "
                                   "Without it: all that the input has."),
                     {.name = "border",
                      .form = Form::Word,
                      .help = "With nearest, a greatest element at an end is the peak. With wrap the array repeats, as "
                              "a correlation by transforms does, and places from the middle on are negative.",
                      .fallback = "nearest",
                      .words = {"nearest", "wrap"}}},
      .lower = lowerPeak};
}

}  // namespace clf
