#include "planner/loop_planner.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "ir/loops.hpp"
#include "ir/neighbours.hpp"
#include "ops/fourier/round_trip.hpp"
#include "ops/pointwise/copy.hpp"
#include "ops/reduce/reduce.hpp"
#include "planner/choice.hpp"

namespace clf {
namespace {

/// The words of a loop's state, as kernels/loop/loop_begin.cl has them.
enum StateWord : std::int64_t { HasEnded, IsSettled, StateWords };

/// The kernel returns at once while that word is not 0.
void skipIf(Kernel& kernel, NodeId state, StateWord word) {
  kernel.workspaces.push_back({"loopState", state});
  kernel.defines.emplace_back("SKIP_WORD", static_cast<std::int64_t>(word));
}

/// Whether reading a pointwise node from memory is likely to be quicker than computing it.
bool isWorthStoring(const Dataflow& flow, NodeId root) {
  constexpr int costOfARead = 4;
  const std::int64_t elements = flow[root].shape.elements();
  int cost = 0, wholeArrays = 0;
  flow.walk({root}, [&](NodeId id) {
    const Primitive& primitive = flow[id].primitive;
    if (!isPointwise(primitive)) {
      wholeArrays += flow[id].shape.elements() >= elements ? 1 : 0;
      return false;
    }
    if (const auto* apply = primitive.getIf<Apply>()) {
      const bool isSimple = apply->operation == Operation::Add || apply->operation == Operation::Subtract ||
                            apply->operation == Operation::Multiply;
      cost += isSimple ? 1 : costOfARead;
    }
    if (primitive.is<Custom>() || primitive.is<Routine>()) cost += costOfARead;
    return flow[id].shape.elements() > 1;
  });
  return elements > 1 && (cost >= costOfARead || wholeArrays > 1);
}

/// The nodes of a scope in order, but each reduction to one element as soon as its arrays exist. A formula that needs
/// that element can then fuse into the store of a pass that was written before the reduction.
std::vector<NodeId> withReductionsEarly(const Dataflow& flow, const LoopNest& nest, Scope scope) {
  std::map<NodeId, NodeId> after;  // The last of the nodes that keep their place, and that a node waits for.
  std::vector<NodeId> order;
  for (const NodeId id : nest.nodes()) {
    const Node& node = flow[id];
    const bool moves = isPointwise(node.primitive) || (node.primitive.is<Reduce>() && node.shape.elements() == 1);
    NodeId last = moves ? 0 : id;
    for (const NodeId operand : node.operands) last = std::max(last, after.at(operand));
    after[id] = last;
    if (nest.scopeOf(id) == scope) order.push_back(id);
  }
  std::ranges::stable_sort(order, {}, [&](NodeId id) { return after.at(id); });
  return order;
}

}  // namespace

void LoopPlanner::solveAll(const std::vector<NodeId>& outputs) {
  dropUnusedCarries(flow_, outputs);
  nest_ = LoopNest(flow_, outputs);
  findRoundTrips(flow_, nest_);
  for (const NodeId id : nest_.nodes()) {
    if (!flow_[id].primitive.is<Repeat>()) continue;
    for (const Carry& each : carriesOf(flow_[id])) nextValues_.push_back(each.next);
  }
  solveScope({});
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as loops nest
void LoopPlanner::solveScope(Scope scope) {
  for (const NodeId id : withReductionsEarly(flow_, nest_, scope)) {
    if (needsSolver(flow_[id].primitive) && !flow_.isLeftToReader(id)) solving_.solve(id, false);
    if (flow_[id].primitive.is<Repeat>()) planLoop(id);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as loops nest
void LoopPlanner::planLoop(NodeId repeat) {
  for (const NodeId id : nest_.nodes()) {
    if (needsSolver(flow_[id].primitive) && nest_.isInside(id, repeat)) hoistChildren(id, repeat);
  }
  hoistFormulas(repeat);

  Loop loop{.count = flow_[repeat].primitive.as<Repeat>().count};
  const std::size_t firstCopy = fusion_.passes().size();
  for (const auto& [carried, next] : carriesOf(flow_[repeat]))
    loop.swaps.push_back(start(carried, next, nest_.scopeOf(repeat), firstCopy));
  const std::optional<NodeId> until = untilOf(flow_[repeat]);
  flow_.beginStage(flow_[repeat].stage);
  if (until) loop.state = beginTests(loop.count);
  loop.begin = fusion_.passes().size();
  for (const Swap& swap : loop.swaps) fusion_.introduce(swap.carried);

  open_.push_back(std::move(loop));
  solveScope(repeat);
  writeNextValues(open_.back().swaps, repeat);
  for (const NodeId result : nest_.finalsOf(repeat)) leadOut(result, open_.back(), repeat);
  if (until) {
    flow_.beginStage(flow_[repeat].stage);
    append({{.name = "loop_test", .reads = {*until}, .result = addLike(Temporary{}, {}, *until)}, "loop_test", {}});
  }
  Loop& closed = closed_.emplace_back(std::move(open_.back()));
  open_.pop_back();
  closed.end = fusion_.passes().size();

  if (closed.state) settle(closed, *closed.state);
  for (const NodeId result : nest_.finalsOf(repeat)) fusion_.introduce(result);
}

void LoopPlanner::append(Pass pass) {
  if (const auto state = guardingState()) skipIf(pass.kernel, *state, HasEnded);
  if (pass.decision && !open_.empty()) {
    Decision decision = *pass.decision;
    for (const Loop& loop : open_) decision.iterations *= loop.count;
    pass.decision = std::make_shared<const Decision>(std::move(decision));
  }
  fusion_.append(std::move(pass));
}

std::vector<NodeId> LoopPlanner::withNextValues(std::vector<NodeId> outputs) const {
  outputs.insert(outputs.end(), nextValues_.begin(), nextValues_.end());
  return outputs;
}

// ---- What does not vary ----

/// Also for the nodes that solvers have added. Their temporaries live within an iteration.
bool LoopPlanner::variesIn(NodeId id, NodeId repeat) const {
  bool varies = false;
  flow_.walk({id}, [&](NodeId each) {
    varies = varies || flow_[each].primitive.is<Temporary>() || nest_.isInside(each, repeat);
    return !varies && !nest_.nodes().contains(each);
  });
  return varies;
}

double LoopPlanner::runsFor(NodeId child, NodeId parent) const {
  double runs = 1;
  for (Scope scope = nest_.scopeOf(parent); scope && !variesIn(child, *scope); scope = nest_.scopeOf(*scope))
    runs /= static_cast<double>(flow_[*scope].primitive.as<Repeat>().count);
  return runs;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as solvers leave nodes to others
void LoopPlanner::hoistChildren(NodeId id, NodeId repeat) {
  flow_.beginStage(flow_[id].stage);
  for (const Pass& pass : solving_.chosenFor(id)) {
    for (const NodeId child : fusion_.fetchedFor(withWorkspaces(pass.kernel.reads, pass))) {
      if (child == id || nest_.nodes().contains(child) || !solving_.isUnsolved(child)) continue;
      variesIn(child, repeat) ? hoistChildren(child, repeat) : solving_.solve(child, !solving_.dependsOnInput(child));
    }
  }
}

void LoopPlanner::hoistFormulas(NodeId repeat) {
  std::set<NodeId> formulas;
  for (const NodeId invariant : nest_.invariantsOf(flow_, repeat)) {
    // Only a stencil's own pass can read neighbours.
    const std::vector<NodeId> taps = neighboursUnder(flow_, invariant);
    if (taps.empty()) formulas.insert(flow_.unshifted(invariant));
    for (const NodeId tap : taps) formulas.insert(flow_.unshifted(flow_[tap].operands.front()));
  }
  for (const NodeId id : formulas) {
    if (isPointwise(flow_[id].primitive) && isWorthStoring(flow_, id)) write(id);
  }
}

// ---- Carried arrays ----

LoopPlanner::Swap LoopPlanner::start(NodeId carried, NodeId next, Scope scope, std::size_t firstCopy) {
  const NodeId initial = flow_[carried].operands.front();
  flow_.beginStage({});
  Swap swap{carried, next, {addLike(Temporary{}, {}, carried), addLike(Temporary{}, {}, carried)}, initial};
  // What is made outside the loop around this one has to serve all of that loop's iterations.
  const bool isFresh = nest_.scopeOf(initial) == scope;
  if (needsSolver(flow_[initial].primitive) && !isFresh) {
    write(initial);
  } else if (!liesWithoutGaps(initial)) {
    swap.first = addLike(Convert{}, {initial}, initial);
    const auto joinsCopy = [&] {
      return fusion_.passes().size() > firstCopy && fusion_.tryToWrite(swap.first, fusion_.passes().size() - 1);
    };
    if (!(isFresh && fusion_.tryToWrite(swap.first)) && !joinsCopy()) swap.first = copyOf(initial);
    swap.firstIsInBuffer = true;
  }
  return swap;
}

/// Whether the first iteration can read it where it is, though no pass makes it.
bool LoopPlanner::liesWithoutGaps(NodeId id) const {
  const Node& node = flow_[id];
  const auto* source = node.primitive.getIf<Source>();
  if (source == nullptr) return !isPointwise(node.primitive) && !needsSolver(node.primitive);
  const auto overwrites = [&](const Output& output) { return output.inPlaceOver == source->input; };
  return sameAddresses(graph_.valueLayout(graph_.inputs()[source->input]), denseLayout(node.type, node.shape)) &&
         std::ranges::none_of(graph_.outputs(), overwrites);
}

void LoopPlanner::writeNextValues(std::vector<Swap>& swaps, NodeId repeat) {
  const auto isComputed = [&](const Swap& swap) {
    const Primitive& primitive = flow_[swap.next].primitive;
    return nest_.scopeOf(swap.next) == repeat && (isPointwise(primitive) || needsSolver(primitive));
  };
  std::stable_partition(swaps.begin(), swaps.end(), isComputed);
  std::set<NodeId> taken;
  // Arrays of one shape are written by one pass where they can be.
  std::map<PerDim<std::int64_t>, std::size_t> writers;
  for (Swap& swap : swaps) {
    swap.written = swap.next;
    if (nest_.scopeOf(swap.next) == repeat && movable_.erase(swap.next) > 0) continue;
    const auto sibling = writers.find(flow_[swap.next].shape.extents);
    const auto joinsSibling = [&] {
      return sibling != writers.end() && fusion_.tryToWrite(swap.written, sibling->second);
    };
    if (isComputed(swap) && taken.insert(swap.next).second) {
      if (!fusion_.tryToWrite(swap.next) && !joinsSibling()) write(swap.next);
    } else {
      flow_.beginStage({});
      swap.written = addLike(Convert{}, {swap.next}, swap.next);
      if (!joinsSibling()) swap.written = copyOf(swap.next);
    }
    std::size_t& writer = writers[flow_[swap.next].shape.extents];
    writer = std::max(writer, fusion_.writer(swap.written));
  }
}

/// A value that is not carried is written by every iteration, in one place.
void LoopPlanner::leadOut(NodeId result, Loop& loop, NodeId repeat) {
  const NodeId value = flow_[result].operands.back();
  if (const auto swap = std::ranges::find(loop.swaps, value, &Swap::next); swap != loop.swaps.end()) {
    if (swap->last) {
      aliases_[result] = *swap->last;
      movable_.erase(*swap->last);
    } else {
      swap->last = result;
      if (!loop.state) movable_.insert(result);
    }
  } else if (nest_.scopeOf(value) != repeat || flow_[value].primitive.is<Carried>()) {
    aliases_[result] = copyOf(value);
  } else {
    if (!flow_[value].primitive.is<Final>()) write(value);
    aliases_[result] = value;
  }
}

bool LoopPlanner::tryToWriteOutput(std::size_t output, NodeId& node) {
  const NodeId result = flow_[node].operands.front();
  if (!movable_.contains(result) || graph_.outputs()[output].inPlaceOver) return false;
  // No kernel may read an output.
  const auto reads = [&](NodeId id) { return id != node && std::ranges::count(flow_[id].operands, result) > 0; };
  const Layout layout = graph_.outputLayout(output);
  if (layout.type != flow_[result].type || !sameAddresses(layout, denseLayout(layout.type, flow_[result].shape)) ||
      std::ranges::any_of(nest_.nodes(), reads)) {
    return false;
  }
  node = result;
  return true;
}

// ---- Ending early ----

NodeId LoopPlanner::beginTests(std::int64_t count) {
  const NodeId state = flow_.add(Temporary{}, {}, Type::U32, {.extents = {1, 1, 1, StateWords, 1}});
  Kernel kernel{.name = "loop_begin",
                .result = addLike(Temporary{}, {}, state),
                .fields = {{"count", count}},
                .workspaces = {{"state", state}}};
  if (const auto outer = guardingState()) {
    kernel.defines.emplace_back("NESTED", 1);
    kernel.workspaces.push_back({"outerState", *outer});
    open_.front().innerStates.push_back(state);
  }
  fusion_.append({std::move(kernel), "loop_begin", {}});
  return state;
}

/// The host cannot know in which of the two buffers the loop has left an array.
void LoopPlanner::settle(const Loop& loop, NodeId state) {
  for (const Swap& swap : loop.swaps) {
    if (!swap.last) continue;
    flow_.beginStage({});
    const NodeId copy = addLike(Copy{}, {swap.buffers[1]}, swap.carried);
    aliases_[copy] = swap.buffers[0];
    for (Pass pass : solving_.chosenFor(copy)) {
      skipIf(pass.kernel, state, IsSettled);
      pass.decision = nullptr;  // The tuner could not tell whether it had run.
      pass.notes.insert(pass.notes.begin(), "only if the loop has left an odd number of iterations out");
      fusion_.append(std::move(pass));
    }
    fusion_.tryToWrite(copy);
  }
}

std::optional<NodeId> LoopPlanner::guardingState() const {
  std::optional<NodeId> state;
  for (const Loop& loop : open_) state = loop.state ? loop.state : state;
  return state;
}

// ---- Passes and memory ----

void LoopPlanner::write(NodeId id) {
  if (fusion_.tryToWrite(id)) return;
  flow_.beginStage({});
  std::vector<Pass> passes = solving_.chosenFor(addLike(Copy{}, {id}, id));
  // Its readers then find it in memory, as they would not find a copy.
  passes.back().kernel.result = id;
  for (Pass& pass : passes) append(std::move(pass));
  fusion_.tryToWrite(id);
}

NodeId LoopPlanner::copyOf(NodeId id) {
  flow_.beginStage({});
  const NodeId copy = addLike(Copy{}, {id}, id);
  solving_.solve(copy, false);
  fusion_.tryToWrite(copy);
  return copy;
}

NodeId LoopPlanner::addLike(Primitive primitive, std::vector<NodeId> operands, NodeId model) {
  return flow_.add(std::move(primitive), std::move(operands), flow_[model].type, flow_[model].shape);
}

LoopMemory LoopPlanner::memory(const std::vector<NodeId>& outputs, bool once) const {
  LoopMemory memory{.aliases = aliases_};
  std::size_t index = 0;
  for (const Loop& loop : closed_) {
    memory.passes.emplace_back(loop.begin, loop.end);
    const auto keep = [&](std::size_t from, NodeId id) { memory.kept.insert({{from, id}, {loop.end - 1, id}}); };
    for (const NodeId state : loop.innerStates) keep(loop.begin, state);
    for (const Swap& swap : loop.swaps) {
      const Layout layout = denseLayout(flow_[swap.carried].type, flow_[swap.carried].shape);
      memory.swapped[swap.carried] = {{Location::Kind::Carried, index}, layout};
      memory.swapped[swap.written] = {{Location::Kind::Next, index++}, layout};
      // Both buffers begin together, so that their places do not depend on the count.
      for (const NodeId buffer : swap.buffers)
        keep(swap.firstIsInBuffer ? fusion_.writer(swap.first) : loop.begin, buffer);
      keep(loop.begin, swap.first);
      if (swap.firstIsInBuffer) memory.aliases[swap.first] = swap.buffers.at(once || loop.count % 2 == 1 ? 1 : 0);
      if (swap.last) memory.aliases[*swap.last] = swap.buffers[0];
    }
  }
  std::erase_if(memory.aliases, [&](const auto& alias) {
    return memory.swapped.contains(alias.first) || std::ranges::count(outputs, alias.first) > 0;
  });
  return memory;
}

void LoopPlanner::addTo(Schedule& schedule, const Arrays& arrays) const {
  const auto launchOf = [&](std::size_t pass) {
    return static_cast<std::size_t>(
        std::ranges::count(std::span(fusion_.passes()).first(pass), false, &Pass::prepares));
  };
  const auto at = [&](NodeId id) { return arrays.at(id).location; };
  for (const Loop& loop : closed_) {
    for (const Swap& swap : loop.swaps) {
      schedule.carried.push_back({schedule.loops.size(),
                                  at(swap.first),
                                  at(swap.last.value_or(swap.buffers[0])),
                                  {at(swap.buffers[0]), at(swap.buffers[1])}});
    }
    schedule.loops.push_back({launchOf(loop.begin), launchOf(loop.end), loop.count, loop.state.has_value()});
  }
}

}  // namespace clf
