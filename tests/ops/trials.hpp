#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "reference/array.hpp"
#include "reference/linear.hpp"
#include "reference/types.hpp"
#include "support/harness.hpp"
#include "support/random.hpp"

namespace clf::test {

inline constexpr std::array pointwiseSolvers{"pointwise_general", "pointwise_gpu", "pointwise_cpu"};
inline constexpr std::array windowSolvers{"separable_general", "separable_gpu", "separable_cpu", "separable_long_gpu",
                                          "dense_general",     "dense_gpu",     "dense_cpu"};

inline constexpr std::array boxSolvers{"box_general", "box_gpu", "box_long_gpu", "box_cpu"};
inline constexpr std::array stencilSolvers{"stencil_general", "stencil_gpu", "stencil_cpu"};
inline constexpr std::array gatherSolvers{"gather_general", "gather_gpu", "gather_cpu"};
inline constexpr std::array arcSolvers{"arc_general", "arc_gpu", "arc_cpu"};
inline constexpr std::array hullSolvers{"hull_general", "hull_gpu", "hull_cpu"};
inline constexpr std::array resampleSolvers{"resample_general", "resample_gpu", "resample_cpu"};
inline constexpr std::array transposeSolvers{"transpose_general", "transpose_gpu", "transpose_cpu"};

/// Names the instances of a test whose parameter is a solver.
inline constexpr auto solverName = [](const auto& test) { return std::string(test.param); };

/// What a kernel's source depends on. Compiling is slow, so each variant serves many trials.
struct Variant {
  std::string solver;
  std::vector<std::int64_t> window;  ///< A size for each axis. Pointwise solvers take only the rank from it.
  std::string border = "reflect";
  std::int64_t channels = 1;
  reference::Type from = reference::F32, to = reference::F32;
  bool packedRows = true;
  bool inPlace = false;     ///< Needs the same type on both sides.
  bool fillsZeros = false;  ///< A constant border otherwise has a fill other than 0.
};

struct Trial {
  Job job;
  reference::Result expected;
};

/// Draws all that the variant leaves open: weights, origin, fill, strides and offsets.
[[nodiscard]] Trial drawTrial(const Variant& variant, const reference::Array& input, Random& random);

/// The same on random data.
[[nodiscard]] Trial drawTrial(const Variant& variant, const std::vector<std::int64_t>& axes, std::int64_t batch,
                              Random& random);

}  // namespace clf::test
