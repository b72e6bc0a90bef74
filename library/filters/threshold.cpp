#include "ops/threshold/threshold.hpp"

#include <optional>
#include <vector>

#include "filters/axes.hpp"
#include "ir/formula.hpp"

namespace clf {

Filter histogramFilter();

namespace {

/// As many as a 16-bit type has values.
constexpr double finestBins = 1 << 16;

/// What the filter `histogram` makes of these values, with this stage's mask and axes. Given `bins`, its last two
/// operands are the least and the greatest value.
NodeId histogramFor(const Call& call, NodeId values, std::optional<double> bins) {
  const Filter histogram = histogramFilter();
  std::vector<Parameter> given;
  if (call.parameters.has("axes")) given.push_back({"axes", call.parameters.value("axes")});
  if (bins) given.push_back({"bins", Numbers{*bins}});
  Parameters parameters(histogram.parameters);
  parameters.update(given);
  std::vector<NodeId> inputs(call.inputs.begin(), call.inputs.end());
  inputs.front() = values;
  return histogram.lower({call.flow, inputs, parameters, call.constants, call.white, call.alpha, call.layouts,
                          call.needsFormatTwo, call.furtherResults, call.furtherResultsOfInput});
}

Formula placeAmongBins(Dataflow& flow, const Threshold& threshold, NodeId counts) {
  Shape shape = flow[counts].shape;
  shape[X] = 1;
  return {flow, flow.add(threshold, {counts}, flow.working(), shape)};
}

NodeId lowerThreshold(const Call& call) {
  Dataflow& flow = call.flow;
  const auto method = call.parameters.choice<Threshold::Method>("method");
  const Type type = flow[call.input()].type;
  if (isInteger(type) && traits(type).bytes <= 2) {
    const Threshold threshold{method, true, static_cast<std::int64_t>(traits(type).lowest)};
    return placeAmongBins(flow, threshold, histogramFor(call, call.input(), {})).node();
  }

  const double bins = call.parameters.has("bins")       ? call.parameters.number("bins")
                      : method == Threshold::Method::Li ? finestBins
                                                        : 256;
  const NodeId counts = histogramFor(call, call.input(), bins);
  const Formula least(flow, flow[counts].operands[2]), greatest(flow, flow[counts].operands[3]);
  if (!isInteger(type)) {
    const Formula share = (placeAmongBins(flow, {method}, counts) + 0.5) / least.constant(bins);
    return select(least == greatest, least, (1 - share) * least + share * greatest).node();
  }
  // Wider integers are counted from the least on, in steps of 1 unless their range is too great for that.
  const auto aboveLeast = [&](const Formula& values) {
    return Formula(flow, flow.convert((values - least).node(), Type::U64));
  };
  const Formula step = floor(aboveLeast(greatest) / finestBins) + 1;
  const NodeId steps = flow.convert(floor(aboveLeast({flow, call.input()}) / step).node(), Type::U16);
  const Formula above = placeAmongBins(flow, {method, true}, histogramFor(call, steps, {})) * step + (step - 1) / 2;
  // The working precision might round the level past many of the values.
  return flow.convert((least + Formula(flow, flow.convert(floor(above).node(), Type::U64))).node(), type);
}

}  // namespace

Filter thresholdFilter() {
  return {.name = "threshold",
          .help =
              "The level above which elements are foreground, as scikit-image finds it. NaN and infinities do not "
              "count. If nothing does, it is NaN, or for integers of 32 or 64 bits their largest value. A second input "
              "is a mask, as for reduce.",
          .parameters = {{.name = "method",
                          .form = Form::Word,
                          .help = "Otsu's greatest variance between the classes, the triangle method, or Li's least "
                                  "cross entropy.",
                          .fallback = "otsu",
                          .words = {"otsu", "triangle", "li"}},
                         {.name = "bins",
                          .help = "Of the histogram of floating-point values. Without it: 256, and 65536 for li. "
                                  "Integers have a bin each.",
                          .integer = true,
                          .lowest = 2,
                          .highest = finestBins},
                         axesParameter("The axes that share a level: x, and any of b, z, y and c. Without it, each "
                                       "channel and batch entry has its own.")},
          .lower = lowerThreshold,
          .maxInputs = 2};
}

}  // namespace clf
