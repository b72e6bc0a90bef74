#pragma once

#include <vector>

#include "solvers/solver.hpp"

namespace clf {

/// The part of a separable primitive that one kernel computes.
struct SeparablePass {
  NodeId input = 0, result = 0;
  Dim along = Y;  ///< Its axis other than x, if it has one.
  Window window;
  Border border;
  PerDim<std::vector<double>> taps;  ///< The single tap 1 for an axis that it leaves alone.
};

enum class AxesPerPass { One, XAndAnother };

/// Divides the problem's axes among passes, and adds the arrays between them.
[[nodiscard]] std::vector<SeparablePass> splitSeparable(const Problem& problem, AxesPerPass axesPerPass);

}  // namespace clf
