#include "ir/loops.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.hpp"

namespace clf {
namespace {

/// For each node, whether it depends on one of these, which are in order.
std::vector<bool> dependents(const Dataflow& flow, const std::vector<NodeId>& sources) {
  std::vector<bool> depends(flow.size());
  for (const NodeId id : sources) depends[id] = true;
  for (NodeId id = sources.front(); id < flow.size(); ++id) {
    if (std::ranges::any_of(flow[id].operands, [&](NodeId operand) -> bool { return depends[operand]; }))
      depends[id] = true;
  }
  return depends;
}

NodeId addCarried(Dataflow& flow, std::size_t loop, NodeId initial) {
  return flow.add(Carried{loop}, {initial}, flow[initial].type, flow[initial].shape);
}

}  // namespace

std::vector<Carry> carriesOf(const Node& repeat) {
  std::vector<Carry> carries(repeat.operands.size() / 2);
  for (std::size_t k = 0; k < carries.size(); ++k) carries[k] = {repeat.operands[2 * k], repeat.operands[2 * k + 1]};
  return carries;
}

std::optional<NodeId> untilOf(const Node& repeat) {
  return repeat.operands.size() % 2 == 1 ? std::optional(repeat.operands.back()) : std::nullopt;
}

bool hasLoops(const Dataflow& flow) {
  for (NodeId id = 0; id < flow.size(); ++id) {
    if (flow[id].primitive.is<Repeat>()) return true;
  }
  return false;
}

std::vector<std::vector<NodeId>> openLoops(const Dataflow& flow) {
  std::map<std::size_t, std::vector<NodeId>> open;
  for (NodeId id = 0; id < flow.size(); ++id) {
    if (const auto* carried = flow[id].primitive.getIf<Carried>()) open[carried->loop].push_back(id);
    if (const auto* repeat = flow[id].primitive.getIf<Repeat>()) open.erase(repeat->loop);
  }
  std::vector<std::vector<NodeId>> loops;
  loops.reserve(open.size());
  for (auto& loop : open) loops.push_back(std::move(loop.second));
  return loops;
}

std::vector<NodeId> innermostOpenLoop(const Dataflow& flow) {
  std::vector<std::vector<NodeId>> open = openLoops(flow);
  if (open.empty()) reject("no loop is open");
  return std::move(open.back());
}

NodeId beginLoop(Dataflow& flow, NodeId initial) { return addCarried(flow, flow.size(), initial); }

NodeId carry(Dataflow& flow, NodeId initial) {
  const std::vector<NodeId> carried = innermostOpenLoop(flow);
  if (dependents(flow, carried)[initial]) reject("a carried value must start from one that exists before its loop");
  return addCarried(flow, flow[carried.front()].primitive.as<Carried>().loop, initial);
}

NodeId endLoop(Dataflow& flow, std::span<const NodeId> next, std::int64_t count, std::optional<NodeId> until,
               std::optional<PerDim<std::int64_t>> overlap) {
  const std::vector<NodeId> carried = innermostOpenLoop(flow);
  Repeat repeat{flow[carried.front()].primitive.as<Carried>().loop, count, count, overlap};
  for (NodeId id = carried.front(); id < flow.size(); ++id) {
    if (const auto* inner = flow[id].primitive.getIf<Repeat>())
      repeat.innermostCount = std::max(repeat.innermostCount, count * inner->innermostCount);
  }
  if (repeat.innermostCount > maxIterations) {
    reject("the counts of nested loops multiply to {} iterations; the limit is {}", repeat.innermostCount,
           maxIterations);
  }
  std::vector<NodeId> operands;
  for (std::size_t k = 0; k < carried.size(); ++k) operands.insert(operands.end(), {carried[k], next[k]});
  if (until) {
    const NodeId ends = flow.apply(Operation::NotEqual, {flow.real(*until), flow.literal(0)});
    operands.push_back(flow.convert(ends, Type::U32));
  }
  return flow.add(repeat, std::move(operands), Type::U32, {});
}

LoopExit::LoopExit(Dataflow& flow, NodeId repeat) : flow_(flow), repeat_(repeat) {
  std::vector<NodeId> carried;
  for (const Carry& each : carriesOf(flow[repeat])) carried.push_back(each.carried);
  inBody_ = dependents(flow, carried);
}

NodeId LoopExit::after(NodeId id) {
  if (!inBody_.at(id)) return id;
  if (!finals_.contains(id)) finals_[id] = flow_.add(Final{}, {repeat_, id}, flow_[id].type, flow_[id].shape);
  return finals_[id];
}

void dropUnusedCarries(Dataflow& flow, const std::vector<NodeId>& roots) {
  std::map<NodeId, NodeId> nextOf;
  std::vector<NodeId> repeats;
  for (NodeId id = 0; id < flow.size(); ++id) {
    if (!flow[id].primitive.is<Repeat>()) continue;
    repeats.push_back(id);
    for (const auto& [carried, next] : carriesOf(flow[id])) nextOf[carried] = next;
  }
  if (repeats.empty()) return;

  std::set<NodeId> used;
  for (std::vector<NodeId> pending = roots; !pending.empty();) {
    flow.walk(std::exchange(pending, {}), [&](NodeId id) {
      if (!used.insert(id).second) return false;
      if (nextOf.contains(id)) pending.push_back(nextOf[id]);
      if (!flow[id].primitive.is<Repeat>()) return true;
      if (const auto until = untilOf(flow[id])) pending.push_back(*until);
      return false;
    });
  }
  for (const NodeId id : repeats) {
    std::vector<NodeId> operands;
    for (const auto& [carried, next] : carriesOf(flow[id])) {
      if (used.contains(carried)) operands.insert(operands.end(), {carried, next});
    }
    if (const auto until = untilOf(flow[id])) operands.push_back(*until);
    flow.setOperands(id, std::move(operands));
  }
}

}  // namespace clf
