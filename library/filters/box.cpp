#include "filters/box.hpp"

#include <cmath>

#include "filters/linear.hpp"
#include "filters/window.hpp"

namespace clf {
namespace {

NodeId boxMean(Dataflow& flow, NodeId input, const Window& window, Border border) {
  // A power of two scales the elements exactly, so that their sum cannot overflow.
  const auto count = static_cast<double>(window.elements());
  const double shrink = std::exp2(-std::ceil(std::log2(count)));
  border.fill *= shrink;
  const NodeId shrunk = flow.apply(Operation::Multiply, {input, flow.constant(shrink)});
  const NodeId sums = flow.add(Box{Box::Combine::Sum, window, border}, {shrunk}, flow.working(), flow[input].shape);
  return flow.apply(Operation::Multiply, {sums, flow.constant(1 / (count * shrink))});
}

NodeId lowerBox(const Call& call) {
  const Window window = readWindow(call, readSize(call));
  if (window.elements() == 1) return call.flow.real(call.input());
  return smoothed(call, [&](NodeId input, const Border& border) { return boxMean(call.flow, input, window, border); });
}

}  // namespace

NodeId boxExtreme(Dataflow& flow, NodeId input, Extreme extreme, const Window& window, const Border& border,
                  bool skipNan) {
  using enum Box::Combine;
  const Node& node = flow[input];
  checkOrdered(node.type);
  if (window.elements() == 1) return input;
  const bool skips = skipNan && !isInteger(node.type);
  const auto combine = extreme == Extreme::Min ? (skips ? MinOfNumbers : Min) : (skips ? MaxOfNumbers : Max);
  return flow.add(Box{combine, window, border}, {input}, node.type, node.shape);
}

Filter boxFilter() {
  ParameterSpec size = sizeParameter();
  size.required = true;
  return {
      .name = "box",
      .help =
          "The mean of a rectangular window, at a cost that hardly depends on its size. It weights colour by alpha.",
      .parameters = {size, originParameter(), borderParameter(), fillParameter(), nanParameter()},
      .lower = lowerBox};
}

}  // namespace clf
