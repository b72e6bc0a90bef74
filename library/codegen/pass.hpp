#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/layout.hpp"
#include "codegen/kernel.hpp"
#include "codegen/schedule.hpp"

namespace clf {

struct Decision;

/// An array in memory.
struct Array {
  Location location;
  Layout layout;
  bool inPlace = false;         ///< It may share memory with an array that is read.
  std::string_view accessor{};  ///< The text that alone reads or writes it, if there is one.
};

/// A reduction of what a store has at hand, as kernels/reduce/rider.cl has it.
struct Rider {
  NodeId reduction = 0, values = 0;
  std::string_view kind;
};

/// A kernel with all that is fused into it.
struct Pass {
  Kernel kernel;
  std::string solver;
  std::vector<std::string> notes;              ///< For people: the settings, and why each other solver did not get it.
  std::shared_ptr<const Decision> decision{};  ///< Only in the first pass of a problem.

  /// The nodes that its loads and its store read from memory, and those that its store writes.
  std::vector<NodeId> fetched{}, written{};
  bool prepares = false;  ///< It depends on no input, and runs once, when the plan is baked.
  std::vector<Rider> riders{};
};

/// These nodes, followed by the pass's workspaces.
[[nodiscard]] inline std::vector<NodeId> withWorkspaces(std::vector<NodeId> nodes, const Pass& pass) {
  for (const Workspace& workspace : pass.kernel.workspaces) nodes.push_back(workspace.node);
  return nodes;
}

/// Where each node that lies in memory does.
using Arrays = std::map<NodeId, Array>;

}  // namespace clf
