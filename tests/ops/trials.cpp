#include "ops/trials.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ops/rank_trials.hpp"
#include "reference/box.hpp"

namespace clf::test {
namespace {

using namespace reference;

Result addSeparable(Job& job, const Variant& variant, const Border& border, const Origin& origin, Random& random) {
  const Array& input = job.inputs[0].values;
  std::vector<Taps> taps;
  job.pipeline = "separable";
  for (const std::int64_t size : variant.window) {
    const char axis = "bzyx"[input.dims.dimOf(taps.size())];
    taps.push_back(size == 1 ? Taps{} : random.taps(size));
    if (size > 1) job.pipeline += fmt::format(" {}={}", axis, commaList(taps.back()));
  }
  // The filter `separable` always sums directly.
  if (variant.solver.starts_with("separable_fourier")) {
    std::ranges::replace(taps, Taps{}, Taps{1});
    job.pipeline = "correlate " + weightsText(outerProduct(taps));
  }
  return separable(input, taps, border, origin);
}

Result addDense(Job& job, const Variant& variant, const Border& border, const Origin& origin, Random& random) {
  const Array weights = stored(random.weights(variant.window), F32);
  const bool flipped = variant.channels % 2 == 0;
  job.pipeline = flipped ? "convolve" : "correlate";
  // Weights along one axis are separable, and reach a dense solver only when the planner cannot see them.
  if (std::count_if(variant.window.begin(), variant.window.end(), [](std::int64_t size) { return size > 1; }) > 1) {
    job.pipeline += " " + weightsText(weights);
  } else {
    job.pipeline = "in0,in1 | " + job.pipeline;
    job.inputs.push_back({weights});
  }
  return (flipped ? convolve : correlate)(job.inputs[0].values, weights, border, origin);
}

/// The variant decides between the mean, the minimum and the maximum, since each is a kernel of its own.
Result addBox(Job& job, const Variant& variant, const Border& border, const Origin& origin, Random& /*random*/) {
  const Array& input = job.inputs[0].values;
  const bool isExtreme = variant.from != F32 && variant.from != F64 && variant.channels != 2;
  const double sign = variant.channels % 2 == 0 ? 1 : -1;
  job.pipeline = fmt::format("{} size={}",
                             !isExtreme ? "box"
                             : sign > 0 ? "maximum"
                                        : "minimum",
                             commaList(variant.window));
  if (!isExtreme) return boxMean(input, variant.window, border, origin);
  return boxExtreme(input, sign, variant.window, border, origin);
}

Result addWindowFilter(Job& job, const Variant& variant, Random& random) {
  const bool hasFill = variant.border == "constant" && !variant.fillsZeros;
  const Border border{variant.border, hasFill ? static_cast<double>(random.integer(1, 99)) : 0};
  Origin origin(variant.window.size());
  for (std::size_t axis = 0; axis < origin.size(); ++axis) {
    if (random.oneIn(2)) origin[axis] = random.integer(-(variant.window[axis] / 2), (variant.window[axis] - 1) / 2);
  }
  if (variant.solver.starts_with("rank")) return addRankFilter(job, variant, border, origin);
  Result expected = (variant.solver.starts_with("dense") ? addDense
                     : variant.solver.starts_with("box") ? addBox
                                                         : addSeparable)(job, variant, border, origin, random);
  job.pipeline += fmt::format(" origin={} border={}", commaList(origin), border.mode);
  if (border.fill != 0) job.pipeline += fmt::format(" fill={}", border.fill);
  return expected;
}

Result addRescaling(Job& job, Random& random) {
  Storage &from = job.inputs[0].storage, &to = *job.outputs[0].storage;
  const std::vector<double> sizes = absolute(job.inputs[0].values).values;
  from.white = random.real(1, 2) + *std::max_element(sizes.begin(), sizes.end());
  to.white = random.real(100, 250);
  to.flags = CLFILTER_LAYOUT_RESCALE;
  return rescaled(job.inputs[0].values, from.white, to.white);
}

}  // namespace

Trial drawTrial(const Variant& variant, const Array& input, Random& random) {
  const Storage from = random.storage(variant.from, variant.packedRows);
  Job job{.pipeline = "", .inputs = {{input, from}}, .solver = variant.solver};
  job.outputs[0].storage = variant.inPlace ? from : random.storage(variant.to, variant.packedRows);
  if (variant.inPlace) job.outputs[0].inPlaceOver = 0;
  const Result expected =
      variant.solver.starts_with("pointwise") ? addRescaling(job, random) : addWindowFilter(job, variant, random);
  return {job, expected};
}

Trial drawTrial(const Variant& variant, const std::vector<std::int64_t>& axes, std::int64_t batch, Random& random) {
  // A wide type narrows to what the output can show, since a saturated result would hide any fault.
  const Type range =
      isInteger(variant.to) && facts(variant.to).highest < facts(variant.from).highest ? U8 : variant.from;
  return drawTrial(variant, random.array(Dims(axes, variant.channels, batch), variant.to == F16 ? U8 : range), random);
}

}  // namespace clf::test
