#pragma once

#include <cstddef>
#include <span>

#include "ops/fourier/line_pass.hpp"

namespace clf {

/// Appends one kernel for the first transform, or the first two, if they stay in a CPU's cache as a whole, and returns
/// their number. That is 0 where lines do as well.
[[nodiscard]] std::size_t addCpuBlockTransform(Offer& offer, const Problem& problem,
                                               std::span<const AxisTransform> transforms);

}  // namespace clf
