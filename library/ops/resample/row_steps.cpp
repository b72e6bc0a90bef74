#include "ops/resample/row_steps.hpp"

#include <algorithm>
#include <span>

#include "ops/matrix_strips.hpp"

namespace clf {

std::vector<RowStep> planRowSteps(const AxisMap& map, Interval strip, std::int64_t octets) {
  std::vector<Interval> lacking;
  for (std::int64_t output = strip.begin; output < strip.end; ++output) {
    lacking.push_back({map.first(output), map.end(output)});
  }
  std::vector<RowStep> steps;
  for (std::int64_t done = 0; done < strip.size();) {
    const std::span open(lacking.begin() + done, lacking.begin() + std::min(done + 8 * octets, strip.size()));
    RowStep step{.firstRow = map.inputs() - 1, .firstOutput = strip.begin + done, .taken = {}, .completes = true};
    for (const Interval& rows : open) {
      if (rows.size() > 0) step.firstRow = std::min(step.firstRow, rows.begin);
    }
    for (Interval& rows : open) {
      const std::int64_t end = std::clamp(step.firstRow + blockSide, rows.begin, rows.end);
      if (std::ssize(step.taken) < blockSide && end < rows.end) step.completes = false;
      step.taken.push_back({rows.begin, end});
      rows.begin = end;
    }
    if (step.completes) done += blockSide;
    steps.push_back(std::move(step));
  }
  return steps;
}

}  // namespace clf
