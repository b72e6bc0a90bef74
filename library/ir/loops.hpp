#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "ir/dataflow.hpp"

// A loop stands in the dataflow once, whatever its count. Its body is every node that depends on one of its Carried
// nodes, so what does not is outside it already, and the body is rewritten like any other part of the dataflow.
//
//     initial -> Carried -> ... the body ... -> next -> Repeat -> Final -> ...
//                   '-------------------------------------'

namespace clf {

/// Of a loop, with those of the loops around it multiplied in.
inline constexpr std::int64_t maxIterations = 1'000'000;

/// A Carried node, and the node that it becomes in the next iteration.
struct Carry {
  NodeId carried = 0, next = 0;
};

/// Both take a Repeat.
[[nodiscard]] std::vector<Carry> carriesOf(const Node& repeat);
[[nodiscard]] std::optional<NodeId> untilOf(const Node& repeat);

[[nodiscard]] bool hasLoops(const Dataflow& flow);
/// The Carried nodes of each loop that has begun and not ended, the outermost first.
[[nodiscard]] std::vector<std::vector<NodeId>> openLoops(const Dataflow& flow);
/// Those of the innermost. Rejects if there is none.
[[nodiscard]] std::vector<NodeId> innermostOpenLoop(const Dataflow& flow);

/// Opens a loop, and returns the first array that it carries.
NodeId beginLoop(Dataflow& flow, NodeId initial);
/// A further array that the innermost open loop carries.
NodeId carry(Dataflow& flow, NodeId initial);
/// Closes that loop, and returns its Repeat. Each of `next` has the shape and the type of its Carried.
NodeId endLoop(Dataflow& flow, std::span<const NodeId> next, std::int64_t count, std::optional<NodeId> until = {},
               std::optional<PerDim<std::int64_t>> overlap = {});

/// Leads the nodes of a closed loop out of it.
class LoopExit {
 public:
  LoopExit(Dataflow& flow, NodeId repeat);

  /// The node that the rest of the plan reads in place of this one: its Final, if it is of the body.
  [[nodiscard]] NodeId after(NodeId id);

 private:
  Dataflow& flow_;
  NodeId repeat_;
  std::vector<bool> inBody_;
  std::map<NodeId, NodeId> finals_;
};

/// Loops cease to carry the arrays on which none of the roots depends.
void dropUnusedCarries(Dataflow& flow, const std::vector<NodeId>& roots);

}  // namespace clf
