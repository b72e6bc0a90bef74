#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <span>
#include <vector>

#include "ops/fourier/blocks_cpu.hpp"
#include "ops/fourier/blocks_gpu.hpp"
#include "ops/fourier/fourier.hpp"
#include "ops/fourier/lengths.hpp"
#include "ops/fourier/line_pass.hpp"
#include "ops/fourier/roots.hpp"
#include "ops/fourier/round_trip.hpp"

namespace clf {
namespace {

/// Bluestein's algorithm: between two products with a chirp, a transform is a convolution, which may be longer.
void convolveWithChirp(const Problem& problem, const LineSchedule& schedule, AxisTransform& transform) {
  Dataflow& flow = problem.flow;
  const std::int64_t length = transform.length;
  transform.inputs = transform.from.packing == Packing::Hermitian ? length / 2 + 1 : length;
  transform.outputs = transform.to.packing == Packing::Complex ? std::min(length, transform.to.step) : length;
  const std::int64_t period = schedule.chirpPeriod(problem, transform.inputs + transform.outputs - 1,
                                                   liesAcross(problem.shape(), transform.axis));
  const NodeId filter = chirpFilterTable(flow, length, transform.inputs, transform.outputs, period, transform.axis);
  const NodeId spectrum = flow.shared(fmt::format("spectrum of {}", filter), [&] {
    Fourier fourier{.gain = 1 / static_cast<double>(period)};
    fourier.lengths[transform.axis] = period;
    return flow.add(fourier, {filter}, flow.workingComplex(), flow[filter].shape);
  });
  transform.length = period;
  transform.product = Product{spectrum};
  transform.from.chirped = transform.to.chirped = true;
  // The inverse transform of a product leaves conjugates. A half spectrum undoes that before it is unpacked.
  if (transform.to.packing != Packing::Half) transform.to.conjugated = !transform.to.conjugated;
}

void packRealAxis(const Problem& problem, const LineSchedule& schedule, AxisTransform& transform, bool inverse) {
  const bool packsForChirp = schedule.packsReals && transform.points % 2 == 0 &&
                             !hasButterflies(problem, schedule, transform.axis, transform.points) &&
                             fitsOneKernel(problem, schedule, transform.axis, nextQuickLength(transform.points - 1));
  const bool packs = packsForChirp || packsNeighbours(problem, schedule, transform.axis, transform.points);
  if (packs) transform.length /= 2;
  if (inverse) {
    transform.from.packing = packs ? Packing::Half : Packing::Hermitian;
    transform.to.packing = packs ? Packing::Neighbours : Packing::Real;
  } else {
    transform.from.packing = packs ? Packing::Neighbours : Packing::Real;
    transform.to.packing = packs ? Packing::Half : Packing::Complex;
  }
}

/// The Fourier transform that kernels/fourier/fourier_cosines.cl makes a cosine transform of.
AxisTransform cosineAlong(const Problem& problem, const LineSchedule& schedule, const Cosine& cosine, Dim axis,
                          std::int64_t reals) {
  const std::int64_t points = cosine.type == 1                     ? cosine.period(reals)
                              : cosine.type == 4 && reals % 2 == 0 ? reals / 2
                                                                   : reals;
  const bool inverse = cosine.type == 3;
  AxisTransform transform{
      .axis = axis,
      .length = points,
      .from = {.conjugated = inverse, .cosine = cosine},
      .to = {.step = cosine.type <= 2 ? points / 2 + 1 : points, .conjugated = inverse, .cosine = cosine},
      .points = points,
      .reals = reals,
      .gain = cosine.type % 2 == 0 ? 2.0 : 1.0};
  if (cosine.type != 4) packRealAxis(problem, schedule, transform, inverse);
  return transform;
}

/// A node's transforms in their order, still without their arrays and their chirps.
std::vector<AxisTransform> transformsOf(const Problem& problem, const LineSchedule& schedule, NodeId id,
                                        const std::vector<Dim>& axes) {
  const Site site = problem.flow.site(id);
  const auto& fourier = site.node.primitive.as<Fourier>();
  std::vector<AxisTransform> transforms;
  for (const Dim axis : axes) {
    const std::int64_t length = fourier.lengths[axis];
    if (fourier.cosine) {
      const Cosine cosine = fourier.inverse ? fourier.cosine->inverse() : *fourier.cosine;
      transforms.push_back(cosineAlong(problem, schedule, cosine, axis, length));
      continue;
    }
    const bool fromReal = transforms.empty() && !isComplex(site.operand().type);
    // The inverse is the transform between two conjugations.
    transforms.push_back(
        {.axis = axis,
         .length = length,
         .from = {.packing = fromReal ? Packing::Real : Packing::Complex, .conjugated = fourier.inverse},
         .to = {.step = site.node.shape[axis], .conjugated = fourier.inverse},
         .points = length});
    if (fourier.realToComplex && axis == fourier.fastestAxis())
      packRealAxis(problem, schedule, transforms.back(), fourier.inverse);
  }
  transforms.back().gain *= fourier.gain;
  return transforms;
}

/// The forward transforms and then the inverse ones, of which the two in the middle are one. There are none if each
/// axis that could be in the middle needs a chirp.
std::vector<AxisTransform> roundTrip(const Problem& problem, const LineSchedule& schedule, NodeId forward,
                                     std::vector<Dim> axes) {
  const auto& fourier = problem.as<Fourier>();
  std::vector<AxisTransform> all = transformsOf(problem, schedule, forward, axes);
  // The halved axis must be the first.
  const auto end = all.rend() - (fourier.realToComplex && all.size() > 1 ? 1 : 0);
  const auto smooth = std::find_if(all.rbegin(), end, [&](const AxisTransform& each) {
    return hasButterflies(problem, schedule, each.axis, each.length);
  });
  if (smooth == end) return {};
  std::iter_swap(std::ranges::find(axes, smooth->axis), axes.end() - 1);
  all = transformsOf(problem, schedule, forward, axes);
  std::ranges::reverse(axes);
  const std::vector<AxisTransform> back = transformsOf(problem, schedule, problem.id, axes);

  AxisTransform& middle = all.back();
  middle.formula = {{forward, problem.node().operands.front()}, back.front().from.packing, middle.gain, fourier.cosine};
  middle.to = back.front().to;
  middle.gain = back.front().gain;
  all.insert(all.end(), back.begin() + 1, back.end());
  return all;
}

/// Each reads what the one before has left in scratch, which has at least these extents.
std::vector<AxisTransform> chained(const Problem& problem, NodeId input, std::vector<AxisTransform> transforms,
                                   const PerDim<std::int64_t>& least = {}) {
  Dataflow& flow = problem.flow;
  const bool endsAlongX = transforms.back().axis == X;
  transforms.back().to.node = problem.id;
  for (AxisTransform& transform : transforms) {
    transform.from.node = input;
    if (&transform == &transforms.back()) break;
    Shape shape = flow[input].shape;
    const std::int64_t extent = transform.to.cosine ? transform.reals : transform.to.step;
    shape[transform.axis] = endsAlongX ? alignedPitch(problem, transform.axis, extent) : extent;
    for (const Dim dim : allDims) shape[dim] = std::max(shape[dim], least[dim]);
    input = transform.to.node =
        addTemporary(problem, transform.to.cosine ? flow.working() : flow.workingComplex(), shape);
  }
  return transforms;
}

/// The fastest first. A single complex value is its own transform.
std::vector<Dim> axesWithWork(const Problem& problem) {
  const auto& fourier = problem.as<Fourier>();
  const auto isIdle = [&](Dim axis) {
    return fourier.lengths[axis] == 1 && problem.site().operand().shape[axis] == 1 && !fourier.cosine &&
           !(fourier.realToComplex && axis == fourier.fastestAxis());
  };
  std::vector<Dim> axes;
  std::ranges::copy_if(std::array{X, Y, Z, Batch}, std::back_inserter(axes),
                       [&](Dim axis) { return fourier.lengths[axis] > 0 && !isIdle(axis); });
  return axes.empty() ? std::vector{fourier.fastestAxis()} : axes;
}

/// An axis of two steps would need a second array of scratch anywhere but first or last. A halved axis keeps its place.
void moveLongAxesToEnds(const Problem& problem, const LineSchedule& schedule, std::vector<Dim>& axes) {
  const auto& fourier = problem.as<Fourier>();
  const auto staysAtEnd = [&](Dim axis) {
    return (fourier.realToComplex && axis == fourier.fastestAxis()) ||
           (hasButterflies(problem, schedule, axis, fourier.lengths[axis]) &&
            !fitsOneKernel(problem, schedule, axis, fourier.lengths[axis]));
  };
  for (std::size_t middle = 1; middle + 1 < axes.size(); ++middle) {
    Dim& end = staysAtEnd(axes.back()) ? axes.front() : axes.back();
    if (staysAtEnd(axes[middle]) && !staysAtEnd(end)) std::swap(axes[middle], end);
  }
}

std::vector<AxisTransform> allTransforms(const Problem& problem, const LineSchedule& schedule) {
  const auto& fourier = problem.as<Fourier>();
  std::vector<Dim> axes = axesWithWork(problem);
  if (const std::optional<NodeId> forward = forwardLeftTo(problem.flow, problem.id)) {
    const std::vector<AxisTransform> transforms = roundTrip(problem, schedule, *forward, axes);
    if (!transforms.empty()) return chained(problem, problem.flow[*forward].operands.front(), transforms);
  }
  if (fourier.realToComplex && fourier.inverse) std::ranges::reverse(axes);
  moveLongAxesToEnds(problem, schedule, axes);
  const std::vector<AxisTransform> transforms = transformsOf(problem, schedule, problem.id, axes);
  PerDim<std::int64_t> folded{};
  for (const AxisTransform& each : transforms) {
    // Past a short input the bins are 0, which a longer array of scratch would not hold.
    const bool isShort = problem.site().operand().shape[each.axis] <= each.length / 2;
    if (!fourier.cosine && !isShort) folded[each.axis] = foldedExtent(problem, schedule, each);
  }
  return chained(problem, problem.node().operands.front(), transforms, folded);
}

void addLines(Offer& offer, const Problem& problem, const LineSchedule& schedule, AxisTransform transform) {
  if (!hasButterflies(problem, schedule, transform.axis, transform.length))
    convolveWithChirp(problem, schedule, transform);
  addTransform(offer, problem, schedule, transform);
}

Answer transformByLines(const Problem& problem, const LineSchedule& schedule) {
  Offer offer;
  for (const AxisTransform& transform : allTransforms(problem, schedule)) addLines(offer, problem, schedule, transform);
  return offer;
}

/// Blocks take what they can, and lines the rest. Returns whether there is a block.
bool addBlocksAndLines(Offer& offer, const Problem& problem, const LineSchedule& schedule,
                       std::size_t (*addBlock)(Offer&, const Problem&, std::span<const AxisTransform>)) {
  const std::vector<AxisTransform> transforms = allTransforms(problem, schedule);
  bool hasBlock = false;
  for (std::span<const AxisTransform> left = transforms; !left.empty();) {
    const std::size_t taken = addBlock(offer, problem, left);
    if (taken == 0) addLines(offer, problem, schedule, left.front());
    hasBlock = hasBlock || taken > 0;
    left = left.subspan(std::max<std::size_t>(taken, 1));
  }
  return hasBlock;
}

}  // namespace

Answer fourierGeneral(const Problem& problem) { return transformByLines(problem, generalLines); }
Answer fourierGpu(const Problem& problem) { return transformByLines(problem, gpuLines); }

Answer fourierCpu(const Problem& problem) {
  Offer offer;
  addBlocksAndLines(offer, problem, cpuLines, addCpuBlockTransform);
  return offer;
}

Answer fourierBlockGpu(const Problem& problem) {
  if (problem.as<Fourier>().cosine) return Declined{"it has no cosine transforms"};
  if (problem.shape()[Channel] > 1) return Declined{"it takes one channel"};
  Offer offer;
  const bool hasBlock = addBlocksAndLines(offer, problem, gpuLines, addBlockTransform);
  // Where it is forced, it also gets the spectra of its own chirps.
  if (!hasBlock && !problem.site().operand().primitive.is<Table>())
    return Declined{"no two axes fit on the chip together, and no rows are short"};
  return offer;
}

}  // namespace clf
