#include "solvers/grids.hpp"

namespace clf {

Answer pointwiseGpu(const Problem& problem) {
  const Shape& shape = problem.shape();
  const std::int64_t run = problem.elementBytes() < 4 ? 8 : 4;

  // A work-item's elements lie below one another, unless too many of them would then lie outside the array.
  const bool down = 8 * roundUp(shape[Y], run) <= 9 * shape[Y] || shape[X] < shape[Y];
  PerDim<std::int64_t> firsts = shape.extents;
  PerDim<std::int64_t> step{};
  if (down) {
    firsts[Y] = divideUp(shape[Y], run);
    step[Y] = 1;
  } else {
    firsts[X] = roundUp(divideUp(shape[X], run), shape[X] > 1024 ? 32 : 1);
    step[X] = firsts[X];
  }
  Kernel kernel{.name = "pointwise_gpu",
                .reads = problem.node().operands,
                .result = problem.id,
                .defines = {{"RUN", run}},
                .fields = {{"firsts", firsts}, {"step", step}}};
  spreadItems(kernel, problem.device, Shape{.extents = firsts}.elements());
  return Offer{{kernel}, passCost};
}

}  // namespace clf
