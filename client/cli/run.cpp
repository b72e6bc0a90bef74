// The command that filters files.
#include <fmt/core.h>

#include <algorithm>
#include <clfilter/tiled.hpp>

#include "cli/clipping.hpp"
#include "cli/device_team.hpp"
#include "cli/terminal.hpp"
#include "cli/workbench.hpp"
#include "files/formats.hpp"
#include "files/npy.hpp"
#include "files/replace.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

std::vector<OpenArray> openInputs(const RunOptions& options, std::size_t byteLimit) {
  std::vector<OpenArray> inputs;
  for (std::size_t index = 0; index < options.inputs.size(); ++index) {
    about(options.inputs[index], [&] {
      OpenArray& array = inputs.emplace_back(openArray(options.inputs[index], byteLimit));
      // A single --axes is meant for the first input, and for the others that it fits.
      const bool hasOwnAxes = index < options.axes.size();
      nameAxes(array, options.axes.empty() ? "" : options.axes[hasOwnAxes ? index : 0], hasOwnAxes);
    });
  }
  return inputs;
}

/// Tells the plan how the elements lie in the files, and gives the ways to read them.
std::vector<clfilter::HostInput> connect(clfilter::Plan& plan, const std::vector<OpenArray>& inputs,
                                         const std::vector<std::string>& paths) {
  std::vector<std::pair<clfilter::Value, clfilter::Layout>> layouts;
  std::vector<clfilter::HostInput> readers;
  const std::vector<clfilter::Value> values = plan.inputs();
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const OpenArray& array = inputs[index];
    const std::string order = array.fortranOrder ? std::string(array.axes.rbegin(), array.axes.rend()) : array.axes;
    layouts.emplace_back(values[index], array.strided(plan.valueLayout(values[index]), order));
    readers.emplace_back([&array, &path = paths[index]](cl_long offset, std::size_t bytes, void* tile) {
      about(path, [&] { array.read(static_cast<std::size_t>(offset), {static_cast<std::byte*>(tile), bytes}); });
    });
  }
  plan.setInputLayouts(layouts);
  return readers;
}

/// In a picture the type's maximum is white, so going between 8 and 16 bits has to scale.
bool changesDepth(Format format, clfilterType from, clfilterType to) {
  return isPicture(format) && std::min(from, to) == CLFILTER_U8 && std::max(from, to) == CLFILTER_U16;
}

clfilter::Layout outputLayout(clfilter::Layout layout, bool hasType, const ArrayInfo& first, Format format) {
  if (!hasType) layout = withType(layout, isPicture(format) ? first.type : layout.type);
  if (changesDepth(format, first.type, layout.type)) layout.flags |= CLFILTER_LAYOUT_RESCALE;
  return layout;
}

void checkSparesData(const std::string& planPath, const RunOptions& options) {
  const auto isPlanPath = [&](const std::string& path) { return isSameFile(path, planPath); };
  if (isPlanPath(options.output) || std::ranges::any_of(options.inputs, isPlanPath)) {
    refuse("{}: the file for --save-plan is also an input or the output", planPath);
  }
}

/// Runs a plan that has its inputs, into any output.
using Compute = std::function<void(const clfilter::HostOutput& output)>;

void writeNpy(const std::string& path, const ArrayInfo& result, const Compute& compute) {
  const Interruptible interruptible;
  const std::string header = npyHeader(result);
  const auto draft = about(path, [&] { return std::make_unique<Draft>(path); });
  about(path, [&] { draft->write(0, std::as_bytes(std::span(header))); });
  compute([&](cl_long offset, std::size_t bytes, const void* tile) {
    const std::size_t place = header.size() + static_cast<std::size_t>(offset);
    about(path, [&] { draft->write(place, {static_cast<const std::byte*>(tile), bytes}); });
  });
  about(path, [&] { draft->commit(); });
}

Bytes inMemory(const clfilter::Plan& plan, const Compute& compute) {
  Bytes data(plan.outputLayout().bytes());
  compute(data.data());
  return data;
}

void checkClipping(const Array& result, clfilter::Plan& plan, const Compute& compute) {
  try {
    warnIfClipped(result, [&] {
      clfilter::Layout unclipped = plan.outputLayout().resolved();
      unclipped.type = CLFILTER_F32;
      plan.setOutputLayout(0, unclipped);
      return inMemory(plan, compute);
    });
  } catch (const std::exception& error) {
    fmt::print(stderr, "clfilter: warning: many values may have been clipped; checking failed: {}\n", error.what());
  }
}

}  // namespace

void run(const PlanOptions& planOptions, const RunOptions& options) {
  const Format format = about(options.output, [&] { return outputFormat(options.output); });
  about(options.output, [&] { checkReplaceable(options.output); });
  if (!planOptions.savePlan.empty()) checkSparesData(planOptions.savePlan, options);
  const DeviceTeam team(planOptions.device);
  const std::vector<OpenArray> inputs = openInputs(options, team.maxBufferBytes());
  const ArrayInfo& first = inputs.front();

  std::vector<clfilter::Layout> layouts(inputs.size());
  std::ranges::transform(inputs, layouts.begin(), &ArrayInfo::layout);
  PreparedPlan prepared = preparePlan(team.context(), planOptions, layouts);
  clfilter::Plan& plan = prepared.plan;
  if (options.type) plan.setOutputLayout(0, withType(plan.outputLayout(), *options.type));
  const PendingSave save(planOptions, plan);
  const clfilter::Layout layout =
      outputLayout(plan.outputLayout(), prepared.hasOutputType || options.type, first, format);
  Array result{inFileOrder(format, describeResult(layout, first), first), {}};
  about(options.output, [&] { checkHolds(format, result); });
  plan.setOutputLayout(0, result.strided(layout, result.axes));

  if (options.profile) plan.setOption("profile", "on");

  const Compute compute = [&, readers = connect(plan, inputs, options.inputs)](const clfilter::HostOutput& output) {
    ProgressBar bar;
    const auto progress = [&](double done) {
      bar.show(done);
      return !Interruptible::wasInterrupted();
    };
    clfilter::runTiled(plan, readers, {output}, {&team.pool(), options.memory, progress});
  };
  fmt::print(stderr, "{}\n", team.description());
  if (format == Format::Npy) {
    writeNpy(options.output, result, compute);
  } else {
    result.data = inMemory(plan, compute);
    about(options.output, [&] { writeWhole(options.output, result); });
  }
  fmt::print("wrote {}: {}\n", options.output, summary(result));
  save.write();
  if (options.profile) printProfile(plan.profile());
  if (isPicture(format)) checkClipping(result, plan, compute);
}

}  // namespace clf::client
