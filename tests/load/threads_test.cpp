// Sixteen threads do with shared plans all that a long computation does.
#include <malloc.h>

#include <atomic>
#include <chrono>
#include <clfilter/tiled.hpp>
#include <iostream>

#include "runtime/fixtures.hpp"
#include "support/process.hpp"

namespace clf::test {
namespace {

using clfilter::Plan;

constexpr int workerCount = 16;

class SharedPlans : public testing::Test {
 protected:
  SharedPlans() {
    profiled.setOption("profile", "on");
    blur.bake();
  }

  /// Each round has a queue and buffers of its own, so that whatever a plan keeps for those would pile up.
  void work(int worker, int round) {
    const auto level = static_cast<float>(1 + worker + workerCount * (round % 1000));
    const Floats volume = flatVolume(level);
    const Queue own = round % 2 == 0 ? makeQueue() : makeUnorderedQueue();
    EXPECT_TRUE(isFlat(run(blur, own.get(), volume), level));
    EXPECT_TRUE(isFlat(run(blur, timed.get(), volume), level));
    EXPECT_TRUE(isFlat(run(profiled, timed.get(), volume), level));
    EXPECT_TRUE(isFlat(run(centred, own.get(), volume), level));
    EXPECT_TRUE(refused(enqueue(blur, own.get(), Buffer(4), Buffer(4)), CLFILTER_BUFFER_TOO_SMALL, "input 0"));
    if (round % 8 == 0) changeACopy(own, volume);
    if (round % 64 == worker) runInTiles(volume);
  }

  Plan blur = volumePlan(), profiled = volumePlan();

 private:
  void changeACopy(const Queue& queue, const Floats& volume) {
    Plan copy = Plan::load(testDevice().context(), blur.save());
    copy.setStageParameters(1, {{"sigma", 1.01}});
    EXPECT_TRUE(isFlat(run(copy, queue.get(), volume), volume[0]));
    EXPECT_NE(blur.describe(testDevice().id()), "");
    EXPECT_NE(pool.lease().queue(), nullptr);
  }

  void runInTiles(const Floats& volume) {
    Floats result(volume.size());
    clfilter::runTiled(blur, volume.data(), result.data());
    EXPECT_TRUE(isFlat(result, volume[0]));
  }

  Plan centred{testDevice().context(), "mean = reduce op=mean; in0,mean | expr f='2 * a - b'", blur.valueLayout(0)};
  Queue timed = makeQueue(testDevice().context(), testDevice().id(), CL_QUEUE_PROFILING_ENABLE);
  clfilter::Pool pool{testDevice().id()};
};

TEST_F(SharedPlans, GiveEachThreadItsOwnResults) {
  constexpr int roundCount = 16;
  inThreads(workerCount, [&](int worker) {
    for (int round = 0; round < roundCount; ++round) work(worker, round);
  });
  cl_ulong launches = 0;
  for (const clfilterKernelTimes& kernel : profiled.profile()) launches = std::max(launches, kernel.count);
  EXPECT_GE(launches, cl_ulong{workerCount} * roundCount);
}

struct Footprint {
  double heapMiB = 0, residentMiB = 0;
};

Footprint footprint() {
  constexpr double mebibyte = 1 << 20;
  const auto heap = mallinfo2();
  return {static_cast<double>(heap.uordblks + heap.hblkhd) / mebibyte, static_cast<double>(residentBytes()) / mebibyte};
}

TEST_F(SharedPlans, DISABLED_KeepMemoryFlatForTenMinutes) {
  std::vector<Footprint> after;
  std::atomic<std::int64_t> roundsDone = 0;
  while (after.size() < 10 && !HasFailure()) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    inThreads(workerCount, [&](int worker) {
      for (int round = 0; std::chrono::steady_clock::now() < end && !HasFailure(); ++round, ++roundsDone) {
        work(worker, round);
      }
    });
    after.push_back(footprint());
    std::cout << "minute " << after.size() << ": " << roundsDone << " rounds, heap " << after.back().heapMiB
              << " MiB, resident " << after.back().residentMiB << " MiB" << std::endl;
  }
  // The first minute holds the compilations.
  EXPECT_LT(after.back().heapMiB - after.front().heapMiB, 1);
  EXPECT_LT(after.back().residentMiB - after.front().residentMiB, 16);
}

}  // namespace
}  // namespace clf::test
