// The command that filters files.
#include <fmt/core.h>

#include <algorithm>
#include <clfilter/tiled.hpp>
#include <deque>

#include "cli/conversions.hpp"
#include "cli/device_team.hpp"
#include "cli/inputs.hpp"
#include "cli/result.hpp"
#include "cli/terminal.hpp"
#include "cli/workbench.hpp"
#include "files/frames.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

/// Tells the plan how the elements lie in the files, and gives the ways to read them.
std::vector<clfilter::HostInput> connect(clfilter::Plan& plan, const std::vector<OpenArray>& inputs,
                                         const std::vector<std::string>& paths) {
  std::vector<std::pair<clfilter::Value, clfilter::Layout>> layouts;
  std::vector<clfilter::HostInput> readers;
  const std::vector<clfilter::Value> values = plan.inputs();
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const OpenArray& array = inputs[index];
    layouts.emplace_back(values[index], array.strided(plan.valueLayout(values[index]), array.storedAxes()));
    readers.emplace_back([&array, &path = paths[index]](cl_long offset, std::size_t bytes, void* tile) {
      about(path, [&] { array.read(static_cast<std::size_t>(offset), {static_cast<std::byte*>(tile), bytes}); });
    });
  }
  plan.setInputLayouts(layouts);
  return readers;
}

void warnOfUnreadInputs(const clfilter::Plan& plan, const std::vector<Stage>& stages,
                        const std::vector<std::string>& paths) {
  const std::vector<clfilter::Value> values = plan.inputs();
  std::vector<std::string> unread;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (std::ranges::count(stages, values[index], &Stage::value) == 0)
      unread.push_back(fmt::format("{} (in{})", paths[index], index));
  }
  if (unread.empty()) return;
  warn(
      "the result does not depend on {}. Each file is an input of its own; to filter frames together, stack them: "
      "give their folder, or --stack before them. They then run along z, or with --axes byx along the batch",
      listed(unread));
}

/// Nothing tells an earlier result, which would spoil the stack, from a true frame, which would be lost.
void checkIsNoFrame(const std::string& output, const Source& source) {
  const auto isOutput = [&](const std::string& path) { return isSameFile(path, output); };
  if (source.isStack ? std::ranges::any_of(source.paths, isOutput) : isFrameIn(source.paths.front(), output))
    refuse("it is also a frame of {}; write the result elsewhere, and move this file away if it is an earlier one",
           nameOf(source));
}

/// Those of the files. It refuses now what would keep one from being written.
std::vector<Destination> fileDestinations(const std::string& planPath, const RunOptions& options) {
  std::vector<Destination> files;
  for (const std::string& path : options.outputs) {
    about(path, [&] {
      const Format format = outputFormat(path);
      checkReplaceable(path);
      for (const Source& source : options.inputs) checkIsNoFrame(path, source);
      if (std::ranges::any_of(files, [&](const Destination& other) { return isSameFile(other.path, path); }))
        refuse("two outputs would go to this file");
      files.push_back({path, format, path, options.dataset});
    });
  }
  if (!options.dataset.empty() && std::ranges::none_of(files, isHdf5, &Destination::format))
    refuse("--dataset names the result in an HDF5 output, and there is none; --select chooses from an input");
  const auto isPlanPath = [&](const std::string& path) { return !planPath.empty() && isSameFile(path, planPath); };
  const auto hasPlanPath = [&](const Source& source) { return std::ranges::any_of(source.paths, isPlanPath); };
  if (std::ranges::any_of(options.outputs, isPlanPath) || std::ranges::any_of(options.inputs, hasPlanPath)) {
    refuse("{}: the file for --save-plan is also an input or the output", planPath);
  }
  return files;
}

/// Gives the plan an output for each file, and a destination to each of its outputs.
void pairOutputs(PreparedPlan& prepared, const PlanOptions& planOptions, const RunOptions& options,
                 std::vector<Destination>& destinations) {
  clfilter::Plan& plan = prepared.plan;
  const std::vector<clfilter::Value> given = plan.outputs();
  if (given.size() > 1 && given.size() < destinations.size())
    refuse("the plan has {} outputs, and there are {} files for them", given.size(), destinations.size());
  for (std::size_t index = given.size(); index < destinations.size(); ++index) {
    about(destinations[index].path, [&] {
      plan.addOutput(plan.addStage("result", given.front(), {{"index", index}}));
    });
  }
  for (std::size_t index = destinations.size(); index < given.size(); ++index) {
    const std::string number = given.size() == 1 ? "the result" : fmt::format("output {}", index);
    destinations.push_back({"", Format::Npy, planOptions.values.empty() ? number : planOptions.values[index]});
  }
  for (cl_uint output = 0; output < destinations.size(); ++output) {
    destinations[output].hasType = options.type || prepared.typedOutputs.contains(output);
    if (options.type) plan.setOutputLayout(output, withType(plan.outputLayout(output), *options.type));
  }
}

/// Messages name the result that they are about, if there are several.
template <typename Action>
void forEachResult(std::deque<Result>& results, Action action) {
  for (std::size_t output = 0; output < results.size(); ++output) {
    const Subject subject(results.size() > 1 ? results[output].destination().name : "");
    action(results[output], output);
  }
}

/// Looks for clipping that the results alone do not show. They are written by now, so a failure is only a warning.
void reportLosses(const clfilter::Plan& plan, cl_context context, std::vector<Stage> converts,
                  std::deque<Result>& results, const Compute& compute) {
  try {
    forEachResult(results, [&](const Result& result, std::size_t /*output*/) {
      result.countClipping(plan.copy(context), compute);
      std::erase_if(converts, [&](const Stage& stage) { return stage.value == result.type().storingConvert(); });
    });
    reportConverts(plan, context, converts, compute);
  } catch (const std::exception& error) {
    warn("values may have been clipped; checking failed: {}", error.what());
  }
}

}  // namespace

void run(const PlanOptions& planOptions, const RunOptions& options) {
  std::vector<Destination> destinations = fileDestinations(planOptions.savePlan, options);
  DeviceTeam team(planOptions.device);
  const std::vector<OpenArray> inputs = openInputs(options, team.maxBufferBytes());
  std::vector<std::string> names(inputs.size());
  std::ranges::transform(options.inputs, names.begin(), [](const Source& source) { return nameOf(source); });
  std::vector<clfilter::Layout> layouts(inputs.size());
  std::ranges::transform(inputs, layouts.begin(), &ArrayInfo::layout);
  PreparedPlan prepared = preparePlan(team.context(), planOptions, layouts);
  pairOutputs(prepared, planOptions, options, destinations);

  clfilter::Plan& plan = prepared.plan;
  const PendingSave save(planOptions, plan);
  const std::vector<Stage> stages = stagesThatRun(plan);
  warnOfUnreadInputs(plan, stages, names);
  Lists lists(plan, stages, planOptions.pipeline);
  team.suit(plan);
  const Compute compute = [&, readers = connect(plan, inputs, names)](
                              const clfilter::Plan& ready, const std::vector<clfilter::HostOutput>& outputs) {
    ProgressBar bar;
    const auto progress = [&](double done) {
      bar.show(done);
      return true;
    };
    clfilter::runTiled(ready, readers, outputs, {&team.pool(), options.memory, progress});
  };

  std::deque<Result> results;
  clfilter::Plan attempt;
  const auto runOnce = [&] {
    results.clear();
    attempt = plan.copy(team.context());
    if (options.profile) attempt.setOption("profile", "on");
    for (const Destination& destination : destinations) {
      const Subject subject(destinations.size() > 1 ? destination.name : "");
      results.emplace_back(attempt, static_cast<cl_uint>(results.size()), destination, inputs, lists);
    }
    sayOnce(team.description());
    std::vector<clfilter::HostOutput> outputs;
    outputs.reserve(results.size());
    for (Result& result : results) outputs.push_back(result.open());
    for (const clfilter::HostOutput& count : lists.countOutputs()) outputs.push_back(count);
    compute(attempt, outputs);
  };
  try {
    do runOnce();
    while (!lists.fit(plan));
  } catch (const std::bad_alloc&) {
    if (lists.overflow().empty()) throw;
    refuse("{}: out of memory", lists.overflow());
  }

  forEachResult(results, [&](Result& result, std::size_t output) {
    result.finish(lists.trueLayout(plan, team.context(), plan.outputs()[output]), plan.copy(team.context()), compute);
  });
  std::vector<Stage> converts = clippingConverts(plan, stages);
  // The one row of an empty list holds no value.
  std::erase_if(converts, [&](const Stage& stage) { return lists.anyIsEmpty() && lists.readsRows(stage.value); });
  // This reads the inputs again, so none of them may have been replaced yet.
  reportLosses(plan, team.context(), std::move(converts), results, compute);

  for (Result& result : results) result.commit();
  for (const Result& result : results) result.report(results.size() > 1);
  save.write();
  if (options.profile) printProfile(attempt.profile());
}

}  // namespace clf::client
