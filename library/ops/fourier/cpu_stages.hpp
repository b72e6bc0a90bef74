#pragma once

#include <cstdint>

#include "ops/fourier/lengths.hpp"
#include "ops/solver.hpp"

// What a CPU's lines and blocks share.
namespace clf {

/// The lines that a CPU transforms at once.
[[nodiscard]] std::int64_t vectorLanes(const Problem& problem);

/// The stages of such lines.
[[nodiscard]] Factors cpuRadices(std::int64_t length);

/// For each value of a kernel whose transforms have this length.
[[nodiscard]] double cpuPassCost(std::int64_t length, bool isRoundTrip = false);

}  // namespace clf
