#include <algorithm>

#include "graph/error.hpp"
#include "solvers/grids.hpp"
#include "solvers/separable_passes.hpp"

namespace clf {

Answer separableCpu(const Problem& problem) {
  constexpr std::int64_t maxTaps = 2049;
  Offer offer;
  for (const SeparablePass& pass : splitSeparable(problem, AxesPerPass::XAndAnother)) {
    const std::int64_t tapsAlong = pass.window.size[pass.along];
    const std::int64_t tapsX = pass.window.size[X];
    const std::int64_t ringRows = tapsAlong + 3;
    if (tapsX > maxTaps || !ringFitsStack(problem, tapsX, ringRows)) {
      return Declined{fmt::format("the rows of a window of {} by {} outgrow a worker's stack", tapsAlong, tapsX)};
    }
    Kernel kernel{.name = "separable_cpu",
                  .reads = {pass.input},
                  .result = pass.result,
                  .fields = {{"tapsAlong", pass.taps[pass.along]}, {"tapsX", pass.taps[X]}}};
    addWindow(kernel, pass.window, pass.border);
    spreadStrips(kernel, problem, pass.along, pass.window.size, ringRows);
    offer.kernels.push_back(std::move(kernel));
    offer.cost += std::max(passCost, static_cast<double>(tapsAlong + tapsX));
  }
  return offer;
}

}  // namespace clf
