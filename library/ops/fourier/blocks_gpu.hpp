#pragma once

#include <cstddef>
#include <span>

#include "ops/fourier/line_pass.hpp"

namespace clf {

/// Appends the kernels for as many of the first transforms as fit on the chip together, and returns their number. That
/// is 0 where lines do as well.
[[nodiscard]] std::size_t addBlockTransform(Offer& offer, const Problem& problem,
                                            std::span<const AxisTransform> transforms);

}  // namespace clf
