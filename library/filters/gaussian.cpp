#include <algorithm>
#include <cmath>
#include <numeric>

#include "filters/linear.hpp"
#include "filters/window.hpp"

namespace clf {
namespace {

constexpr double maxRadius = 1 << 19;

/// As in SciPy, anything narrower counts as 0.
constexpr double leastSigma = 1e-15;

/// The sampled Gaussian with sum 1, or its derivative, in the order of a correlation.
std::vector<double> gaussianTaps(double sigma, double order, double radius) {
  if (radius > maxRadius) reject("sigma times truncate gives the radius {}; the limit is {}", radius, maxRadius);
  std::vector<double> taps(2 * static_cast<std::size_t>(radius) + 1);
  const auto distance = [&](std::size_t i) { return (static_cast<double>(i) - radius) / sigma; };
  for (std::size_t i = 0; i < taps.size(); ++i) taps[i] = std::exp(-0.5 * distance(i) * distance(i));
  const double sum = std::accumulate(taps.begin(), taps.end(), 0.0);
  for (std::size_t i = 0; i < taps.size(); ++i) {
    const double u = distance(i);
    taps[i] *= (order == 0 ? 1 : order == 1 ? u / sigma : (u * u - 1) / (sigma * sigma)) / sum;
  }
  return taps;
}

AxisTaps readTaps(const Call& call, const PerDim<double>& order) {
  const Parameters& parameters = call.parameters;
  const PerDim<double> sigma = parameters.perAxis("sigma", call.shape());
  AxisTaps taps;
  for (const Dim axis : call.shape().axes()) {
    if (sigma[axis] <= leastSigma) continue;
    const double radius = parameters.has("radius") ? parameters.perAxis("radius", call.shape())[axis]
                                                   : std::floor(parameters.number("truncate") * sigma[axis] + 0.5);
    taps[axis] = gaussianTaps(sigma[axis], order[axis], radius);
  }
  return taps;
}

NodeId lowerGaussian(const Call& call) {
  const PerDim<double> order = call.parameters.perAxis("order", call.shape());
  const AxisTaps taps = readTaps(call, order);
  const Border border = readBorder(call);
  const Window window = centredWindow(tapCounts(taps));
  const auto filter = [&](NodeId input) { return correlateAxes(call.flow, input, taps, window, border); };
  const bool smooths = std::ranges::max(order) == 0 && window.elements() > 1;
  return smooths ? weightedByAlpha(call, border, filter) : filter(call.input());
}

}  // namespace

Filter gaussianFilter() {
  return {.name = "gaussian",
          .help = "Smooths with a Gaussian, or takes its derivatives. Smoothing weights colour by alpha.",
          .parameters = {{.name = "sigma",
                          .form = Form::PerAxis,
                          .help = "The standard deviation in elements; 0 skips an axis.",
                          .required = true,
                          .lowest = 0},
                         {.name = "order",
                          .form = Form::PerAxis,
                          .help = "The order of the derivative.",
                          .fallback = Numbers{0},
                          .integer = true,
                          .lowest = 0,
                          .highest = 2},
                         {.name = "truncate", .help = "The radius in sigmas.", .fallback = Numbers{4}, .lowest = 0},
                         {.name = "radius",
                          .form = Form::PerAxis,
                          .help = "The radius in elements, in place of truncate.",
                          .integer = true,
                          .lowest = 0,
                          .highest = maxRadius},
                         borderParameter(),
                         fillParameter()},
          .lower = lowerGaussian};
}

}  // namespace clf
