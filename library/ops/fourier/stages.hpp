#pragma once

#include <string>

#include "ops/fourier/lengths.hpp"
#include "ops/fourier/line_pass.hpp"

namespace clf {

/// The body of a macro that calls STAGE(radix, done, the next radix or 0) for each stage.
[[nodiscard]] std::string stageList(const Factors& radices);

/// Gives a kernel what kernels/fourier/fourier_stages.cl needs to transform a line in stages of these radices.
void addStages(Kernel& kernel, Dataflow& flow, const LinePass& pass, const Factors& radices);

}  // namespace clf
