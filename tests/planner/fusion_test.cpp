// Which pass computes each pointwise stage, and how much scratch that leaves.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "reference/linear.hpp"
#include "support/accuracy.hpp"
#include "support/random.hpp"

namespace {

using namespace clf::test;
using namespace reference;
using testing::HasSubstr;

/// `first + factor * second`, where `second` may be a single row.
Result plus(const Result& first, double factor, const Result& second) {
  Result sum(first.value, first.magnitude, std::max(first.stages, second.stages) + 1);
  for (std::size_t i = 0; i < sum.value.values.size(); ++i) {
    const std::size_t j = i % second.value.values.size();
    sum.value.values[i] += factor * second.value.values[j];
    sum.magnitude.values[i] += std::abs(factor) * second.magnitude.values[j];
  }
  return sum;
}

class Fusion : public testing::Test {
 protected:
  /// Checks the results, the number of passes, and the scratch in images. Returns the description.
  std::string check(const Job& job, const std::vector<Result>& expected, std::size_t passes, std::size_t images) const {
    const Outcome outcome = run(job);
    for (std::size_t output = 0; output < outcome.outputs.size(); ++output) {
      EXPECT_TRUE(isAccurate(outcome.outputs[output], expected.at(output))) << job.text() << outcome.description;
    }
    EXPECT_EQ(outcome.passes(), passes) << outcome.description;
    EXPECT_EQ(outcome.scratchBytes, images * image.values.size() * sizeof(float)) << outcome.description;
    return outcome.description;
  }

  Random random;
  const Array image = random.array(Dims({64, 100}), U8), other = random.array(image.dims, U8);
  const Result blurred = gaussian(image, 0.5);
};

TEST_F(Fusion, AChainIsOnePass) {
  const Job job{"expr f=a*4 | convert type=i16 | expr f=a/2", {{image}}};
  EXPECT_THAT(check(job, {plus(image, 1, image)}, 1, 0), HasSubstr("for expr #1, convert #2, expr #3\n"));
}

TEST_F(Fusion, ADiamondIsOnePassAndRunsInPlace) {
  const std::string diamond = "d = in0,in1 | expr f=a-b; p = d | expr f=3*a; q = d | expr f=a+a; p,q | expr f=a-b";
  check({diamond, {{image}, {other}}, {{.inPlaceOver = 1}}}, {plus(image, -1, other)}, 1, 0);
}

TEST_F(Fusion, FlatFieldSmoothingAndThresholdAreOneLaunch) {
  const Array dark = random.array(image.dims, U8), flat = random.array(image.dims, U8);
  const auto corrected = [&](const Index& at) { return (image[at] - dark[at]) / std::max(flat[at] - dark[at], 1.0); };
  const Array smooth = gaussian(tabulate(image.dims, corrected), 0.5).value;
  ASSERT_GT(std::ranges::min(mapped(smooth, [](double value) { return std::abs(value + 20); }).values), 1e-3);
  for (const char* solver : {"separable_gpu", "separable_cpu"}) {
    const Job job{"in0,in1,in2 | expr f='(a - b) / max(c - b, 1)' | gaussian sigma=0.5 | expr f='a < -20 ? 255 : 0'",
                  {{image, {U16}}, {dark, {U16}}, {flat, {U16}}},
                  {{Storage{U8}}},
                  solver};
    EXPECT_THAT(check(job, {mapped(smooth, [](double value) { return value < -20 ? 255 : 0; })}, 1, 0),
                HasSubstr("fused into the load: expr #3\n  fused into the store: expr #5\n"));
  }
}

TEST_F(Fusion, ADifferenceOfGaussiansKeepsNoImage) {
  const Job job{"p = gaussian sigma=0.5; q = gaussian sigma=0.6; p,q | expr f=a-b", {{image}}};
  check(job, {plus(blurred, -1, gaussian(image, 0.6))}, 1, 0);
}

TEST_F(Fusion, AStoreReadsTheInputAgain) {
  const std::string highPass = "g = gaussian sigma=0.5; in0,g | expr f=a-b";
  check({highPass, {{image}}}, {plus(image, -1, blurred)}, 1, 0);
  check({highPass, {{image}}, {{.inPlaceOver = 0}}}, {plus(image, -1, blurred)}, 2, 1);
}

TEST_F(Fusion, ABroadcastOperandJoinsAStoreButABroadcastResultCannot) {
  const Array line = random.array(Dims({128})), wide = random.array(Dims({5, 128}));
  check({"g = gaussian sigma=0.5; g,in1 | expr f=a-b", {{wide}, {line}}}, {plus(gaussian(wide, 0.5), -1, line)}, 1, 0);

  const Outcome outcome = run({"g = in1 | gaussian sigma=0.5; in0,g | expr f=a-b", {{wide}, {line}}});
  EXPECT_TRUE(isAccurate(outcome.outputs[0], plus(wide, -1, gaussian(line, 0.5))));
  EXPECT_EQ(outcome.passes(), 2);
  EXPECT_EQ(outcome.scratchBytes, line.values.size() * sizeof(float));
}

TEST_F(Fusion, OneStoreWritesSeveralOutputs) {
  const Job job{"g = gaussian sigma=0.5; s = g,in1 | expr f=a+b; d = s,in0 | expr f=a-b",
                {{image}, {other}},
                {{.value = "g"}, {Storage{I16}, "s"}, {.value = "d"}}};
  check(job, {blurred, plus(blurred, 1, other), plus(plus(blurred, 1, other), -1, image)}, 1, 0);
}

TEST_F(Fusion, ALongChainWithFormulasBetweenKeepsTwoImages) {
  std::string pipeline = "v = in0";
  Result expected = image;
  for (int stage = 0; stage < 6; ++stage) {
    pipeline += "; g = v | gaussian sigma=0.5; v = v,g | expr f=a-b";
    expected = plus(expected, -1, gaussian(expected, 0.5));
  }
  check({pipeline, {{image}}}, {expected}, 6, 2);
}

TEST_F(Fusion, MoreConstantsThanAKernelsArgumentsHold) {
  // NVIDIA allows 4352 bytes, and other devices as few as 1024.
  const int count = testDevice().hasDouble() ? 600 : 300;
  std::string formula = "a", constants;
  for (int k = 0; k < count; ++k) {
    formula += fmt::format("+k{}", k);
    constants += fmt::format(" k{0}={0}", k);
  }
  const Job job{.pipeline = "expr f=" + formula + constants,
                .inputs = {{image}},
                .precision = testDevice().hasDouble() ? "double" : "auto"};
  check(job, {mapped(image, [&](double value) { return value + count * (count - 1) * 0.5; })}, 1, 0);
}

TEST_F(Fusion, TheKeysOfAnArgmaxAreMadeAsTheyAreRead) {
  const Outcome outcome = run({"gaussian sigma=0.5 | reduce op=argmax | convert type=i32", {{image}}});
  const std::vector<double>& values = blurred.value.values;
  EXPECT_EQ(outcome.outputs[0].values.at(0), std::max_element(values.begin(), values.end()) - values.begin());
  EXPECT_LT(outcome.scratchBytes, 2 * values.size() * sizeof(float)) << outcome.description;
}

TEST_F(Fusion, AChainTooLongForOneKernelIsCut) {
  std::string pipeline = "in0";
  for (int stage = 0; stage < 600; ++stage) pipeline += " | expr f=a+1";
  check({pipeline, {{image}}, {{.inPlaceOver = 0}}}, {mapped(image, [](double value) { return value + 600; })}, 2, 1);
}

TEST_F(Fusion, ASumOfMoreInputsThanAKernelTakesIsCut) {
  Job job{"v = in0", {{image}}};
  for (int input = 1; input < 70; ++input) {
    job.pipeline += fmt::format("; v = v,in{} | expr f=a+b", input);
    job.inputs.push_back({other});
  }
  EXPECT_TRUE(gives(job, {plus(image, 69, other)}));
}

}  // namespace
