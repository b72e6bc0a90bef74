#include "planner/fusion.hpp"

#include <algorithm>
#include <utility>

#include "codegen/crop_code.hpp"
#include "ir/neighbours.hpp"
#include "ir/parts.hpp"
#include "ir/views.hpp"
#include "ops/pointwise/copy.hpp"

namespace clf {
namespace {

/// Of the 63 that every device allows a kernel. The rest are for its result and workspaces, and for spilled arguments.
constexpr std::size_t mostArraysOfAPass = 56;

void addOnce(std::vector<NodeId>& nodes, NodeId id) {
  if (std::ranges::find(nodes, id) == nodes.end()) nodes.push_back(id);
}

}  // namespace

bool followsElementwise(const Dataflow& flow, NodeId root, NodeId source) {
  const std::optional<std::vector<NodeId>> views = viewsBetween(flow, source, root);
  return views && views->empty();
}

void Fusion::append(Pass pass) {
  for (const NodeId read : pass.kernel.reads) {
    // A stencil computes its own formula, but would compute what it taps once for each tap.
    const std::vector<NodeId> taps = neighboursUnder(flow_, read);
    for (const NodeId tap : taps) tryToWrite(flow_.unshifted(flow_[tap].operands.front()));
    // A copy's operand is what no earlier pass was to write.
    if (taps.empty() && !flow_[pass.kernel.result].primitive.is<Copy>() && !isBulkyKey(read))
      tryToWrite(flow_.unshifted(read));
  }
  for (const Workspace& workspace : pass.kernel.workspaces) {
    tryToWrite(workspace.node);
    changers_[workspace.node] = passes_.size();
  }
  // In the order of the reads, so that passes which differ only in their arrays share a program.
  std::vector<std::set<NodeId>> fetched;
  for (const NodeId read : pass.kernel.reads) fetched.push_back(fetchedFor({read}));
  if (const auto& formula = pass.kernel.formula) {
    fetched.push_back(fetchedFor({formula->result}));
    for (std::set<NodeId>& arrays : fetched) arrays.erase(formula->given);
  }
  makers_[pass.kernel.result] = passes_.size();
  if (pass.kernel.parts > 0) {
    for (const NodeId id : partsAndJoins(flow_, pass.kernel.result)) makers_.try_emplace(id, passes_.size());
  }
  passes_.push_back(std::move(pass));
  for (const std::set<NodeId>& arrays : fetched) fetch(passes_.size() - 1, arrays);
}

bool Fusion::isBulkyKey(NodeId id) const {
  const Node& key = flow_[id];
  if (!key.primitive.is<Routine>() || !isInteger(key.type) || makers_.contains(id)) return false;
  const auto bytesOf = [](const Node& node) {
    return node.shape.elements() * static_cast<std::int64_t>(traits(node.type).bytes);
  };
  std::int64_t sourceBytes = 0;
  for (const NodeId source : fetchedFor({id})) sourceBytes += bytesOf(flow_[source]);
  return sourceBytes < bytesOf(key);
}

bool Fusion::tryToWrite(NodeId id, std::optional<std::size_t> earliest) {
  if (!makers_.contains(id)) {
    const std::optional<std::size_t> pass = storingPass(id, earliest);
    if (!pass) return false;
    fetch(*pass, fetchedByStore(*pass, id));
    makers_[id] = *pass;
  }
  addOnce(passes_[makers_.at(id)].written, id);
  return true;
}

std::optional<std::size_t> Fusion::passThatHas(NodeId id) const {
  const std::optional<std::size_t> pass = storingPass(id, {});
  return pass && followsElementwise(flow_, id, passes_[*pass].kernel.result) ? pass : std::nullopt;
}

Pass& Fusion::addRider(std::size_t pass, const Rider& rider, const Workspace& parts) {
  fetch(pass, fetchedByStore(pass, rider.values));
  changers_[parts.node] = pass;
  passes_[pass].riders.push_back(rider);
  passes_[pass].kernel.workspaces.push_back(parts);
  return passes_[pass];
}

std::optional<std::size_t> Fusion::storingPass(NodeId id, std::optional<std::size_t> earliest) const {
  std::optional<std::size_t> last = earliest;
  const std::set<NodeId> arrays = fetchedFor({id});
  for (const NodeId leaf : arrays) {
    if (makers_.contains(leaf)) last = std::max(last.value_or(0), makers_.at(leaf));
  }
  const auto changesLater = [&](NodeId leaf) { return changers_.contains(leaf) && changers_.at(leaf) >= *last; };
  if (!last || std::ranges::any_of(arrays, changesLater)) return {};
  const NodeId result = passes_[*last].kernel.result;
  // A node that does not depend on the result is stored in the same places.
  const std::optional<std::vector<NodeId>> views = viewsBetween(flow_, result, id);
  if (!views || (views->empty() && flow_[id].shape.extents != flow_[result].shape.extents)) return {};
  // A store has one guard.
  const std::optional<Crop> crop = cropBetween(flow_, result, id), guard = storeCrop(passes_[*last], flow_);
  if (crop && guard && crop != guard) return {};
  std::set<NodeId> others = fetchedByStore(*last, id);
  others.insert(passes_[*last].fetched.begin(), passes_[*last].fetched.end());
  return others.size() + passes_[*last].written.size() + passes_[*last].riders.size() < mostArraysOfAPass
             ? last
             : std::nullopt;
}

std::set<NodeId> Fusion::fetchedByStore(std::size_t pass, NodeId id) const {
  std::set<NodeId> arrays = leaves({id}, pass);
  arrays.erase(passes_[pass].kernel.result);
  return arrays;
}

std::set<NodeId> Fusion::fetchedFor(const std::vector<NodeId>& roots) const { return leaves(roots, passes_.size()); }

/// Where the pointwise nodes under `roots` end, as seen from `pass`.
std::set<NodeId> Fusion::leaves(const std::vector<NodeId>& roots, std::size_t pass) const {
  std::set<NodeId> found;
  flow_.walk(roots, [&](NodeId id) {
    const auto maker = makers_.find(id);
    if (isPointwise(flow_[id].primitive) && (maker == makers_.end() || maker->second >= pass)) return true;
    found.insert(id);
    return false;
  });
  return found;
}

void Fusion::fetch(std::size_t pass, const std::set<NodeId>& nodes) {
  for (const NodeId id : nodes) {
    addOnce(passes_[pass].fetched, id);
    if (makers_.contains(id)) addOnce(passes_[makers_.at(id)].written, id);
  }
}

}  // namespace clf
