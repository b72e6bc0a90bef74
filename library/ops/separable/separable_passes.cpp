#include "ops/separable/separable_passes.hpp"

#include <algorithm>
#include <numeric>

#include "codegen/type_code.hpp"
#include "ops/box/box.hpp"
#include "ops/grids.hpp"
#include "ops/separable/separable.hpp"

namespace clf {
namespace {

/// The padding round a later pass's input has been through the earlier passes too.
double filteredFill(const Separable& separable, Dim axis, double fill) {
  const std::vector<double>& taps = separable.taps[axis];
  return std::accumulate(taps.begin(), taps.end(), 0.0, [&](double sum, double tap) { return sum + tap * fill; });
}

double filteredFill(const Box& box, Dim axis, double fill) {
  return box.combine == Box::Combine::Sum ? fill * static_cast<double>(box.window.size[axis]) : fill;
}

template <typename Kind>
std::vector<SeparablePass> split(const Problem& problem, const Kind& whole, AxesPerPass axesPerPass) {
  const Node& node = problem.node();
  std::vector<SeparablePass> passes;
  Border border = whole.border;
  for (const Dim axis : spatialDims) {
    if (whole.window.size[axis] == 1) continue;
    if (passes.empty() || axis != X || axesPerPass == AxesPerPass::One) {
      NodeId input = node.operands.front();
      if (!passes.empty()) input = passes.back().result = addTemporary(problem, node.type, node.shape);
      passes.push_back({input, problem.id, axis == Z ? Z : Y, {}, border, {}});
      passes.back().taps.fill({1});
    }
    if constexpr (requires { whole.taps; }) passes.back().taps[axis] = whole.taps[axis];
    passes.back().window.size[axis] = whole.window.size[axis];
    passes.back().window.before[axis] = whole.window.before[axis];
    border.fill = filteredFill(whole, axis, border.fill);
  }
  return passes;
}

}  // namespace

std::int64_t registerBytes(const Problem& problem) { return std::max<std::int64_t>(4, problem.elementBytes()); }

std::string sampleCode(Type type) {
  return std::string(variableCode(isInteger(type) && traits(type).bytes < 4 ? Type::I32 : type));
}

std::string combineCode(Box::Combine combine) {
  switch (combine) {
    case Box::Combine::Sum:
      return "COMBINE_SUM";
    case Box::Combine::Min:
      return "COMBINE_MIN";
    case Box::Combine::Max:
      return "COMBINE_MAX";
    case Box::Combine::MinOfNumbers:
      return "COMBINE_MIN_OF_NUMBERS";
    case Box::Combine::MaxOfNumbers:
      return "COMBINE_MAX_OF_NUMBERS";
  }
  return {};
}

std::vector<SeparablePass> splitSeparable(const Problem& problem, AxesPerPass axesPerPass) {
  const auto* box = problem.node().primitive.getIf<Box>();
  return box != nullptr ? split(problem, *box, axesPerPass) : split(problem, problem.as<Separable>(), axesPerPass);
}

Kernel passKernel(std::string_view name, const Problem& problem, const SeparablePass& pass) {
  Kernel kernel{.name = name, .reads = {pass.input}, .result = pass.result};
  addWindow(kernel, pass.window, pass.border, problem.node().type);
  if (const auto* box = problem.node().primitive.getIf<Box>()) {
    kernel.defines.emplace_back("COMBINE", combineCode(box->combine));
  }
  return kernel;
}

}  // namespace clf
