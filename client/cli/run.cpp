// The command that filters files.
#include <fmt/core.h>

#include <algorithm>

#include "cli/clipping.hpp"
#include "cli/workbench.hpp"
#include "files/formats.hpp"
#include "files/replace.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

struct Inputs {
  ArrayInfo first;  ///< With its axes in the file's order.
  std::vector<clfilter::Layout> layouts;
  std::vector<clfilter::Buffer> buffers;
};

Inputs uploadInputs(Workbench& workbench, const RunOptions& options) {
  Inputs inputs;
  for (std::size_t index = 0; index < options.inputs.size(); ++index) {
    about(options.inputs[index], [&] {
      Array array = readArray(options.inputs[index], workbench.maxBufferBytes());
      // A single --axes is meant for the first input, and for the others that it fits.
      const bool hasOwnAxes = index < options.axes.size();
      nameAxes(array, options.axes.empty() ? "" : options.axes[hasOwnAxes ? index : 0], hasOwnAxes);
      if (index == 0) inputs.first = static_cast<const ArrayInfo&>(array);
      reorder(array, inLibraryOrder(array.axes));
      inputs.layouts.push_back(array.layout());
      inputs.buffers.push_back(workbench.upload(array.data));
    });
  }
  return inputs;
}

/// In a picture the type's maximum is white, so going between 8 and 16 bits has to scale.
bool changesDepth(Format format, clfilterType from, clfilterType to) {
  return format != Format::Npy && std::min(from, to) == CLFILTER_U8 && std::max(from, to) == CLFILTER_U16;
}

clfilter::Layout outputLayout(clfilter::Layout layout, bool hasType, const ArrayInfo& first, Format format) {
  if (!hasType) layout = withType(layout, format == Format::Npy ? layout.type : first.type);
  if (changesDepth(format, first.type, layout.type)) layout.flags |= CLFILTER_LAYOUT_RESCALE;
  return layout;
}

void checkSparesData(const std::string& planPath, const RunOptions& options) {
  const auto isPlanPath = [&](const std::string& path) { return isSameFile(path, planPath); };
  if (isPlanPath(options.output) || std::ranges::any_of(options.inputs, isPlanPath)) {
    refuse("{}: the file for --save-plan is also an input or the output", planPath);
  }
}

}  // namespace

void run(const PlanOptions& planOptions, const RunOptions& options) {
  const Format format = about(options.output, [&] { return outputFormat(options.output); });
  about(options.output, [&] { checkReplaceable(options.output); });
  if (!planOptions.savePlan.empty()) checkSparesData(planOptions.savePlan, options);
  Workbench workbench(planOptions);
  const Inputs inputs = uploadInputs(workbench, options);

  PreparedPlan prepared = workbench.plan(inputs.layouts);
  clfilter::Plan& plan = prepared.plan;
  if (options.type) plan.setOutputLayout(0, withType(plan.outputLayout(), *options.type));
  const PendingSave save(planOptions, plan);
  const clfilter::Layout layout =
      outputLayout(plan.outputLayout(), prepared.hasOutputType || options.type, inputs.first, format);
  plan.setOutputLayout(0, layout);
  Array result{describeResult(layout, inputs.first), {}};
  about(options.output, [&] { checkHolds(format, result); });

  fmt::print(stderr, "device: {}\n", workbench.device().name);
  result.data = workbench.compute(plan, inputs.buffers);
  if (format == Format::Npy && inLibraryOrder(inputs.first.axes) == result.axes) reorder(result, inputs.first.axes);
  about(options.output, [&] { writeArray(options.output, result); });
  fmt::print("wrote {}: {}\n", options.output, summary(result));
  save.write();

  if (format == Format::Npy) return;
  try {
    warnIfClipped(result, [&] {
      clfilter::Layout unclipped = plan.outputLayout();
      unclipped.type = CLFILTER_F32;
      plan.setOutputLayout(0, unclipped);
      return workbench.compute(plan, inputs.buffers);
    });
  } catch (const std::exception& error) {
    fmt::print(stderr, "clfilter: warning: many values may have been clipped; checking failed: {}\n", error.what());
  }
}

}  // namespace clf::client
