#pragma once

#include <string>
#include <vector>

#include "ops/box/box.hpp"
#include "ops/solver.hpp"

// Separable and Box primitives work on one axis after another, and share their schedules.
namespace clf {

/// The axes that one kernel takes.
struct SeparablePass {
  NodeId input = 0, result = 0;
  Dim along = Y;  ///< Its axis other than x, if it has one.
  Window window;
  Border border;
  PerDim<std::vector<double>> taps;  ///< Of a Separable; the single tap 1 for an axis that the pass leaves alone.

  /// For a pass of one axis.
  [[nodiscard]] Dim axis() const { return window.size[X] > 1 ? X : along; }
};

/// The size and the type of an element in a GPU's registers, which hold narrow integers as int.
[[nodiscard]] std::int64_t registerBytes(const Problem& problem);
[[nodiscard]] std::string sampleCode(Type type);

/// As kernels/common/combine.cl names it.
[[nodiscard]] std::string combineCode(Box::Combine combine);

enum class AxesPerPass { One, XAndAnother };

/// Divides the problem's axes among passes, and adds the arrays between them.
[[nodiscard]] std::vector<SeparablePass> splitSeparable(const Problem& problem, AxesPerPass axesPerPass);

/// The start of a pass's kernel: its arrays, its window, and for a Box what kernels/common/combine.cl needs.
[[nodiscard]] Kernel passKernel(std::string_view name, const Problem& problem, const SeparablePass& pass);

}  // namespace clf
