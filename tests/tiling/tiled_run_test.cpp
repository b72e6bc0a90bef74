// clfilterRunTiled: budgets, callbacks, devices and failures.

#include <algorithm>
#include <atomic>
#include <clfilter/tiled.hpp>
#include <cstring>
#include <map>
#include <numeric>
#include <set>
#include <thread>

#include "api/boundary.hpp"
#include "faults/shim.hpp"
#include "runtime/device.hpp"
#include "runtime/fixtures.hpp"
#include "support/environment.hpp"
#include "support/pocl.hpp"
#include "support/random.hpp"
#include "tiling/dispatcher.hpp"
#include "tiling/tile_search.hpp"
#include "tiling/tiled.hpp"
#include "tuner/tuning_file.hpp"

namespace clf::test {
namespace {

using clfilter::runTiled;
using testing::ElementsAre;

constexpr std::size_t planeSide = 256, planeBytes = planeSide * planeSide * sizeof(float);
constexpr const char* sumsDownColumns = "correlate weights=1,1,1,0,1,0 shape=3,2 border=wrap";

class TiledRun : public testing::Test {
 protected:
  TiledRun() {
    std::iota(input.begin(), input.end(), 0.0F);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const std::size_t y = i / planeSide, x = i % planeSide;
      sums[i] = at(y - 1, x - 1) + at(y - 1, x) + at(y, x - 1) + at(y + 1, x - 1);
    }
  }

  [[nodiscard]] float at(std::size_t y, std::size_t x) const {
    return input[y % planeSide * planeSide + x % planeSide];
  }

  static clfilter::Plan planOf(const std::string& pipeline) {
    clfilter::Plan made(testDevice().context(), pipeline, clfilter::Layout(CLFILTER_F32, {planeSide, planeSide}));
    made.setOption("solver", "pointwise_general,dense_general,reduce_general");
    return made;
  }

  void runWith(const clfilter::TiledOptions& options) { runTiled(plan, {input.data()}, {output.data()}, options); }

  /// What the refusal of a budget of 1 asks for.
  std::size_t leastBudget() {
    const clfilterHostArray from{input.data(), nullptr}, to{output.data(), nullptr};
    EXPECT_TRUE(refused(clfilterRunTiled(plan.get(), nullptr, 1, &from, 1, &to, 1, nullptr, nullptr),
                        CL_MEM_OBJECT_ALLOCATION_FAILURE, "the memory budget is 1;"));
    return std::stoul(clfilterLastError() + std::strlen("the plan needs "));
  }

  clfilter::Plan plan = planOf(sumsDownColumns);
  Floats input = Floats(planeSide * planeSide), output = Floats(input.size(), -1), sums = output;
  clfilter::TiledOptions small{.memory = planeBytes / 8};
};

TEST_F(TiledRun, StaysWithinItsBudget) {
  // The second stage needs scratch.
  plan = planOf(std::string(sumsDownColumns) + " | " + sumsDownColumns);
  runWith({});
  const Floats whole = std::exchange(output, sums);
  const Shim shim(0);
  runWith(small);
  EXPECT_EQ(output, whole);
  EXPECT_LE(shim.mostBufferBytes(), small.memory);
  EXPECT_GT(shim.mostBufferBytes(), small.memory / 8);
}

TEST_F(TiledRun, WhatCannotBeTiledIsRefusedWithTheBytesThatSuffice) {
  plan = planOf("fft | expr f=\"real(a)\"");
  const std::size_t least = leastBudget();
  EXPECT_GE(least, 2 * planeBytes);
  EXPECT_THAT(clfilterLastError(), testing::EndsWith("reads (256x256) of input 0 (256x256)"));
  EXPECT_TRUE(
      refused([&] { runWith({.memory = least - 1}); }, CL_MEM_OBJECT_ALLOCATION_FAILURE, std::to_string(least)));
  EXPECT_EQ(output, Floats(input.size(), -1));
  runWith({.memory = least});
  EXPECT_FLOAT_EQ(output[0], 65535.0F * 32768);
}

TEST_F(TiledRun, HoldsAnArrayBetweenStagesThatNeedOtherAxesWhole) {
  std::ranges::fill(input, 1);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const std::size_t rows = i / planeSide + 1, columns = i % planeSide + 1;
    sums[i] = static_cast<float>(rows * columns);
  }
  for (const char* pipeline : {"cumsum axis=x | cumsum axis=y", "cumsum axis=x | transpose | cumsum axis=x"}) {
    std::ranges::fill(output, 0);
    plan = planOf(pipeline);
    plan.setOption("solver", "pointwise_general,cumsum_general");
    runWith({.memory = planeBytes / 2});
    EXPECT_EQ(output, sums) << pipeline;
  }
}

TEST_F(TiledRun, ARefusalAlsoNamesABudgetForFewTiles) {
  input = output = Floats(4 * input.size(), 1);
  for (const char* pipeline : {"gaussian sigma=4", "top = reduce op=max; in0,top | expr f='b - a'"}) {
    plan = {testDevice().context(), pipeline, clfilter::Layout(CLFILTER_F32, {2 * planeSide, 2 * planeSide})};
    plan.setOption("solver", "pointwise_general,separable_general,reduce_general");
    const std::size_t least = leastBudget();
    const std::string message = clfilterLastError(), advice = "a practical budget is ";
    ASSERT_THAT(message, testing::HasSubstr(advice));
    const std::size_t practical = std::stoul(message.substr(message.find(advice) + advice.size()));
    EXPECT_GT(practical, least);
    EXPECT_LT(practical, input.size() * sizeof(float)) << message;

    plan.setOption("profile", "on");
    runWith({.memory = practical});
    for (const clfilterKernelTimes& kernel : plan.profile()) EXPECT_LE(kernel.count, 64) << pipeline;
    EXPECT_THAT(plan.profile(), testing::Not(testing::IsEmpty()));
  }
}

TEST_F(TiledRun, NoBufferOutgrowsTheDevicesLargestAllocation) {
  std::vector<TileDevice> devices{{testDevice().context(), testDevice().id()}};
  devices[0].facts.maxAllocationBytes = planeBytes / 4;
  const auto tilesOf = [&](const clfilter::Plan& tiled) {
    const Recipe recipe = livePlan(tiled.get())->recipe();
    const Phase phase = splitIntoPhases(recipe.graph, {}).front();
    return TileSearch(phase, allOf(phase.domain), recipe, devices).within(noBudget);
  };
  const TileChoice cut = tilesOf(plan), whole = tilesOf(planOf("fft"));
  EXPECT_TRUE(cut.fits);
  EXPECT_GT(cut.tiling.count(), 4);
  EXPECT_FALSE(whole.fits);
  EXPECT_THAT(whole.deviceLimit, testing::HasSubstr("in one buffer"));
}

TEST_F(TiledRun, TheBudgetCoversTheScratchOfAStoredWinner) {
  const ScopedDiskCache cache;
  plan = {testDevice().context(), "separable y=1,1,1 x=1,1,1", clfilter::Layout(CLFILTER_F32, {planeSide, planeSide})};
  // The winner takes two passes where the estimate takes one, and it serves tiles of any size.
  const Toolchain toolchain = toolchainOf(testDevice().id());
  std::vector<Winner> winners;
  for (const char* elements : {"<=8191", "=8192..32767", "=32768..131071"}) {
    for (const char* sides : {"height=32..127 width=32..127", "height=32..127 width=128..511",
                              "height>=128 width=32..127", "height>=128 width=128..511"}) {
      winners.push_back(
          {toolchain.device,
           toolchain.driver,
           clfilter::version().substr(0, clfilter::version().rfind('.')),
           "any",
           std::string("separable: bytes=4 in_bytes=4 out_bytes=4 arrays=1 operations=0 channels=1 elements") +
               elements + " " + sides + " taps_z=1 taps_y=3 taps_x=3 method=0",
           {"separable_general", {}}});
    }
  }
  const auto mostBytes = [&](std::size_t budget) {
    const Shim shim(0);
    runWith({.memory = budget});
    return shim.mostBufferBytes();
  };
  const std::size_t estimated = mostBytes(0);
  clfilter::importTuning(writeTuningFile(winners));
  ASSERT_GT(mostBytes(0), estimated);
  EXPECT_LE(mostBytes(estimated), estimated);
}

TEST_F(TiledRun, AReductionTakesAPassOfItsOwnOnlyIfTilesCannotHoldItsAxes) {
  const auto passesOf = [&](const std::string& axes) {
    plan = planOf("top = reduce op=max axes=" + axes + "; in0,top | expr f=\"b - a\"");
    std::atomic<std::size_t> read = 0;
    const auto reader = [&](cl_long offset, std::size_t bytes, void* tile) {
      std::memcpy(tile, input.data() + offset / 4, bytes);
      read += bytes;
    };
    runTiled(plan, {reader}, {output.data()}, small);
    return read / planeBytes;
  };
  EXPECT_EQ(passesOf("x"), 1);
  EXPECT_EQ(output[planeSide + 5], planeSide - 6);
  EXPECT_EQ(passesOf("yx"), 2);
  EXPECT_TRUE(std::equal(output.begin(), output.end(), input.rbegin()));
}

TEST_F(TiledRun, InPlaceNeedsLittleMemoryUnlessTheElementsMove) {
  EXPECT_TRUE(refused([&] { runTiled(plan, {input.data()}, {input.data()}); }, CLFILTER_BUFFER_OVERLAP, "SetInPlace"));
  plan.setInPlace(0, 0);
  input.push_back(0);
  EXPECT_TRUE(refused([&] { runTiled(plan, {input.data()}, {input.data() + 1}, small); },
                      CL_MEM_OBJECT_ALLOCATION_FAILURE, "the memory budget"));
  input.pop_back();
  runTiled(plan, {input.data()}, {input.data()}, small);
  EXPECT_EQ(input, sums);
}

TEST_F(TiledRun, TransferFunctionsSeeTheBytesOfAnyLayout) {
  Random random;
  const Job job{
      sumsDownColumns,
      {{random.array(reference::Dims({20, 30}, 2)), {.order = "bczxy", .flipped = "y", .gaps = {0, 0, 0, 3, 0}}}},
      {{Storage{.flipped = "x", .gaps = {0, 0, 2, 1, 0}}}},
      "dense_general"};
  EXPECT_TRUE(equalsWhole(job, [](clfilter::Plan& own, const std::vector<void*>& from, const std::vector<void*>& to) {
    const auto read = [&](cl_long offset, std::size_t bytes, void* tile) {
      std::memcpy(tile, static_cast<char*>(from[0]) + offset, bytes);
    };
    const auto write = [&](cl_long offset, std::size_t bytes, const void* tile) {
      std::memcpy(static_cast<char*>(to[0]) + offset, tile, bytes);
    };
    runTiled(own, {read}, {write}, {.memory = 4000});
  }));
}

TEST_F(TiledRun, TransferFunctionsMayMoveBoxes) {
  const auto forEachElement = [](const clfilterBox& box, const auto& move) {
    for (std::size_t y = 0; y < box.size[Y]; ++y) {
      for (std::size_t x = 0; x < box.size[X]; ++x) {
        move((box.start[Y] + y) * planeSide + box.start[X] + x,
             static_cast<float*>(box.tile)[y * box.strides[Y] + x * box.strides[X]]);
      }
    }
  };
  const auto read = [&](const clfilterBox& box) {
    forEachElement(box, [&](std::size_t index, float& inTile) { inTile = input[index]; });
  };
  const auto write = [&](const clfilterBox& box) {
    forEachElement(box, [&](std::size_t index, float inTile) { output[index] = inTile; });
  };
  clfilter::runTiledByBoxes(plan, {read}, {write}, small);
  EXPECT_EQ(output, sums);

  const auto refuse = [](const clfilterBox&) { throw std::out_of_range("no such chunk"); };
  EXPECT_THROW(clfilter::runTiledByBoxes(plan, {input.data()}, {refuse}, small), std::out_of_range);
}

TEST_F(TiledRun, TheHaloIsTheWindowsOrTheLengthOfWhatCannotBeCut) {
  EXPECT_THAT(planOf("box size=5,3 | box size=3").halo(), ElementsAre(1, 1, 3, 2, 1));
  EXPECT_THAT(planOf("box size=3 border=reflect,wrap").halo(), ElementsAre(1, 1, 1, planeSide, 1));
}

TEST_F(TiledRun, ReportsProgressToTheCallingThreadAndCanBeCancelled) {
  std::vector<double> shares;
  small.progress = [&, caller = std::this_thread::get_id()](double done) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    shares.push_back(done);
    return true;
  };
  runWith(small);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_THAT((std::array{shares.front(), shares.back()}), ElementsAre(0, 1));

  // The last rows are not written until the caller has seen some progress, and has said no.
  std::atomic<bool> cancelled = false;
  const auto write = [&](cl_long offset, std::size_t, const void*) {
    while (static_cast<std::size_t>(offset) > planeBytes * 7 / 8 && !cancelled) std::this_thread::yield();
  };
  small.progress = [&](double done) { return !(cancelled = done > 0); };
  EXPECT_TRUE(refused([&] { runTiled(plan, {input.data()}, {write}, small); }, CLFILTER_CANCELLED, "cancelled at"));
}

TEST_F(TiledRun, BadArraysAndFailingTransfersEndTheRun) {
  const clfilterTransfer failing = [](void*, cl_long offset, size_t, void*) { return offset > 9999 ? 1234 : 0; };
  const clfilterHostArray from{input.data(), nullptr}, to{nullptr, failing}, nothing{};
  const auto call = [&](cl_uint outputs, const clfilterHostArray& array) {
    return clfilterRunTiled(plan.get(), nullptr, 1, &from, outputs, &array, small.memory, nullptr, nullptr);
  };
  EXPECT_TRUE(refused(call(1, to), 1234, "the transfer function of output 0"));
  EXPECT_TRUE(refused(call(1, nothing), CLFILTER_INVALID_PARAMETER, "output 0 has neither"));
  EXPECT_TRUE(refused(call(0, to), CLFILTER_INVALID_PARAMETER, "1 output arrays, but was given 1 and 0"));
  const auto throwing = [](cl_long, std::size_t, void*) { throw std::domain_error("unreadable"); };
  EXPECT_THROW(runTiled(plan, {throwing}, {output.data()}, small), std::domain_error);
}

TEST_F(TiledRun, ADeviceThatFailsEndsTheRunCleanly) {
  plan.bake(testDevice().queue());
  for (const char* function : {"clCreateCommandQueue", "clCreateBuffer", "clCreateKernel", "clEnqueueNDRangeKernel",
                               "clFinish", "clWaitForEvents"}) {
    for (const bool staged : {false, true}) {
      const HostCall call = inTiles({uncut, uncut, 64, uncut}, {tileDevice(staged)});
      const Shim shim(1, {function});
      const Shim::Armed armed;
      const clfilterStatus status = guarded([&] { call(plan, {input.data()}, {output.data()}); });
      EXPECT_TRUE(refused(status, CL_OUT_OF_RESOURCES, "CL_OUT_OF_RESOURCES")) << function;
      EXPECT_THAT(shim.imbalances(), testing::IsEmpty()) << function;
    }
  }
  runWith(small);
  EXPECT_EQ(output, sums);
}

TEST_F(TiledRun, SpreadsOverThePoolsEnabledDevices) {
  withPoclDevices("pthread pthread", [&](const std::vector<cl_device_id>& devices) {
    clfilter::Pool pool(devices);
    small.pool = &pool;
    const auto devicesUsed = [&](double secondScore, bool meet) {
      pool.setScore(devices[0], 1);
      pool.setScore(devices[1], secondScore);
      plan.setOption("profile", "on");
      // Under this budget each device has one lane, so a second reader must be the other's.
      std::atomic<int> readers = 0;
      const auto read = [&](cl_long offset, std::size_t bytes, void* tile) {
        for (++readers; meet && readers < 2;) std::this_thread::yield();
        std::memcpy(tile, input.data() + offset / 4, bytes);
      };
      std::ranges::fill(output, -1);
      runTiled(plan, {read}, {output.data()}, small);
      EXPECT_EQ(output, sums);
      EXPECT_EQ(leaseCount(pool, devices[0]) + leaseCount(pool, devices[1]), 0);
      std::set<cl_device_id> used;
      for (const clfilterKernelTimes& kernel : plan.profile()) used.insert(kernel.device);
      return used;
    };
    EXPECT_EQ(devicesUsed(1, true).size(), 2);
    EXPECT_THAT(devicesUsed(1e6, false), ElementsAre(devices[0]));
    pool.setEnabled(devices[0], false);
    EXPECT_THAT(devicesUsed(1e6, false), ElementsAre(devices[1]));
  });
}

TEST_F(TiledRun, TilesOfOneShapeShareAPlan) {
  plan = planOf(R"(pad before=3 | add_noise | gaussian sigma=1 | expr f="a + x * y" | crop start=1)");
  const Phase phase = splitIntoPhases(livePlan(plan.get())->recipe().graph, {}).front();
  const Tiling tiling{allOf(phase.domain), {1, 1, 16, 16, 1}};
  std::set<std::vector<std::int64_t>> keys;
  for (std::int64_t tile = 0; tile < tiling.count(); ++tile) keys.insert(Region(phase, tiling.tile(tile)).key());
  // Along each axis: the first, the inner ones, the last, and the one whose halo the short last one cuts.
  EXPECT_EQ(keys.size(), 4 * 4);
}

/// When the last tile ends, if devices with two lanes each take these times for a tile.
double simulatedEnd(std::int64_t tiles, const std::vector<double>& scores, const std::vector<double>& times) {
  Dispatcher dispatcher(tiles, scores);
  std::multimap<double, std::pair<std::size_t, double>> running;
  std::vector<double> freeAt(times.size());
  std::vector<int> busy(times.size());
  for (double now = 0;; running.erase(running.begin())) {
    for (int turn = 0; turn < 2; ++turn) {
      for (std::size_t device = 0; device < times.size(); ++device) {
        if (busy[device] == 2 || !dispatcher.take(device)) continue;
        ++busy[device];
        running.insert({freeAt[device] = std::max(now, freeAt[device]) + times[device], {device, now}});
      }
    }
    if (running.empty()) return dispatcher.allTaken() ? now : HUGE_VAL;
    const auto [device, start] = running.begin()->second;
    now = running.begin()->first;
    --busy[device];
    dispatcher.finish(device, now - start);
  }
}

TEST(Dispatcher, ASlowDeviceHelpsButNeverHoldsUpTheEnd) {
  for (const double slowness : {1.0, 3.0, 20.0, 500.0}) {
    for (const std::int64_t tiles : {1, 2, 7, 30, 1000}) {
      const auto alone = static_cast<double>(tiles);
      const double end = simulatedEnd(tiles, {1, slowness}, {1, slowness});
      EXPECT_LE(end, std::min(alone, alone / (1 + 1 / slowness) + 2)) << slowness << " " << tiles;
    }
  }
  // The scores are wrong, and the times correct them.
  EXPECT_LE(simulatedEnd(1000, {1, 2}, {30, 1}), 1000);
}

}  // namespace
}  // namespace clf::test
