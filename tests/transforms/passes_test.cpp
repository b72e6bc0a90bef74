// The passes and the scratch of transforms. Nothing is compiled.
#include <gmock/gmock.h>

#include <algorithm>

#include "planner/graphs.hpp"
#include "planner/planner.hpp"

namespace clf::test {
namespace {

Schedule planFor(bool isCpu, const std::string& pipeline, const PerDim<std::int64_t>& extents, Type type = Type::F32) {
  DeviceFacts facts = smallGpu(1024, 48 << 10);
  facts.isCpu = isCpu;
  facts.vectorBytes = isCpu ? 32 : 4;
  facts.declaredLocalBytes = isCpu ? 0 : 224 << 10;
  return makeSchedule(graphOf(pipeline, {extents[Z] > 1 ? 3 : 2, extents}, type), facts, {});
}

class TransformPasses : public testing::TestWithParam<bool> {
 protected:
  static std::size_t passes(const std::string& pipeline, const PerDim<std::int64_t>& extents = {1, 1, 512, 640, 1}) {
    return planFor(GetParam(), pipeline, extents).launches.size();
  }
  static bool fuses(const std::string& pipeline) {
    return std::ranges::any_of(planFor(GetParam(), pipeline, {1, 1, 512, 640, 1}).launches, [](const Launch& launch) {
      return launch.description.find("middle") != std::string::npos;
    });
  }
};
INSTANTIATE_TEST_SUITE_P(, TransformPasses, testing::Bool(),
                         [](const auto& test) { return test.param ? "cpu" : "gpu"; });

TEST_P(TransformPasses, ACosineTransformTakesOneForEachAxis) {
  for (const char* stage : {"dct", "idct", "dst type=4", "pad after=1 | dct type=1"}) {
    const Schedule schedule = planFor(GetParam(), stage, {1, 1, 4096, 4096, 1});
    EXPECT_EQ(schedule.launches.size(), 2U) << stage;
    EXPECT_LE(schedule.scratchBytes, 4097U * 4097 * 4) << stage;
  }
}

TEST_P(TransformPasses, AFormulaAndTheStepsRoundItTakeOne) {
  EXPECT_EQ(passes("rfft | expr f='a / (1 + kx^2 + ky^2 + kz^2)' | irfft", {1, 384, 384, 384, 1}), 5U);
  EXPECT_EQ(passes("rfft | expr f='a * ky' | irfft", {1, 1, 4096, 4096, 1}), 3U);
  EXPECT_EQ(passes("rfft axes=x | expr f='a * kx' | irfft axes=x"), 1U);
  EXPECT_EQ(passes("dct | expr f='a * kx' | idct"), 3U);
  EXPECT_EQ(passes("p = in0 | flip | rfft; q = in0 | rfft; p,q | expr f='a * conj(b)' | irfft"), 5U);
}

TEST_P(TransformPasses, ASpectrumThatIsNeededElsewhereLiesInMemory) {
  EXPECT_TRUE(fuses("fft | expr f='a * a' | ifft"));
  for (const char* pipeline :
       {"s = fft; m = s | expr f='abs(a)' | reduce op=max; s,m | expr f=a/b | ifft",
        "s = fft | expr f='a * a'; t = s | ifft; s,t | expr f=a+b", "fft | fftshift | ifft", "fft | ifft axes=x",
        "rfft | irfft size=641", "dct | idst", "dct norm=ortho | idct",
        "s = in0 | rfft; u = in0; repeat 4 { h = u | crop start=0 size=512,321; u = s,h | expr f=a*b | irfft }"}) {
    EXPECT_FALSE(fuses(pipeline)) << pipeline;
  }
}

TEST_P(TransformPasses, SeveralAxesShareOneArrayOfScratch) {
  for (const PerDim<std::int64_t>& extents : {PerDim<std::int64_t>{1, 256, 256, 256, 1},
                                              {1, 1, 32768, 32768, 1},
                                              {1, 16384, 300, 200, 1},
                                              {1, 300, 16384, 200, 1},
                                              {1, 4, 16384, 32768, 1},
                                              {1, 16384, 16384, 16, 1}}) {
    const auto bytes = static_cast<std::uint64_t>(8 * Shape{3, extents}.elements());
    EXPECT_EQ(planFor(GetParam(), "fft", extents, Type::C64).scratchBytes, bytes);
  }
  EXPECT_EQ(planFor(GetParam(), "rfft | expr f='a * kx' | irfft", {1, 384, 384, 384, 1}).scratchBytes,
            384U * 384 * 200 * 8);
}

TEST_P(TransformPasses, LongAxesOfARealTransformShareOneHalfSpectrumOfScratch) {
  for (const PerDim<std::int64_t>& extents :
       {PerDim<std::int64_t>{1, 1, 64, 100000, 1}, {1, 12, 16384, 59049, 1}, {1, 12, 16384, 600, 1}}) {
    Shape half{3, extents};
    half[X] = half[X] / 2 + 1;
    const double most = 1.02 * 8 * static_cast<double>(half.elements());
    EXPECT_LE(planFor(GetParam(), "rfft", extents).scratchBytes, most);
    EXPECT_LE(planFor(GetParam(), "irfft size=" + std::to_string(extents[X]), half.extents, Type::C64).scratchBytes,
              most);
  }
}

TEST_P(TransformPasses, AProductWithASpectrumOfCoordinatesIsNotLeftToTheBake) {
  const std::string text = "s = fft; p = expr f='exp(-x*x/8)' | fft; s,p | expr f=a*b | ifft";
  const Schedule schedule = planFor(GetParam(), text, {1, 1, 1, 1009, 1});
  const auto hasProduct = [](const Launch& launch) { return launch.description.find("expr #4") != std::string::npos; };
  EXPECT_TRUE(std::ranges::any_of(schedule.launches, hasProduct));
  EXPECT_TRUE(std::ranges::none_of(schedule.preparations, hasProduct));
}

TEST(GpuTransformPasses, AChirpTakesOneForLongRealRowsAndOddColumns) {
  EXPECT_EQ(planFor(false, "rfft axes=x", {1, 1, 500, 9332, 1}).launches.size(), 1U);
  EXPECT_EQ(planFor(false, "rfft", {1, 1, 1946, 1829, 1}).launches.size(), 2U);
}

TEST(GpuTransformPasses, SmallImagesAndShortRowsTakeOneWithoutAChirp) {
  const auto kernels = [](const std::string& pipeline, const PerDim<std::int64_t>& extents) {
    std::vector<std::string> names;
    for (const Launch& launch : planFor(false, pipeline, extents).launches) names.emplace_back(launch.kernelName);
    return names;
  };
  const std::string block = "fourier_block_gpu", lines = "fourier_gpu";
  EXPECT_THAT(kernels("fft", {2000, 1, 128, 128, 1}), testing::ElementsAre(block));
  EXPECT_THAT(kernels("rfft", {2000, 12, 20, 15, 1}), testing::ElementsAre(block));
  EXPECT_THAT(kernels("rfft | expr f='a * kx' | irfft", {2000, 1, 48, 64, 1}), testing::ElementsAre(block));
  EXPECT_THAT(kernels("fft axes=x", {1, 1, 100000, 59, 1}), testing::ElementsAre(block));
  EXPECT_THAT(kernels("fft axes=x", {1, 1, 100000, 8, 1}), testing::ElementsAre(block));
  EXPECT_THAT(kernels("fft", {1, 1000, 64, 64, 1}), testing::ElementsAre(block, lines));
  EXPECT_THAT(kernels("fft", {1, 1, 4096, 4096, 1}), testing::ElementsAre(block, lines));
  EXPECT_THAT(kernels("rfft", {1, 1, 8192, 128, 1}), testing::ElementsAre(block, lines));
  EXPECT_THAT(kernels("fft", {1, 1, 1, 4096, 1}), testing::ElementsAre(lines));
}

}  // namespace
}  // namespace clf::test
