#include <algorithm>
#include <array>

#include "filters/photo/colour.hpp"
#include "filters/photo/gather.hpp"
#include "ir/formula.hpp"

namespace clf {
namespace {

/// The standard deviation that white noise of 1 has in each level of detail.
constexpr std::array noiseLevels{0.8002, 0.2735, 0.1202, 0.0585, 0.0291};

/// 1/4, 1/2 and 1/4 along y and x.
std::vector<Gather::Tap> hat(std::int64_t spacing) {
  std::vector<Gather::Tap> taps;
  for (const std::int64_t y : {-1, 0, 1}) {
    for (const std::int64_t x : {-1, 0, 1}) {
      taps.push_back({y * spacing, x * spacing, (y == 0 ? 0.5 : 0.25) * (x == 0 ? 0.5 : 0.25)});
    }
  }
  return taps;
}

NodeId lowerWaveletDenoise(const Call& call) {
  const Formula input = samplesOf(call);
  const double threshold = call.parameters.number("threshold") * call.white;
  // The levels add up to the input, so it is enough to subtract what counts as noise in each.
  Formula smooth = input, noise = input.constant(0);
  std::int64_t spacing = 1;
  for (const double level : noiseLevels) {
    if (spacing >= std::min(call.shape()[Y], call.shape()[X])) break;
    const Formula smoother(call.flow, gather(call.flow, smooth.node(), hat(spacing), {BorderMode::Mirror}));
    const Formula limit = input.constant(threshold * level);
    noise = noise + clamp(smooth - smoother, -limit, limit);
    smooth = smoother;
    spacing *= 2;
  }
  return withInputAlpha(call, input - input.constant(1 - call.parameters.number("softness")) * noise);
}

}  // namespace

Filter waveletDenoiseFilter() {
  return {.name = "wavelet_denoise",
          .help = "Splits each channel into five levels of detail, and shrinks each towards 0. Keeps alpha.",
          .parameters = {{.name = "threshold",
                          .help = "The standard deviation of the noise to remove, as a fraction of white.",
                          .required = true,
                          .lowest = 0},
                         {.name = "softness",
                          .help = "The share of that noise to leave in.",
                          .fallback = Numbers{0},
                          .lowest = 0,
                          .highest = 1}},
          .lower = lowerWaveletDenoise};
}

}  // namespace clf
