#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "codegen/pass.hpp"
#include "ir/dataflow.hpp"

namespace clf {

/// Whether each element of the pointwise `root` needs no element of `source` but the one in its own place.
[[nodiscard]] bool followsElementwise(const Dataflow& flow, NodeId root, NodeId source);

/// Orders the passes, and decides where each pointwise node is computed. It goes into the store of the last pass that
/// it depends on, if it takes that pass's result element by element, or through crops and one-to-one views. Otherwise
/// it goes into its reader's load.
class Fusion {
 public:
  explicit Fusion(const Dataflow& flow) : flow_(flow) {}

  /// Appends a pass. All that it reads must come from earlier ones.
  void append(Pass pass);

  /// Has an existing pass write this node, if one can, and says whether it does.
  /// Given an `earliest` pass, which must store its result, the node need not depend on any.
  bool tryToWrite(NodeId id, std::optional<std::size_t> earliest = {});

  /// The pass whose store can compute this node for each element of its result, in that element's place.
  [[nodiscard]] std::optional<std::size_t> passThatHas(NodeId id) const;
  /// Has that pass reduce the node into a workspace. The caller tells the kernel.
  Pass& addRider(std::size_t pass, const Rider& rider, const Workspace& parts);

  /// An array that no pass makes, such as one that a loop carries, exists from the next pass on.
  void introduce(NodeId id) {
    if (!passes_.empty()) changers_[id] = passes_.size() - 1;
  }

  /// The nodes in memory that computing these would read.
  [[nodiscard]] std::set<NodeId> fetchedFor(const std::vector<NodeId>& roots) const;

  [[nodiscard]] const std::vector<Pass>& passes() const { return passes_; }
  /// The pass that writes a node which is written.
  [[nodiscard]] std::size_t writer(NodeId id) const { return makers_.at(id); }

 private:
  /// Whether it is a key, such as that of an argmax, with more bytes than it is made of. Its reader's load makes it.
  [[nodiscard]] bool isBulkyKey(NodeId id) const;
  [[nodiscard]] std::optional<std::size_t> storingPass(NodeId id, std::optional<std::size_t> earliest) const;
  /// What the store of a pass must read to compute a node.
  [[nodiscard]] std::set<NodeId> fetchedByStore(std::size_t pass, NodeId id) const;
  [[nodiscard]] std::set<NodeId> leaves(const std::vector<NodeId>& roots, std::size_t pass) const;
  void fetch(std::size_t pass, const std::set<NodeId>& nodes);

  const Dataflow& flow_;
  std::vector<Pass> passes_;
  /// The pass that has each node at hand: as its kernel's result, or computed in its store.
  std::map<NodeId, std::size_t> makers_;
  /// The last pass that has each node as a workspace, and so may have changed it since.
  std::map<NodeId, std::size_t> changers_;
};

}  // namespace clf
