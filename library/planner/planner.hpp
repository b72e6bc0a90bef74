#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/device_facts.hpp"
#include "codegen/schedule.hpp"
#include "frontend/graph.hpp"

namespace clf {

struct Choice;

struct PlannerOptions {
  /// Each serves every primitive of its kind; planning fails if it declines one.
  std::vector<std::string> forcedSolvers;
  /// What was measured to be fastest for the problems of this key, or null.
  std::function<const Choice*(const std::string& key)> winnerFor{};
  /// For tests: the kernels of arrays past 2^30 elements, on any array.
  bool longIndices = false;
  bool fusesChains = true;
  Accessors accessors{};

  [[nodiscard]] bool forces(const Solver& solver) const;
  [[nodiscard]] bool forcesAny(const std::vector<Solver>& solvers) const;
};

/// Reads "auto" or a comma list of solver names, and rejects any that is unknown.
[[nodiscard]] std::vector<std::string> parseSolverList(std::string_view text);

/// Fails with InvalidPlan for a graph without outputs, with DeviceNoDouble, or with Unsupported.
[[nodiscard]] Schedule makeSchedule(const Graph& graph, const DeviceFacts& device, const PlannerOptions& options);

}  // namespace clf
