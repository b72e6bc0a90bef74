#pragma once

#include "tiling/course.hpp"

namespace clf {

/// Runs a plan in the steps of tiling/held_steps.hpp, or refuses it. It does neither, and returns false, if the plan
/// has no labels or coordinates, or if its tiles can hold all that those need.
[[nodiscard]] bool runObjectsOnHost(const HostRun& run);

/// For a plan whose `whole` course does not fit: runs it in steps that each need fewer axes whole. False if that is of
/// no use.
[[nodiscard]] bool runBetweenWholeAxes(const HostRun& run, const Course& whole);

}  // namespace clf
