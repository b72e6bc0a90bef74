#include <cmath>

#include "filters/photo/colour.hpp"

namespace clf {
namespace {

/// In sixths of a turn from red, from 0 to 6.
Formula turnedHue(const Call& call, const std::vector<Formula>& rgb, const Formula& greatest, const Formula& chroma) {
  const Formula &red = rgb[0], &green = rgb[1], &blue = rgb[2];
  const Formula isRed = greatest == red, isGreen = greatest == green;
  const Formula lean = select(isRed, green - blue, select(isGreen, blue - red, red - green));
  const double turn = 0.03 * std::fmod(call.parameters.number("hue") - 100, 200);
  const Formula hue = quotientOrZero(call, lean, chroma) + select(isRed, 0, select(isGreen, 2, 4)) + red.constant(turn);
  return hue - 6 * floor(hue * (1.0 / 6));
}

NodeId lowerModulate(const Call& call) {
  const Formula samples = samplesOf(call);
  const std::vector<Formula> colours = grayOrRgbOf(samples, call.alpha);
  const double brightness = call.parameters.number("brightness") / 100;
  if (colours.size() == 1) return withInputAlpha(call, samples * samples.constant(brightness));

  const Formula white = samples.constant(call.white), greatest = greatestOf(colours), least = leastOf(colours);
  const Formula chroma = greatest - least, sum = greatest + least;
  const Formula saturation = quotientOrZero(call, chroma, min(sum, (white - greatest) + (white - least)));
  const Formula lightness = sum * samples.constant(brightness / 2);
  const Formula newChroma =
      min(lightness, white - lightness) * saturation * samples.constant(call.parameters.number("saturation") / 50);

  // Red is least at hue 3; green and blue are greatest at 2 and 4.
  const Formula hue = turnedHue(call, colours, greatest, chroma), channel = samples.coordinate(Channel);
  const Formula ramp = select(channel == 0, abs(hue - 3) - 1.5, 1.5 - abs(hue - 2 * channel));
  return withInputAlpha(call, lightness + newChroma * clamp(ramp, -0.5, 0.5));
}

}  // namespace

Filter modulateFilter() {
  const Numbers neutral{100};
  return {
      .name = "modulate",
      .help = "Scales the lightness and saturation of gray or RGB in HSL, and turns the hue. Keeps alpha.",
      .parameters = {{.name = "brightness", .help = "The lightness, in percent of the input's.", .fallback = neutral},
                     {.name = "saturation", .help = "The saturation, in percent of the input's.", .fallback = neutral},
                     {.name = "hue", .help = "100 keeps the hue; 0 and 200 turn it half round.", .fallback = neutral}},
      .lower = lowerModulate};
}

}  // namespace clf
