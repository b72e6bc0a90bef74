#pragma once

#include <vector>

#include "planner/pass.hpp"
#include "planner/planner.hpp"
#include "solvers/solver.hpp"

namespace clf {

/// The passes of the forced solver, or else of the cheapest.
[[nodiscard]] std::vector<Pass> chooseSolver(const Problem& problem, const PlannerOptions& options);

}  // namespace clf
