#include "tiling/held_steps.hpp"

#include <algorithm>
#include <bitset>
#include <map>
#include <utility>

#include "ir/common_subgraphs.hpp"
#include "ir/formula.hpp"
#include "ir/loop_nest.hpp"
#include "ops/coordinates/coordinates.hpp"
#include "ops/distance/distance.hpp"
#include "ops/label/label.hpp"
#include "ops/transpose/transpose.hpp"
#include "tiling/kept_boxes.hpp"
#include "tiling/ports.hpp"

namespace clf {
namespace {

Port densePort(const Dataflow& flow, NodeId id) {
  const Layout layout = denseLayout(flow[id].type, flow[id].shape);
  return {id, layout, layout.white};
}

/// No longer once that pass is held, so the plans of the steps are not split again.
bool followsFirstDistancePass(const Site& site) {
  if (!site.node.primitive.is<Distance>()) return false;
  const auto* earlier = site.operand().primitive.getIf<Distance>();
  return earlier != nullptr && earlier->axes.size() == 1;
}

bool mayBeStep(const Site& site) {
  return seamAxis(site.node) || site.node.primitive.is<Coordinates>() || followsFirstDistancePass(site);
}

/// Gets the nodes in order, and tells where one would leave a tile nothing to cut, together with those before it.
class WholeAxes {
 public:
  bool operator()(const Site& site) {
    if (site.node.operands.empty()) return false;
    const Dims own = neededForAnElement(site), all = longDims(site.operand().shape);
    Dims& before = whole_[&site.operand()];
    const bool holdsOperand = own != all && before != all && (own | before) == all;
    if (holdsOperand) before.reset();
    Dims& after = whole_[&site.node] = own;
    for (std::size_t k = 0; k < site.node.operands.size(); ++k) after |= whole_[&site.operand(k)];
    const Primitive& kind = site.node.primitive;
    if (kind.is<Permute>() || kind.is<Reshape>() || kind.is<Transpose>()) after = rearranged(site, before);
    after &= longDims(site.node.shape);
    return holdsOperand;
  }

 private:
  using Dims = std::bitset<allDims.size()>;

  static Dims longDims(const Shape& shape) {
    Dims dims;
    for (const Dim dim : cuttableDims) dims[dim] = shape[dim] > 1;
    return dims;
  }

  /// Of the first operand, for this box of the result.
  static Dims neededWhole(const Site& site, const IndexBox& box) {
    const IndexBox needed = boundsOf(site, box).operands.front().box;
    Dims dims = longDims(site.operand().shape);
    for (const Dim dim : cuttableDims) dims[dim] = dims[dim] && needed[dim].size() == site.operand().shape[dim];
    return dims;
  }

  static Dims neededForAnElement(const Site& site) {
    if (isPointwise(site.node.primitive)) return {};
    IndexBox element;
    for (const Dim dim : allDims) element[dim].add({0, 1});
    return neededWhole(site, element);
  }

  /// The axes of a view along which a cut would cut only such axes of its operand as are `whole`.
  static Dims rearranged(const Site& view, const Dims& whole) {
    Dims dims;
    for (const Dim dim : cuttableDims) {
      IndexBox slice = wholeBox(view.node.shape);
      slice[dim] = IndexSet({0, 1});
      dims[dim] = (neededWhole(view, slice) | whole) == longDims(view.operand().shape);
    }
    return dims;
  }

  std::map<const Node*, Dims> whole_;
};

/// Copies a dataflow node by node, with a held array in the place of each node that the host completes.
class StepSplitter {
 public:
  explicit StepSplitter(const Recipe& recipe) : recipe_(recipe), flow_(recipe.graph.dataflow().working()) {}

  /// `whole` is the recipe's dataflow or a rewrite of it, and `roots` are what the outputs store.
  std::optional<HeldSteps> split(Dataflow whole, std::vector<NodeId> roots,
                                 const std::function<bool(const Site&)>& isTaken) && {
    const Graph& graph = recipe_.graph;
    const std::vector<NodeId> standIns = shareCommonSubgraphs(whole);
    for (NodeId& root : roots) root = standIns[root];
    const LoopNest nest(whole, roots);

    std::vector<NodeId> numbers(whole.size());
    for (const ValueId input : graph.inputs()) {
      numbers[graph.node(input)] = addSource(graph.valueLayout(input));
    }
    for (const NodeId id : nest.nodes()) {
      Node node = whole[id];
      if (node.primitive.is<Source>()) continue;
      for (NodeId& operand : node.operands) operand = numbers[operand];
      flow_.beginStage(node.stage);
      const bool taken = !nest.scopeOf(id) && isTaken(whole.site(id));
      const bool isCompletedOnHost = taken && (seamAxis(node) || node.primitive.is<Coordinates>());
      if (taken && !isCompletedOnHost) node.operands.front() = numbers[whole[id].operands.front()] = holdOperand(node);
      numbers[id] = isCompletedOnHost ? addStep(node) : flow_.add(node.primitive, node.operands, node.type, node.shape);
    }
    if (steps_.empty()) return {};

    std::vector<Port> outputs = outputPortsOf(graph);
    for (std::size_t output = 0; output < outputs.size(); ++output) outputs[output].node = numbers[roots[output]];
    Recipe last = recipeFor(outputs);
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      if (const auto input = graph.outputs()[output].inPlaceOver) {
        last.graph.setInPlace(output, last.graph.inputs()[*input]);
      }
    }
    return HeldSteps{std::move(steps_), std::move(held_), std::move(last)};
  }

 private:
  NodeId addSource(const Layout& layout) {
    inputs_.push_back({flow_.add(Source{inputs_.size()}, {}, layout.type, layout.shape), layout, layout.white});
    return inputs_.back().node;
  }

  std::size_t hold(Type type, const Shape& shape) {
    addSource(held_.emplace_back(denseLayout(type, shape)));
    return held_.size() - 1;
  }

  [[nodiscard]] Recipe recipeFor(std::span<const Port> outputs) const {
    return {recipe_.graph.running(flow_, inputs_, outputs), recipe_.planner};
  }

  /// Returns what stands for the node's first operand.
  NodeId holdOperand(const Node& node) {
    const Port operand = densePort(flow_, node.operands.front());
    HeldSteps::Step step{.making = recipeFor({&operand, 1}), .node = node};
    step.operand = hold(operand.layout.type, operand.layout.shape);
    steps_.push_back(std::move(step));
    return inputs_.back().node;
  }

  /// Returns what stands for the node.
  NodeId addStep(const Node& node) {
    HeldSteps::Step step{.making = {}, .node = node};
    const NodeId operand = node.operands.front();
    if (!masks_.contains(operand)) {
      const bool isBytes = flow_[operand].type == Type::U8;
      const Port mask =
          densePort(flow_, isBytes ? operand : flow_.convert((Formula(flow_, operand) != 0).node(), Type::U8));
      step.making = recipeFor({&mask, 1});
      masks_[operand] = hold(Type::U8, mask.layout.shape);
    }
    step.operand = masks_[operand];
    step.result = hold(node.primitive.is<Label>() ? Type::U32 : node.type, node.shape);
    steps_.push_back(std::move(step));
    return flow_.convert(inputs_.back().node, node.type);
  }

  const Recipe& recipe_;
  Dataflow flow_;
  std::vector<Port> inputs_;
  std::vector<Layout> held_;
  std::vector<HeldSteps::Step> steps_;
  std::map<NodeId, std::size_t> masks_;
};

}  // namespace

std::optional<Dim> seamAxis(const Node& node) {
  const auto* label = node.primitive.getIf<Label>();
  const auto* axis = std::ranges::find_if(spatialDims, [&](Dim dim) { return node.shape[dim] > 1; });
  if (label == nullptr || label->cutAxis || axis == spatialDims.end()) return {};
  if (label->result == Label::Result::Filled && !label->connectivity.crosses(*axis)) return {};
  return *axis;
}

std::optional<HeldSteps> splitAtObjects(const Recipe& recipe, const std::function<bool(const Site&)>& isTaken) {
  const Dataflow& flow = recipe.graph.dataflow();
  std::vector<NodeId> roots;
  for (const Output& output : recipe.graph.outputs()) roots.push_back(recipe.graph.node(output.value));
  for (NodeId id = 0; id < flow.size(); ++id) {
    if (!mayBeStep(flow.site(id))) continue;
    return StepSplitter(recipe).split(flow, roots, [&](const Site& site) { return mayBeStep(site) && isTaken(site); });
  }
  return {};
}

std::optional<HeldSteps> splitAtWholeAxes(const Recipe& recipe) {
  Dataflow flow = recipe.graph.dataflow();
  std::vector<NodeId> roots = exactResults(recipe.graph, flow);
  return StepSplitter(recipe).split(std::move(flow), std::move(roots), WholeAxes());
}

Recipe labellingOfTiles(const Recipe& recipe, const Node& label, const Shape& part) {
  Label ofTiles = label.primitive.as<Label>();
  ofTiles.cutAxis = seamAxis(label);
  if (ofTiles.result == Label::Result::Filled) ofTiles.result = Label::Result::Background;
  Dataflow flow(recipe.graph.dataflow().working());
  const Port mask = densePort(flow, flow.add(Source{0}, {}, Type::U8, part));
  flow.beginStage(label.stage);
  const Port labels = densePort(flow, flow.add(ofTiles, {mask.node}, Type::U32, part));
  return {recipe.graph.running(std::move(flow), {&mask, 1}, {&labels, 1}), recipe.planner};
}

}  // namespace clf
