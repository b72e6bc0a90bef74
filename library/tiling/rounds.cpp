#include "tiling/rounds.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "ir/common_subgraphs.hpp"
#include "ir/loop_nest.hpp"
#include "ir/loops.hpp"
#include "tiling/step_inputs.hpp"

namespace clf {
namespace {

class RoundSplitter {
 public:
  RoundSplitter(const Recipe& recipe, std::int64_t length)
      : recipe_(recipe), graph_(recipe.graph), length_(length), flow_(graph_.dataflow()) {}

  Rounds split() && {
    std::vector<NodeId> roots = exactResults(graph_, flow_);
    const std::vector<NodeId> standIns = shareCommonSubgraphs(flow_);
    for (const ValueId input : graph_.inputs()) arrays_.push_back(graph_.valueLayout(input));
    for (NodeId id = 0; id < flow_.size(); ++id) {
      if (const auto* source = flow_[id].primitive.getIf<Source>()) arrayOf_[id] = source->input;
    }
    Results outputs;
    for (NodeId& root : roots) {
      root = standIns[root];
      arrays_.push_back(graph_.outputLayout(outputs.size()));
      outputs.emplace_back(root, arrays_.size() - 1);
    }
    dropUnusedCarries(flow_, roots);
    nest_ = LoopNest(flow_, roots);
    splitLoopsOf({}, 1);
    addStep(outputs, 1);
    Graph& last = rounds_.steps.back().recipe.graph;
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      if (const auto input = graph_.outputs()[output].inPlaceOver) last.setInPlace(output, last.inputs()[*input]);
    }
    return std::move(rounds_);
  }

 private:
  /// Nodes, and the arrays that they go to.
  using Results = std::vector<std::pair<NodeId, std::size_t>>;

  /// A loop that a step runs for fewer iterations, and the arrays that its Carried nodes then start from.
  struct Round {
    NodeId repeat = 0;
    std::int64_t count = 0;
    std::map<NodeId, std::size_t> starts{};
  };

  [[nodiscard]] bool anyLoopIn(NodeId repeat, const auto& holds) const {
    return std::ranges::any_of(nest_.nodes(), [&](NodeId id) {
      return flow_[id].primitive.is<Repeat>() && nest_.isInside(id, repeat) && holds(id);
    });
  }

  [[nodiscard]] bool staysWhole(NodeId repeat) const {
    const auto endsEarly = [&](NodeId id) { return untilOf(flow_[id]).has_value(); };
    if (flow_[repeat].primitive.as<Repeat>().overlap) return true;
    return length_ > 1 && flow_[repeat].primitive.as<Repeat>().innermostCount <= length_ && !endsEarly(repeat) &&
           !anyLoopIn(repeat, endsEarly);
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as loops nest
  void splitLoopsOf(Scope scope, std::int64_t runs) {
    for (const NodeId id : nest_.nodes()) {
      if (flow_[id].primitive.is<Repeat>() && nest_.scopeOf(id) == scope && !staysWhole(id)) splitLoop(id, runs);
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as loops nest
  void splitLoop(NodeId repeat, std::int64_t runs) {
    Rounds::Loop loop{.count = flow_[repeat].primitive.as<Repeat>().count};
    Round round{repeat};
    Results before = invariantsToHold(repeat), results;
    const std::size_t invariants = before.size();
    std::map<NodeId, std::size_t> after;
    for (const auto& [carried, next] : carriesOf(flow_[repeat])) {
      const std::size_t current = hold(carried), other = hold(carried);
      loop.swaps.emplace_back(current, other);
      before.emplace_back(flow_[carried].operands.front(), round.starts[carried] = current);
      results.emplace_back(next, other);
      after[next] = current;
    }
    if (!before.empty()) addStep(before, runs);
    arrayOf_.insert(before.begin(), before.begin() + static_cast<std::ptrdiff_t>(invariants));
    for (const NodeId result : nest_.finalsOf(repeat)) {
      const NodeId value = flow_[result].operands.back();
      if (!after.contains(value)) results.emplace_back(value, after[value] = hold(value));
    }

    const std::optional<NodeId> until = untilOf(flow_[repeat]);
    if (length_ == 1 || until || anyLoopIn(repeat, [](NodeId) { return true; })) {
      arrayOf_.insert(round.starts.begin(), round.starts.end());
      if (until) results.emplace_back(*until, loop.until.emplace(hold(*until)));
      loop.begin = rounds_.steps.size();
      splitLoopsOf(repeat, runs * loop.count);
      addStep(results, runs * loop.count);
      close(loop);
    } else {
      addRounds(std::move(loop), std::move(round), std::move(results), runs);
    }
    for (const NodeId result : nest_.finalsOf(repeat)) arrayOf_[result] = after.at(flow_[result].operands.back());
  }

  /// As many full rounds as there are, and one of what is left.
  void addRounds(Rounds::Loop loop, Round round, Results results, std::int64_t runs) {
    for (auto& result : results) {
      const Node& value = flow_[result.first];
      result.first = flow_.add(Final{}, {round.repeat, result.first}, value.type, value.shape);
    }
    const std::int64_t all = loop.count;
    for (const auto& [rounds, count] : {std::pair(all / length_, length_), std::pair(std::int64_t{1}, all % length_)}) {
      if (rounds == 0 || count == 0) continue;
      loop.begin = rounds_.steps.size();
      loop.count = rounds;
      round.count = count;
      addStep(results, runs * rounds, &round);
      close(loop);
    }
  }

  void close(const Rounds::Loop& loop) { rounds_.loops.emplace_back(loop).end = rounds_.steps.size(); }

  /// What takes a pass of its own is computed once. Pointwise stages are computed again in each round.
  Results invariantsToHold(NodeId repeat) {
    const std::set<NodeId> invariants = nest_.invariantsOf(flow_, repeat);
    Results results;
    flow_.walk({invariants.begin(), invariants.end()}, [&](NodeId id) {
      const Primitive& primitive = flow_[id].primitive;
      if (isPointwise(primitive)) return true;
      if (!arrayOf_.contains(id) && !primitive.is<Table>()) results.emplace_back(id, hold(id));
      return false;
    });
    return results;
  }

  std::size_t hold(NodeId like) {
    arrays_.push_back(rounds_.held.emplace_back(denseLayout(flow_[like].type, flow_[like].shape)));
    return arrays_.size() - 1;
  }

  /// The nodes that a step computes or reads.
  [[nodiscard]] std::set<NodeId> nodesFor(const Results& results, const Round* round) const {
    std::vector<NodeId> roots(results.size());
    std::ranges::transform(results, roots.begin(), &Results::value_type::first);
    std::set<NodeId> nodes;
    flow_.walk(std::move(roots), [&](NodeId id) {
      nodes.insert(id);
      return !arrayOf_.contains(id) && (round == nullptr || !round->starts.contains(id));
    });
    return nodes;
  }

  void addStep(const Results& results, std::int64_t runs, const Round* round = nullptr) {
    Dataflow flow(flow_.working());
    StepInputs inputs;
    std::vector<std::size_t> outputs;
    std::vector<Port> outputPorts;
    const auto source = [&](std::size_t array) { return inputs.sourceOf(flow, array, arrays_[array]); };
    // The plan's inputs keep their numbers, for messages and for outputs in place.
    for (std::size_t input = 0; input < graph_.inputs().size(); ++input) source(input);

    std::int64_t iterations = 1;
    std::map<NodeId, NodeId> numbers;
    for (const NodeId id : nodesFor(results, round)) {
      if (arrayOf_.contains(id)) {
        numbers[id] = source(arrayOf_[id]);
        continue;
      }
      Node node = flow_[id];
      const bool starts = round != nullptr && round->starts.contains(id);
      for (NodeId& operand : node.operands) operand = starts ? source(round->starts.at(id)) : numbers.at(operand);
      if (node.primitive.is<Repeat>()) {
        auto& repeat = node.primitive.change<Repeat>();
        if (round != nullptr && id == round->repeat) repeat.count = repeat.innermostCount = round->count;
        iterations = std::max(iterations, repeat.innermostCount);
      }
      flow.beginStage(node.stage);
      numbers[id] = flow.add(std::move(node.primitive), std::move(node.operands), node.type, node.shape);
    }
    for (const auto& [node, array] : results) {
      const std::size_t output = array - graph_.inputs().size();
      const Layout& own =
          output < graph_.outputs().size() ? graph_.valueLayout(graph_.outputs()[output].value) : arrays_[array];
      outputPorts.push_back({numbers.at(node), arrays_[outputs.emplace_back(array)], own.white});
    }
    rounds_.steps.push_back({{graph_.running(std::move(flow), inputs.ports, outputPorts), recipe_.planner},
                             std::move(inputs.arrays),
                             std::move(outputs),
                             iterations,
                             runs});
  }

  const Recipe& recipe_;
  const Graph& graph_;
  std::int64_t length_;
  Dataflow flow_;
  LoopNest nest_;
  std::vector<Layout> arrays_;
  std::map<NodeId, std::size_t> arrayOf_;  ///< The nodes that later steps read, and do not compute.
  Rounds rounds_;
};

}  // namespace

void Rounds::run(std::size_t arrays, const std::function<void(std::size_t step, const Places& places)>& runStep,
                 const std::function<bool(std::size_t place)>& isSet) const {
  Places places(arrays);
  std::iota(places.begin(), places.end(), 0);
  std::vector<std::int64_t> done(loops.size());
  for (std::size_t step = 0; step < steps.size();) {
    runStep(step++, places);
    for (std::size_t index = 0; index < loops.size(); ++index) {
      const Loop& loop = loops[index];
      if (loop.end != step) continue;
      for (const auto& [first, second] : loop.swaps) std::swap(places[first], places[second]);
      if (++done[index] < loop.count && !(loop.until && isSet(places[*loop.until]))) {
        step = loop.begin;
        break;
      }
      done[index] = 0;
    }
  }
}

bool hasChosenOverlap(const Dataflow& flow) {
  for (NodeId id = 0; id < flow.size(); ++id) {
    if (const auto* repeat = flow[id].primitive.getIf<Repeat>(); repeat != nullptr && repeat->overlap) return true;
  }
  return false;
}

Rounds splitIntoRounds(const Recipe& recipe, std::int64_t length) {
  recipe.graph.checkHasOutputs();
  return RoundSplitter(recipe, length).split();
}

}  // namespace clf
