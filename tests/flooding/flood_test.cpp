// reconstruct and watershed, by every solver.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <clfilter/clfilter.hpp>
#include <cmath>
#include <map>
#include <utility>

#include "flooding/flood_solvers.hpp"
#include "flooding/priority_floods.hpp"
#include "support/accuracy.hpp"
#include "support/device.hpp"
#include "support/oclgrind.hpp"

namespace clf::test {
namespace {

using reference::Array;
using reference::Dims;
using reference::row;

struct Landscape {
  Array heights, markers, mask;
};

template <typename Draw>
Array drawnAtRandom(const Dims& dims, Draw draw) {
  return reference::mapped(Array(dims), [&](double /*zero*/) { return static_cast<double>(draw()); });
}

/// With so many different heights, a marker in about so many elements, and holes in the mask.
Landscape noisyLandscape(const Dims& dims, std::int64_t heights, std::int64_t spacing, Random& random) {
  return {drawnAtRandom(dims, [&] { return random.integer(1, heights) - heights / 2; }),
          drawnAtRandom(dims, [&] { return random.oneIn(spacing) ? random.integer(-5, 40) : 0; }),
          drawnAtRandom(dims, [&] { return !random.oneIn(8); })};
}

/// A path one element wide, which winds along or across the rows of every other plane from a marker at each end.
Landscape serpentine(const Dims& dims, std::size_t along) {
  const std::size_t across = along == 2 ? 3 : 2;
  const Array path = reference::tabulate(dims, [&](const reference::Index& at) {
    if (at[1] % 2 == 1) return at[2] + at[3] == 0;
    return at[across] % 2 == 0 || at[along] == (at[across] % 4 == 1 ? dims.lengths[along] - 1 : 0);
  });
  Array markers(dims);
  markers.values.front() = 7;
  markers.values.back() = 3;
  return {reference::mapped(path, [](double isPath) { return 9 * isPath; }), markers, path};
}

/// The heights are the mask of the reconstruction too, and the markers its seed.
testing::AssertionResult floodsRightly(const Landscape& land, const std::string& parameters,
                                       const reference::Steps& steps, const std::string& solver,
                                       const Storage& storage = {}) {
  Storage labels = storage, bytes = storage;
  labels.type = reference::I16;
  bytes.type = reference::U8;
  return gives({fmt::format("grown = in1,in0 | reconstruct {0}; basins = in0,in1,in2 | watershed {0}", parameters),
                {{land.heights, storage}, {land.markers, labels}, {land.mask, bytes}},
                {{.value = "grown"}, {.value = "basins"}},
                solver},
               {reference::reconstructByDilation(land.markers, land.heights, steps),
                reference::watershed(land.heights, land.markers, land.mask, steps)});
}

class FloodSolver : public testing::TestWithParam<const char*> {
 protected:
  /// The tuned solvers compile anew for each structure, and for each set of axes that are longer than 1.
  static bool isForFurtherRounds() {
    return rounds() == 1 && solver() != "flood_general" && (!solver().ends_with("_gpu") || testDevice().isCpu());
  }

  static std::string_view solver() { return GetParam(); }

  static void expectRightOn(const Dims& dims, int connectivity) {
    Random random;
    for (const Landscape& land : {noisyLandscape(dims, 1 << 20, 300, random), noisyLandscape(dims, 3, 900, random),
                                  noisyLandscape(dims, 1, 900, random), serpentine(dims, 2), serpentine(dims, 3)}) {
      ASSERT_TRUE(floodsRightly(land, fmt::format("connectivity={}", connectivity), reference::stepsOf(connectivity),
                                GetParam()));
    }
  }
};
const auto floodSolverName = [](const testing::TestParamInfo<const char*>& test) { return std::string(test.param); };
INSTANTIATE_TEST_SUITE_P(, FloodSolver, testing::ValuesIn(floodSolvers), floodSolverName);

// These cross the seams of every schedule's tiles along each axis.
TEST_P(FloodSolver, AgreesWithAPriorityQueueOnImages) {
  if (isForFurtherRounds()) GTEST_SKIP();
  expectRightOn(Dims({131, 3}, 1, 2), 2);
  expectRightOn(Dims({130, 259}), 2);
}

TEST_P(FloodSolver, AgreesWithAPriorityQueueOnVolumes) {
  if (solver() == "flood_tickets_gpu" && isForFurtherRounds()) GTEST_SKIP();
  expectRightOn(Dims({3, 35, 34}, 1, 2), 1);
  expectRightOn(Dims({35, 2, 33}), 1);
}

TEST_P(FloodSolver, TakesMoreTilesThanTheDeviceHasGroups) {
  if (!solver().ends_with("_gpu")) GTEST_SKIP() << "its groups take one tile each";
  Random random;
  const auto units = deviceInfo<cl_uint>(testDevice().id(), CL_DEVICE_MAX_COMPUTE_UNITS);
  const Landscape land = noisyLandscape(Dims({2, 2, 18}, 1, 33 * units + 1), 9, 30, random);
  EXPECT_TRUE(floodsRightly(land, "connectivity=1", reference::stepsOf(1), GetParam()));
}

TEST_P(FloodSolver, TakesArraysOneElementWide) {
  if (isForFurtherRounds()) GTEST_SKIP();
  for (const Dims& dims : {Dims({1, 700}), Dims({700, 1}), Dims({300, 1, 1}), Dims({1, 1}, 1, 3)})
    expectRightOn(dims, 1);
  if (rounds() > 1) expectRightOn(Dims({33000}), 1);
}

TEST_P(FloodSolver, TakesAnySymmetricStructure) {
  if (isForFurtherRounds()) GTEST_SKIP();
  Random random;
  for (int round = 0; round < 2 * rounds(); ++round) {
    std::vector<double> structure(27);
    reference::Steps steps;
    for (int k = 0; k < 27; ++k) {
      structure[k] = k > 13 ? structure[26 - k] : round == 0 || random.oneIn(4) ? 1 : 0;
      if (structure[k] != 0) steps.push_back({0, k / 9 - 1, k / 3 % 3 - 1, k % 3 - 1, 0});
    }
    const Dims dims = rounds() > 1 ? Dims({34, 35, 33}) : Dims({9, 10, 19});
    ASSERT_TRUE(
        floodsRightly(noisyLandscape(dims, 50, 200, random), "structure=" + commaList(structure), steps, GetParam()));
  }
}

using OclgrindFlood = Oclgrind;
INSTANTIATE_TEST_SUITE_P(, OclgrindFlood, testing::ValuesIn(floodSolvers), floodSolverName);

TEST_P(OclgrindFlood, FindsNoFault) {
  if (!isChild()) return expectCleanChild("flood");
  Random random;
  // The picture crosses a seam of these tiles, and in further rounds a corner, except that of a CPU's large ones.
  const std::map<std::string, std::pair<int, int>> tiles{
      {"flood_general", {16, 16}}, {"flood_gpu", {32, 64}}, {"flood_tickets_gpu", {32, 32}}, {"flood_cpu", {1, 256}}};
  const auto [height, width] = tiles.at(GetParam());
  const Landscape land = noisyLandscape(Dims({rounds() > 1 ? height + 1 : 2, width + 2}), 9, 3, random);
  const Storage tight{.guarded = false};
  if (rounds() == 1 && std::string_view(GetParam()).ends_with("_gpu")) {
    EXPECT_TRUE(gives(
        {"in0,in1 | reconstruct connectivity=1", {{land.markers, tight}, {land.heights, tight}}, {{}}, GetParam()},
        {reference::reconstructByDilation(land.markers, land.heights, reference::stepsOf(1))}));
    return;
  }
  for (int connectivity = 1; connectivity <= std::min(rounds(), 2); ++connectivity) {
    EXPECT_TRUE(floodsRightly(land, fmt::format("connectivity={}", connectivity), reference::stepsOf(connectivity),
                              GetParam(), tight));
  }
}

/// The general solver has the same kernels for every shape.
Job generalFlood(const std::string& pipeline, std::vector<JobInput> inputs) {
  return {.pipeline = pipeline, .inputs = std::move(inputs), .solver = "flood_general"};
}

TEST(Reconstruct, ErodesIntegersExactlyInEachChannel) {
  Random random;
  const Dims dims({20, 23}, 2, 2);
  const auto large = [&] { return random.integer(-50, 50) + (random.oneIn(2) ? 2147483000 : -2147483000); };
  const Array seed = drawnAtRandom(dims, large), mask = drawnAtRandom(dims, large);
  const Job job = generalFlood("in0,in1 | reconstruct by=erosion",
                               {{seed, {reference::I32}}, {mask, random.storage(reference::I32, false)}});
  EXPECT_TRUE(gives(job, {reference::reconstructByErosion(seed, mask, reference::stepsOf(2))}));
  EXPECT_EQ(run(job).outputs[0].type, reference::I32);
}

TEST(Reconstruct, TakesNanForAWallOrForNoSeed) {
  const double nan = std::nan("");
  EXPECT_TRUE(gives(generalFlood("in0,in1 | reconstruct", {{row({9, nan, 0, 8, nan, nan, 1, -HUGE_VAL})},
                                                           {row({5, 4, 6, nan, 7, nan, HUGE_VAL, 2})}}),
                    {row({5, 4, 4, nan, nan, nan, 1, 1})}));
}

TEST(Watershed, SettlesTiesAndOddInputs) {
  const auto floods = [](const Array& heights, const Array& markers, const Array& mask, const Array& labels) {
    return gives(
        generalFlood("in0,in1,in2 | watershed", {{heights}, {markers, {reference::I16}}, {mask, {reference::U8}}}),
        {labels});
  };
  const double nan = std::nan("");
  const Array none(Dims({5})), all(Dims({5}), 1), ends = row({2, 0, 0, 0, 1});
  EXPECT_TRUE(floods(none, ends, all, row({2, 2, 1, 1, 1})));
  EXPECT_TRUE(floods(row({-0.0, -0.0, -0.0, -0.0, 0}), ends, all, row({2, 2, 1, 1, 1})));
  EXPECT_TRUE(floods(none, row({-2, 0, 0, 0, 1}), all, row({-2, -2, -2, 1, 1})));
  EXPECT_TRUE(floods(row({0, 1, 2, 4, 3}), ends, all, row({2, 2, 2, 2, 1})));
  EXPECT_TRUE(floods(row({0, nan, 0, HUGE_VAL, 0}), ends, all, row({2, 2, 1, 1, 1})));
  EXPECT_TRUE(floods(Array(Dims({5}), nan), ends, row({1, 1, 1, 0, 1}), row({2, 2, 2, 0, 1})));
  EXPECT_TRUE(floods(none, ends, row({1, 0, 1, 1, 0}), row({2, 0, 0, 0, 0})));
  EXPECT_TRUE(floods(none, none, all, none));
  EXPECT_TRUE(floods(none, ends, none, none));
}

TEST(Watershed, KeepsTheHighestLabelsWithoutAMask) {
  const double top = 4294967295;
  EXPECT_TRUE(gives(generalFlood("in0,in1 | watershed", {{row({0, 255, 255, 255, 0}), {reference::U8}},
                                                         {row({top, 0, 0, 0, top - 1}), {reference::U32}}}),
                    {row({top, top, top - 1, top - 1, top - 1})}));
}

TEST(Watershed, RefusesWhatItCannotNumber) {
  const auto refuses = [](const clfilter::Layout& layout, const char* cause) {
    const auto bake = [&] {
      clfilter::Plan(testDevice().context(), "in0,in0 | watershed", layout).bake(testDevice().queue());
    };
    EXPECT_THAT(bake, testing::ThrowsMessage<clfilter::Error>(testing::HasSubstr(cause)));
  };
  refuses(clfilter::Layout(CLFILTER_I64, {5, 6}), "convert them to i32");
  refuses(clfilter::Layout(CLFILTER_U8, {2048, 2048, 2048}), "too large to flood");
}

}  // namespace
}  // namespace clf::test
