// Tiles of given sizes against the whole array on one device.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "support/accuracy.hpp"
#include "support/oclgrind.hpp"
#include "support/pocl.hpp"
#include "support/random.hpp"
#include "tiling/tiled.hpp"

namespace clf::test {
namespace {

using reference::Array;
using reference::Dims;
using testing::ElementsAre;

constexpr const char* plainSolvers = "pointwise_general,separable_general,dense_general,reduce_general";

void expectEveryFilterEqual(const std::vector<TileDevice>& devices) {
  for (const auto& [job, inexactStages] : trialOfEveryFilter()) {
    EXPECT_TRUE(equalsWhole(job, inTiles({1, uncut, 35, 30}, devices), inexactStages));
  }
}

TEST(Tiles, EveryFilterEqualsTheWhole) {
  if (std::ranges::count(poclDevices(), chosenDevice()) == 0) return expectEveryFilterEqual({tileDevice()});
  withPoclDevices("pthread pthread", [](const std::vector<cl_device_id>& ids) {
    const Device second(ids.at(ids.at(0) == testDevice().id() ? 1 : 0));
    expectEveryFilterEqual({tileDevice(), {second.context(), second.id()}});
  });
}

TEST(Tiles, WrapBelongsToTheWholeArray) {
  const Job job{"separable x=1,1,1,1,1 border=wrap", {{reference::row({1, 2, 3, 4, 5, 6, 7, 8, 9})}}};
  for (const std::int64_t length : {1, 2, 4, 9}) {
    EXPECT_THAT(runOnHost(job, inTiles({uncut, uncut, uncut, length})).outputs[0].values,
                ElementsAre(23, 19, 15, 20, 25, 30, 35, 31, 27));
  }
}

std::string randomStage(Random& random, bool moves) {
  const auto perAxis = [&](std::int64_t lowest, std::int64_t highest) {
    return commaList(
        std::vector{random.integer(lowest, highest), random.integer(lowest, highest), random.integer(lowest, highest)});
  };
  const std::string border = random.pick({"reflect", "mirror", "nearest", "wrap", "constant fill=3"});
  switch (moves ? random.integer(0, 6) : 0) {
    case 1:
      return fmt::format("pad before={} after={} border={}", perAxis(0, 12), perAxis(0, 3), border);
    case 2:
      return fmt::format("pad after=4 border={} | crop start={}", border, perAxis(0, 4));
    case 3:
      return fmt::format("resize size={} filter={}", perAxis(1, 20), random.pick({"point", "triangle", "mitchell"}));
    case 4:
      return random.pick({"add_noise", R"(expr f="a + x - 2 * z")", "rotational_blur angle=20"});
    default:
      break;
  }
  const std::vector shape{random.integer(1, 3), random.integer(1, 4), random.integer(2, random.oneIn(4) ? 40 : 4)};
  std::vector<std::int64_t> origin = shape;
  for (std::int64_t& each : origin) each = random.integer(-(each / 2), (each - 1) / 2);
  return fmt::format("correlate {} origin={} border={}", weightsText(absolute(random.weights(shape))),
                     commaList(origin), border);
}

TileLengths randomLengths(Random& random) {
  return {random.pick({std::int64_t{1}, uncut}), random.integer(2, 7), random.integer(1, 9), random.integer(3, 16)};
}

TEST(Tiles, BordersOfAnyKindsFollowEachOtherAndReachPastTiles) {
  Random random(2);
  for (int round = 0; round < 12 * rounds(); ++round) {
    const Job job{fmt::format("{} | {}", randomStage(random, false), randomStage(random, false)),
                  {{absolute(random.array(Dims({5, 11, 23})))}},
                  {{}},
                  plainSolvers};
    EXPECT_TRUE(equalsWhole(job, inTiles(randomLengths(random))));
  }
}

TEST(Tiles, RandomGraphsInRandomLayouts) {
  Random random(3);
  for (int round = 0; round < 2 * rounds() * rounds(); ++round) {
    Job job{
        fmt::format("side = {} | {}; side | {}", randomStage(random, true), randomStage(random, true),
                    randomStage(random, true)),
        {{absolute(random.array(Dims({6, 9, 17}, random.integer(1, 2), 2))), random.storage(reference::F32, false)}},
        {{random.storage(reference::F32, false)}, {{}, "side"}},
        plainSolvers};
    EXPECT_TRUE(equalsWhole(job, inTiles(randomLengths(random), {tileDevice(random.oneIn(2))}), 3));
  }
}

TEST(Tiles, EverySolverThatKnowsItsPlaceTakesAPart) {
  Random random;
  const Array picture = absolute(random.array(Dims({60, 90})));
  // The wrap makes a tile keep both ends of each axis.
  for (const char* solver : {"resample_general", "resample_gpu", "resample_cpu"}) {
    // A GPU may have no room for a CPU schedule's private memory.
    if (std::string_view(solver).ends_with("_cpu") && !testDevice().isCpu()) continue;
    const Job job{"resize size=81,40 | correlate weights=1,2,3,4,5,7 shape=2,3 border=wrap",
                  {{picture}},
                  {{}},
                  solver + std::string(",dense_general")};
    EXPECT_TRUE(equalsWhole(job, inTiles({uncut, uncut, 30, 15}), 2));
  }
  EXPECT_TRUE(equalsWhole({"rotational_blur angle=9", {{picture}}, {{}}, "arc_gpu"}, inTiles({uncut, uncut, 17, 25})));
  // A GPU's kernels read an index and then the element in one half of a load.
  EXPECT_TRUE(equalsWhole({"pad before=7 after=50 border=constant fill=2", {{picture}}, {{}}, "pointwise_gpu"},
                          inTiles({uncut, uncut, 17, 25})));
}

/// The solver's name has PoCL build the emulated products without its optimiser.
using MatrixTiles = testing::TestWithParam<const char*>;
INSTANTIATE_TEST_SUITE_P(, MatrixTiles, testing::Values("resample_matrix_gpu"),
                         [](const auto& test) { return test.param; });

TEST_P(MatrixTiles, MayHaveGaps) {
  // The wrapped border makes a tile keep both ends of each axis.
  const Job job{"resize size=41,40 | correlate weights=1,2,3,4,5,7 shape=2,3 border=wrap",
                {{Random().array(Dims({50, 30}), reference::U8), {reference::U8}}},
                {{}},
                GetParam() + std::string(",dense_general")};
  EXPECT_TRUE(equalsWhole(job, inTiles({uncut, uncut, 21, 20}), 2));
}

TEST(Tiles, StatisticsMergeUnderMasksAndNan) {
  Random random;
  Array values = random.array(Dims({4, 9, 10})), mask(values.dims, 1);
  values[{0, 0, 8, 9, 0}] = NAN;
  values[{0, 1, 2, 3, 0}] = INFINITY;
  for (std::size_t position = 180; position < 330; ++position) mask.values[position] = 0;
  for (const auto& [statistic, inexactStages] :
       {std::pair("sum", 1), {"mean nan=skip", 1}, {"min", 0}, {"max nan=skip", 0}, {"std", 1}}) {
    const Job job{fmt::format("in0,in1 | reduce axes=yx op={}", statistic), {{values}, {mask}}, {{}}, plainSolvers};
    EXPECT_TRUE(equalsWhole(job, inTiles({uncut, 3, 4, 7}), inexactStages));
  }
}

TEST(Tiles, HalosAreNotCountedAndLaterStagesSeeTheWholeResult) {
  const Job job{R"(soft = correlate weights=1,2,3,4,5,7 shape=2,3 border=wrap; middle = soft | quantile q=0.37;
                   soft,middle | expr f="a - b")",
                {{Random().array(Dims({30, 41}))}},
                {{}, {{}, "middle"}},
                plainSolvers};
  EXPECT_TRUE(equalsWhole(job, inTiles({uncut, uncut, 8, 19})));
}

using OclgrindOnTiles = Oclgrind;

TEST_F(OclgrindOnTiles, QuantilesStayInside) {
  if (!isChild()) return expectCleanChild("quantile_narrow");
  const Job job{"quantile q=0.37", {{Random().array(Dims({6, 11}), reference::U8), {.type = reference::U8}}}};
  TileDevice device = tileDevice();
  device.lanes = 1;  // Oclgrind runs one kernel at a time.
  EXPECT_TRUE(equalsWhole(job, inTiles({uncut, uncut, 3, uncut}, {device})));
}

TEST(Tiles, NoiseKnowsItsPlacePast32Bits) {
  const Job job{"pad before=2147483647,0 border=wrap | add_noise | crop start=2147483647,0",
                {{Random().array(Dims({6, 11}))}},
                {{}},
                plainSolvers};
  EXPECT_TRUE(equalsWhole(job, inTiles({uncut, uncut, 3, uncut})));
}

TEST(Tiles, ManyMovesNeedNoMoreArgumentsThanAKernelTakes) {
  const Array picture = Random().array(Dims({64, 64}), reference::U8);
  std::string crops = "crop start=1", pads = "pad before=1", sum = "s0 = crop size=32";
  for (int k = 1; k < 32; ++k) crops += " | crop start=1";
  for (int k = 1; k < 40; ++k) pads += k % 2 == 0 ? " | pad before=1" : " | pad after=1 border=wrap";
  for (int k = 1; k < 64; ++k) {
    sum += fmt::format("; c{0} = in0 | crop start={1},{2} size=32; s{0} = s{3},c{0} | expr f='a + b'", k, k / 8 * 4,
                       k % 8 * 3, k - 1);
  }
  const Array last = reference::tabulate(Dims({32, 32}), [&](const reference::Index& at) {
    return picture[{0, 0, at[2] + 32, at[3] + 32, 0}];
  });
  EXPECT_TRUE(isAccurate(
      runOnHost({crops, {{picture}}, {{}}, plainSolvers}, inTiles({uncut, uncut, uncut, uncut})).outputs[0], last));
  for (const std::string& pipeline : {crops, pads, sum}) {
    EXPECT_TRUE(equalsWhole({pipeline, {{picture}}, {{}}, plainSolvers}, inTiles({uncut, uncut, 16, 26})));
  }
}

TEST(Tiles, APassWithAllTheArraysThatItMayHaveMakesRoomForLists) {
  Job job{"soft = correlate weights=1,2,3,4,5,7 shape=2,3",
          {{Random().array(Dims({8, 10}), reference::U8)}},
          {},
          plainSolvers};
  for (int k = 0; k < 60; ++k) {
    job.pipeline += fmt::format("; out{0} = soft | expr f='a + x + y * {0}'", k);
    job.outputs.push_back({{}, fmt::format("out{}", k)});
  }
  EXPECT_TRUE(equalsWhole(job, inTiles({uncut, uncut, 4, 5})));
}

TEST(Tiles, LongRowsArriveWholeAtAnyAlignment) {
  const Storage odd{.type = reference::U8, .gaps = {0, 0, 2, 0, 0}};
  const Job job{"", {{Random().array(Dims({64, 4101}), reference::U8), odd}}, {{odd}}, plainSolvers};
  EXPECT_TRUE(equalsWhole(job, inTiles({1, uncut, 24, uncut})));
}

TEST(Tiles, AnOutputMayOverwriteItsInput) {
  Random random(5);
  for (int round = 0; round < 8 * rounds(); ++round) {
    const Array volume = absolute(random.array(Dims({7, 12, 23})));
    // In every other round the elements move, or another output needs them later.
    Job job{randomStage(random, false), {{volume}}, {{Storage{.offset = round % 4 == 1 ? 5 : 0}, "", 0}}, plainSolvers};
    if (round % 4 == 3) {
      job.pipeline = "small = crop start=1,0,0; in0 | " + job.pipeline;
      job.outputs.push_back({{}, "small"});
    }
    EXPECT_TRUE(equalsWhole(job, inTiles(randomLengths(random), {tileDevice(round % 2 == 0)})));
  }
}

}  // namespace
}  // namespace clf::test
