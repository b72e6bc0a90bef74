#include "planner/memory.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/error.hpp"
#include "codegen/argument_block.hpp"
#include "planner/fusion.hpp"

namespace clf {
namespace {

/// First fit.
class ScratchAllocator {
 public:
  std::int64_t allocate(std::int64_t bytes) {
    constexpr std::int64_t alignment = 256;
    std::int64_t begin = 0;
    for (const auto& [usedBegin, usedEnd] : used_) {
      if (begin + bytes <= usedBegin) break;
      begin = roundUp(usedEnd, alignment);
    }
    if (begin + bytes > maxScratchBytes)
      fail(Status::Unsupported, "the plan needs over {} bytes of scratch", maxScratchBytes);
    used_[begin] = begin + bytes;
    size_ = std::max(size_, begin + bytes);
    return begin;
  }
  void release(std::int64_t begin) { used_.erase(begin); }
  [[nodiscard]] std::int64_t size() const { return size_; }

 private:
  static constexpr std::int64_t maxScratchBytes = std::int64_t{1} << 62;
  std::map<std::int64_t, std::int64_t> used_;
  std::int64_t size_ = 0;
};

Array placeGiven(const Graph& graph, const Node& node, Schedule& schedule) {
  if (const auto* source = node.primitive.getIf<Source>()) {
    return {.location = {Location::Kind::Input, source->input},
            .layout = graph.valueLayout(graph.inputs()[source->input]),
            .accessor = source->input == 0 ? schedule.accessors.reader : std::string_view()};
  }
  schedule.tables.emplace_back();
  appendNumbers(schedule.tables.back(), *node.primitive.as<Table>().values, node.type);
  return {{Location::Kind::Table, schedule.tables.size() - 1}, denseLayout(node.type, node.shape)};
}

bool isGiven(const Node& node) { return node.primitive.is<Source>() || node.primitive.is<Table>(); }

NodeId ownerOf(NodeId id, const LoopMemory& loops) {
  while (loops.aliases.contains(id)) id = loops.aliases.at(id);
  return id;
}

/// For each pass, the arrays that need memory while it runs.
std::vector<std::vector<NodeId>> arraysInUse(std::span<const Pass> passes, const LoopMemory& loops) {
  std::vector<std::vector<NodeId>> used(passes.size());
  for (const auto& [pass, id] : loops.kept) used[pass].push_back(id);
  for (std::size_t index = 0; index < passes.size(); ++index) {
    for (const auto& nodes : {withWorkspaces(passes[index].written, passes[index]), passes[index].fetched})
      used[index].insert(used[index].end(), nodes.begin(), nodes.end());
    for (NodeId& id : used[index]) id = ownerOf(id, loops);
  }
  return used;
}

/// What a loop finds in memory must last for all its iterations.
std::map<NodeId, std::size_t> lastUsers(const std::vector<std::vector<NodeId>>& used, const LoopMemory& loops) {
  std::map<NodeId, std::size_t> first, last;
  for (std::size_t index = 0; index < used.size(); ++index) {
    for (const NodeId id : used[index]) first.try_emplace(id, last[id] = index);
  }
  for (const auto& [begin, end] : loops.passes) {
    for (auto& [id, index] : last) {
      if (first.at(id) < begin && index >= begin) index = std::max(index, end - 1);
    }
  }
  return last;
}

/// The solver's own array, which the pass may overwrite with this one as it reads it.
std::optional<NodeId> overwrittenBy(NodeId id, const Pass& pass, const Dataflow& flow) {
  if (!pass.kernel.storesWhereItLoads || pass.written != std::vector{id}) return {};
  const Node& source = flow[pass.kernel.reads.front()];
  if (!source.primitive.is<Temporary>() || source.type != flow[id].type || source.shape != flow[id].shape ||
      !followsElementwise(flow, id, pass.kernel.result)) {
    return {};
  }
  return pass.kernel.reads.front();
}

}  // namespace

Arrays placeArrays(const Graph& graph, const Dataflow& flow, std::span<const Pass> passes,
                   std::span<const NodeId> outputs, const LoopMemory& loops, Schedule& schedule) {
  Arrays arrays = loops.swapped;
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    arrays[outputs[output]] = {{Location::Kind::Output, output},
                               graph.outputLayout(output),
                               graph.outputs()[output].inPlaceOver.has_value(),
                               output == 0 ? schedule.accessors.writer : std::string_view()};
  }
  const std::vector<std::vector<NodeId>> used = arraysInUse(passes, loops);
  const std::map<NodeId, std::size_t> lastUser = lastUsers(used, loops);

  ScratchAllocator whenRun, whenBaked;
  std::multimap<std::size_t, NodeId> releases;
  std::set<NodeId> overwritten;
  for (std::size_t index = 0; index < passes.size(); ++index) {
    ScratchAllocator& scratch = passes[index].prepares ? whenBaked : whenRun;
    for (const NodeId id : used[index]) {
      if (arrays.contains(id)) continue;
      const Layout layout = denseLayout(flow[id].type, flow[id].shape);
      if (isGiven(flow[id])) {
        arrays[id] = placeGiven(graph, flow[id], schedule);
      } else if (passes[index].prepares && !passes[lastUser.at(id)].prepares) {
        arrays[id] = {{Location::Kind::Table, schedule.tables.size()}, layout};
        schedule.tables.emplace_back(layout.bytes().end);
      } else if (const auto source = overwrittenBy(id, passes[index], flow); source && lastUser.at(*source) == index) {
        arrays[id] = arrays.at(*source);
        overwritten.insert(*source);
        releases.emplace(lastUser.at(id), id);
      } else {
        const std::int64_t offset = scratch.allocate(layout.bytes().end);
        arrays[id] = {{Location::Kind::Scratch, 0, static_cast<std::uint64_t>(offset)}, layout};
        releases.emplace(lastUser.at(id), id);
      }
    }
    for (auto [each, end] = releases.equal_range(index); each != end; ++each) {
      if (!overwritten.contains(each->second))
        scratch.release(static_cast<std::int64_t>(arrays.at(each->second).location.offset));
    }
  }
  for (const auto& alias : loops.aliases) arrays[alias.first] = arrays.at(ownerOf(alias.first, loops));
  schedule.scratchBytes = static_cast<std::uint64_t>(whenRun.size());
  schedule.preparationBytes = static_cast<std::uint64_t>(whenBaked.size());
  return arrays;
}

}  // namespace clf
