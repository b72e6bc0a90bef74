#include <gtest/gtest.h>

#include "planner/graphs.hpp"
#include "planner/planner.hpp"

namespace clf::test {
namespace {

TEST(MatrixUnits, AreChosenOnlyForLargeArraysOfNarrowIntegers) {
  DeviceFacts device = smallGpu(1024, 48 << 10);
  device.computeUnits = 132;
  const auto isChosen = [&](const std::string& pipeline, Type type, std::int64_t height, std::int64_t width) {
    const Graph graph = graphOf(pipeline, imageShape(height, width, 3), type);
    return makeSchedule(graph, device, {}).launches.back().kernelName == "separable_matrix_gpu";
  };
  device.hasMatrixUnits = false;
  EXPECT_FALSE(isChosen("gaussian sigma=4", Type::U8, 4000, 6000));
  device.hasMatrixUnits = true;
  for (const char* pipeline : {"gaussian sigma=4", "expr f='a > 9' | gaussian sigma=4"}) {
    EXPECT_TRUE(isChosen(pipeline, Type::U8, 4000, 6000)) << pipeline;
  }
  for (const char* pipeline : {"expr f=a/2 | gaussian sigma=4", "expr f=a*a*a | gaussian sigma=4",
                               "expr f='9 % a' | gaussian sigma=4", "gaussian sigma=4 border=constant fill=0.5"}) {
    EXPECT_FALSE(isChosen(pipeline, Type::U8, 4000, 6000)) << pipeline;
  }
  EXPECT_FALSE(isChosen("gaussian sigma=4", Type::F32, 4000, 6000));
  EXPECT_FALSE(isChosen("gaussian sigma=0,4", Type::U8, 1, 1 << 24));
  EXPECT_FALSE(isChosen("gaussian sigma=2", Type::U8, 300, 400));

  Graph planar = graphOf("gaussian sigma=4", imageShape(4000, 6000, 3), Type::U8);
  Layout layout = planar.valueLayout(planar.inputs().front());
  layout.strides = {72000000, 72000000, 6000, 1, 24000000};
  planar.setInputLayouts(std::array{std::pair(planar.inputs().front(), layout)});
  EXPECT_EQ(makeSchedule(planar, device, {}).launches.back().kernelName, "separable_gpu");
}

TEST(MatrixUnits, ResampleOnlyLargeArraysOfNarrowIntegers) {
  DeviceFacts device = smallGpu(1024, 48 << 10);
  device.computeUnits = 132;
  device.hasMatrixUnits = true;
  const auto kernelFor = [&](const std::string& scale, Type type, std::int64_t side) {
    const Graph graph = graphOf("resize scale=" + scale, imageShape(side, side, 4), type);
    return makeSchedule(graph, device, {}).launches.front().kernelName;
  };
  for (const char* scale : {"0.3", "0.5", "2"})
    EXPECT_EQ(kernelFor(scale, Type::U8, 3000), "resample_matrix_gpu") << scale;
  EXPECT_EQ(kernelFor("0.1", Type::U8, 3000), "resample_gpu");
  EXPECT_EQ(kernelFor("0.5", Type::F32, 3000), "resample_gpu");
  EXPECT_EQ(kernelFor("0.5", Type::U8, 300), "resample_gpu");
  device.hasMatrixUnits = false;
  EXPECT_EQ(kernelFor("0.5", Type::U8, 3000), "resample_gpu");
}

}  // namespace
}  // namespace clf::test
