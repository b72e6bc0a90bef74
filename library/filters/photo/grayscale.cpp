#include <numeric>

#include "filters/photo/colour.hpp"

namespace clf {
namespace {

enum class Method { Luma709, Luma601, Luminance709, Luminance601, Average, Brightness, Lightness, MeanSquare, Rms };

constexpr LumaWeights rec601{0.298839, 0.586811, 0.114350};

/// Undoes sRGB's curve.
Formula decoded(const Call& call, const Formula& samples) {
  const Formula unit = samples * samples.constant(1 / call.white);
  const Formula curved = elementary(call, "srgbPower", {(unit + 0.055) * (1 / 1.055)}) * samples.constant(call.white);
  return select(unit <= 0.04044824, samples * (1 / 12.92), curved);
}

Formula meanOf(const Call& call, const Formula& samples) {
  const std::vector<Formula> colours = coloursOf(samples, call.alpha);
  return std::accumulate(colours.begin() + 1, colours.end(), colours.front()) *
         (1 / static_cast<double>(colours.size()));
}

Formula grayOf(const Call& call, const Formula& samples) {
  const auto method = call.parameters.choice<Method>("method");
  if (method != Method::MeanSquare && countColours(call.shape(), call.alpha) == 1)
    return coloursOf(samples, call.alpha).front();
  switch (method) {
    case Method::Luma709:
    case Method::Luma601:
      return lumaOf(grayOrRgbOf(samples, call.alpha), method == Method::Luma709 ? rec709 : rec601);
    case Method::Luminance709:
    case Method::Luminance601:
      return lumaOf(grayOrRgbOf(decoded(call, samples), call.alpha), method == Method::Luminance709 ? rec709 : rec601);
    case Method::Average:
      return meanOf(call, samples);
    case Method::Brightness:
      return greatestOf(coloursOf(samples, call.alpha));
    case Method::Lightness: {
      const std::vector<Formula> colours = coloursOf(samples, call.alpha);
      return (greatestOf(colours) + leastOf(colours)) * 0.5;
    }
    case Method::MeanSquare:
      return meanOf(call, samples * samples) * samples.constant(1 / call.white);
    case Method::Rms:
      break;
  }
  return sqrt(meanOf(call, samples * samples));
}

NodeId lowerGrayscale(const Call& call) {
  const Formula samples = samplesOf(call), gray = grayOf(call, samples);
  if (!call.alpha) return gray.node();
  Shape shape = call.shape();
  shape[Channel] = 2;
  return joinAlpha(call, shape, gray, samples[call.shape()[Channel] - 1]).node();
}

}  // namespace

Filter grayscaleFilter() {
  return {.name = "grayscale",
          .help = "Reduces the colours to one channel. Keeps alpha. Gray stays as it is, except that ms squares it.",
          .parameters = {{.name = "method",
                          .form = Form::Word,
                          .help = "A luma weights R, G and B; a luminance first undoes sRGB's curve, and is linear. "
                                  "Brightness is the greatest colour, lightness the mean of that and the least, ms the "
                                  "mean square in 0..1, and rms its root.",
                          .fallback = "rec709_luma",
                          .words = {"rec709_luma", "rec601_luma", "rec709_luminance", "rec601_luminance", "average",
                                    "brightness", "lightness", "ms", "rms"}}},
          .lower = lowerGrayscale,
          .keepsAlpha = true};
}

}  // namespace clf
