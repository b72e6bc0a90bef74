#include "filters/reductions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>

#include "base/names.hpp"
#include "filters/axes.hpp"
#include "filters/blocks.hpp"
#include "filters/window.hpp"
#include "ir/formula.hpp"
#include "ops/histogram/histogram.hpp"
#include "ops/quantile/quantile.hpp"
#include "ops/reduce/reduce.hpp"

namespace clf {
namespace {

constexpr double defaultBins = 256;
constexpr double maxBins = 1 << 24;
constexpr std::size_t maxQuantiles = 128;

constexpr std::string_view anyAxesHelp =
    "Any of b, z, y, x and c, as in yx or b,z. Each stays, with length 1. Without it: all but c.";

NodeId readMask(const Call& call) {
  if (call.inputs.size() == 1) return call.flow.literal(1);
  const Node& mask = call.flow[call.inputs[1]];
  if (isComplex(mask.type)) reject("the mask is {}; it must be real", traits(mask.type).name);
  for (const Dim dim : allDims) {
    if (mask.shape[dim] != 1 && mask.shape[dim] != call.shape()[dim]) {
      reject("the mask ({}) differs from the input ({}) in dimension {}; its length must be the input's, or 1",
             mask.shape.text(), call.shape().text(), dimName(dim));
    }
  }
  return call.flow.broadcastTo(call.inputs[1], call.shape());
}

Shape reducedShape(const Call& call, const Reduction& reduction) {
  Shape shape = call.shape();
  for (const Dim dim : allDims) shape[dim] = reduction.axes[dim] ? 1 : shape[dim];
  return shape;
}

/// For the filters that compare and count.
void checkCountable(const Call& call, const Reduction& reduction) {
  const Type type = call.flow[call.input()].type;
  if (isComplex(type)) reject("the values are {}, where real ones are needed", traits(type).name);
  const std::int64_t count = call.shape().elements() / reducedShape(call, reduction).elements();
  if (count > std::numeric_limits<std::uint32_t>::max()) {
    reject("each result takes {} elements, more than a 32-bit count holds; use fewer axes, or parts of the array",
           count);
  }
}

NodeId reduce(const Call& call, const Reduction& reduction, Statistic statistic, NodeId values, NodeId mask) {
  return call.flow.add(Reduce{reduction, statistic}, {values, mask}, call.flow[values].type,
                       reducedShape(call, reduction));
}

Formula deviationOf(const Call& call, const Reduction& reduction, NodeId values, NodeId mask) {
  Dataflow& flow = call.flow;
  // Halving is exact, and keeps a value's distance from a huge mean finite.
  const Formula mean(flow, reduce(call, reduction, Statistic::Mean, values, mask));
  const Formula isHuge = abs(mean) > 0x1p64, factor = select(isHuge, 0.5, 1);
  const Formula distance = Formula(flow, values) * factor - mean * factor;
  return Formula(flow, reduce(call, reduction, Statistic::Deviation, distance.node(), mask)) * select(isHuge, 2, 1);
}

/// Of each element, counted through the reduced axes.
Formula flatIndexOf(const Formula& array, const Reduction& reduction) {
  std::optional<Formula> index;
  for (const Dim dim : allDims) {
    if (!reduction.axes[dim]) continue;
    const auto length = static_cast<double>(array.shape()[dim]);
    index = index ? *index * array.constant(length) + array.coordinate(dim) : array.coordinate(dim);
  }
  return index.value();
}

NodeId addKeyRoutine(Dataflow& flow, std::string_view function, const std::vector<NodeId>& operands, Type type) {
  return flow.add(Routine{"place_keys", function}, operands, type, flow[operands.front()].shape);
}

/// As kernels/order/place_keys.cl describes.
NodeId orderOf(Dataflow& flow, NodeId input, bool falls) {
  const Type from = flow[input].type;
  if (!isInteger(from)) {
    const Formula value(flow, flow.real(input));
    return addKeyRoutine(flow, "signedOrderOf", {(falls ? -value : value).node()},
                         isDouble(flow.working()) ? Type::I64 : Type::I32);
  }
  const Type type = isLongInteger(from) ? Type::I64 : Type::I32;
  const NodeId rising = from == Type::U32   ? addKeyRoutine(flow, "orderOfUint", {input}, type)
                        : from == Type::U64 ? addKeyRoutine(flow, "orderOfUlong", {input}, type)
                                            : flow.convert(input, type);
  return falls ? addKeyRoutine(flow, "reversedOrder", {rising}, type) : rising;
}

/// One minimum of keys. A second pass that looked for the extreme might miss it, since other tiles may round the values
/// otherwise.
NodeId placeOfExtreme(const Call& call, const Reduction& reduction, bool isGreatest, NodeId mask) {
  Dataflow& flow = call.flow;
  const Formula value(flow, flow.real(call.input()));
  if (reduction.skipsNan && !isInteger(flow[call.input()].type)) mask = (Formula(flow, mask) && !isnan(value)).node();
  const NodeId order = orderOf(flow, call.input(), isGreatest);
  const std::int64_t count = call.shape().elements() / reducedShape(call, reduction).elements();
  const bool isWide = flow[order].type == Type::I64 || count > std::numeric_limits<std::int32_t>::max();
  const NodeId index = flow.convert(flatIndexOf(value, reduction).node(), isWide ? Type::I64 : Type::I32);
  const NodeId key = addKeyRoutine(flow, isWide ? "widePlaceKey" : "placeKey",
                                   {order, flow.broadcastTo(index, call.shape())}, isWide ? Type::I128 : Type::I64);
  const NodeId least = reduce(call, {reduction.axes}, Statistic::Min, key, mask);
  return addKeyRoutine(flow, isWide ? "placeOfWideKey" : "placeOfKey", {least}, Type::I64);
}

/// Along the stage's `axes`, or within each `block`.
NodeId reducedAsAsked(const Call& call, const ReduceAlong& reduceAlong) {
  if (call.parameters.has("block")) return reduceBlocks(call, readMask(call), reduceAlong);
  return reduceAlong(call, readAxes(call, {true, true, true, true, false}));
}

NodeId lowerReduce(const Call& call, const PerDim<bool>& axes) {
  Dataflow& flow = call.flow;
  const Reduction reduction{axes, skipsNan(call)};
  const std::string& op = call.parameters.text("op");
  const bool complex = isComplex(flow[call.input()].type);
  if (complex && op != "sum" && op != "mean") {
    reject("op={} needs real values; complex ones have only a sum and a mean", op);
  }
  const NodeId mask = readMask(call);
  if (op == "argmin" || op == "argmax") return placeOfExtreme(call, reduction, op == "argmax", mask);
  const NodeId values = complex ? flow.complex(call.input()) : flow.real(call.input());
  if (op != "std" && op != "var") return reduce(call, reduction, call.parameters.choice<Statistic>("op"), values, mask);
  const Formula deviation = deviationOf(call, reduction, values, mask);
  return (op == "var" ? deviation * deviation : deviation).node();
}

NodeId lowerHistogram(const Call& call) {
  Dataflow& flow = call.flow;
  Histogram histogram{{readAxes(call, {false, true, true, true, false}), true}};
  if (!histogram.axes[X]) reject("axes must include x, along which the bins lie");
  checkCountable(call, histogram);
  std::vector<NodeId> operands{call.input(), readMask(call)};
  double bins = call.parameters.has("bins") ? call.parameters.number("bins") : defaultBins;

  const Type type = flow[call.input()].type;
  if (call.parameters.has("range")) {
    const Numbers& range = call.parameters.numbers("range");
    if (range.size() != 2 || range[0] >= range[1] || !std::isfinite(range[1] - range[0])) {
      reject("range takes two numbers, the lower one first and a finite distance apart, as in range=0,1");
    }
    histogram.low = range[0];
    histogram.high = range[1];
  } else if (isInteger(type) && traits(type).bytes <= 2 && !call.parameters.has("bins")) {
    histogram.low = traits(type).lowest;
    histogram.high = traits(type).highest + 1;
    bins = histogram.high - histogram.low;
  } else {
    NodeId finite = call.input();
    if (!isInteger(type) || traits(type).bytes < 4) {
      const NodeId values = flow.real(finite);
      finite = flow.apply(Operation::Select, {flow.apply(Operation::IsInf, {values}), flow.literal(NAN), values});
    }
    for (const Statistic end : {Statistic::Min, Statistic::Max}) {
      operands.push_back(reduce(call, histogram, end, finite, operands[1]));
    }
  }
  Shape shape = reducedShape(call, histogram);
  shape[X] = static_cast<std::int64_t>(bins);
  return flow.add(histogram, std::move(operands), Type::U32, shape);
}

NodeId lowerQuantile(const Call& call, const PerDim<bool>& axes) {
  Quantile quantile{{axes, skipsNan(call)}, call.parameters.numbers("q"), Channel};
  if (call.parameters.has("block") && quantile.fractions.size() > 1) reject("with block, q takes one number");
  if (quantile.fractions.size() > maxQuantiles) {
    reject("q has {} numbers; the limit is {}", quantile.fractions.size(), maxQuantiles);
  }
  checkCountable(call, quantile);
  for (const Dim dim : {Batch, Z, Y, X}) quantile.along = quantile.axes[dim] ? dim : quantile.along;
  Shape shape = reducedShape(call, quantile);
  shape[quantile.along] = std::ssize(quantile.fractions);
  return call.flow.add(quantile, {call.input(), readMask(call)}, call.flow.working(), shape);
}

}  // namespace

NodeId placeOfMaximum(const Call& call, const PerDim<bool>& axes) {
  return placeOfExtreme(call, {axes}, true, call.flow.literal(1));
}

Filter reduceFilter() {
  return {.name = "reduce",
          .help =
              "A statistic over some axes. With a second input, only elements where that mask is not 0 count; its "
              "axes of length 1 broadcast. Where none counts, a sum is 0, an index is -1 and the others are NaN.",
          .parameters =
              {{.name = "op",
                .form = Form::Word,
                .help = "std and var divide by the count. argmin and argmax give the i64 index of the first extreme, "
                        "counted through the reduced axes in raster order. Complex values have only a sum and a mean.",
                .required = true,
                .words = {"sum", "mean", "min", "max", "std", "var", "argmin", "argmax"}},
               axesParameter(anyAxesHelp),
               blockParameter(),
               nanParameter()},
          .lower = [](const Call& call) { return reducedAsAsked(call, lowerReduce); },
          .maxInputs = 2};
}

Filter histogramFilter() {
  return {
      .name = "histogram",
      .help =
          "Exact u32 counts in bins of equal width, which lie along x. A bin includes its lower edge, and the "
          "last one its upper edge too. Without bins and range, 8-bit and 16-bit integers get a bin for each "
          "value of their type. A second input is a mask, as for reduce.",
      .parameters =
          {{.name = "bins",
            .help = "The number of bins. Without it: 256.",
            .integer = true,
            .lowest = 1,
            .highest = maxBins},
           {.name = "range",
            .form = Form::List,
            .help = "The first and last edge; values outside are not counted. Without it: the least and "
                    "greatest finite value of each row's own data. If they are equal, the middle bin counts them."},
           axesParameter("The axes that one row counts over: x, and any of b, z, y and c. Without it, "
                         "each channel and batch entry has a row."),
           {.name = "nan", .form = Form::Word, .help = "NaN lies in no bin.", .fallback = "skip", .words = {"skip"}}},
      .lower = lowerHistogram,
      .maxInputs = 2};
}

Filter quantileFilter() {
  return {.name = "quantile",
          .help =
              "The value at position q * (n - 1) among the n sorted ones, interpolated linearly; NaN if there are "
              "none. A second input is a mask, as for reduce.",
          .parameters = {{.name = "q",
                          .form = Form::List,
                          .help = "Fractions; 0.5 is the median. The results for up to 128 lie, in this order, along "
                                  "the last of b, z, y, x that is reduced, or else along c.",
                          .required = true,
                          .lowest = 0,
                          .highest = 1},
                         axesParameter(anyAxesHelp),
                         blockParameter(),
                         nanParameter()},
          .lower = [](const Call& call) { return reducedAsAsked(call, lowerQuantile); },
          .maxInputs = 2};
}

}  // namespace clf
