#include "reference/photo_spatial.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "reference/linear.hpp"
#include "reference/types.hpp"

namespace reference {
namespace {

constexpr std::size_t rowDim = xDim - 1;

double bell(double x, double sigma) { return std::exp(-x * x / (2 * sigma * sigma)); }

int automaticRadius(double sigma) {
  for (int j = 2;; ++j) {
    double sum = 0;
    for (int i = -j; i <= j; ++i) sum += bell(i, sigma);
    if (bell(j, sigma) / sum < 1.0 / 65535) return j - 1;
  }
}

Taps normalised(Taps taps) {
  const double sum = std::accumulate(taps.begin(), taps.end(), 0.0);
  for (double& tap : taps) tap /= sum;
  return taps;
}

Result along(const Result& input, std::size_t dim, const Taps& taps, const char* border) {
  std::vector<Taps> axes(input.value.dims.rank);
  if (dim < input.value.dims.dimOf(0)) return input;
  axes[dim - input.value.dims.dimOf(0)] = taps;
  return separable(input, axes, {border});
}

Result weighted(const Photo& photo, const std::function<Result(const Result&)>& filter) {
  return photo.alpha ? weightedByAlpha(photo.samples, filter) : filter(photo.samples);
}

/// `sum` gives an element of the weighted sum of an array.
Result weightedSums(const Photo& photo, const std::function<double(const Array&, const Index&)>& sum) {
  return weighted(photo, [&](const Result& input) {
    const auto sums = [&](const Array& array) {
      return tabulate(array.dims, [&](const Index& at) { return sum(array, at); });
    };
    return Result(sums(input.value), sums(input.magnitude), 1);
  });
}

double clamped(const Array& array, Index at, double y, double x) {
  at[rowDim] = std::clamp<std::int64_t>(std::llround(y), 0, array.dims.lengths[rowDim] - 1);
  at[xDim] = std::clamp<std::int64_t>(std::llround(x), 0, array.dims.lengths[xDim] - 1);
  return array[at];
}

/// A result whose errors are measured against the size of its samples.
Result colourOnly(const Photo& photo, const std::function<double(const Index&)>& colour) {
  const Array value = tabulate(photo.samples.dims, [&](const Index& at) {
    return photo.alpha && at[channelDim] + 1 == photo.samples.dims.lengths[channelDim] ? photo.samples[at] : colour(at);
  });
  return {value, absolute(value), 1};
}

Array hullStep(const Array& v, std::int64_t dx, std::int64_t dy, double sign) {
  constexpr double e = 257;
  const auto rise = [&](const Array& array, const Index& at, std::int64_t side) {
    Index next = at;
    next[xDim] += side * dx;
    next[rowDim] += side * dy;
    const auto inside = [&](std::size_t dim) { return next[dim] >= 0 && next[dim] < array.dims.lengths[dim]; };
    return sign * ((inside(xDim) && inside(rowDim) ? array[next] : 0) - array[at]);
  };
  const auto moved = [&](double sample, bool moves) { return moves ? stored(sample + sign * e, F32) : sample; };
  const Array g = tabulate(v.dims, [&](const Index& at) { return moved(v[at], rise(v, at, 1) >= 2 * e); });
  return tabulate(v.dims,
                  [&](const Index& at) { return moved(g[at], rise(g, at, -1) >= 2 * e && rise(g, at, 1) > 0); });
}

}  // namespace

Result blur(const Photo& photo, double radius, double sigma) {
  const int reach = radius >= 1 ? static_cast<int>(radius) : radius > 0 ? 1 : automaticRadius(sigma);
  Taps taps;
  for (int i = -reach; i <= reach; ++i) {
    taps.push_back(bell(i - 1 / 3.0, sigma) + bell(i, sigma) + bell(i + 1 / 3.0, sigma));
  }
  taps = normalised(taps);
  return weighted(
      photo, [&](const Result& input) { return along(along(input, xDim, taps, "nearest"), rowDim, taps, "nearest"); });
}

Result unsharpMask(const Photo& photo, double radius, double sigma, double gain, double threshold) {
  Result result = blur(photo, radius, sigma);
  result.value = tabulate(photo.samples.dims, [&](const Index& at) -> double {
    const double v = photo.samples[at], d = v - result.value[at], excess = 2 * std::abs(d) / photo.white - threshold;
    return std::abs(excess) < 1e-6 ? NAN : excess < 0 ? v : v + gain * d;
  });
  return result;
}

Result motionBlur(const Photo& photo, double radius, double sigma, double degrees) {
  const int count = 2 * (radius > 0 ? static_cast<int>(std::ceil(radius)) : automaticRadius(sigma)) + 1;
  Taps taps;
  for (int i = 0; i < count; ++i) taps.push_back(bell(i, sigma));
  taps = normalised(taps);
  const double angle = std::numbers::pi * degrees / 180;
  return weightedSums(photo, [&](const Array& array, const Index& at) {
    double sum = 0;
    for (int i = 0; i < count; ++i) {
      sum += taps[i] * clamped(array, at, static_cast<double>(at[rowDim]) + std::ceil(i * std::sin(angle) - 0.5),
                               static_cast<double>(at[xDim]) + std::ceil(i * std::cos(angle) - 0.5));
    }
    return sum;
  });
}

Result rotationalBlur(const Photo& photo, double degrees) {
  const Index& lengths = photo.samples.dims.lengths;
  const double cx = static_cast<double>(lengths[xDim] - 1) / 2, cy = static_cast<double>(lengths[rowDim] - 1) / 2;
  const double angle = std::abs(std::numbers::pi * degrees / 180), rho = std::hypot(cx, cy);
  const int n = static_cast<int>(4 * angle * std::sqrt(rho) + 2);
  return weightedSums(photo, [&](const Array& array, const Index& at) -> double {
    const double u = static_cast<double>(at[xDim]) - cx, v = static_cast<double>(at[rowDim]) - cy, d = std::hypot(u, v);
    const int stride = d == 0 ? 1 : std::clamp(static_cast<int>(rho / d + 1e-11), 1, n - 1);
    const auto nearTie = [&](double place) { return std::abs(place - std::floor(place) - 0.5) < 3e-7 * d; };
    double sum = 0, count = 0;
    for (int j = 0; j < n; j += stride, ++count) {
      const double phi = angle * (j / (n - 1.0) - 0.5);
      const double x = cx + u * std::cos(phi) - v * std::sin(phi), y = cy + u * std::sin(phi) + v * std::cos(phi);
      if (nearTie(x) || nearTie(y)) return NAN;
      sum += clamped(array, at, y, x);
    }
    return sum / count;
  });
}

Result despeckle(const Photo& photo) {
  Array v = mapped(photo.samples, [&](double sample) { return static_cast<float>(sample * 65535 / photo.white); });
  for (const auto& [dx, dy] : std::array<std::array<std::int64_t, 2>, 4>{{{0, 1}, {1, 0}, {1, 1}, {-1, 1}}}) {
    v = hullStep(hullStep(hullStep(hullStep(v, dx, dy, 1), -dx, -dy, 1), -dx, -dy, -1), dx, dy, -1);
  }
  v = mapped(v, [&](double sample) { return sample * photo.white / 65535; });
  return {v, absolute(v), 1};
}

Result localContrast(const Photo& photo, double radius, double strength) {
  const Array& samples = photo.samples;
  const Index& lengths = samples.dims.lengths;
  const int w = static_cast<int>(static_cast<double>(std::max(lengths[rowDim], lengths[xDim])) * 0.002 * radius);
  Taps tent;
  for (int j = -w; j <= w; ++j) tent.push_back((w + 1.0 - std::abs(j)) / ((w + 1) * (w + 1)));
  const Array luma = tabulate(samples.dims, [&](Index at) {
    const auto channel = [&](std::int64_t c) {
      at[channelDim] = c;
      return samples[at];
    };
    return lengths[channelDim] < 3 ? channel(0) : 0.212656 * channel(0) + 0.715158 * channel(1) + 0.072186 * channel(2);
  });
  const Array mean = along(along(luma, rowDim, tent, "nearest"), xDim, tent, "mirror").value;
  return colourOnly(photo, [&](const Index& at) {
    return luma[at] == 0 ? samples[at] : samples[at] * (luma[at] + (luma[at] - mean[at]) * strength / 100) / luma[at];
  });
}

Result waveletDenoise(const Photo& photo, double threshold, double softness) {
  const Dims& dims = photo.samples.dims;
  const std::array noise{0.8002, 0.2735, 0.1202, 0.0585, 0.0291};
  Array low = photo.samples, details(dims);
  for (std::size_t level = 0; level < 5 && (1 << level) < std::min(dims.lengths[rowDim], dims.lengths[xDim]); ++level) {
    Taps hat((2 << level) + 1);
    hat.front() = hat.back() = 0.25;
    hat[1 << level] = 0.5;
    const Array lower = along(along(low, xDim, hat, "mirror"), rowDim, hat, "mirror").value;
    const double limit = threshold * photo.white * noise[level];
    details = tabulate(dims, [&](const Index& at) {
      const double detail = low[at] - lower[at];
      return details[at] + detail - (1 - softness) * std::clamp(detail, -limit, limit);
    });
    low = lower;
  }
  return colourOnly(photo, [&](const Index& at) { return low[at] + details[at]; });
}

}  // namespace reference
