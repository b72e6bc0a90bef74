#include "ops/siblings/sibling_passes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "ir/parts.hpp"
#include "ops/grids.hpp"

namespace clf {
namespace {

/// Longer sums would have to go in parts to stay accurate, and gain little by sharing a pass.
constexpr std::int64_t longestSiblingWindow = 97;

std::vector<AxisStep> stepsDownStrips(const Siblings& siblings) {
  const Window window = siblings.window();
  std::vector<Dim> axes;
  if (window.size[Z] > 1) axes.push_back(Z);
  if (window.size[Y] > 1 || axes.empty()) axes.push_back(Y);
  if (window.size[X] > 1) axes.push_back(X);
  return factorise(siblings, axes);
}

}  // namespace

double SiblingPass::memoryCost(const Problem& problem) const {
  return arrayCost * static_cast<double>(std::ssize(reads) + (result == problem.id ? 1 : parts()));
}

std::optional<Declined> whyTooLarge(const Siblings& siblings) {
  if (std::ranges::max(siblings.window().size) > longestSiblingWindow)
    return Declined{fmt::format("it takes at most {} taps", longestSiblingWindow)};
  const auto isTooWide = [](const AxisStep& step) { return step.outputs > mostSiblingArrays; };
  if (std::ranges::any_of(stepsDownStrips(siblings), isTooWide))
    return Declined{fmt::format("it holds at most {} partial sums", mostSiblingArrays)};
  return {};
}

std::vector<SiblingPass> splitSiblings(const Problem& problem, bool depthApart) {
  const auto& siblings = problem.as<Siblings>();
  std::vector<AxisStep> steps = stepsDownStrips(siblings);
  SiblingPass last{problem.node().operands, problem.id, siblings.window(), siblings.border(), {}, {}, {},
                   {siblings.border().fill}};
  if (steps.back().axis == X) {
    last.x = steps.back();
    steps.pop_back();
  }
  last.along = steps.back();
  if (steps.size() == 1) return {last};

  SiblingPass first = last;
  last.fills = steps.front().filtered(first.fills);
  if (!depthApart) {
    last.depth = steps.front();
    return {last};
  }
  first.result = addTemporary(problem, problem.node().type, problem.shape());
  first.along = steps.front();
  first.x.reset();
  first.window = {};
  std::swap(first.window.size[Z], last.window.size[Z]);
  std::swap(first.window.before[Z], last.window.before[Z]);
  last.reads.clear();
  for (std::size_t k = 0; k < last.fills.size(); ++k) last.reads.push_back(addPart(problem.flow, first.result, k));
  return {first, last};
}

Kernel siblingKernel(std::string_view name, const SiblingPass& pass) {
  Kernel kernel{.name = name,
                .result = pass.result,
                .defines = {{"SAMPLE", std::string("WORK")}, {"INPUTS", pass.along.inputs}},
                .fields = {{"fills", pass.fills}},
                .parts = static_cast<std::size_t>(pass.parts())};
  setReads(kernel, pass.reads);
  addWindow(kernel, pass.window, pass.border);
  if (pass.depth) addStep(kernel, *pass.depth, zStepNames);
  addStep(kernel, pass.along, alongStepNames);
  if (pass.x) addStep(kernel, *pass.x, xStepNames);
  return kernel;
}

void setReads(Kernel& kernel, const std::vector<NodeId>& reads) {
  kernel.reads = reads;
  std::string list;
  for (std::size_t k = 1; k < reads.size(); ++k) list += fmt::format("EACH({}) ", k);
  kernel.defines.emplace_back("FURTHER_READS(EACH)", list);
}

}  // namespace clf
