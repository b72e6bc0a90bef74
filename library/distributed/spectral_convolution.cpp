#include "distributed/spectral_convolution.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "codegen/kernel.hpp"
#include "ir/padding.hpp"
#include "ops/dense/dense.hpp"
#include "ops/fourier/fourier.hpp"
#include "ops/fourier/lengths.hpp"
#include "tiling/ports.hpp"
#include "tiling/rounds.hpp"

namespace clf {
namespace {

bool hasDeepHalo(const Node& node, Dim axis, std::int64_t ranks) {
  constexpr std::int64_t mostSlabs = 4;
  const auto* dense = node.primitive.getIf<Dense>();
  if (dense == nullptr || dense->method != Method::Fft || dense->window.size[axis] == 1 || ranks == 1) return false;
  const std::int64_t length = node.shape[axis], slab = divideUp(length, ranks);
  return length > 1 && slab + dense->window.size[axis] - 1 >= std::min(length, mostSlabs * slab);
}

/// The window's axes go in two groups: that of the slabs after the others. So it is padded and cropped while it is
/// transposed, and thus whole on each rank.
class SpectralConvolution {
 public:
  SpectralConvolution(Dataflow& flow, const Node& node, Dim axis)
      : flow_(flow), node_(node), dense_(node.primitive.as<Dense>()) {
    Fourier others, own;
    for (const Dim dim : spatialDims) {
      if (dense_.window.size[dim] == 1) continue;
      // A fill other than 0 is not the same in a spectrum.
      const bool fills = dense_.border.mode[axis] == BorderMode::Constant && dense_.border.fill != 0;
      (dim == axis && !fills ? own : others).lengths[dim] =
          isPeriodic(dim) ? node.shape[dim] : nextQuickLength(paddedLength(dim));
    }
    for (const Fourier& group : {others, own}) {
      if (group != Fourier{}) groups_.push_back(group);
    }
    groups_.front().realToComplex = true;
  }

  NodeId add() {
    NodeId data = node_.operands.front(), weights = node_.operands.back();
    std::vector<Shape> shapes;
    for (const Fourier& group : groups_) {
      shapes.push_back(flow_[data].shape);
      data = forward(group, padded(group, data), 1);
      weights = forward(group, rolled(group, weights), 1 / points(group));
    }
    if (!dense_.flipped) weights = flow_.apply(Operation::Conj, {weights});
    data = flow_.apply(Operation::Multiply, {data, weights});
    for (std::size_t k = groups_.size(); k-- > 0;) data = inverse(groups_[k], data, shapes[k]);
    return data;
  }

 private:
  [[nodiscard]] bool isPeriodic(Dim dim) const {
    return dense_.border.mode[dim] == BorderMode::Wrap && dense_.window.size[dim] <= node_.shape[dim];
  }
  [[nodiscard]] std::int64_t paddedLength(Dim dim) const { return node_.shape[dim] + dense_.window.size[dim] - 1; }
  [[nodiscard]] static double points(const Fourier& group) {
    double product = 1;
    for (const std::int64_t length : group.lengths) product *= static_cast<double>(std::max<std::int64_t>(length, 1));
    return product;
  }
  NodeId zeroLike(NodeId array) { return flow_.convert(flow_.literal(0), flow_[array].type); }

  /// With all of every window, so that output `i` reads from `i` on.
  NodeId padded(const Fourier& group, NodeId array) {
    Shape shape = flow_[array].shape;
    for (const Dim dim : spatialDims) {
      if (group.axes()[dim] && !isPeriodic(dim)) shape[dim] = paddedLength(dim);
    }
    const NodeId fill = group.realToComplex ? flow_.constant(dense_.border.fill) : zeroLike(array);
    return extend(flow_, array, dense_.window.before, shape, dense_.border.mode, fill);
  }

  /// Along a periodic axis the weights go round, so that the one which meets an output's own element is first.
  NodeId rolled(const Fourier& group, NodeId weights) {
    Shape shape = flow_[weights].shape;
    Shift roll{.border = BorderMode::Wrap};
    for (const Dim dim : spatialDims) {
      if (!group.axes()[dim] || !isPeriodic(dim)) continue;
      shape[dim] = group.lengths[dim];
      roll.window.before[dim] = -(dense_.flipped ? reflected(dense_.window) : dense_.window).before[dim];
    }
    if (roll.window == Window{}) return weights;
    weights = extend(flow_, weights, {}, shape, BorderMode::Constant, zeroLike(weights));
    return flow_.add(roll, {weights}, flow_[weights].type, shape);
  }

  [[nodiscard]] static Shape withLengths(Shape shape, const Fourier& group) {
    for (const Dim dim : spatialDims) shape[dim] = group.axes()[dim] ? group.lengths[dim] : shape[dim];
    return shape;
  }

  NodeId forward(Fourier group, NodeId array, double gain) {
    Shape shape = withLengths(flow_[array].shape, group);
    if (group.realToComplex) shape[group.fastestAxis()] = shape[group.fastestAxis()] / 2 + 1;
    group.gain = gain;
    return flow_.add(group, {array}, flow_.workingComplex(), shape);
  }

  NodeId inverse(Fourier group, NodeId spectrum, const Shape& shape) {
    group.inverse = true;
    const Type type = group.realToComplex ? flow_.working() : flow_.workingComplex();
    const NodeId all = flow_.add(group, {spectrum}, type, withLengths(shape, group));
    Shift crop;
    for (const Dim dim : spatialDims) {
      if (group.axes()[dim] && dense_.flipped && !isPeriodic(dim))
        crop.window.before[dim] = 1 - dense_.window.size[dim];
    }
    return flow_[all].shape == shape ? all : flow_.add(crop, {all}, type, shape);
  }

  Dataflow& flow_;
  const Node& node_;
  const Dense& dense_;
  std::vector<Fourier> groups_;
};

}  // namespace

std::optional<Recipe> withSpectralConvolutions(const Recipe& recipe, Dim axis, std::int64_t ranks) {
  const Graph& graph = recipe.graph;
  if (hasChosenOverlap(graph.dataflow())) return {};
  Dataflow flow(graph.dataflow().working());
  std::vector<NodeId> numbers;
  while (numbers.size() < graph.dataflow().size()) {
    Node node = graph.dataflow()[numbers.size()];
    for (NodeId& operand : node.operands) operand = numbers[operand];
    flow.beginStage(node.stage);
    numbers.push_back(hasDeepHalo(node, axis, ranks)
                          ? SpectralConvolution(flow, node, axis).add()
                          : flow.add(std::move(node.primitive), std::move(node.operands), node.type, node.shape));
  }
  if (flow.size() == numbers.size()) return {};
  std::vector<Port> inputs = inputPortsOf(graph), outputs = outputPortsOf(graph);
  for (std::vector<Port>* ports : {&inputs, &outputs}) {
    for (Port& port : *ports) port.node = numbers[port.node];
  }
  return Recipe{graph.running(std::move(flow), inputs, outputs), recipe.planner};
}

}  // namespace clf
