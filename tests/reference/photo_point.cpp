#include "reference/photo_point.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

namespace reference {
namespace {

using std::numbers::pi;
using Colours = std::vector<double>;

constexpr std::size_t zDim = 1, yDim = 2;

double clip(double value) { return std::clamp(value, 0.0, 1.0); }

std::int64_t colourCount(const Picture& picture) {
  return picture.samples.dims.lengths[channelDim] - (picture.alpha ? 1 : 0);
}

Colours coloursAt(const Picture& picture, Index at) {
  Colours colours;
  for (at[channelDim] = 0; at[channelDim] < colourCount(picture); ++at[channelDim])
    colours.push_back(picture.samples[at]);
  return colours;
}

double alphaAt(const Picture& picture, Index at) {
  at[channelDim] = colourCount(picture);
  return picture.alpha ? picture.samples[at] : 1;
}

/// Copies alpha, and has `colour` give each of `count` colours from a pixel's.
Picture recoloured(const Picture& input, std::int64_t count,
                   const std::function<double(const Colours&, const Index&)>& colour) {
  Dims dims = input.samples.dims;
  dims.lengths[channelDim] = count + (input.alpha ? 1 : 0);
  const auto sample = [&](const Index& at) {
    return at[channelDim] == count ? alphaAt(input, at) : colour(coloursAt(input, at), at);
  };
  return {tabulate(dims, sample), input.alpha};
}

double luma(const Colours& c) { return c.size() == 1 ? c[0] : 0.212656 * c[0] + 0.715158 * c[1] + 0.072186 * c[2]; }

double binOf(double value) { return std::floor(clip(value) * 65535 + 0.5); }

/// `map` takes a sample and the sorted bins of the numbers in its image.
Picture levelled(const Picture& input, bool byChannel,
                 const std::function<double(double, const std::vector<double>&)>& map) {
  const Index lengths = input.samples.dims.lengths;
  std::vector<std::vector<double>> rows(lengths[batchDim] * lengths[zDim] * lengths[channelDim]);
  return recoloured(input, colourCount(input), [&](const Colours& colours, const Index& at) {
    std::vector<double>& bins = rows[(at[batchDim] * lengths[zDim] + at[zDim]) * lengths[channelDim] + at[channelDim]];
    if (bins.empty()) {
      for (std::int64_t pixel = 0; pixel < lengths[yDim] * lengths[xDim]; ++pixel) {
        const Colours other =
            coloursAt(input, {at[batchDim], at[zDim], pixel / lengths[xDim], pixel % lengths[xDim], 0});
        const double counted = byChannel ? other[at[channelDim]] : luma(other);
        if (!std::isnan(counted)) bins.push_back(binOf(counted));
      }
      std::ranges::sort(bins);
    }
    const double value = colours[at[channelDim]];
    return bins.empty() || std::isnan(value) ? value : map(value, bins);
  });
}

double normalDistribution(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

double poissonDistribution(double mean, double bound) {
  double sum = 0;
  for (auto count = static_cast<std::int64_t>(std::max(0.0, mean - 9 * std::sqrt(mean)));
       static_cast<double>(count) <= bound; ++count) {
    const auto k = static_cast<double>(count);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): one thread
    sum += std::exp(k * std::log(mean) - mean - std::lgamma(k + 1));
  }
  return sum;
}

}  // namespace

Picture contrast(const Picture& input, double sign) {
  return recoloured(input, colourCount(input), [&](const Colours& colours, const Index& at) {
    const double value = std::ranges::max(colours);
    const double moved = clip(value + sign / 2 * ((1 - std::cos(pi * value)) / 2 - value));
    return value == 0 ? 0 : colours[at[channelDim]] * moved / value;
  });
}

Picture modulate(const Picture& input, double brightness, double saturation, double hue) {
  return recoloured(input, colourCount(input), [&](const Colours& c, const Index& at) {
    const auto [least, most] = std::ranges::minmax(c);
    const double chroma = most - least, lightness = (most + least) / 2, newLightness = lightness * brightness / 100;
    if (chroma == 0) return newLightness;
    const double oldHue = most == c[0]   ? (c[1] - c[2]) / chroma
                          : most == c[1] ? 2 + (c[2] - c[0]) / chroma
                                         : 4 + (c[0] - c[1]) / chroma;
    const double newChroma =
        (1 - std::abs(2 * newLightness - 1)) * chroma / (1 - std::abs(2 * lightness - 1)) * saturation / 100;
    const double angle = oldHue + 0.03 * (hue - 100) + std::array{0, 4, 2}.at(at[channelDim]);
    return newLightness + newChroma * (clip(std::abs(angle - 6 * std::floor(angle / 6) - 3) - 1) - 0.5);
  });
}

Picture grayscale(const Picture& input, const std::string& method) {
  return recoloured(input, 1, [&](Colours c, const Index&) {
    const auto count = static_cast<double>(c.size());
    const double meanSquare = std::inner_product(c.begin(), c.end(), c.begin(), 0.0) / count;
    if (method == "ms") return meanSquare;
    if (c.size() == 1) return c[0];
    if (method == "rms") return std::sqrt(meanSquare);
    if (method == "average") return std::accumulate(c.begin(), c.end(), 0.0) / count;
    if (method == "brightness") return std::ranges::max(c);
    if (method == "lightness") return (std::ranges::max(c) + std::ranges::min(c)) / 2;
    if (method.ends_with("luminance")) {
      for (double& v : c) v = v <= 0.04044824 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
    }
    return method.starts_with("rec709") ? luma(c) : 0.298839 * c[0] + 0.586811 * c[1] + 0.114350 * c[2];
  });
}

Picture curve(const Picture& input, const std::string& kind, const std::vector<double>& parameters) {
  const std::vector<double>& p = parameters;
  const auto map = [&](double v) {
    if (kind == "sinusoid") return p[2] * std::sin(2 * pi * (p[0] * v + p[1] / 360)) + p[3];
    if (kind == "arcsin") return p[2] / pi * std::asin(std::clamp(2 * (v - p[1]) / p[0], -1.0, 1.0)) + p[3];
    if (kind == "arctan") return p[2] / pi * std::atan(pi * p[0] * (v - p[1])) + p[3];
    double sum = 0;
    for (std::size_t i = 0; i < p.size(); ++i) sum += p[i] * std::pow(v, p.size() - 1 - i);
    return sum;
  };
  return {mapped(input.samples, map), input.alpha};
}

Picture composite(const Picture& destination, const Picture& source, const Composition& how) {
  const Index lengths = source.samples.dims.lengths;
  const auto sample = [&](const Index& at) {
    const Index from{at[batchDim] % lengths[batchDim], at[zDim] % lengths[zDim], at[yDim] - how.y, at[xDim] - how.x,
                     at[channelDim] % colourCount(source)};
    const double d = destination.samples[at];
    if (from[yDim] < 0 || from[yDim] >= lengths[yDim] || from[xDim] < 0 || from[xDim] >= lengths[xDim]) return d;
    const double s = source.samples[from], sa = alphaAt(source, from), da = alphaAt(destination, at);
    double alpha = sa + da - sa * da, product = sa * s + (1 - sa) * da * d;
    if (how.operation == "blend") {
      alpha = clip(how.sourceWeight * sa + how.destinationWeight * da);
      product = how.sourceWeight * sa * s + how.destinationWeight * da * d;
    } else if (how.operation == "color_dodge") {
      product = sa * da * (s >= 1 ? 1 : std::min(1.0, d / (1 - s))) + sa * (1 - da) * s + da * (1 - sa) * d;
    }
    if (at[channelDim] == colourCount(destination)) return alpha;
    return alpha == 0 ? 0 : clip(product / alpha);
  };
  return {tabulate(destination.samples.dims, sample), destination.alpha};
}

Picture equalize(const Picture& input, bool byChannel) {
  return levelled(input, byChannel, [](double value, const std::vector<double>& bins) {
    const auto lit = std::ranges::upper_bound(bins, 0.0);
    if (lit == bins.end()) return value;
    return static_cast<double>(std::ranges::upper_bound(bins, binOf(value)) - lit) /
           static_cast<double>(bins.end() - lit);
  });
}

Picture contrastStretch(const Picture& input, bool byChannel, double low, double high) {
  return levelled(input, byChannel, [&](double value, const std::vector<double>& bins) {
    const auto cut = [&](double share) { return static_cast<std::size_t>(share * static_cast<double>(bins.size())); };
    const double lowest = bins[cut(low)], highest = bins[bins.size() - 1 - cut(high)];
    return lowest == highest ? value : clip((binOf(value) - lowest) / (highest - lowest));
  });
}

std::array<std::uint32_t, 2> philox(std::array<std::uint32_t, 2> counter, std::uint32_t key) {
  for (int round = 0; round < 10; ++round, key += 0x9E3779B9U) {
    const std::uint64_t product = std::uint64_t{0xD256D193U} * counter[0];
    counter = {static_cast<std::uint32_t>(product >> 32U) ^ key ^ counter[1], static_cast<std::uint32_t>(product)};
  }
  return counter;
}

double noiseDistribution(const std::string& type, double attenuation, double value, double bound) {
  const double k = attenuation, change = bound - value;
  if (type == "uniform") return clip(change * 64 / k + 0.5);
  if (type == "gaussian") return normalDistribution(change / (k * 5 / 64));
  if (type == "multiplicative") return normalDistribution(change / (value * k / 4));
  if (type == "impulse") return (bound >= 0 ? k / 20 : 0) + (change >= 0 ? 1 - k / 10 : 0) + (bound >= 1 ? k / 20 : 0);
  if (type == "poisson") return poissonDistribution(12.5 * k * value, 12.5 * k * bound);
  if (type == "random") return clip(bound / k);
  const double tail = std::exp(-std::abs(change) / (5 * k / 128)) / 2;
  return change < 0 ? tail : 1 - tail;
}

}  // namespace reference
