#pragma once

#include <string>

#include "graph/graph.hpp"
#include "planner/choice.hpp"
#include "runtime/tuner/rig.hpp"
#include "runtime/tuner/tuning_file.hpp"

namespace clf {

/// In the units of the solvers' costs.
[[nodiscard]] double workOf(const Decision& decision, const Dataflow& flow);

struct RaceResult {
  Winner winner;
  bool isComplete = false;  ///< Otherwise the time ran out.
};

/// Times the solvers and settings of the plan's first problem with this key, in the launches that the plan would have,
/// until the rig's time is up. `options` guide the other problems.
[[nodiscard]] RaceResult race(Rig& rig, const Graph& graph, const PlannerOptions& options, const std::string& key);

}  // namespace clf
