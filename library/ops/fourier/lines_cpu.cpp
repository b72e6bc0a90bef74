#include <algorithm>

#include "ops/fourier/cpu_stages.hpp"
#include "ops/fourier/stages.hpp"

namespace clf {
namespace {

/// A worker's stack may be as small as 2 MiB.
constexpr std::int64_t lineBuffersBytes = 512 << 10;

std::int64_t partBytes(const Problem& problem) {
  return static_cast<std::int64_t>(traits(problem.flow.working()).bytes);
}

std::int64_t longestCpuLine(const Problem& problem, bool /*across*/) {
  return lineBuffersBytes / (4 * vectorLanes(problem) * partBytes(problem));
}

/// Across memory, one vector of lines would take a single cache line from each page.
std::int64_t mostBatches(const Problem& problem, const LinePass& pass) {
  if (!pass.loadsAcross) return 1;
  const std::int64_t byMemory = 2 * longestCpuLine(problem, true) / pass.radix - 1;
  return std::min(problem.setting("batches", {8, 4, 2, 1}), byMemory);
}

double completeCpuLines(Kernel& kernel, const Problem& problem, const LinePass& pass) {
  const std::int64_t most = mostBatches(problem, pass);
  const std::int64_t batches =
      std::clamp<std::int64_t>(pass.lines.elements() / (2 * computeUnits(problem) * vectorLanes(problem)), 1, most);
  kernel.fields.push_back({"batches", batches});
  const Factors radices = cpuRadices(pass.radix);
  addStages(kernel, problem.flow, pass, radices);
  kernel.defines.insert(kernel.defines.end(), {{"LANES", vectorLanes(problem)},
                                               {"BATCHES", most},
                                               {"LARGEST_RADIX", std::ranges::max(radices)},
                                               {"PAIR_LANES", 2 * vectorLanes(problem)},
                                               {"LOADS_ACROSS", pass.loadsAcross ? 1 : 0},
                                               {"STORES_ACROSS", pass.storesAcross ? 1 : 0}});
  kernel.groups = divideUp(pass.lines.elements(), batches * vectorLanes(problem));
  kernel.longIndex = true;
  return cpuPassCost(pass.radix, pass.isRoundTrip());
}

}  // namespace

const LineSchedule cpuLines{"fourier_cpu", longestCpuLine, completeCpuLines, true,
                            [](const Problem&, std::int64_t, bool) { return largestPrimeRadix; }};

}  // namespace clf
