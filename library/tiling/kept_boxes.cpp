#include "tiling/kept_boxes.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "ir/loops.hpp"

namespace clf {
namespace {

/// One dimension of one node.
struct NodeAxis {
  NodeId id = 0;
  Dim dim = Batch;

  bool operator==(const NodeAxis&) const = default;
};

/// Disjoint sets of the axes that keep the same indices.
class Alignment {
 public:
  explicit Alignment(std::size_t nodes) : leaders_(nodes) {
    for (NodeId id = 0; id < nodes; ++id) {
      for (const Dim dim : allDims) leaders_[id][dim] = {id, dim};
    }
  }

  NodeAxis leader(NodeAxis axis) {
    while (parent(axis) != axis) axis = parent(axis) = parent(parent(axis));
    return axis;
  }
  void join(NodeAxis first, NodeAxis second) { parent(leader(first)) = leader(second); }

 private:
  NodeAxis& parent(NodeAxis axis) { return leaders_[axis.id][axis.dim]; }

  std::vector<PerDim<NodeAxis>> leaders_;
};

/// Infers bounds from the results back to the sources.
class BoundsInference {
 public:
  BoundsInference(const Phase& phase, const Block& block)
      : flow_(phase.flow),
        block_(block),
        kept_(flow_.size()),
        contiguous_(flow_.size()),
        partial_(flow_.size()),
        alignment_(flow_.size()) {
    for (const Port& result : phase.results) {
      partial_[result.node] = !phase.merges.empty();
      for (const Dim dim : allDims) kept_[result.node].box[dim].add(block[dim]);
    }
    followAll(0, flow_.size(), nullptr);
  }

  std::vector<Kept> aligned() && {
    forEachAxis([](IndexSet& own, IndexSet& shared, bool /*contiguous*/) {
      if (&own != &shared) shared.add(own);
    });
    forEachAxis([](IndexSet& /*own*/, IndexSet& shared, bool contiguous) {
      if (contiguous) shared.add(shared.hull());
    });
    forEachAxis([](IndexSet& own, IndexSet& shared, bool /*contiguous*/) { own = shared; });
    return std::move(kept_);
  }

 private:
  void forEachAxis(void (*visit)(IndexSet& own, IndexSet& shared, bool contiguous)) {
    for (NodeId id = 0; id < flow_.size(); ++id) {
      for (const Dim dim : cuttableDims) {
        const NodeAxis leader = alignment_.leader({id, dim});
        visit(kept_[id].box[dim], kept_[leader.id].box[leader.dim], contiguous_[id][dim]);
      }
    }
  }

  /// In a loop, a node may be needed only for an earlier iteration.
  [[nodiscard]] bool isNeeded(NodeId id) const { return !kept_[id].box[X].intervals().empty(); }

  /// `sweeps` counts those of the outermost loop around the nodes, and of all loops in it.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as loops nest
  void followAll(NodeId first, NodeId end, std::int64_t* sweeps) {
    for (NodeId id = end; id-- > first;) {
      if (!isNeeded(id)) continue;
      follow(id, partial_[id]);
      std::int64_t own = 0;
      if (flow_[id].primitive.is<Repeat>()) id = followLoop(id, sweeps != nullptr ? *sweeps : own);
    }
  }

  /// Sweeps over the body once for each iteration, from the last. Returns the body's first node.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as loops nest
  NodeId followLoop(NodeId repeat, std::int64_t& sweeps) {
    const std::vector<Carry> carries = carriesOf(flow_[repeat]);
    const NodeId first = carries.empty() ? repeat : carries.front().carried;
    const auto isUnreached = [&](const Carry& each) { return isNeeded(each.carried) && !isNeeded(each.next); };
    addOverlap(repeat);
    bool grows = true;
    for (std::int64_t left = flow_[repeat].primitive.as<Repeat>().count; grows; --left) {
      followAll(first, repeat, &sweeps);
      if (left <= 1 && std::ranges::none_of(carries, isUnreached)) break;
      grows = false;
      ++sweeps;
      for (const auto& [carried, next] : carries) {
        for (const Dim dim : cuttableDims) {
          IndexSet& needed = kept_[next].box[dim];
          const std::int64_t before = needed.size();
          needed.add(kept_[carried].box[dim]);
          if (needed.size() == before) continue;
          grows = true;
          if (before > 0 && sweeps >= deepestHalo) needed.add({0, flow_[next].shape[dim]});
        }
      }
    }
    for (const auto& [carried, next] : carries) {
      for (const Dim dim : cuttableDims) alignment_.join({carried, dim}, {next, dim});
    }
    return first;
  }

  void addOverlap(NodeId repeat) {
    const auto& overlap = flow_[repeat].primitive.as<Repeat>().overlap;
    if (!overlap) return;
    overlappingStages_.insert(flow_[repeat].stage);
    for (const Carry& carry : carriesOf(flow_[repeat])) {
      for (const Dim dim : cuttableDims) {
        IndexSet& kept = kept_[carry.next].box[dim];
        for (const IndexSet before = kept; const Interval& each : before.intervals()) {
          kept.add({std::max<std::int64_t>(each.begin - (*overlap)[dim], 0),
                    std::min(each.end + (*overlap)[dim], flow_[carry.next].shape[dim])});
        }
      }
    }
  }

  /// A partial result reduces only the block.
  void follow(NodeId id, bool isPartial) {
    const Node& node = flow_[id];
    kept_[id].box[Channel] = IndexSet({0, node.shape[Channel]});
    Bounds bounds = boundsOf(flow_.site(id), kept_[id].box);
    kept_[id] = {std::move(bounds.result), bounds.placed};
    contiguous_[id] = bounds.contiguous;
    for (std::size_t k = 0; k < node.operands.size(); ++k) {
      const NodeId operand = node.operands[k];
      const auto& [box, aligned, alignedWith] = bounds.operands[k];
      for (const Dim dim : cuttableDims) {
        if (aligned[dim]) alignment_.join({operand, dim}, {id, alignedWith[dim]});
        if (isPartial && !aligned[dim] && flow_[operand].shape[dim] > 1) {
          kept_[operand].box[dim].add(block_[dim]);
        } else if (aligned[dim] && overlappingStages_.contains(node.stage)) {
          kept_[operand].box[dim].add(kept_[id].box[alignedWith[dim]]);
        } else {
          kept_[operand].box[dim].add(box[dim]);
        }
      }
    }
  }

  const Dataflow& flow_;
  const Block& block_;
  std::vector<Kept> kept_;
  std::vector<PerDim<bool>> contiguous_;
  std::vector<bool> partial_;
  Alignment alignment_;
  std::set<std::optional<std::uint32_t>> overlappingStages_;
};

}  // namespace

std::vector<Kept> keptBoxes(const Phase& phase, const Block& block) { return BoundsInference(phase, block).aligned(); }

std::vector<Kept> keptBoxes(const Phase& phase, Dim dim, Interval slices) {
  Block block = allOf(phase.domain);
  block[dim] = slices;
  return keptBoxes(phase, block);
}

}  // namespace clf
