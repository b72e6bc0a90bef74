// Each OpenCL call of a plan's life fails in turn, and the disk cache's disk is full or read-only.
#include <iostream>
#include <optional>

#include "faults/shim.hpp"
#include "runtime/fixtures.hpp"
#include "support/environment.hpp"

namespace clf::test {
namespace {

using clfilter::Plan;
using testing::IsEmpty;

struct Life {
  std::function<Plan()> create;
  Floats input = ramp;
  std::function<bool(const Floats&)> isRight = [](const Floats& output) { return output == rampSums; };
  bool bakes = true;                     ///< Otherwise the first enqueue does.
  std::vector<std::string> functions{};  ///< Those that fail; by default all.
};

class FailingCalls : public testing::Test {
 protected:
  void failEachCallOf(const Life& life) {
    const Buffer input(life.input), output(life.input.size() * sizeof(float));
    std::size_t failed = 0;
    for (; !HasFailure(); ++failed) {
      const Shim shim(failed + 1, life.functions);
      live(life, input, output);
      EXPECT_THAT(shim.imbalances(), IsEmpty());
      EXPECT_FALSE(HasFailure()) << "when call " << failed + 1 << " failed, to " << shim.failedFunction();
      if (shim.failedFunction().empty()) break;
    }
    std::cout << failed << " calls failed; " << reported << " were reported and the others made up for\n";
    EXPECT_GT(reported, 0U);
    if (!mayMakeUp) {
      EXPECT_EQ(reported, failed);
    }
  }

  /// Whatever goes wrong with the disk cache, the library carries on without it.
  bool mayMakeUp = false;
  Queue queue = makeUnorderedQueue();

 private:
  /// A step that fails must say why, and succeed when it is tried again.
  void attempt(const std::function<void()>& step) {
    try {
      const Shim::Armed armed;
      return step();
    } catch (const clfilter::Error& error) {
      ++reported;
      EXPECT_THAT(error.status(), testing::AnyOf(CL_OUT_OF_RESOURCES, CLFILTER_UNSUPPORTED));
      EXPECT_THAT(error.what(), testing::HasSubstr("CL_OUT_OF_RESOURCES"));
    }
    clFinish(queue.get());
    step();
  }

  void live(const Life& life, const Buffer& input, const Buffer& output) {
    std::optional<Plan> plan;
    attempt([&] { plan.emplace(life.create()); });
    if (life.bakes) attempt([&] { plan->bake(queue.get()); });
    // The second run finds the first one's scratch.
    for (int run = 0; run < 2; ++run) {
      output.upload(Floats(life.input.size(), poison[0]));
      std::optional<clfilter::Event> done;
      attempt([&] { done.emplace(plan->enqueue(queue.get(), input, output)); });
      done->wait();
      EXPECT_TRUE(life.isRight(output.download<float>()));
    }
  }

  std::size_t reported = 0;
};

TEST_F(FailingCalls, OfABakeFromSourceThatFillsTheDiskCache) {
  const ScopedDiskCache cache;
  mayMakeUp = true;
  failEachCallOf({.create = [] {
    clfilter::clearCache();
    return sumPlan();
  }});
}

TEST_F(FailingCalls, OfABakeFromTheDiskCache) {
  const ScopedDiskCache cache;
  mayMakeUp = true;
  sumPlan().bake(testDevice().queue());
  failEachCallOf({.create = [] { return sumPlan(); }});
}

TEST_F(FailingCalls, OfSeveralPassesWithScratchThatAnEnqueueBakes) {
  // Keeps the programs, which the tests above have built often enough.
  Plan held = volumePlan();
  held.bake(testDevice().queue());
  failEachCallOf({.create = [] { return volumePlan(); },
                  .input = flatVolume(3),
                  .isRight = [](const Floats& output) { return isFlat(output, 3); },
                  .bakes = false});
}

TEST_F(FailingCalls, OfAProfiledPlanWithATable) {
  queue = makeQueue(testDevice().context(), testDevice().id(), CL_QUEUE_PROFILING_ENABLE);
  const auto create = [] {
    // So many taps go to the kernel in a buffer.
    std::string zeros;
    for (int tap = 0; tap < 1000; ++tap) zeros += "0,";
    Plan plan(testDevice().context(),
              "separable border=constant x=" + zeros + "1,1,1," + zeros.substr(0, zeros.size() - 1),
              clfilter::Layout(CLFILTER_F32, {ramp.size()}));
    plan.setOption("profile", "on");
    return plan;
  };
  Plan held = create();
  held.bake(queue.get());
  failEachCallOf({.create = create});
}

TEST_F(FailingCalls, OfCompilingAndLinkingCustomCode) {
  failEachCallOf({.create =
                      [] {
                        return Plan(testDevice().context(),
                                    "custom source='T apply(T a) { return a < 5 ? 3 * a : 9; }'",
                                    clfilter::Layout(CLFILTER_F32, {ramp.size()}));
                      },
                  .functions = {"clCreateProgramWithSource", "clCompileProgram", "clLinkProgram"}});
}

TEST(BadDisk, CostsOnlyTheCacheEntry) {
  for (const BadDisk::Kind kind : {BadDisk::Kind::Full, BadDisk::Kind::ReadOnly}) {
    const ScopedDiskCache cache;
    const auto originOfRun = [] {
      const Plan plan = sumPlan();
      EXPECT_EQ(run(plan), rampSums);
      return origin(plan);
    };
    {
      const BadDisk disk(kind);
      EXPECT_EQ(originOfRun(), "compiled");
      EXPECT_EQ(disk.attempts(), 1);
      EXPECT_THAT(cache.directory.entries(), IsEmpty());
    }
    EXPECT_EQ(originOfRun(), "compiled");
    const BadDisk disk(kind);
    EXPECT_EQ(originOfRun(), "disk cache");
  }
}

}  // namespace
}  // namespace clf::test
