#include "distributed/slab_course.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "distributed/transposes.hpp"
#include "ir/loops.hpp"
#include "tiling/region.hpp"

namespace clf {
namespace {

/// The factor by which long rounds may grow a rank's arrays beyond what single iterations need.
constexpr double modestGrowth = 1.5;

/// Of the largest array that a rank in the middle keeps.
std::int64_t keptElements(const Graph& graph, Dim axis, std::int64_t ranks) {
  PerDim<bool> cut{};
  cut[axis] = true;
  std::int64_t most = 0;
  for (const Phase& phase : splitIntoPhases(graph, cut)) {
    const std::int64_t parts = std::min(ranks, phase.domain[axis]);
    const Block block = slicesOf(phase.domain, axis, evenPart(phase.domain[axis], parts / 2, parts));
    most = std::max(most, Region(phase, block).elements());
  }
  return most;
}

Rounds roundsOf(const Recipe& recipe, RoundLength length) {
  if (length) return splitIntoRounds(recipe, *length);
  Rounds::Step step{recipe, std::vector<std::size_t>(recipe.graph.inputs().size()),
                    std::vector<std::size_t>(recipe.graph.outputs().size())};
  std::iota(step.inputs.begin(), step.inputs.end(), 0);
  std::iota(step.outputs.begin(), step.outputs.end(), step.inputs.size());
  return {{std::move(step)}, {}, {}};
}

/// The arrays from `firstTransient` on are needed only from the step that writes them to the last that reads them.
void assignSlots(SlabCourse& course, std::size_t given, std::size_t firstTransient) {
  const std::vector<Rounds::Step>& steps = course.rounds.steps;
  std::map<std::size_t, std::size_t> lastReader, busyUntil;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    for (const std::size_t array : steps[step].inputs) lastReader[array] = step;
  }
  course.slots.resize(course.arrays.size() - given);
  std::iota(course.slots.begin(), course.slots.end(), 0);
  for (std::size_t step = 0; step < steps.size(); ++step) {
    for (const std::size_t array : steps[step].outputs) {
      if (array < firstTransient) continue;
      std::size_t slot = firstTransient - given;
      while (busyUntil.contains(slot) && busyUntil[slot] >= step) ++slot;
      course.slots[array - given] = slot;
      busyUntil[slot] = std::max(step, lastReader[array]);
    }
  }
}

}  // namespace

std::vector<std::int64_t> SlabCourse::slotBytes(std::size_t rank) const {
  std::vector<std::int64_t> bytes(slots.size());
  for (std::size_t k = 0; k < slots.size(); ++k) {
    const Placement& array = arrays[givenArrays() + k];
    bytes[slots[k]] = std::max(bytes[slots[k]], packedBytes(array.layout, array.axis, array.held[rank]));
  }
  return bytes;
}

SlabCourse chartCourse(const Recipe& recipe, std::span<const Placement> given, RoundLength length) {
  const Rounds rounds = roundsOf(recipe, length);
  SlabCourse course;
  course.arrays.assign(given.begin(), given.end());
  // The first step that writes such an array decides its axis.
  for (const Layout& layout : rounds.held) course.arrays.push_back({layout});
  const std::size_t firstTransient = course.arrays.size();

  std::vector<std::size_t> firstSteps;
  for (const Rounds::Step& step : rounds.steps) {
    firstSteps.push_back(course.rounds.steps.size());
    addTransposedSteps(course, given, step);
    for (const Rounds::Loop& loop : rounds.loops) {
      for (const auto& [current, next] : loop.swaps) course.arrays[next] = course.arrays[current];
    }
  }
  firstSteps.push_back(course.rounds.steps.size());
  for (Rounds::Loop loop : rounds.loops) {
    loop.begin = firstSteps[loop.begin];
    loop.end = firstSteps[loop.end];
    course.rounds.loops.push_back(std::move(loop));
  }
  assignSlots(course, given.size(), firstTransient);
  return course;
}

std::vector<RoundLength> lengthsToTry(const Recipe& recipe, std::span<const Placement> given) {
  if (!hasLoops(recipe.graph.dataflow())) return {std::nullopt};
  if (chartCourse(recipe, given, 1).transposes) return {1};
  const auto keptIn = [&](RoundLength length) {
    std::int64_t most = 0;
    for (const Rounds::Step& step : roundsOf(recipe, length).steps)
      most = std::max(most, keptElements(step.recipe.graph, given.front().axis, std::ssize(given.front().held)));
    return most;
  };
  const double modest = modestGrowth * static_cast<double>(keptIn(1));
  std::vector<RoundLength> lengths{std::nullopt};
  lengths.insert(lengths.end(), roundLengths.begin(), roundLengths.end());
  std::stable_partition(lengths.begin(), lengths.end(),
                        [&](RoundLength length) { return static_cast<double>(keptIn(length)) <= modest; });
  return lengths;
}

}  // namespace clf
