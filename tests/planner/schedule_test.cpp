// How passes share memory: several inputs and outputs, work in place, scratch, and large indices.
#include <gtest/gtest.h>

#include <clfilter/clfilter.hpp>
#include <string>
#include <vector>

#include "reference/linear.hpp"
#include "support/accuracy.hpp"
#include "support/random.hpp"

namespace {

using namespace clf::test;
using namespace reference;

// One window size throughout, so that the tests share their kernels.
class Schedule : public testing::Test {
 protected:
  Random random;
  const Array first = random.array(Dims({70, 300})), second = random.array(Dims({70, 300}));
  const std::string twoBranches = "a = in0 | gaussian sigma=0.5; b = in1 | gaussian sigma=0.6";
  const std::string chain = "a = gaussian sigma=0.5; b = a | gaussian sigma=0.6; b | gaussian sigma=0.4";
  const Result once = gaussian(first, 0.5), twice = gaussian(once, 0.6), thrice = gaussian(twice, 0.4);
};

TEST_F(Schedule, BindsInputsAndOutputsInOrder) {
  EXPECT_TRUE(
      gives({twoBranches, {{first}, {second}}, {{.value = "b"}, {.value = "a"}}}, {gaussian(second, 0.6), once}));
}

TEST_F(Schedule, SkipsStagesThatNoOutputNeeds) {
  const Outcome outcome = run({twoBranches, {{first}, {second}}, {{.value = "a"}}});
  EXPECT_TRUE(isAccurate(outcome.outputs[0], once));
  EXPECT_EQ(outcome.passes(), 1) << outcome.description;
}

TEST_F(Schedule, AnOutputFeedsLaterStagesUnrounded) {
  EXPECT_TRUE(gives({chain, {{first}}, {{Storage{I16}, "a"}, {.value = "b"}, {}}}, {once, twice, thrice}));
}

TEST_F(Schedule, AValueGoesToSeveralOutputs) {
  EXPECT_TRUE(gives({"gaussian sigma=0.5", {{first}}, {{}, {Storage{I16, "bzxyc"}}}}, {once, once}));
}

TEST_F(Schedule, AnInputIsAnOutput) {
  EXPECT_TRUE(gives({"gaussian sigma=0.5", {{first}}, {{}, {.value = "in0"}}}, {once, first}));
}

TEST_F(Schedule, AChainRunsInPlace) { EXPECT_TRUE(gives({chain, {{first}}, {{.inPlaceOver = 0}}}, {thrice})); }

TEST_F(Schedule, InPlaceWaitsForEveryReaderOfTheInput) {
  const std::string fork = "a = gaussian sigma=0.5; b = gaussian sigma=0.6; c = convert type=i16";
  const JobOutput a{.value = "a"}, b{.value = "b"}, original{.value = "in0"};
  EXPECT_TRUE(
      gives({fork, {{first}}, {{.value = "a", .inPlaceOver = 0}, b, original}}, {once, gaussian(first, 0.6), first}));
  EXPECT_TRUE(gives({fork, {{first}}, {{Storage{}, "c", 0}, a}}, {stored(first, I16), once}));
}

TEST_F(Schedule, TwoInputsSwapInPlace) {
  const std::vector<JobOutput> crossed{{.value = "in1", .inPlaceOver = 0}, {.value = "in0", .inPlaceOver = 1}};
  EXPECT_TRUE(gives({"", {{first}, {second}}, crossed}, {second, first}));
}

TEST_F(Schedule, InPlaceMayChangeTheLayout) {
  for (const Storage& storage : {Storage{F32, "bzxyc"}, Storage{.flipped = "y"}, Storage{I16}}) {
    EXPECT_TRUE(gives({"", {{first}}, {{storage, "", 0}}}, {first}));
  }
}

TEST_F(Schedule, ImagesNeedNoScratch) {
  for (const std::string& stage :
       {std::string("gaussian sigma=0.5"), "convolve " + weightsText(random.weights({3, 3}))}) {
    EXPECT_EQ(run({stage, {{first}}}).scratchBytes, 0) << stage;
  }
  EXPECT_EQ(run({"convert type=i16", {{first}}, {{Storage{}, "", 0}}}).scratchBytes, 0);
}

TEST_F(Schedule, VolumesNeedAtMostOneMoreVolume) {
  const Array volume = random.array(Dims({16, 32, 64}));
  const Outcome outcome = run({"gaussian sigma=0.5", {{volume}}});
  EXPECT_TRUE(isAccurate(outcome.outputs[0], gaussian(volume, 0.5)));
  EXPECT_LE(outcome.scratchBytes, volume.values.size() * sizeof(float));
}

TEST_F(Schedule, ALongChainReusesItsScratch) {
  std::string pipeline = "gaussian sigma=0.5";
  Result expected = once;
  for (int stage = 1; stage < 6; ++stage) {
    pipeline += " | gaussian sigma=0.5";
    expected = gaussian(expected, 0.5);
  }
  const Outcome outcome = run({pipeline, {{first}}});
  EXPECT_TRUE(isAccurate(outcome.outputs[0], expected));
  EXPECT_LT(outcome.scratchBytes, 3 * first.values.size() * sizeof(float));
}

TEST(LargeIndices, ReachRowsPastTwoGibibytes) {
  // Only the rows are ever touched, so the memory between them costs nothing.
  constexpr std::size_t width = 64, height = 3, stride = (std::size_t{1} << 30) + width;
  constexpr std::size_t bytes = (height - 1) * stride + width;
  if (deviceInfo<cl_ulong>(testDevice().id(), CL_DEVICE_MAX_MEM_ALLOC_SIZE) < bytes) {
    GTEST_SKIP() << "the device cannot allocate " << bytes << " bytes";
  }
  const Array image = Random().array(Dims({height, width}), U8), weights(Dims({2, 2}), {0.5, 0.125, 0.125, 0.25});
  const std::vector<cl_uchar> pixels(image.values.begin(), image.values.end());
  const Buffer from(bytes), to(bytes);
  clfilter::Layout layout(CLFILTER_U8, {height, width});
  layout.strides[0] = stride;

  const std::vector<std::pair<std::string, Result>> cases{
      {"gaussian sigma=0.5", gaussian(image, 0.5)},
      {"convolve " + weightsText(weights), convolve(image, weights)},
      {"convert type=i16", image}};
  for (std::size_t y = 0; y < height; ++y) from.write(&pixels[y * width], width, y * stride);
  for (const auto& [pipeline, expected] : cases) {
    clfilter::Plan(testDevice().context(), pipeline, layout, layout).enqueue(testDevice().queue(), from, to).wait();
    std::vector<cl_uchar> result(pixels.size());
    for (std::size_t y = 0; y < height; ++y) to.read(&result[y * width], width, y * stride);
    EXPECT_TRUE(isAccurate({Array(image.dims, {result.begin(), result.end()}), U8}, expected)) << pipeline;
  }
}

}  // namespace
