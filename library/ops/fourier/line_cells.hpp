#pragma once

#include <cstdint>
#include <string>

#include "ops/fourier/gpu_stages.hpp"
#include "ops/fourier/line_pass.hpp"

namespace clf {

/// Where the values of kernels/fourier/fourier_gpu.cl lie in local memory, so that neighbours meet in no bank.
struct LineCells {
  std::int64_t pitch = 0;
  std::string gaps;  ///< An expression of a stage's `radix` and `done`.
};

[[nodiscard]] LineCells layOutCells(const LinePass& pass, const SharedStages& stages, std::int64_t lines,
                                    std::int64_t cellBytes);

}  // namespace clf
