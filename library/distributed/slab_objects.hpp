#pragma once

#include "distributed/placement.hpp"
#include "distributed/slab_run.hpp"

namespace clf {

/// Runs a plan in the steps of tiling/held_steps.hpp. It returns false on all ranks, and does nothing, if the plan
/// has no labels or coordinates that they can share.
[[nodiscard]] bool runObjectsOnSlabs(Transport& transport, const SlabRun& run, std::span<const Placement> given);

}  // namespace clf
