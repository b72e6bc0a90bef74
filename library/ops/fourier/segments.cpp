#include "ops/fourier/segments.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "ops/fourier/lengths.hpp"

namespace clf {
namespace {

using Ends = Segments::Ends;

/// How much longer each value takes than with a power of two.
double slowness(std::int64_t length) {
  if (std::has_single_bit(static_cast<std::uint64_t>(length))) return 1;
  return length == nextQuickLength(length) ? 1.1 : 1.18;
}

/// The ways to take the whole axis at once.
std::vector<Segments> singleSegments(std::int64_t extent, std::int64_t taps, std::int64_t before, BorderMode mode,
                                     double fill) {
  std::vector<Segments> choices;
  if (mode == BorderMode::Wrap && taps <= extent && isSmooth(extent))
    choices.push_back({extent, extent, 1, Ends::Periodic});
  const bool hasZeros = mode == BorderMode::Constant && fill == 0 && before >= 0 && before < taps;
  const std::int64_t least = std::max(taps, extent + (hasZeros ? std::max(before, taps - 1 - before) : taps - 1));
  for (const std::int64_t length : handyLengths(least))
    choices.push_back({length, extent, 1, hasZeros ? Ends::Zeros : Ends::Padded});
  return choices;
}

}  // namespace

Segments chooseSegments(const Problem& problem, const LineSchedule& schedule, Dim axis, const Window& window,
                        const Border& border, RealsAs reals) {
  const std::int64_t extent = problem.shape()[axis], taps = window.size[axis];
  // Longer lines take more registers and local memory.
  const std::int64_t wellSized = axis == X ? problem.setting("row_segment", {1024, 256, 512, 2048, 4096})
                                           : problem.setting("column_segment", {512, 128, 256, 1024});
  const auto cost = [&](const Segments& segments) {
    const bool isQuick =
        (reals == RealsAs::Neighbours ? packsNeighbours : fitsOneKernel)(problem, schedule, axis, segments.length);
    const std::int64_t count = roundUp(segments.count, reals == RealsAs::SegmentPairs ? 2 : 1);
    const double values = static_cast<double>(count * segments.length) * slowness(segments.length);
    // A GPU's passes over a short axis take the time of their bytes, and so do those of the other axes.
    if (!problem.device.isCpu && reals != RealsAs::SegmentPairs && isQuick && count == 1 &&
        segments.length <= (axis == X ? 1024 : 512)) {
      return values * (10 + std::min(std::log2(segments.length), 6.0));
    }
    return values * (10 + std::log2(segments.length)) * (isQuick ? 1 : 2.5) *
           (segments.length > wellSized && segments.ends != Ends::Periodic ? 1.3 : 1);
  };

  std::vector<Segments> choices = singleSegments(extent, taps, window.before[axis], border.mode[axis], border.fill);
  std::int64_t step = 0;
  for (std::int64_t length = nextQuickLength(taps); step < extent; length = nextQuickLength(length + 1)) {
    step = length - taps + 1;
    // Whole sectors of memory are the quickest to write.
    if (step > 64 && step < extent) step -= step % 8;
    choices.push_back({length, step, divideUp(extent, step)});
  }
  return std::ranges::min(choices, {}, cost);
}

}  // namespace clf
