#include <algorithm>

#include "solvers/pixels.hpp"
#include "solvers/solver.hpp"

namespace clf {

Answer pointwiseCpu(const Problem& problem) {
  const std::int64_t groupElements = problem.setting("group_elements", {1 << 12, 1 << 15, 1 << 18});
  const Shape& shape = problem.shape();
  const std::int64_t span = std::clamp<std::int64_t>(groupElements / shape[Channel], 1, shape[X]);
  const std::int64_t stripRows = divideUp(groupElements, span * shape[Channel]);
  const std::int64_t tiles = divideUp(shape[X], span);
  const std::int64_t rows = shape[Batch] * shape[Z] * shape[Y];
  const Kernel kernel{
      .name = "pointwise_cpu",
      .reads = problem.node().operands,
      .result = problem.id,
      .groups = tiles * divideUp(rows, stripRows),
      .defines = {{"TOGETHER", channelUse(problem.flow, problem.id) == ChannelUse::Alike ? 1 : shape[Channel]}},
      .fields = {{"span", span}, {"tiles", tiles}, {"stripRows", stripRows}, {"rows", rows}}};
  return Offer{{kernel}, passCost};
}

}  // namespace clf
