#include "filters/photo/colour.hpp"

namespace clf {
namespace {

NodeId lowerContrast(const Call& call) {
  const double sign = call.parameters.number("sign");
  if (sign == 0) reject("sign must be 1 or -1, not 0");
  const Formula samples = samplesOf(call);
  const Formula value = greatestOf(coloursOf(samples, call.alpha)) * samples.constant(1 / call.white);
  // Its square is (1 - cos(pi V)) / 2, without the cancellation in the shadows.
  const Formula sine = elementary(call, "sineInTurns", {value * 0.25});
  const Formula moved = clamp(value + samples.constant(sign / 2) * (sine * sine - value), 0, 1);
  return withInputAlpha(call, samples * quotientOrZero(call, moved, value));
}

}  // namespace

Filter contrastFilter() {
  return {.name = "contrast",
          .help =
              "Scales each pixel so that its greatest colour V, in 0..1, becomes V + sign/2 * ((1 - cos(pi V))/2 - V), "
              "limited to 0..1. Keeps alpha.",
          .parameters = {{.name = "sign",
                          .help = "1 raises the contrast, and -1 lowers it.",
                          .fallback = Numbers{1},
                          .integer = true,
                          .lowest = -1,
                          .highest = 1}},
          .lower = lowerContrast};
}

}  // namespace clf
