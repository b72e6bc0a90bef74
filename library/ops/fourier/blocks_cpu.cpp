#include "ops/fourier/blocks_cpu.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "ops/fourier/butterfly_code.hpp"
#include "ops/fourier/cpu_stages.hpp"
#include "ops/fourier/roots.hpp"
#include "ops/fourier/stages.hpp"

namespace clf {
namespace {

/// Whether it takes complex values to as many others, without a chirp.
bool isPlainTransform(const Problem& problem, const AxisTransform& transform) {
  const auto isPlain = [&](const LineEnd& end) {
    return end.packing == Packing::Complex && !end.cosine &&
           problem.flow[end.node].shape[transform.axis] == transform.length;
  };
  return isPlain(transform.from) && isPlain(transform.to) && !transform.isRoundTrip() &&
         problem.flow[transform.from.node].shape == problem.flow[transform.to.node].shape &&
         hasButterflies(problem, cpuLines, transform.axis, transform.length);
}

/// Whether two steps of these lengths fill the vectors, fit the cache and a worker's stack, and leave work for each
/// core.
bool suitsCpuBlock(const Problem& problem, const Shape& whole, const Factors& lengths) {
  constexpr std::int64_t longestStep = 512;
  const std::int64_t values = lengths.front() * lengths.back();
  const auto bytes = static_cast<std::int64_t>(traits(problem.flow.workingComplex()).bytes);
  return std::ranges::min(lengths) >= vectorLanes(problem) && std::ranges::max(lengths) <= longestStep &&
         values * bytes <= problem.setting("block_kib", {512, 128, 0}) << 10 &&
         whole.elements() / values >= computeUnits(problem);
}

/// `run` is a row, whose steps have these lengths, or the rows and columns of an image.
void addCpuBlock(Offer& offer, const Problem& problem, std::span<const AxisTransform> run, const Factors& lengths) {
  Dataflow& flow = problem.flow;
  const LineEnd &from = run.front().from, &to = run.back().to;
  Shape blocks = flow[to.node].shape;
  double gain = 1;
  for (const AxisTransform& each : run) {
    blocks[each.axis] = 1;
    gain *= each.gain;
  }
  const Factors first = cpuRadices(lengths.front()), second = cpuRadices(lengths.back());
  Factors all = first;
  all.insert(all.end(), second.begin(), second.end());
  Kernel kernel{.name = "fourier_block_cpu",
                .reads = {from.node},
                .result = to.node,
                .groups = blocks.elements(),
                .defines = {{"FIRST_LENGTH", lengths.front()},
                            {"SECOND_LENGTH", lengths.back()},
                            {"FIRST_STAGES(STAGE)", stageList(first)},
                            {"SECOND_STAGES(STAGE)", stageList(second)},
                            {"BUTTERFLIES", butterflyCode(all, flow.working())},
                            {"LARGEST_RADIX", std::ranges::max(all)},
                            {"LANES", vectorLanes(problem)},
                            {"PAIR_LANES", 2 * vectorLanes(problem)}},
                .fields = {{"blocks", blocks.extents},
                           {"fromSign", from.conjugated ? -1.0 : 1.0},
                           {"gain", std::vector{gain, to.conjugated ? -gain : gain}}},
                .storesWhereItLoads = true,
                .longIndex = true};
  const std::int64_t values = lengths.front() * lengths.back();
  addNamedRead(kernel, "LOAD_STAGE_ROOT", stageRootTable(flow, {first, second}));
  if (run.size() == 1) addNamedRead(kernel, "LOAD_ROW_ROOT", rootTable(flow, values, values));
  offer.cost += cpuPassCost(values) * static_cast<double>(kernel.groups * values) /
                static_cast<double>(problem.shape().elements());
  offer.kernels.push_back(std::move(kernel));
}

}  // namespace

std::size_t addCpuBlockTransform(Offer& offer, const Problem& problem, std::span<const AxisTransform> transforms) {
  const AxisTransform& rows = transforms.front();
  const Shape whole = problem.flow[rows.to.node].shape;
  if (rows.axis != X || whole[Channel] > 1 || !isPlainTransform(problem, rows)) return 0;
  if (transforms.size() > 1 && transforms[1].axis == Y && isPlainTransform(problem, transforms[1])) {
    if (const Factors lengths{rows.length, transforms[1].length}; suitsCpuBlock(problem, whole, lengths)) {
      addCpuBlock(offer, problem, transforms.first(2), lengths);
      return 2;
    }
  }
  // Vectors of shorter rows stay in the cache as they are.
  constexpr std::int64_t longestUnfolded = 2048;
  if (rows.length <= longestUnfolded) return 0;
  const Factors lengths = evenFactors(rows.length, rows.length - 1);
  if (!suitsCpuBlock(problem, whole, lengths)) return 0;
  addCpuBlock(offer, problem, transforms.first(1), lengths);
  return 1;
}

}  // namespace clf
