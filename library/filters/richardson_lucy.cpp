#include <optional>

#include "filters/linear.hpp"
#include "filters/window.hpp"
#include "ir/formula.hpp"
#include "ir/loops.hpp"
#include "ir/padding.hpp"
#include "ops/dense/dense.hpp"
#include "ops/reduce/reduce.hpp"

namespace clf {
namespace {

constexpr double mostIterationsOfFormatOne = 1000;
/// Far below any measurement, yet 16-bit data over it is still finite in f32.
constexpr double leastDivisor = 1e-30;
/// A share of the PSF's sum that counts as nothing. It is far above a transform's rounding error.
constexpr double negligibleShare = 1e-3;

class Deconvolution {
 public:
  explicit Deconvolution(const Call& call)
      : call_(call),
        flow_(call.flow),
        psfShape_(weightsInputShape(call)),
        window_(centredWindow(psfShape_.extents)),
        weightsEdges_(call.parameters.text("edges") == "weights"),
        border_(weightsEdges_ ? Border{BorderMode::Constant, 0} : readBorder(call)),
        psf_(flow_.real(call.inputs[1])),
        shape_(call.shape()) {
    if (weightsEdges_ && (call.parameters.has("border") || call.parameters.has("fill")))
      reject("edges=weights assumes nothing about what lies outside, so it takes no border or fill");
    if (!weightsEdges_ && call.parameters.has("overlap"))
      reject("overlap needs edges=weights, which keeps the edges of the tiles from ringing");
    for (const Dim axis : shape_.axes()) {
      if (!weightsEdges_) break;
      shape_[axis] += window_.size[axis] - 1;
      margin_[axis] = reflected(window_).before[axis];
    }
  }

  NodeId lower() {
    Formula data = extended(flow_.real(call_.input()), BorderMode::Constant);
    std::optional<Formula> weights;
    if (weightsEdges_) {
      const Formula total = psfTotal(), measured = measuredPart(total), seen = filtered(measured, false);
      if (call_.parameters.has("overlap")) data = select(measured, data, 0);
      weights = select(seen > total * negligibleShare, total / seen, 0);
    }

    const Formula estimate(flow_, beginLoop(flow_, start()));
    Formula divisor = filtered(estimate, true);
    if (call_.parameters.has("floor")) divisor = max(divisor, divisor.constant(call_.parameters.number("floor")));
    // Much of the data may be 0, which a GPU divides slowly.
    const Formula ratio = select(divisor <= leastDivisor, 0, data * (divisor.constant(1) / divisor));
    const Formula corrected = estimate * filtered(ratio, false);
    const NodeId next = (weights ? corrected * *weights : corrected).node();

    const double iterations = call_.parameters.number("iterations");
    if (iterations > mostIterationsOfFormatOne || call_.inputs.size() > 2) call_.needsFormatTwo = true;
    const NodeId repeat = endLoop(flow_, {&next, 1}, static_cast<std::int64_t>(iterations), {}, overlap());
    return cropped(LoopExit(flow_, repeat).after(next));
  }

 private:
  Formula filtered(const Formula& array, bool convolves) {
    const Dense dense{convolves ? reflected(window_) : window_, border_, convolves, readMethod(call_)};
    return {flow_, flow_.add(dense, {array.node(), psf_}, flow_.working(), shape_)};
  }

  NodeId ones(const Shape& shape) { return flow_.broadcastTo(flow_.literal(1), shape); }

  /// To all places whose light reaches the data.
  Formula extended(NodeId array, BorderMode border) {
    return {flow_, weightsEdges_ ? extend(flow_, array, margin_, shape_, border, flow_.literal(0)) : array};
  }

  NodeId cropped(NodeId estimate) {
    if (!weightsEdges_) return estimate;
    Shift shift;
    for (const Dim axis : shape_.axes()) shift.window.before[axis] = -margin_[axis];
    return flow_.add(shift, {estimate}, flow_.working(), call_.shape());
  }

  NodeId start() {
    if (call_.inputs.size() < 3) return ones(shape_);
    const Shape& given = flow_[call_.inputs[2]].shape;
    for (const Dim dim : allDims) {
      if (given[dim] != 1 && given[dim] != call_.shape()[dim])
        reject("the start estimate ({}) must have the data's lengths ({}), or 1", given.text(), call_.shape().text());
    }
    return extended(flow_.broadcastTo(flow_.real(call_.inputs[2]), call_.shape()), BorderMode::Nearest).node();
  }

  Formula psfTotal() {
    const Reduce sum{{.axes = {false, true, true, true, false}}, Statistic::Sum};
    return {flow_, flow_.add(sum, {psf_, flow_.literal(1)}, flow_.working(), {.rank = psfShape_.rank})};
  }

  /// 1 where there is data. A tile that overlaps leaves out the data whose light comes partly from beyond it.
  Formula measuredPart(const Formula& total) {
    const Formula inside = extended(ones(call_.shape()), BorderMode::Constant);
    if (!call_.parameters.has("overlap")) return inside;
    return inside && filtered({flow_, ones(shape_)}, true) >= total * (1 - negligibleShare);
  }

  [[nodiscard]] std::optional<PerDim<std::int64_t>> overlap() const {
    if (!call_.parameters.has("overlap")) return std::nullopt;
    const PerDim<double> chosen = call_.parameters.perAxis("overlap", shape_);
    PerDim<std::int64_t> halo{};
    for (const Dim axis : shape_.axes()) halo[axis] = static_cast<std::int64_t>(chosen[axis]) + window_.size[axis] / 2;
    return halo;
  }

  const Call& call_;
  Dataflow& flow_;
  Shape psfShape_;
  Window window_;
  bool weightsEdges_;
  Border border_;
  NodeId psf_;
  Shape shape_;  ///< Of the estimate.
  PerDim<std::int64_t> margin_{};
};

}  // namespace

Filter richardsonLucyFilter() {
  return {.name = "richardson_lucy",
          .help =
              "Deconvolves the first input. The second is the point spread function, used as given. A third is the "
              "start estimate, which is otherwise flat.",
          .parameters = {{.name = "iterations",
                          .help = "More sharpen further, and raise the noise.",
                          .required = true,
                          .integer = true,
                          .lowest = 1,
                          .highest = maxIterations},
                         paddingBorderParameter(),
                         fillParameter(),
                         methodParameter(),
                         {.name = "floor",
                          .help = "The blurred estimate counts as at least this where the data is divided by it.",
                          .lowest = 0},
                         {.name = "edges",
                          .form = Form::Word,
                          .help = "border continues the arrays by the parameter border. weights estimates the light "
                                  "from outside too, so edges do not ring.",
                          .fallback = "border",
                          .words = {"border", "weights"}},
                         {.name = "overlap",
                          .form = Form::PerAxis,
                          .help = "An approximation: each tile or slab is deconvolved by itself, with so many elements "
                                  "of its neighbours.",
                          .integer = true,
                          .lowest = 0,
                          .highest = maxWindow}},
          .lower = [](const Call& call) { return Deconvolution(call).lower(); },
          .minInputs = 2,
          .maxInputs = 3};
}

}  // namespace clf
