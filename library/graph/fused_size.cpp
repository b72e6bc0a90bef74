#include "graph/fused_size.hpp"

#include <set>
#include <utility>
#include <vector>

namespace clf {
namespace {

constexpr std::size_t mostStatements = 512;
/// The 1024 bytes of arguments that every device allows hold 63 arrays, for a load and a store together.
constexpr std::size_t mostArrays = 24;

}  // namespace

bool outgrowsKernel(const Dataflow& flow, NodeId first, NodeId result) {
  // A node is computed once for each place where it is needed. Each move of elements leads to a new place, so a chain
  // of stages that add two crops of their input doubles its length with every stage.
  using Statement = std::pair<NodeId, std::size_t>;
  std::set<Statement> statements;
  std::set<NodeId> arrays;
  std::size_t places = 0;
  std::vector<Statement> pending{{result, places}};
  while (!pending.empty()) {
    auto [id, place] = pending.back();
    pending.pop_back();
    if (!statements.emplace(id, place).second) continue;
    const Node& node = flow[id];
    if (id < first && !isPointwise(node.primitive)) {
      arrays.insert(id);
    } else {
      if (movesElements(node.primitive)) place = ++places;
      for (const NodeId operand : node.operands) pending.emplace_back(operand, place);
    }
    if (statements.size() > mostStatements || arrays.size() > mostArrays) return true;
  }
  return false;
}

}  // namespace clf
