#include "distributed/transposes.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "codegen/kernel.hpp"
#include "ir/common_subgraphs.hpp"
#include "ir/loops.hpp"
#include "ir/views.hpp"
#include "ops/fourier/fourier.hpp"
#include "tiling/step_inputs.hpp"

namespace clf {
namespace {

/// The dimensions of which a node computes only whole lines.
PerDim<bool> wholeAxesOf(const Site& site) {
  PerDim<bool> whole{};
  const Node& node = site.node;
  if (const auto* fourier = node.primitive.getIf<Fourier>()) {
    for (const Dim dim : cuttableDims) whole[dim] = fourier->lengths[dim] > 1;
  } else if (needsSolver(node.primitive) && !node.operands.empty() && site.operand().shape == node.shape) {
    IndexBox first;
    first.fill(IndexSet({0, 1}));
    const IndexBox computed = boundsOf(site, first).result;
    for (const Dim dim : cuttableDims) whole[dim] = node.shape[dim] > 1 && computed[dim].size() == node.shape[dim];
  }
  return whole;
}

bool hasWholeAxes(const Dataflow& flow) {
  for (NodeId id = 0; id < flow.size(); ++id) {
    if (wholeAxesOf(flow.site(id)) != PerDim<bool>{}) return true;
  }
  return false;
}

class TransposeSplitter {
 public:
  TransposeSplitter(SlabCourse& course, std::span<const Placement> given, const Rounds::Step& step)
      : course_(course), given_(given), step_(step), graph_(step.recipe.graph), flow_(graph_.dataflow().working()) {}

  /// False, with no step added, if the step needs no transpose.
  bool split() && {
    Dataflow whole = graph_.dataflow();
    std::vector<NodeId> roots = exactResults(graph_, whole);
    const std::vector<NodeId> standIns = shareCommonSubgraphs(whole);
    for (NodeId& root : roots) root = standIns[root];
    std::set<NodeId> nodes;
    whole.walk(roots, [&](NodeId id) { return nodes.insert(id).second; });
    std::map<NodeId, NodeId> numbers;
    for (const NodeId id : nodes) {
      Node node = whole[id];
      for (NodeId& operand : node.operands) operand = numbers.at(operand);
      numbers[id] = take(std::move(node));
    }
    for (std::size_t output = 0; output < roots.size(); ++output) {
      addResult(numbers.at(roots[output]), step_.outputs[output],
                graph_.valueLayout(graph_.outputs()[output].value).white);
    }
    const auto isAlongMain = [&](std::size_t array) { return course_.arrays[array].axis == mainAxis(); };
    if (results_.size() == 1 && results_.begin()->first == StepKey{0, mainAxis()} &&
        std::ranges::all_of(step_.outputs, isAlongMain)) {
      return false;
    }
    addSteps();
    return true;
  }

 private:
  /// Where a node is computed.
  struct Home {
    std::optional<Dim> axis{};  ///< Without one, any rank can compute any part of it.
    std::size_t level = 0;      ///< The transposes before it.
    bool inStencil = false;     ///< It is part of a formula over neighbours, and so cannot be held.
  };
  struct Result {
    NodeId node = 0;
    std::size_t array = 0;
    double white = 1;
  };
  using StepKey = std::pair<std::size_t, Dim>;

  [[nodiscard]] Dim mainAxis() const { return given_.front().axis; }

  NodeId add(Node node, std::optional<Dim> axis) {
    Home home{axis, 0, node.primitive.is<Neighbour>()};
    for (const NodeId operand : node.operands) {
      home.level = std::max(home.level, homes_[operand].level);
      home.inStencil = home.inStencil || (homes_[operand].inStencil && isPointwise(node.primitive));
    }
    homes_.push_back(home);
    flow_.beginStage(node.stage);
    return flow_.add(std::move(node.primitive), std::move(node.operands), node.type, node.shape);
  }

  NodeId addSource(std::size_t array, std::size_t level) {
    const Placement& placement = course_.arrays[array];
    const bool isDivided = placement.length() > 1 && !placement.isEverywhere();
    const NodeId source = add({Source{array}, {}, placement.layout.type, placement.layout.shape},
                              isDivided ? std::optional(placement.axis) : std::nullopt);
    homes_[source].level = level;
    return source;
  }

  void addResult(NodeId node, std::size_t array, double white) {
    Placement& placement = course_.arrays[array];
    const Home& home = homes_[node];
    if (placement.held.empty()) placement = placeLike(given_, placement.layout, home.axis.value_or(mainAxis()));
    results_[{home.level, home.axis.value_or(placement.axis)}].push_back({node, array, white});
  }

  /// The source through which later steps read the node, from slabs along the axis.
  NodeId hold(NodeId id, Dim axis) {
    if (const auto found = held_.find({id, axis}); found != held_.end()) return found->second;
    Layout layout = denseLayout(flow_[id].type, flow_[id].shape);
    // With that axis slowest, each rank's part of a portion is one run of memory. Kernels need x to stay the fastest.
    if (axis != X) {
      layout.strides[axis] = layout.shape.elements();
      layout = packedLike(layout, layout.shape);
    }
    course_.arrays.push_back(placeLike(given_, layout, axis));
    addResult(id, course_.arrays.size() - 1, layout.white);
    return held_[{id, axis}] = addSource(course_.arrays.size() - 1, homes_[id].level + 1);
  }

  /// The same values for a reader that is divided along the axis.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as a formula
  NodeId along(NodeId id, Dim axis) {
    const Home home = homes_[id];
    if (home.axis.value_or(axis) == axis) return id;
    // To pad or roll along an axis takes no halo once that is whole.
    const Site site = flow_.site(id);
    const bool goesLater = site.node.primitive.is<Shift>() && staysAlong(site, axis) &&
                           site.operand().shape[*home.axis] <= site.node.shape[*home.axis];
    // An array that is broadcast stays where it is, and its readers fetch it as a halo.
    const bool travels = site.node.shape[*home.axis] > 1 && site.node.shape[axis] > 1;
    if (!home.inStencil && !goesLater) return hold(id, travels ? axis : *home.axis);
    if (const auto found = held_.find({id, axis}); found != held_.end()) return found->second;
    Node node = flow_[id];
    for (NodeId& operand : node.operands) operand = along(operand, axis);
    return held_[{id, axis}] = add(std::move(node), axis);
  }

  /// That of the operand which it would cost most to move.
  [[nodiscard]] std::optional<Dim> axisOfOperands(const Node& node) const {
    if (node.operands.empty()) return {};
    const auto weight = [&](NodeId id) {
      const Home& home = homes_[id];
      return std::tuple(home.axis.has_value(), flow_[id].shape[home.axis.value_or(Batch)] > 1,
                        flow_[id].shape.elements(), home.level);
    };
    return homes_[std::ranges::max(node.operands, {}, weight)].axis;
  }

  /// Where a transpose of this shape should lead, among the allowed dimensions: to the axis of a given array if that
  /// occupies all ranks, or else to the slowest that divides about evenly.
  [[nodiscard]] std::optional<Dim> otherAxis(const Shape& shape, PerDim<bool> allowed) const {
    constexpr double evenEnough = 1.13;
    const std::int64_t ranks = std::ssize(given_.front().held);
    const auto cost = [&](Dim dim) {
      const std::int64_t thickest = divideUp(shape[dim], ranks);
      const double imbalance = static_cast<double>(thickest * ranks) / static_cast<double>(shape[dim]);
      const bool isGiven = imbalance < 2 && std::ranges::count(given_, dim, &Placement::axis) > 0;
      return std::pair(!isGiven, std::max(imbalance, evenEnough));
    };
    std::optional<Dim> best;
    for (const Dim dim : cuttableDims) {
      if (allowed[dim] && shape[dim] > 1 && (!best || cost(dim) < cost(*best))) best = dim;
    }
    return best;
  }

  [[nodiscard]] std::optional<Dim> otherAxis(const Shape& shape, Dim current) const {
    PerDim<bool> allowed{true, true, true, true, false};
    allowed[current] = false;
    return otherAxis(shape, allowed);
  }

  NodeId take(Node node) {
    if (const auto* source = node.primitive.getIf<Source>()) return addSource(step_.inputs[source->input], 0);
    std::optional<Dim> axis = axisOfOperands(node);
    PerDim<bool> whole = wholeAxesOf({flow_, node});
    if (const Dim current = axis.value_or(mainAxis()); whole[current] && given_.front().held.size() > 1) {
      if (node.primitive.is<Fourier>() && canSplit(node, current)) return splitTransform(node, current);
      for (bool& each : whole) each = !each;
      if (const std::optional<Dim> other = otherAxis(node.shape, whole)) axis = other;
    }
    if (!axis) return add(std::move(node), {});
    for (NodeId& operand : node.operands) operand = along(operand, *axis);
    if (const auto* permute = node.primitive.getIf<Permute>()) {
      if (const Dim moved = inverse(permute->order)[*axis]; moved != Channel) axis = moved;
    }
    return add(std::move(node), axis);
  }

  /// The shape in which the transform is as short as at any of its stages.
  [[nodiscard]] Shape leastShape(const Node& node) const {
    Shape shape = node.shape;
    for (const Dim dim : allDims) shape[dim] = std::min(shape[dim], flow_[node.operands.front()].shape[dim]);
    return shape;
  }

  [[nodiscard]] bool canSplit(const Node& node, Dim current) const {
    return leastShape(node)[current] > 1 && otherAxis(leastShape(node), current);
  }

  /// Of the axes that are `left`, those to transform before the slabs go from `current` to `next`. An inverse does as
  /// few as it can, and so mirrors the forward transform, with which it may fuse. Real values come first or last.
  [[nodiscard]] static PerDim<bool> axesBefore(const Fourier& fourier, const PerDim<bool>& left, Dim current,
                                               Dim next) {
    const Dim halved = fourier.realToComplex ? fourier.fastestAxis() : Channel;
    PerDim<bool> now{};
    for (const Dim dim : cuttableDims)
      now[dim] = left[dim] && (fourier.inverse ? dim == next && dim != halved : dim != current && current != halved);
    return now;
  }

  NodeId splitTransform(const Node& node, Dim current) {
    const auto& fourier = node.primitive.as<Fourier>();
    NodeId id = node.operands.front();
    PerDim<bool> left = fourier.axes();
    while (left[current]) {
      const Dim next = otherAxis(leastShape(node), current).value_or(current);
      const PerDim<bool> now = axesBefore(fourier, left, current, next);
      for (const Dim dim : cuttableDims) left[dim] = left[dim] && !now[dim];
      if (now != PerDim<bool>{}) id = add(partOfTransform(node, id, now, false), current);
      id = along(id, current = next);
    }
    return add(partOfTransform(node, id, left, true), current);
  }

  [[nodiscard]] Node partOfTransform(Node node, NodeId operand, const PerDim<bool>& axes, bool isLast) const {
    Fourier part = node.primitive.as<Fourier>();
    part.realToComplex = part.realToComplex && axes[part.fastestAxis()];
    for (const Dim dim : cuttableDims) {
      if (axes[dim]) continue;
      part.lengths[dim] = 0;
      node.shape[dim] = flow_[operand].shape[dim];
    }
    if (!isLast) part.gain = 1;
    if (!isLast && !part.cosine) node.type = flow_.workingComplex();
    return {part, {operand}, node.type, node.shape, node.stage};
  }

  /// From the last to the first, since each may ask earlier ones for more results.
  void addSteps() {
    const auto first = std::ssize(course_.rounds.steps);
    while (!results_.empty()) {
      const auto last = results_.extract(std::prev(results_.end()));
      course_.rounds.steps.insert(course_.rounds.steps.begin() + first, stepFor(last.mapped(), last.key().first));
      course_.axes.insert(course_.axes.begin() + first, last.key().second);
    }
  }

  Rounds::Step stepFor(const std::vector<Result>& results, std::size_t level) {
    // What took a pass of its own in an earlier step is not computed again.
    const auto isEarlier = [&](NodeId id) {
      return needsSolver(flow_[id].primitive) && homes_[id].axis && homes_[id].level < level;
    };
    std::set<NodeId> nodes;
    for (const Result& result : results)
      flow_.walk({result.node}, [&](NodeId id) { return nodes.insert(id).second && !isEarlier(id); });

    Dataflow flow(flow_.working());
    StepInputs inputs;
    std::vector<std::size_t> outputs;
    std::vector<Port> outputPorts;
    const auto source = [&](std::size_t array) { return inputs.sourceOf(flow, array, course_.arrays[array].layout); };
    std::ranges::for_each(step_.inputs, source);
    std::map<NodeId, NodeId> numbers;
    for (const NodeId id : nodes) {
      Node node = flow_[isEarlier(id) ? hold(id, homes_[id].axis.value_or(Batch)) : id];
      for (NodeId& operand : node.operands) operand = numbers.at(operand);
      flow.beginStage(node.stage);
      numbers[id] = node.primitive.is<Source>()
                        ? source(node.primitive.as<Source>().input)
                        : flow.add(std::move(node.primitive), std::move(node.operands), node.type, node.shape);
    }
    outputPorts.reserve(results.size());
    for (const auto& [node, array, white] : results)
      outputPorts.push_back({numbers.at(node), course_.arrays[outputs.emplace_back(array)].layout, white});
    return {{graph_.running(std::move(flow), inputs.ports, outputPorts), step_.recipe.planner}, inputs.arrays, outputs};
  }

  SlabCourse& course_;
  std::span<const Placement> given_;
  const Rounds::Step& step_;
  const Graph& graph_;
  Dataflow flow_;  ///< Of all steps. A Source has the number of its array in the course.
  std::vector<Home> homes_;
  std::map<std::pair<NodeId, Dim>, NodeId> held_;
  std::map<StepKey, std::vector<Result>> results_;
};

}  // namespace

void addTransposedSteps(SlabCourse& course, std::span<const Placement> given, const Rounds::Step& step) {
  const Dim axis = given.front().axis;
  const Dataflow& flow = step.recipe.graph.dataflow();
  const auto liesAcross = [&](const Placement& array) { return !array.held.empty() && array.axis != axis; };
  if (!hasLoops(flow) && (hasWholeAxes(flow) || std::ranges::any_of(course.arrays, liesAcross)) &&
      TransposeSplitter(course, given, step).split()) {
    course.transposes = true;
    return;
  }
  for (const std::size_t output : step.outputs) {
    Placement& array = course.arrays[output];
    if (array.held.empty()) array = placeLike(given, array.layout, axis);
  }
  course.rounds.steps.push_back(step);
  course.axes.push_back(axis);
}

}  // namespace clf
