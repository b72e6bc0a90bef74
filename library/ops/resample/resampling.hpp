#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "ops/resample/axis_map.hpp"

// What the solvers of Resample share. kernels/resample/resampling.cl is the other side.
namespace clf {

/// One launch: it resamples the axis `along`, and perhaps x after it.
struct ResamplePass {
  NodeId input, result;
  Dim along;
  AxisMap columns, rows;  ///< For `along` and for x.
};

/// The passes in order, those that shrink most first. If `joinsX`, x shares the pass of another axis.
[[nodiscard]] std::vector<ResamplePass> splitResample(const Problem& problem, bool joinsX);

inline constexpr double generalResampleCost = passCost + 6 * loadedTermCost;
/// The general solver's kernel for a pass along one axis.
[[nodiscard]] Kernel generalResampleKernel(const Problem& problem, const ResamplePass& pass);

/// What a tuned schedule can take, and its kernel for a pass along y or z.
struct ResampleSchedule {
  std::function<bool(const AxisMap& columns)> takesColumns;
  std::int64_t mostTapsX = 0;
  Kernel (*kernel)(const Problem& problem, const ResamplePass& pass) = nullptr;
};

/// That of resample_gpu.
[[nodiscard]] ResampleSchedule gpuResampleSchedule(const Problem& problem);

/// Appends a pass, with the general kernel unless the schedule can take it.
void addResamplePass(Offer& offer, const Problem& problem, const ResampleSchedule& schedule, const ResamplePass& pass);

/// Uses the schedule for the passes that it can take, and the general kernel for the others.
[[nodiscard]] Answer offerResample(const Problem& problem, const ResampleSchedule& schedule);

/// Divides a pass into tiles of `tileWidth` outputs in x, `sets` of them for each pixel, and into strips of blocks of
/// `resampleBlockRows` along the columns: at most `mostBlocks`, and fewer if the device would have too few groups.
struct ResampleGrid {
  std::int64_t tileWidth, sets, mostBlocks;
};
inline constexpr std::int64_t resampleBlockRows = 8;
[[nodiscard]] Kernel tiledResampleKernel(std::string_view name, const Problem& problem, const ResamplePass& pass,
                                         const ResampleGrid& grid);

}  // namespace clf
