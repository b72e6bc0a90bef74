#include <algorithm>
#include <cmath>

#include "ops/resample/resampling.hpp"

namespace clf {
namespace {

constexpr std::int64_t mostSpan = 256, mostBlocks = 8, widestTile = 1024;
/// The rows that a work-item requests at a time, and the runs of outputs whose x weights are interleaved.
constexpr std::int64_t chunk = 4, interleaved = 32;

std::int64_t lanes(const Problem& problem) { return std::min<std::int64_t>(problem.shape()[Channel], 4); }
std::int64_t tilePixels(const Problem& problem, std::int64_t groupSize) { return groupSize * (4 / lanes(problem)); }

/// Zero if the device cannot hold a useful group.
std::int64_t chooseGroupSize(const Problem& problem) {
  for (std::int64_t size = problem.setting("group_limit", {64, 128, 256}); size >= 32; size /= 2) {
    const std::int64_t cells = (tilePixels(problem, size) + 8) * lanes(problem) + mostSpan + mostBlocks;
    if (size <= static_cast<std::int64_t>(problem.device.maxGroupSize) &&
        cells * resampleBlockRows * problem.elementBytes() <= static_cast<std::int64_t>(problem.device.localBytes)) {
      return size;
    }
  }
  return 0;
}

/// For each block, a row of weights for each of `span` inputs.
NodeId columnWeights(Dataflow& flow, const AxisMap& map, std::int64_t span, double padding) {
  const auto place = [&](std::int64_t i, std::int64_t tap) {
    const std::int64_t inBlock = i % resampleBlockRows;
    const std::int64_t input = map.first(i) + tap, row = input - map.first(i - inBlock);
    const std::int64_t chunkMovedUp = std::max<std::int64_t>(0, input - row % chunk + chunk - map.inputs());
    return (i - inBlock) * span + (row + chunkMovedUp) * resampleBlockRows + inBlock;
  };
  return map.weightTable(flow, roundUp(map.outputs(), resampleBlockRows) * span, padding, place);
}

NodeId rowWeights(Dataflow& flow, const AxisMap& map, std::int64_t run) {
  const std::int64_t taps = map.span(run);
  const auto place = [&](std::int64_t i, std::int64_t tap) {
    const std::int64_t inRun = i % run, input = map.first(i) + tap - map.first(i - inRun);
    return ((i / run / interleaved * taps + input) * run + inRun) * interleaved + i / run % interleaved;
  };
  return map.weightTable(flow, roundUp(map.outputs(), run * interleaved) * taps, 0, place);
}

/// The channels of two neighbouring runs should find their inputs in different banks of local memory.
void addSkews(Kernel& kernel, const AxisMap& map, std::int64_t run) {
  const std::int64_t step = (2 * run * map.inputs() / map.outputs() + 1) / 2;
  kernel.fields.push_back({"oddSkew", std::int64_t{step % 2 == 0 && step > 0 ? 1 : 2}});
  kernel.fields.push_back({"pairSkew", std::int64_t{step % 8 == 4 ? 2 : 4}});
}

Kernel gpuKernel(const Problem& problem, const ResamplePass& pass) {
  Dataflow& flow = problem.flow;
  const bool finite = isInteger(flow[flow.unwidened(pass.input)].type);
  const std::int64_t groupSize = chooseGroupSize(problem), run = finite ? problem.setting("run", {1, 2}) : 1;
  const std::int64_t span = roundUp(pass.columns.span(resampleBlockRows), chunk);
  std::int64_t width = std::min(widestTile, pass.rows.outputsWithin(tilePixels(problem, groupSize)));
  // With a multiple of 8, aligned rows are stored in whole memory sectors.
  if (width < pass.rows.outputs()) width = std::max(run, width - width % (width >= 96 ? 8 : run));

  Kernel kernel =
      tiledResampleKernel("resample_gpu", problem, pass,
                          {.tileWidth = width,
                           .sets = divideUp(problem.shape()[Channel], lanes(problem)),
                           .mostBlocks = std::min(problem.setting("blocks", {2, 4, mostBlocks}), mostSpan / span)});
  kernel.groupSize = groupSize;
  kernel.reads.push_back(columnWeights(flow, pass.columns, span, finite ? 0 : NAN));
  kernel.reads.push_back(rowWeights(flow, pass.rows, run));
  kernel.defines.insert(kernel.defines.end(), {{"LANES", lanes(problem)},
                                               {"FINITE", finite ? 1 : 0},
                                               {"RUN", run},
                                               {"AHEAD", problem.setting("ahead", {0, 1})},
                                               {"MOST_SPAN", mostSpan},
                                               {"MOST_BLOCKS", mostBlocks},
                                               {"CHUNK", chunk},
                                               {"INTERLEAVED", interleaved}});
  kernel.fields.insert(kernel.fields.end(),
                       {{"span", span}, {"lastChunk", pass.columns.inputs() - chunk}, {"tapsX", pass.rows.span(run)}});
  addSkews(kernel, pass.rows, run);
  return kernel;
}

}  // namespace

ResampleSchedule gpuResampleSchedule(const Problem& problem) {
  return {
      [](const AxisMap& columns) { return columns.inputs() >= chunk && columns.span(resampleBlockRows) <= mostSpan; },
      tilePixels(problem, chooseGroupSize(problem)) / 2, gpuKernel};
}

Answer resampleGpu(const Problem& problem) {
  if (chooseGroupSize(problem) == 0) return Declined{"the device's groups are too small"};
  return offerResample(problem, gpuResampleSchedule(problem));
}

}  // namespace clf
