#pragma once

#include <vector>

#include "solvers/solver.hpp"

// Keeps NaN, infinities and huge values within their windows; see kernels/wild.cl.
namespace clf {

/// Such values are at least this large.
inline constexpr double leastWild = 0x1p64;

struct WildValues {
  NodeId alarm = 0, corrections = 0;
  std::vector<Kernel> beforeFirst, beforeLast;  ///< Where these go among the transforms.
};

/// For the problem's correlation of `padded`, which holds every window whole, with `weights`. Unless the first
/// transform is also the last, it raises the alarm.
[[nodiscard]] WildValues handleWildValues(const Problem& problem, NodeId padded, NodeId weights, bool flipped,
                                          bool oneKernel);

}  // namespace clf
