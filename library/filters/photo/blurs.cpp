#include <algorithm>
#include <cmath>
#include <numbers>

#include "filters/linear.hpp"
#include "filters/photo/colour.hpp"
#include "filters/photo/gather.hpp"
#include "filters/window.hpp"
#include "ir/formula.hpp"
#include "ops/arc/arc.hpp"

namespace clf {
namespace {

constexpr Border nearest{BorderMode::Nearest};

double bell(double x, double sigma) { return x == 0 ? 1 : std::exp(-0.5 * (x / sigma) * (x / sigma)); }

/// The last radius whose weight still shows in 16 bits.
std::int64_t automaticRadius(double sigma) {
  double sum = 1 + 2 * bell(1, sigma);
  for (std::int64_t radius = 1;; ++radius) {
    const double next = bell(static_cast<double>(radius + 1), sigma);
    sum += 2 * next;
    if (next / sum < 1.0 / 65535) return radius;
  }
}

std::vector<double> withSumOne(std::vector<double> weights) {
  double sum = 0;
  for (const double weight : weights) sum += weight;
  for (double& weight : weights) weight /= sum;
  return weights;
}

NodeId lowerBlur(const Call& call) {
  const double sigma = call.parameters.number("sigma"), given = call.parameters.number("radius");
  std::int64_t radius = 0;
  if (sigma > 0) radius = given > 0 ? static_cast<std::int64_t>(std::max(given, 1.0)) : automaticRadius(sigma);
  std::vector<double> weights;
  for (std::int64_t i = -radius; i <= radius; ++i) {
    const auto x = static_cast<double>(i);
    weights.push_back(bell(x - 1.0 / 3, sigma) + bell(x, sigma) + bell(x + 1.0 / 3, sigma));
  }
  AxisTaps taps;
  taps[X] = withSumOne(weights);
  if (call.shape().rank > 1) taps[Y] = taps[X];
  return weightedByAlpha(call, nearest, [&](NodeId input) {
    return correlateAxes(call.flow, input, taps, centredWindow(tapCounts(taps)), nearest);
  });
}

NodeId lowerUnsharpMask(const Call& call) {
  const Formula input = samplesOf(call);
  const Formula detail = input - Formula(call.flow, lowerBlur(call));
  const Formula least = input.constant(call.parameters.number("threshold") * call.white / 2);
  return select(abs(detail) < least, input, input + input.constant(call.parameters.number("gain")) * detail).node();
}

double radians(const Call& call) { return std::numbers::pi * call.parameters.number("angle") / 180; }

NodeId lowerMotionBlur(const Call& call) {
  const double sigma = call.parameters.number("sigma"), given = call.parameters.number("radius");
  std::int64_t radius = 0;
  if (sigma > 0) radius = given > 0 ? static_cast<std::int64_t>(std::ceil(given)) : automaticRadius(sigma);
  std::vector<double> weights;
  for (std::int64_t i = 0; i <= 2 * radius; ++i) weights.push_back(bell(static_cast<double>(i), sigma));

  std::vector<Gather::Tap> taps;
  for (const double weight : withSumOne(weights)) {
    const auto offset = [&](double slope) {
      return static_cast<std::int64_t>(std::ceil(static_cast<double>(taps.size()) * slope - 0.5));
    };
    taps.push_back({offset(std::sin(radians(call))), offset(std::cos(radians(call))), weight});
  }
  return weightedByAlpha(call, nearest, [&](NodeId input) { return gather(call.flow, input, taps, nearest); });
}

NodeId lowerRotationalBlur(const Call& call) {
  constexpr std::int64_t longestSide = 1 << 20;
  const Shape& shape = call.shape();
  if (std::max(shape[Y], shape[X]) > longestSide) {
    reject("the picture ({}) may be at most {} pixels wide and high", shape.text(), longestSide);
  }
  const double angle = std::abs(radians(call));
  const double corner = std::hypot(static_cast<double>(shape[Y] - 1), static_cast<double>(shape[X] - 1)) / 2;
  const auto rotations = static_cast<std::int64_t>(4 * angle * std::sqrt(corner) + 2);
  ArcGather arcs;
  for (std::int64_t j = 0; j < rotations; ++j) {
    arcs.angles.push_back(angle * (static_cast<double>(j) / static_cast<double>(rotations - 1) - 0.5));
  }
  const auto farthest = static_cast<std::int64_t>(std::ceil(2 * corner * std::sin(angle / 4)));
  const auto span = [&](Dim axis) { return 2 * std::min(farthest, shape[axis] - 1) + 1; };
  arcs.window = centredWindow({1, 1, span(Y), span(X), 1});
  return weightedByAlpha(call, nearest, [&](NodeId input) {
    return call.flow.add(arcs, {call.flow.real(input)}, call.flow.working(), shape);
  });
}

std::vector<ParameterSpec> bellParameters(std::string_view radiusHelp, const std::vector<ParameterSpec>& others = {}) {
  std::vector<ParameterSpec> parameters{
      {.name = "radius", .help = radiusHelp, .fallback = Numbers{0}, .lowest = 0, .highest = 1 << 15},
      {.name = "sigma", .help = "The standard deviation in pixels.", .fallback = Numbers{1}, .lowest = 0}};
  parameters.insert(parameters.end(), others.begin(), others.end());
  return parameters;
}

constexpr std::string_view blurRadiusHelp =
    "Taps on each side, rounded down to no fewer than 1. 0 keeps all whose weight is 1/65535 or more.";

}  // namespace

Filter blurFilter() {
  return {.name = "blur",
          .help =
              "Blurs y and x with a Gaussian, of which each tap averages three samples. Repeats the edge, and weights "
              "colour by alpha.",
          .parameters = bellParameters(blurRadiusHelp),
          .lower = lowerBlur};
}

Filter unsharpMaskFilter() {
  return {.name = "unsharp_mask",
          .help = "Sharpens every channel: adds gain times the difference between a sample and its blur.",
          .parameters = bellParameters(
              blurRadiusHelp, {{.name = "gain", .help = "The factor on the difference.", .fallback = Numbers{1}},
                               {.name = "threshold",
                                .help = "A sample stays if twice its difference is below this fraction of white.",
                                .fallback = Numbers{0.05},
                                .lowest = 0}}),
          .lower = lowerUnsharpMask};
}

Filter motionBlurFilter() {
  return {.name = "motion_blur",
          .help =
              "Averages the pixels nearest to a line that starts at each pixel, under half a Gaussian. Repeats the "
              "edge, and weights colour by alpha.",
          .parameters = bellParameters(
              "Rounded up, half the line's length in pixels. 0 takes the radius that blur would.",
              {{.name = "angle",
                .help = "Where the line points, in degrees from x towards y. Objects smear the opposite way.",
                .fallback = Numbers{0},
                .lowest = -1e6,
                .highest = 1e6}}),
          .lower = lowerMotionBlur};
}

Filter rotationalBlurFilter() {
  return {.name = "rotational_blur",
          .help =
              "Averages the pixels nearest to an arc round the picture's centre. Repeats the edge, and weights colour "
              "by alpha.",
          .parameters = {{.name = "angle",
                          .help = "The whole arc in degrees, half on each side of the pixel. Its sign has no effect.",
                          .required = true,
                          .lowest = -360,
                          .highest = 360}},
          .lower = lowerRotationalBlur};
}

}  // namespace clf
