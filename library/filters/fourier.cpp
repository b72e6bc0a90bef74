#include "ops/fourier/fourier.hpp"

#include <cmath>

#include "filters/axes.hpp"
#include "filters/linear.hpp"

namespace clf {
namespace {

constexpr std::int64_t longestTransform = std::int64_t{1} << 32;

PerDim<bool> readTransformAxes(const Call& call) {
  PerDim<bool> all{};
  for (const Dim axis : call.shape().axes()) all[axis] = true;
  const PerDim<bool> axes = readAxes(call, all);
  if (axes[Channel]) reject("axes takes b, z, y and x; each channel is transformed by itself");
  if (axes[Batch]) call.needsFormatTwo = true;
  return axes;
}

/// The input's along the axes, and 0 along the others.
PerDim<std::int64_t> transformLengths(const Call& call) {
  const PerDim<bool> axes = readTransformAxes(call);
  PerDim<std::int64_t> lengths{};
  for (const Dim axis : allDims) lengths[axis] = axes[axis] ? call.shape()[axis] : 0;
  return lengths;
}

/// Also rejects a length past the limit.
double readGain(const Call& call, const Fourier& fourier) {
  double points = 1;
  for (const Dim axis : allDims) {
    const std::int64_t length = fourier.lengths[axis];
    if (length > longestTransform)
      reject("the length in {} is {}; the limit is {}", dimName(axis), length, longestTransform);
    if (length > 0) points *= static_cast<double>(fourier.cosine ? fourier.cosine->period(length) : length);
  }
  const std::string_view norm = call.parameters.text("norm");
  if (norm == "ortho") return 1 / std::sqrt(points);
  return norm == (fourier.inverse ? "backward" : "forward") ? 1 / points : 1;
}

std::int64_t realLength(const Call& call, Dim axis) {
  if (call.inputs.size() > 1) {
    if (call.parameters.has("size")) reject("give the size either as a parameter or as a second input");
    call.needsFormatTwo = true;
    return call.flow[call.inputs[1]].shape[axis];
  }
  if (call.parameters.has("size")) return static_cast<std::int64_t>(call.parameters.number("size"));
  if (call.shape()[axis] == 1) reject("the input has length 1 in {}, so give size", dimName(axis));
  return 2 * (call.shape()[axis] - 1);
}

NodeId lowerTransform(const Call& call, Fourier fourier) {
  Dataflow& flow = call.flow;
  Shape shape = call.shape();
  fourier.lengths = transformLengths(call);
  const Dim fastest = fourier.fastestAxis();
  const bool toReal = fourier.realToComplex && fourier.inverse;
  if (toReal) shape[fastest] = fourier.lengths[fastest] = realLength(call, fastest);
  fourier.gain = readGain(call, fourier);

  const bool fromReal = fourier.realToComplex ? !fourier.inverse : !isComplex(flow[call.input()].type);
  if (fourier.realToComplex && !fourier.inverse) shape[fastest] = shape[fastest] / 2 + 1;
  return flow.add(fourier, {fromReal ? flow.real(call.input()) : flow.complex(call.input())},
                  toReal ? flow.working() : flow.workingComplex(), shape);
}

std::vector<ParameterSpec> transformParameters() {
  return {axesParameter("Any of b, z, y and x, as in yx. Without it: those of z, y and x that the input has."),
          {.name = "norm",
           .form = Form::Word,
           .help = "Which direction divides by the number of points; with ortho, both divide by its square root.",
           .fallback = "backward",
           .words = {"backward", "ortho", "forward"}}};
}

NodeId lowerCosine(const Call& call, bool sine, bool inverse) {
  const Parameters& given = call.parameters;
  const Cosine cosine{static_cast<int>(given.number("type")), sine,
                      given.has("orthogonalize") ? given.number("orthogonalize") != 0 : given.text("norm") == "ortho"};
  Fourier fourier{.lengths = transformLengths(call), .inverse = inverse, .cosine = cosine};
  for (const Dim axis : allDims) {
    if (fourier.lengths[axis] == 1 && cosine.period(1) == 0)
      reject("type 1 needs at least 2 elements, but the input has length 1 in {}", dimName(axis));
  }
  fourier.gain = readGain(call, fourier);
  const auto transform = [&](NodeId part, const Border& /*border*/) {
    return call.flow.add(fourier, {call.flow.real(part)}, call.flow.working(), call.shape());
  };
  return inParts(call, transform)(call.input(), {});
}

Filter cosineFilter(std::string_view name, std::string_view help, bool sine, bool inverse) {
  std::vector<ParameterSpec> parameters = transformParameters();
  parameters.insert(parameters.begin(), {.name = "type",
                                         .help = "Which cosine or sine transform, as SciPy numbers them.",
                                         .fallback = Numbers{2},
                                         .integer = true,
                                         .lowest = 1,
                                         .highest = 4});
  parameters.push_back(
      {.name = "orthogonalize",
       .help = "With 1, the ends are weighted so that the matrix is orthogonal. Without it: 1 if norm is ortho.",
       .integer = true,
       .lowest = 0,
       .highest = 1});
  return {.name = name, .help = help, .parameters = parameters, .lower = [=](const Call& call) {
            return lowerCosine(call, sine, inverse);
          }};
}

}  // namespace

Filter fftFilter() {
  return {.name = "fft",
          .help = "The discrete Fourier transform of real or complex values, for any length.",
          .parameters = transformParameters(),
          .lower = [](const Call& call) { return lowerTransform(call, {}); }};
}

Filter ifftFilter() {
  return {.name = "ifft",
          .help = "The inverse of fft.",
          .parameters = transformParameters(),
          .lower = [](const Call& call) { return lowerTransform(call, {.inverse = true}); }};
}

Filter rfftFilter() {
  return {.name = "rfft",
          .help = "The transform of real values. Of the fastest axis, of length n, it keeps elements 0 to n / 2.",
          .parameters = transformParameters(),
          .lower = [](const Call& call) { return lowerTransform(call, {.realToComplex = true}); }};
}

Filter irfftFilter() {
  std::vector<ParameterSpec> parameters = transformParameters();
  parameters.push_back({.name = "size",
                        .help = "The result's length along the fastest axis. Without it, m elements give 2 (m - 1).",
                        .integer = true,
                        .lowest = 1,
                        .highest = longestTransform});
  return {.name = "irfft",
          .help =
              "The inverse of rfft, with a real result. A second input, such as the array that was transformed, lends "
              "its length as the size.",
          .parameters = parameters,
          .lower = [](const Call& call) { return lowerTransform(call, {.inverse = true, .realToComplex = true}); },
          .maxInputs = 2};
}

Filter dctFilter() { return cosineFilter("dct", "The discrete cosine transform, for any length.", false, false); }
Filter idctFilter() { return cosineFilter("idct", "The inverse of dct of the same type.", false, true); }
Filter dstFilter() { return cosineFilter("dst", "The discrete sine transform, for any length.", true, false); }
Filter idstFilter() { return cosineFilter("idst", "The inverse of dst of the same type.", true, true); }

}  // namespace clf
