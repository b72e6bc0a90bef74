// gaussian, separable, convolve and correlate, by whichever solver the planner picks.
#include "reference/linear.hpp"

#include <gtest/gtest.h>

#include <map>
#include <string>

#include "support/accuracy.hpp"
#include "support/random.hpp"

namespace {

using namespace clf::test;
using namespace reference;

const Storage withAlpha{.type = U8, .flags = CLFILTER_LAYOUT_ALPHA};

TEST(Gaussian, TakesSigmaRadiusAndTruncateForEachAxis) {
  Random random;
  const Array image = random.array(Dims({37, 45}));
  // All of these have a radius of 4 along y and 6 along x.
  const std::map<std::string, std::vector<Taps>> cases{
      {"sigma=1,1.5", {gaussianTaps(1), gaussianTaps(1.5)}},
      {"sigma=0.875,1.62", {gaussianTaps(0.875, 0, 4), gaussianTaps(1.62, 0, 6)}},
      {"sigma=2,3 truncate=2", {gaussianTaps(2, 0, 4), gaussianTaps(3, 0, 6)}},
      {"sigma=5 radius=4,6", {gaussianTaps(5, 0, 4), gaussianTaps(5, 0, 6)}},
      {"sigma=1,1.5 order=1,2", {gaussianTaps(1, 1), gaussianTaps(1.5, 2)}},
  };
  for (const auto& [parameters, taps] : cases) {
    EXPECT_TRUE(isAccurate(run("gaussian " + parameters, image), separable(image, taps))) << parameters;
  }
}

TEST(Gaussian, SkipsAxesWhoseSigmaIsZero) {
  const Array volume = Random().array(Dims({9, 8, 21}));
  EXPECT_TRUE(isAccurate(run("gaussian sigma=1,0,0", volume), separable(volume, {gaussianTaps(1), {}, {}})));
  EXPECT_TRUE(isAccurate(run("gaussian sigma=0", volume), volume));
}

TEST(Gaussian, FirstDerivativeOfARampIsItsSlope) {
  const Array ramp = tabulate(Dims({21}), [](const Index& at) { return 3.0 * static_cast<double>(at[xDim]); });
  EXPECT_NEAR(run("gaussian sigma=1 order=1", ramp).values[10], 3, 1e-3);
}

TEST(Gaussian, DerivativesSeeTheFillOnAllAxesAtOnce) {
  const Array volume = Random().array(Dims({7, 11, 13}));
  for (const std::vector<std::int64_t>& orders :
       {std::vector<std::int64_t>{1, 0, 2}, {0, 2, 1}, {2, 1, 0}, {0, 0, 0}}) {
    std::vector<Taps> taps;
    taps.reserve(orders.size());
    for (const std::int64_t order : orders) taps.push_back(gaussianTaps(0.7, static_cast<int>(order)));
    EXPECT_TRUE(gives({"gaussian sigma=0.7 border=constant fill=90 order=" + commaList(orders), {{volume}}},
                      {separable(volume, taps, {"constant", 90})}));
  }
}

TEST(Gaussian, RoundsInsteadOfTruncating) {
  EXPECT_TRUE(isAccurate(run("gaussian sigma=1", row({0, 0, 90, 0, 0}), {U8}, Storage{U8}), row({5, 22, 36, 22, 5})));
}

TEST(Gaussian, IsAccurateWithLongWindows) {
  Random random;
  const Array image = random.array(Dims({150, 333})), signal = random.array(Dims({3000}), U16);
  EXPECT_TRUE(gives({"gaussian sigma=20", {{image}}}, {gaussian(image, 20)}));
  EXPECT_TRUE(gives({"gaussian sigma=1000 border=wrap", {{signal, {U16}}}}, {gaussian(signal, 1000, {"wrap"})}));
}

TEST(Gaussian, WorksInDoubleWhenAnEndIsDoubleOrWhenAsked) {
  SKIP_WITHOUT_DOUBLE();
  Random random;
  const Array fine = random.array(Dims({30, 41}), F64), coarse = stored(fine, F32);
  const Outcome natural = run({"gaussian sigma=1", {{fine, {F64}}}});
  EXPECT_EQ(natural.outputs[0].type, F64);
  EXPECT_TRUE(isAccurate(natural.outputs[0], gaussian(fine, 1)));
  EXPECT_TRUE(gives({"gaussian sigma=1", {{coarse}}, {{Storage{F64}}}}, {gaussian(coarse, 1)}));
  EXPECT_TRUE(
      gives({.pipeline = "gaussian sigma=1", .inputs = {{coarse}}, .precision = "double"}, {gaussian(coarse, 1)}));
}

TEST(Alpha, WeightsColourOnlyWhenTheLayoutSaysSo) {
  Array image = Random().array(Dims({24, 31}, 4), U8);
  // A hole wider than the window.
  for (std::size_t position = 3; position < image.values.size() / 3; position += 4) image.values[position] = 0;
  const auto blur = [](const Result& input) { return gaussian(input, 0.6); };
  EXPECT_TRUE(gives({"gaussian sigma=0.6", {{image, withAlpha}}}, {weightedByAlpha(image, blur)}));
  EXPECT_TRUE(gives({"gaussian sigma=0.6", {{image, {U8}}}}, {blur(image)}));
  EXPECT_TRUE(gives({"gaussian sigma=0.6 order=0,1", {{image, withAlpha}}},
                    {separable(image, {gaussianTaps(0.6), gaussianTaps(0.6, 1)})}));
}

TEST(Alpha, HiddenColourDoesNotBleed) {
  const Array pixels(Dims({3}, 2), {200, 255, 7, 0, 200, 255});
  EXPECT_TRUE(isAccurate(run("separable x=0.25,0.5,0.25 alpha=weight", pixels, withAlpha, withAlpha),
                         Array(pixels.dims, {200, 191, 200, 128, 200, 191})));
}

TEST(Alpha, WeightsAConvolutionOnlyOnRequest) {
  Random random;
  const Array image = random.array(Dims({14, 19}, 2), U8), weights = absolute(random.weights({3, 3}));
  const auto filter = [&](const Result& input) { return convolve(input, weights); };
  const std::string stage = "convolve " + weightsText(weights);
  EXPECT_TRUE(gives({stage + " alpha=weight", {{image, withAlpha}}}, {weightedByAlpha(image, filter)}));
  EXPECT_TRUE(gives({stage, {{image, withAlpha}}}, {filter(image)}));
}

TEST(Correlate, FoldsAWindowLongerThanTheAxis) {
  const std::map<std::string, Taps> results{{"reflect", {117, 102, 90}},
                                            {"mirror", {95, 94, 110}},
                                            {"nearest", {123, 140, 154}},
                                            {"wrap", {99, 114, 102}},
                                            {"constant", {45, 38, 31}}};
  for (const auto& [border, result] : results) {
    EXPECT_TRUE(gives({"correlate weights=1,2,3,4,5,6,7,8,9 border=" + border, {{row({1, 2, 4})}}}, {row(result)}));
    EXPECT_EQ(correlate(row({1, 2, 4}), row({1, 2, 3, 4, 5, 6, 7, 8, 9}), {border}).value.values, result);
  }
}

TEST(Correlate, ReadsAFlippedView) {
  // The memory holds 1, 2, 3, 4.
  EXPECT_TRUE(isAccurate(run("correlate weights=1,10,100 border=constant", row({4, 3, 2, 1}), {.flipped = "x"}),
                         row({340, 234, 123, 12})));
}

TEST(Convolve, SaturatesInsteadOfWrappingAround) {
  const Array spike = row({0, 0, 200, 0, 0});
  EXPECT_TRUE(isAccurate(run("convolve weights=-1,3,-1", spike, {U8}, Storage{U8}), row({0, 0, 255, 0, 0})));
  EXPECT_TRUE(isAccurate(run("convolve weights=-1,3,-1", spike, {U8}, Storage{I16}), row({0, -200, 600, -200, 0})));
}

TEST(Convolve, LaysWeightsWithoutAShapeAlongX) {
  const Array image = Random().array(Dims({6, 9}));
  EXPECT_TRUE(gives({"convolve weights=1,2,4", {{image}}}, {convolve(image, Array(Dims({1, 3}), {1, 2, 4}))}));
}

TEST(Convolve, IsAccurateWithLargeWeights) {
  Random random;
  // Equal signs let rounding errors add up.
  const Array image = absolute(random.array(Dims({50, 90}))), weights = absolute(random.weights({40, 40}));
  EXPECT_TRUE(gives({"convolve method=direct " + weightsText(weights), {{image}}}, {convolve(image, weights)}));
}

TEST(Convolve, TakesWeightsOfAnyLayoutAsASecondInput) {
  Random random;
  const Array image = random.array(Dims({21, 34}, 3, 2)), weights = random.array(Dims({4, 5}), I16);
  const JobInput second{weights, {.type = I16, .order = "bzxyc", .flipped = "y", .gaps = {0, 0, 1, 2, 0}, .offset = 3}};
  EXPECT_TRUE(gives({"in0,in1 | convolve origin=1,-2", {{image}, second}}, {convolve(image, weights, {}, {1, -2})}));
}

TEST(Convolve, TakesWeightsThatAnEarlierStageMade) {
  Random random;
  const Array image = random.array(Dims({21, 34})), weights = absolute(random.array(Dims({3, 5})));
  Result expected = correlate(image, gaussian(weights, 0.5).value);
  ++expected.stages;
  EXPECT_TRUE(gives({"soft = in1 | gaussian sigma=0.5; in0,soft | correlate", {{image}, {weights}}}, {expected}));
}

TEST(Convolve, RecognisesSeparableWeights) {
  Random random;
  const Array image = random.array(Dims({20, 33}));
  const std::vector<std::vector<Taps>> factors{{random.taps(7), random.taps(8)},
                                               {{1, 0, -1, 2, 0, 3, 0}, {0, 2, 1, 0, -4, 1, 1, 0}}};
  for (const std::vector<Taps>& taps : factors) {
    const Array weights = outerProduct(taps);
    const Outcome outcome = run({"convolve border=constant fill=5 " + weightsText(weights), {{image}}});
    EXPECT_TRUE(outcome.used("separable_")) << outcome.description;
    EXPECT_TRUE(isAccurate(outcome.outputs[0], convolve(image, weights, {"constant", 5})));
  }
}

TEST(Convolve, DoesNotMistakeNearlySeparableWeights) {
  Random random;
  const Array image = random.array(Dims({20, 33}));
  for (const auto& [type, disturbance] : {std::pair{F32, 1e-3}, {F64, 1e-10}}) {
    if (type == F64 && !testDevice().hasDouble()) continue;
    Array weights = outerProduct({random.taps(5), random.taps(5)});
    weights.values[7] *= 1 + disturbance;
    const Outcome outcome = run({"convolve " + weightsText(weights), {{image, {type}}}});
    EXPECT_TRUE(outcome.used("dense_")) << outcome.description;
    EXPECT_TRUE(isAccurate(outcome.outputs[0], convolve(image, weights)));
  }
}

}  // namespace
