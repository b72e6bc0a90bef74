#include "runtime/profile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/fixtures.hpp"

namespace clf::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

Queue profilingQueue() { return makeQueue(testDevice().context(), testDevice().id(), CL_QUEUE_PROFILING_ENABLE); }

clfilter::Plan profiled(clfilter::Plan plan) {
  plan.setOption("profile", "on");
  return plan;
}

auto launchedTimes(cl_ulong count) { return Field(&clfilterKernelTimes::count, count); }

TEST(Profiling, GivesTheTimesOfTheLaunchesOwnEvents) {
  const Queue queue = profilingQueue();
  const clfilter::Plan plan = profiled(sumPlan());
  const Buffer input(ramp), output(poison);
  std::vector<double> times;
  double total = 0;
  for (int run = 0; run < 40; ++run) {
    const clfilter::Event done = plan.enqueue(queue, input, output);
    done.wait();
    const auto event = done.as<cl::Event>();
    const cl_ulong start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    total += times.emplace_back(static_cast<double>(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - start) / 1e6);
  }
  EXPECT_EQ(output.download<float>(), rampSums);
  ASSERT_THAT(plan.profile(), ElementsAre(launchedTimes(40)));
  const clfilterKernelTimes kernel = plan.profile()[0];
  EXPECT_EQ(kernel.device, testDevice().id());
  EXPECT_DOUBLE_EQ(kernel.minMs, std::ranges::min(times));
  EXPECT_DOUBLE_EQ(kernel.maxMs, std::ranges::max(times));
  EXPECT_NEAR(kernel.meanMs, total / 40, total * 1e-12);
}

TEST(Profiling, CountsEveryPassFromManyThreads) {
  const clfilter::Plan plan = profiled(volumePlan());
  inThreads(4, [&](int) {
    const Queue queue = profilingQueue();
    for (int round = 0; round < 25; ++round) EXPECT_TRUE(isFlat(run(plan, queue.get(), flatVolume(3)), 3));
  });
  const std::vector<clfilterKernelTimes> kernels = plan.profile();
  EXPECT_GT(kernels.size(), 1U);
  EXPECT_THAT(kernels, Each(launchedTimes(100)));
  for (const clfilterKernelTimes& kernel : kernels) {
    EXPECT_THAT(plan.describe(kernel.device), HasSubstr(fmt::format("pass {}: {}", kernel.pass, kernel.kernel)));
  }
}

TEST(Profiling, NeitherEnqueueingNorReadingWaits) {
  const Queue queue = profilingQueue();
  const clfilter::Plan plan = profiled(sumPlan());
  const Buffer input(ramp), output(poison);
  const Gate gate;
  for (int run = 0; run < 100; ++run) plan.enqueue(queue, input, output, gate);
  EXPECT_THAT(plan.profile(), ElementsAre());
  gate.open();
  clFinish(queue.get());
  EXPECT_THAT(plan.profile(), ElementsAre(launchedTimes(100)));
}

TEST(Profiling, HoldsFewEventsEvenBehindOneThatIsStuck) {
  const cl::CommandQueue queue(profilingQueue().get(), true);
  const Buffer memory(ramp);
  const Gate gate;
  const ProfiledKernel kernel{cl::Device(testDevice().id(), true), 0, 1, "fill"};
  Profile profile;
  profile.add(kernel, cl::Event(gate.get(), true));
  std::size_t most = 0;
  for (int run = 0; run < 1000; ++run) {
    cl::Event event;
    queue.enqueueFillBuffer(cl::Buffer(memory.get(), true), 0.0F, 0, memory.bytes(), nullptr, &event);
    event.wait();
    profile.add(kernel, event);
    most = std::max(most, profile.heldEvents());
  }
  EXPECT_LE(most, 20U);
  gate.open(CL_OUT_OF_RESOURCES);
  EXPECT_THAT(profile.times(), ElementsAre(launchedTimes(1000)));
  EXPECT_EQ(profile.heldEvents(), 0U);
}

TEST(Profiling, RefusesAQueueWithoutProfiling) {
  const clfilter::Plan plan = profiled(sumPlan());
  const Buffer input(ramp), output(poison);
  EXPECT_TRUE(refused(enqueue(plan, testDevice().queue(), input, output), CL_PROFILING_INFO_NOT_AVAILABLE,
                      "CL_QUEUE_PROFILING_ENABLE"));
  EXPECT_EQ(output.download<float>(), poison);
  EXPECT_THAT(plan.bakedDevices(), ElementsAre());
}

TEST(Profiling, StartsAfreshAfterAResetOrAChangeAndInACopy) {
  const Queue queue = profilingQueue();
  clfilter::Plan plan = profiled(sumPlan());
  EXPECT_EQ(run(plan, queue.get()), rampSums);
  plan.bake(queue);
  EXPECT_THAT(plan.profile(), ElementsAre(launchedTimes(1)));
  EXPECT_THAT(plan.copy(testDevice().context()).profile(), ElementsAre());
  plan.resetProfile();
  EXPECT_EQ(run(plan, queue.get()), rampSums);
  EXPECT_THAT(plan.profile(), ElementsAre(launchedTimes(1)));
  plan.setStageParameters(1, {{"x", {0, 2, 0}}});
  EXPECT_THAT(plan.profile(), ElementsAre());
}

TEST(Profiling, IsOffUnlessAskedAndStaysOutOfPlanFiles) {
  clfilter::Plan plan = sumPlan();
  EXPECT_TRUE(refused([&] { static_cast<void>(plan.profile()); }, CLFILTER_INVALID_PLAN, R"("profile" to "on")"));
  EXPECT_TRUE(refused([&] { plan.setOption("profile", "yes"); }, CLFILTER_INVALID_PARAMETER, R"("off" or "on")"));
  EXPECT_EQ(profiled(sumPlan()).save(), plan.save());
}

}  // namespace
}  // namespace clf::test
