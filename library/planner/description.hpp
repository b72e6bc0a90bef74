#pragma once

#include <string>

#include "graph/graph.hpp"
#include "planner/pass.hpp"

namespace clf {

/// The solver, the stages that fused, the arrays, and why the other solvers did not get the pass.
[[nodiscard]] std::string describePass(const Pass& pass, const Graph& graph, const Dataflow& flow,
                                       const Arrays& arrays);

}  // namespace clf
