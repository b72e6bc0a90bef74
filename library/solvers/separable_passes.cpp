#include "solvers/separable_passes.hpp"

#include <numeric>

namespace clf {

std::vector<SeparablePass> splitSeparable(const Problem& problem, AxesPerPass axesPerPass) {
  const auto& separable = problem.as<Separable>();
  const Node& node = problem.node();
  std::vector<SeparablePass> passes;
  Border border = separable.border;
  for (const Dim axis : spatialDims) {
    const std::vector<double>& taps = separable.taps[axis];
    if (taps.empty()) continue;
    if (passes.empty() || axis != X || axesPerPass == AxesPerPass::One) {
      NodeId input = node.operands.front();
      if (!passes.empty()) input = passes.back().result = problem.flow.add(Temporary{}, {}, node.type, node.shape);
      passes.push_back({input, problem.id, axis == Z ? Z : Y, {}, border, {}});
      passes.back().taps.fill({1});
    }
    passes.back().taps[axis] = taps;
    passes.back().window.size[axis] = separable.window.size[axis];
    passes.back().window.before[axis] = separable.window.before[axis];
    // The padding round a later pass's input has been through the earlier ones too.
    border.fill = std::accumulate(taps.begin(), taps.end(), 0.0,
                                  [fill = border.fill](double sum, double tap) { return sum + tap * fill; });
  }
  return passes;
}

}  // namespace clf
