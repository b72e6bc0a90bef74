#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ir/formula.hpp"
#include "ir/padding.hpp"
#include "ops/dense/dense.hpp"
#include "ops/fourier/fourier.hpp"
#include "ops/fourier/outliers.hpp"
#include "ops/fourier/segments.hpp"
#include "ops/separable/separable.hpp"

// Correlation by overlap-save. The first transform loads the padding, the middle one multiplies the spectra between
// its forward and its inverse half, and the last stores what is valid.
namespace clf {
namespace {

/// The input with all of every window, so that output `i` reads from `i` on.
NodeId withPadding(Dataflow& flow, NodeId input, const Window& window, const BorderModes& border, NodeId fill) {
  Shape shape = flow[input].shape;
  for (const Dim axis : spatialDims) shape[axis] += window.size[axis] - 1;
  return extend(flow, input, window.before, shape, border, fill);
}

/// Along a periodic axis the weights go round, so that the one which meets an output's own element is first.
NodeId spectrumOf(Dataflow& flow, NodeId weights, const Fourier& fourier, const Shape& spectrum,
                  const PerDim<std::int64_t>& rolls) {
  return flow.shared(fmt::format("spectrum of {}: {} {} {}", weights, fourier.lengths, spectrum.extents, rolls), [&] {
    Shape shape = flow[weights].shape;
    shape.rank = 3;
    Shift roll{.border = BorderMode::Wrap};
    for (const Dim axis : spatialDims) {
      roll.window.before[axis] = -rolls[axis];
      if (rolls[axis] > 0) shape[axis] = fourier.lengths[axis];
    }
    if (rolls != PerDim<std::int64_t>{}) {
      const NodeId filled =
          flow.add(Shift{.border = BorderMode::Constant}, {weights, flow.literal(0)}, flow.working(), shape);
      weights = flow.add(roll, {filled}, flow.working(), shape);
    }
    return flow.add(fourier, {weights}, flow.workingComplex(), spectrum);
  });
}

/// The fastest first, and at least one.
std::vector<Dim> windowAxes(const Window& window) {
  std::vector<Dim> axes;
  std::ranges::copy_if(std::array{X, Y, Z}, std::back_inserter(axes), [&](Dim axis) { return window.size[axis] > 1; });
  return axes.empty() ? std::vector{X} : axes;
}

/// The forward transforms of a correlation's segments, and of the weights to match.
struct ForwardPlan {
  std::vector<AxisTransform> transforms{};  ///< The fastest axis first, and still without their arrays.
  Window padding;
  Fourier ofWeights{};
  Shape spectrum{.rank = 3};
  PerDim<std::int64_t> rolls{};
  PerDim<std::int64_t> skips{};  ///< Those of the inverse transforms.
};

ForwardPlan planForward(const Problem& problem, const LineSchedule& schedule, const Dense& dense) {
  const std::vector<Dim> axes = windowAxes(dense.window);
  ForwardPlan plan{.padding = dense.window};
  for (const Dim axis : axes) {
    const bool isFirst = axis == axes.front();
    const RealsAs reals = axes.size() == 1 ? RealsAs::SegmentPairs : isFirst ? RealsAs::Neighbours : RealsAs::Spectra;
    const Segments segments = chooseSegments(problem, schedule, axis, dense.window, dense.border, reals);
    const std::int64_t centre = (dense.flipped ? reflected(dense.window) : dense.window).before[axis];
    if (segments.ends == Segments::Ends::Padded) {
      plan.skips[axis] = dense.flipped ? dense.window.size[axis] - 1 : 0;
    } else {
      plan.padding.size[axis] = 1;
      plan.padding.before[axis] = 0;
    }
    if (segments.ends == Segments::Ends::Periodic) plan.rolls[axis] = centre;
    if (segments.ends == Segments::Ends::Zeros)
      plan.skips[axis] = floorMod(dense.flipped ? centre : -centre, segments.length);
    plan.ofWeights.lengths[axis] = segments.length;
    plan.ofWeights.gain /= static_cast<double>(segments.length);

    AxisTransform forward{.axis = axis, .length = segments.length, .segments = segments.count};
    forward.from = {.packing = isFirst ? Packing::Real : Packing::Complex, .step = segments.step};
    forward.to.step = segments.length;
    if (reals == RealsAs::SegmentPairs) {
      forward.segments = divideUp(segments.count, 2);
      forward.from = {.packing = Packing::Segments, .step = 2 * segments.step};
    } else if (isFirst && packsNeighbours(problem, schedule, axis, segments.length)) {
      plan.ofWeights.realToComplex = true;
      forward.length /= 2;
      forward.from.packing = Packing::Neighbours;
      forward.to = {.packing = Packing::Half, .step = alignedPitch(problem, axis, forward.length + 1)};
    }
    plan.spectrum[axis] = forward.to.step;
    plan.transforms.push_back(forward);
  }
  return plan;
}

/// The transforms that correlate `input` with `weights` into `output`. That of the slowest axis is forward and inverse
/// at once.
std::vector<AxisTransform> correlation(const Problem& problem, const LineSchedule& schedule, const Dense& dense,
                                       NodeId input, NodeId fill, NodeId weights, NodeId output) {
  Dataflow& flow = problem.flow;
  ForwardPlan plan = planForward(problem, schedule, dense);
  const auto addSpectra = [&](Dim axis, std::int64_t extent) {
    Shape shape = flow[input].shape;
    shape[axis] = extent;
    return addTemporary(problem, flow.workingComplex(), shape);
  };

  input = withPadding(flow, input, plan.padding, dense.border.mode, fill);
  std::vector<AxisTransform> all;
  for (AxisTransform& forward : plan.transforms) {
    forward.from.node = input;
    if (&forward == &plan.transforms.back()) break;
    input = forward.to.node = addSpectra(forward.axis, forward.segments * forward.to.step);
    all.push_back(forward);
  }
  for (std::size_t left = plan.transforms.size(); left > 0; --left) {
    const AxisTransform& forward = plan.transforms[left - 1];
    AxisTransform& inverse = all.emplace_back(forward);
    inverse.to = forward.from;
    inverse.to.node = left == 1 ? output : addSpectra(forward.axis, problem.shape()[forward.axis]);
    inverse.to.conjugated = true;
    inverse.skip = plan.skips[forward.axis];
    if (left == plan.transforms.size()) {
      inverse.product = Product{spectrumOf(flow, weights, plan.ofWeights, plan.spectrum, plan.rolls), !dense.flipped};
    } else {
      inverse.from = {input, forward.to.packing, forward.to.step, true};
    }
    input = inverse.to.node;
  }
  return all;
}

struct Correlation {
  std::vector<AxisTransform> transforms{};
  std::vector<CorrelationStep> steps{};
};

/// One axis after the other.
Correlation separableCorrelation(const Problem& problem, const LineSchedule& schedule,
                                 const std::optional<OutlierArrays>& outliers) {
  Dataflow& flow = problem.flow;
  const auto& separable = problem.as<Separable>();
  Correlation all;
  const std::vector<Dim> axes = windowAxes(separable.window);
  NodeId input = problem.node().operands.front();
  Formula fill(flow, flow.constant(separable.border.fill));
  for (const Dim axis : axes) {
    const std::vector<double>& taps = separable.taps[axis];
    Window window;
    window.size[axis] = separable.window.size[axis];
    window.before[axis] = separable.window.before[axis];
    const NodeId weights = flow.table(taps, {3, window.size});
    const NodeId output = axis == axes.back() ? problem.id : addTemporary(problem, flow.working(), problem.shape());
    all.transforms.push_back(
        correlation(problem, schedule, {window, separable.border}, input, fill.node(), weights, output).front());
    all.steps.push_back({weights});
    input = output;
    // The padding round a later axis's input has been through this one too, which may have taken it for an outlier.
    if (outliers && axis == axes.front() && separable.border.fill != 0) {
      fill = select(abs(fill) < Formula(flow, outliers->bounds), fill, 0);
    }
    fill = fill * fill.constant(std::reduce(taps.begin(), taps.end()));
  }
  return all;
}

Correlation denseCorrelation(const Problem& problem, const LineSchedule& schedule) {
  const auto& dense = problem.as<Dense>();
  const std::vector<NodeId>& operands = problem.node().operands;
  const NodeId fill = problem.flow.constant(dense.border.fill);
  return {correlation(problem, schedule, dense, operands[0], fill, operands[1], problem.id),
          {{operands[1], dense.flipped}}};
}

Answer convolveBySpectra(const Problem& problem, const LineSchedule& schedule) {
  Dataflow& flow = problem.flow;
  const Node& node = problem.node();
  const bool isDense = node.primitive.is<Dense>();
  const Border border = isDense ? problem.as<Dense>().border : problem.as<Separable>().border;
  const std::optional<OutlierArrays> outliers = addOutlierArrays(problem, border);
  auto [transforms, steps] =
      isDense ? denseCorrelation(problem, schedule) : separableCorrelation(problem, schedule, outliers);
  transforms.front().drops = transforms.back().corrects = outliers;

  Offer offer;
  for (const AxisTransform& transform : transforms) addTransform(offer, problem, schedule, transform);
  if (outliers) {
    const NodeId padded =
        withPadding(flow, node.operands.front(), isDense ? problem.as<Dense>().window : problem.as<Separable>().window,
                    border.mode, flow.constant(border.fill));
    const std::vector<Kernel> correcting =
        correctionKernels(problem, *outliers, padded, steps, offer.kernels.size() == 1);
    offer.kernels.insert(offer.kernels.end() - 1, correcting.begin(), correcting.end());
    offer.kernels.insert(offer.kernels.begin(), boundsKernel(problem, *outliers));
  }
  // Direct sums take one launch, and keep their rounding errors local, so they win where it is close. A separable
  // filter's have a wider margin, which planner/choice.cpp gives them.
  constexpr double denseMargin = 1.3, launchCost = 1e6;
  offer.cost = (isDense ? denseMargin : 1) * offer.cost +
               launchCost * static_cast<double>(problem.device.computeUnits * offer.kernels.size()) /
                   static_cast<double>(problem.shape().elements());
  return offer;
}

}  // namespace

Answer convolutionGpu(const Problem& problem) { return convolveBySpectra(problem, gpuLines); }
Answer convolutionCpu(const Problem& problem) { return convolveBySpectra(problem, cpuLines); }

}  // namespace clf
