#include "planner/planner.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/error.hpp"
#include "codegen/launch_builder.hpp"
#include "codegen/launch_order.hpp"
#include "codegen/place.hpp"
#include "ir/common_subgraphs.hpp"
#include "ir/exact_integers.hpp"
#include "ops/pointwise/copy.hpp"
#include "planner/axis_order.hpp"
#include "planner/chains/chains.hpp"
#include "planner/choice.hpp"
#include "planner/description.hpp"
#include "planner/fusion.hpp"
#include "planner/loop_planner.hpp"
#include "planner/memory.hpp"
#include "planner/pass_json.hpp"
#include "planner/precision.hpp"
#include "planner/riders.hpp"
#include "planner/siblings.hpp"

namespace clf {
namespace {

class Planner final : Solving {
 public:
  Planner(const Graph& graph, const DeviceFacts& device, const PlannerOptions& options)
      : graph_(graph),
        device_(device),
        options_(options),
        flow_(graph.dataflow()),
        fusion_(flow_),
        loops_(graph, flow_, fusion_, *this) {}

  Survey plan(std::string_view lastKey) && {
    for (std::size_t output = 0; output < graph_.outputs().size(); ++output) outputs_.push_back(outputNode(output));
    numbers_ = keepIntegersExact(flow_, outputs_);
    for (NodeId& output : outputs_) output = numbers_[output];
    std::ignore = shareCommonSubgraphs(flow_);
    renumber(fuseChains(flow_, outputs_, device_, options_));
    for (const ValueId input : graph_.inputs()) {
      if (!hasPackedRows(graph_.valueLayout(input))) flow_.noteUnpackedRows(numbers_[graph_.node(input)]);
    }
    renumber(joinSiblings(flow_, outputs_, device_, options_));
    loops_.solveAll(outputs_);
    for (std::size_t index = 0; index < outputs_.size(); ++index) {
      NodeId& output = outputs_[index];
      if (!loops_.tryToWriteOutput(index, output) && !fusion_.tryToWrite(output)) output = copy(output);
    }
    Schedule schedule;
    schedule.accessors = options_.accessors;
    for (std::size_t output = 0; output < outputs_.size(); ++output) {
      schedule.overwritesDirectly.push_back(protectInPlaceInput(output));
    }
    const Arrays arrays =
        placeArrays(graph_, flow_, fusion_.passes(), outputs_, loops_.memory(outputs_, !lastKey.empty()), schedule);
    std::vector<Decision> decisions;
    for (const Pass& pass : fusion_.passes()) {
      if (pass.decision && !pass.prepares) {
        if (!decisions.empty() && decisions.back().key == lastKey) break;
        decisions.emplace_back(*pass.decision).firstLaunch = schedule.launches.size();
      }
      std::vector<Launch>& launches = pass.prepares ? schedule.preparations : schedule.launches;
      launches.push_back(
          buildLaunch(pass, {flow_, arrays, device_, options_.longIndices, graph_.inputs().size()}, schedule.tables));
      launches.back().description = describePass(pass, graph_, flow_, arrays);
      launches.back().json = passJson(pass, flow_, arrays);
    }
    loops_.addTo(schedule, arrays);
    if (!lastKey.empty()) runLoopsOnce(schedule);
    for (Launch& launch : schedule.launches) {
      for (const ConstantSlot& slot : launch.constants)
        slot.write(launch.arguments, graph_.constants().value(slot.index));
    }
    return {std::move(schedule), std::move(decisions), std::move(flow_)};
  }

 private:
  void renumber(const std::vector<NodeId>& numbers) {
    for (NodeId& output : outputs_) output = numbers[output];
    for (NodeId& number : numbers_) number = numbers[number];
  }

  /// A node for this output alone, in the type and scale of its layout.
  NodeId outputNode(std::size_t output) {
    const ValueId value = graph_.outputs()[output].value;
    const Layout layout = graph_.outputLayout(output);
    const double gain = layout.rescale ? layout.white / graph_.valueLayout(value).white : 1;
    flow_.beginStage({});
    NodeId id = graph_.node(value);
    if (gain != 1) id = flow_.apply(Operation::Multiply, {id, flow_.constant(gain)});
    return flow_.add(Convert{}, {withTableIn(layout.type, id)}, layout.type, flow_[id].shape);
  }

  /// A look-up in a copied table is cheaper if the copy does the converting. Any other node comes back as it is.
  NodeId withTableIn(Type type, NodeId id) {
    const Node& node = flow_[id];
    if (!node.primitive.is<Lookup>()) return id;
    const Node& table = flow_[node.operands.front()];
    if (!table.primitive.is<Copy>()) return id;
    flow_.beginStage(node.stage);
    const NodeId converted = flow_.add(Copy{}, {flow_.convert(table.operands.front(), type)}, type, table.shape);
    const NodeId found = flow_.add(Lookup{}, {converted, node.operands.back()}, type, node.shape);
    flow_.beginStage({});
    return found;
  }

  // NOLINTNEXTLINE(misc-no-recursion): at most a spectrum of weights, and below it that of a chirp
  void solve(NodeId id, bool prepares) override {
    solved_.insert(id);
    flow_.beginStage(flow_[id].stage);
    const std::optional<NodeId> rest = tryToRide(flow_, fusion_, id, options_);
    std::vector<Pass> passes = chosenFor(rest.value_or(id));
    if (rest) passes.back().kernel.result = id;
    for (const Pass& pass : passes) {
      for (const NodeId needed : fusion_.fetchedFor(withWorkspaces(pass.kernel.reads, pass))) {
        // A node of the plan's own never runs in the bake, since formulas that follow it may fuse into its store.
        if (isUnsolved(needed)) solve(needed, !flow_.isLeftToReader(needed) && !dependsOnInput(needed));
      }
    }
    for (Pass& pass : passes) {
      pass.prepares = prepares;
      loops_.append(std::move(pass));
    }
  }

  const std::vector<Pass>& chosenFor(NodeId id) override {
    if (!chosen_.contains(id)) {
      chosen_[id] = chooseSolver(flow_, id, loops_.withNextValues(outputs_), device_, options_,
                                 [&](const Offer& offer) { return childCost(id, offer); });
    }
    return chosen_[id];
  }

  /// For one element of the parent. What is solved already, or runs when the plan is baked, costs nothing.
  double childCost(NodeId parent, const Offer& offer) {
    std::vector<NodeId> used;
    for (const Kernel& kernel : offer.kernels) {
      used.insert(used.end(), kernel.reads.begin(), kernel.reads.end());
      for (const Workspace& workspace : kernel.workspaces) used.push_back(workspace.node);
    }
    double work = 0;
    for (const NodeId child : fusion_.fetchedFor(used)) {
      if (child == parent || !isUnsolved(child) || flow_.isLeftToReader(child) || !dependsOnInput(child)) continue;
      const std::int64_t elements =
          std::max(flow_[child].shape.elements(), flow_.site(child).operand().shape.elements());
      work += chosenFor(child).front().decision->cost * static_cast<double>(elements) * loops_.runsFor(child, parent);
    }
    return work / static_cast<double>(flow_[parent].shape.elements());
  }

  /// A solver may leave nodes of its own, such as a spectrum, to other solvers.
  [[nodiscard]] bool isUnsolved(NodeId id) const override {
    return needsSolver(flow_[id].primitive) && !solved_.contains(id);
  }

  /// What other passes make counts as input, since they run at each enqueue. So do the plan's constants.
  [[nodiscard]] bool dependsOnInput(NodeId id) const override {
    const auto isTable = [&](NodeId leaf) { return flow_[leaf].primitive.is<Table>(); };
    bool varies = false;
    flow_.walk({id}, [&](NodeId each) {
      varies = varies || flow_[each].primitive.is<PlanConstant>();
      return !varies;
    });
    return varies || !std::ranges::all_of(fusion_.fetchedFor(flow_[id].operands), isTable);
  }

  /// A new last pass that computes and writes the node; returns the node written.
  NodeId copy(NodeId id) {
    flow_.beginStage({});
    const NodeId copied = flow_.add(Copy{}, {id}, flow_[id].type, flow_[id].shape);
    solve(copied, false);
    fusion_.tryToWrite(copied);
    return copied;
  }

  /// Sends an output through scratch if it would overwrite input that is still to be read. Says whether it instead
  /// overwrites each element just after reading it.
  bool protectInPlaceInput(std::size_t output) {
    const std::optional<std::size_t> input = graph_.outputs()[output].inPlaceOver;
    if (!input) return false;
    const ValueId value = graph_.inputs()[*input];
    const NodeId source = numbers_[graph_.node(value)];
    const auto reads = [&](const Pass& pass) { return std::ranges::find(pass.fetched, source) != pass.fetched.end(); };
    const auto fromWriter = std::span(fusion_.passes()).subspan(fusion_.writer(outputs_[output]));
    if (std::ranges::none_of(fromWriter, reads)) return false;

    const Node& written = flow_[outputs_[output]];
    const Kernel& writer = fromWriter.front().kernel;
    const auto followsSource = [&](NodeId id) { return followsElementwise(flow_, id, source); };
    const auto isStoredInPlace = [&](NodeId id) {
      return followsSource(id) && followsElementwise(flow_, id, writer.result);
    };
    const bool staysInPlace = written.primitive.is<Copy>()
                                  ? followsSource(written.operands.front())
                                  : writer.storesWhereItLoads && std::ranges::all_of(writer.reads, followsSource) &&
                                        std::ranges::all_of(fromWriter.front().written, isStoredInPlace);
    if (std::ranges::none_of(fromWriter.subspan(1), reads) && staysInPlace && !options_.accessors.any() &&
        sameAddresses(graph_.valueLayout(value), graph_.outputLayout(output))) {
      return true;
    }
    outputs_[output] = copy(outputs_[output]);
    return false;
  }

  const Graph& graph_;
  const DeviceFacts& device_;
  const PlannerOptions& options_;
  Dataflow flow_;
  Fusion fusion_;
  LoopPlanner loops_;
  std::vector<NodeId> outputs_;
  std::vector<NodeId> numbers_;  ///< For each node of the graph, that of `flow_`.
  std::set<NodeId> solved_;
  std::map<NodeId, std::vector<Pass>> chosen_;
};

Survey surveyInMemoryOrder(const Graph& graph, const DeviceFacts& device, const PlannerOptions& options,
                           std::string_view lastKey) {
  // A forced solver might decline a window that is turned.
  const auto reordered = options.forcedSolvers.empty() ? inMemoryOrder(graph, device) : std::nullopt;
  Survey survey = Planner(reordered ? reordered->graph : graph, device, options).plan(lastKey);
  for (Launch& launch : survey.schedule.launches) launch.description += reordered ? reordered->note : "";
  return survey;
}

}  // namespace

Survey surveyPlan(const Graph& graph, const DeviceFacts& device, const PlannerOptions& options,
                  std::string_view lastKey) {
  graph.checkHasOutputs();
  if (lacksPrecision(device, graph))
    return surveyInMemoryOrder(withoutDoubleArithmetic(graph, device), device, options, lastKey);
  return surveyInMemoryOrder(graph, device, options, lastKey);
}

Schedule makeSchedule(const Graph& graph, const DeviceFacts& device, const PlannerOptions& options) {
  return surveyPlan(graph, device, options).schedule;
}

}  // namespace clf
