// Which solvers the costs choose for large arrays on a GPU.
#include <gtest/gtest.h>

#include <string>

#include "planner/graphs.hpp"
#include "planner/planner.hpp"

namespace clf::test {
namespace {

Schedule scheduleOnLargeGpu(const Workload& workload, std::size_t declaredLocalBytes = 224 << 10) {
  DeviceFacts device = smallGpu(1024, 48 << 10);
  device.computeUnits = 132;
  device.hasPairedMinMax = true;
  device.declaredLocalBytes = declaredLocalBytes;
  return makeSchedule(graphOf(workload, 1000, 1300), device, {});
}

TEST(RankChoices, FollowTheWindow) {
  const auto kernelFor = [](const Workload& workload) {
    return scheduleOnLargeGpu(workload).launches.back().kernelName;
  };
  EXPECT_EQ(kernelFor({"dilate radius=4", Type::U8, 1, 100}), "rank_slices_gpu");
  EXPECT_EQ(kernelFor({"erode radius=15", Type::U16}), "rank_slices_gpu");
  EXPECT_EQ(kernelFor({"erode radius=2", Type::F32}), "rank_network_gpu");
  EXPECT_EQ(kernelFor({"erode radius=7", Type::F32, 4}), "rank_slices_gpu");
  EXPECT_EQ(kernelFor({"erode radius=200", Type::U16}), "rank_chords_gpu");
  EXPECT_EQ(kernelFor({"median size=7", Type::U8}), "rank_network_gpu");
  EXPECT_EQ(kernelFor({"median size=15", Type::U8}), "rank_bits_gpu");
  EXPECT_EQ(kernelFor({"median size=15", Type::F32}), "rank_bits_gpu");
  EXPECT_EQ(kernelFor({"median size=51", Type::U8}), "rank_ordinals_gpu");
}

TEST(RankChoices, PackFourToAWordOnlyWhatIsKnownToBeAMask) {
  const auto packsFour = [](const std::string& pipeline) {
    const std::string source = scheduleOnLargeGpu({pipeline.c_str(), Type::U8}).launches.back().source;
    return source.find("#define LAYERS 4") != std::string::npos;
  };
  EXPECT_TRUE(packsFour("expr f='a > 9' | convert type=u8 | open radius=12"));
  EXPECT_FALSE(packsFour("expr f='2 * (a > 9)' | convert type=u8 | open radius=12"));
  EXPECT_FALSE(
      packsFour("expr f='a > 9' | convert type=u8 | dilate radius=12 border=constant fill=2 | erode radius=12"));
  EXPECT_FALSE(packsFour("open radius=12"));
}

TEST(QuantileChoices, TakeOneHistogramWhereLocalMemoryHoldsIt) {
  const Workload quantiles{"quantile q=0.01,0.99", Type::U16, 1, 20};
  EXPECT_EQ(scheduleOnLargeGpu(quantiles).launches.at(1).kernelName, "count_sweeps_gpu");
  EXPECT_EQ(scheduleOnLargeGpu(quantiles, 0).launches.back().kernelName, "quantile_narrow");
  EXPECT_EQ(scheduleOnLargeGpu({"quantile q=0.01,0.99", Type::U8}, 0).launches.back().kernelName, "quantile_search");
}

}  // namespace
}  // namespace clf::test
