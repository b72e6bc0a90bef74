// A plan's life on one device.

#include <chrono>
#include <cstdlib>
#include <thread>

#include "runtime/fixtures.hpp"
#include "runtime/grid.hpp"
#include "support/process.hpp"

namespace clf::test {
namespace {

using clfilter::Layout;
using clfilter::Plan;
using testing::ElementsAre;
using testing::IsEmpty;

cl_uint referenceCount(cl_context context) {
  cl_uint count = 0;
  checkCl(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof(count), &count, nullptr), "clGetContextInfo");
  return count;
}

/// A driver's own threads may let go of finished work a moment after it is reported done.
cl_uint settledReferenceCount(cl_context context, cl_uint expected) {
  for (int attempt = 0; attempt < 1000 && referenceCount(context) != expected; ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return referenceCount(context);
}

TEST(PlanLife, FirstEnqueueBakesForTheQueuesDevice) {
  const Plan plan = sumPlan();
  EXPECT_THAT(plan.bakedDevices(), IsEmpty());
  EXPECT_TRUE(
      refused([&] { std::ignore = plan.scratchSize(testDevice().id()); }, CLFILTER_DEVICE_MISMATCH, "not baked"));
  EXPECT_EQ(run(plan), rampSums);
  EXPECT_THAT(plan.bakedDevices(), ElementsAre(testDevice().id()));
  EXPECT_EQ(run(plan, makeQueue().get()), rampSums);
}

TEST(PlanLife, DescribesDeviceScratchAndPasses) {
  Plan plan = sumPlan();
  plan.bake();
  EXPECT_THAT(plan.describe(testDevice().id()),
              testing::MatchesRegex("device: [^\n]+\nscratch: 0 bytes\npass 1: separable_[^\n]+\n(  [^\n]+\n)*"
                                    "  program: compiled\n"));
}

TEST(PlanLife, CopyRunsInAnotherContextAndChangesAlone) {
  Plan plan = sumPlan();
  plan.setOption("solver", "separable_general");
  plan.bake();
  const Device other;
  Plan copy = plan.copy(other.context());
  EXPECT_THAT(copy.bakedDevices(), IsEmpty());
  EXPECT_EQ(copy.option("solver"), "separable_general");
  EXPECT_EQ(run(copy, other.queue()), rampSums);
  copy.setStageParameters(1, {{"x", {0, 2, 0}}});
  EXPECT_EQ(run(plan), rampSums);
}

TEST(PlanLife, ChangeKeepsTheRecordAndSparesWorkInFlight) {
  Plan plan = sumPlan();
  const Queue queue = makeQueue();
  const Buffer input(ramp), first(poison);
  const Gate gate;
  const clfilter::Event done = plan.enqueue(queue, input, first, gate);
  plan.setStageParameters(1, {{"x", {0, 2, 0}}});
  EXPECT_THAT(plan.bakedDevices(), ElementsAre(testDevice().id()));
  EXPECT_THAT(run(plan), ElementsAre(2, 4, 6, 8, 10));
  gate.open();
  done.wait();
  EXPECT_EQ(first.download<float>(), rampSums);
}

TEST(PlanLife, NewWeightsAndSizesCompileNothing) {
  Plan plan = sumPlan();
  plan.bake();
  plan.setStageParameters(1, {{"x", {1, 10, 100}}});
  plan.setStageParameters(1, {{"fill", 1}});
  EXPECT_THAT(run(plan), ElementsAre(211, 321, 432, 543, 154));
  EXPECT_EQ(origin(plan), "memory cache");
  plan.setInputLayouts({{0, Layout(CLFILTER_F32, {7})}});
  EXPECT_EQ(origin(plan), "memory cache");
  EXPECT_EQ(run(plan, testDevice().queue(), Floats(7, 1)), Floats(7, 111));
}

TEST(PlanLife, FailedChangeOrBakeLeavesThePlanAsItWas) {
  Plan plan = sumPlan();
  plan.bake();
  EXPECT_TRUE(refused(
      [&] {
        plan.setStageParameters(1, {{"x", {2, 2, 2}}, {"border", "none"}});
      },
      CLFILTER_INVALID_PARAMETER, "none"));
  EXPECT_TRUE(refused([&] { plan.addPipeline("a = gaussian sigma=1; a | gausian", 0U); }, CLFILTER_INVALID_PARAMETER,
                      "gausian"));
  EXPECT_TRUE(refused([&] { std::ignore = plan.findValue("a"); }, CLFILTER_INVALID_PARAMETER, "\"a\""));
  const Device other;
  EXPECT_TRUE(refused([&] { plan.bake({testDevice().queue(), other.queue()}); }, CLFILTER_CONTEXT_MISMATCH, "queue"));
  EXPECT_EQ(origin(plan), "compiled");
  EXPECT_EQ(run(plan), rampSums);
}

TEST(PlanLife, ScratchAboveTheLargestAllocationFailsTheBakeAndNamesTheBytes) {
  Plan plan = volumePlan();
  plan.bake();
  const Layout small = plan.valueLayout(0);
  const Layout huge(CLFILTER_F32, {4096, 4096, 4096});
  ASSERT_GT(huge.bytes(), deviceInfo<cl_ulong>(testDevice().id(), CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  plan.setInputLayouts({{0, huge}});
  EXPECT_TRUE(refused([&] { plan.bake(); }, CL_MEM_OBJECT_ALLOCATION_FAILURE, std::to_string(huge.bytes())));
  EXPECT_THAT(plan.bakedDevices(), ElementsAre(testDevice().id()));
  plan.setInputLayouts({{0, small}});
  EXPECT_TRUE(isFlat(run(plan, testDevice().queue(), flatVolume(3)), 3));
  EXPECT_EQ(origin(plan), "memory cache");
}

TEST(PlanLife, DestroyingSparesWorkInFlight) {
  const Queue queue = makeQueue();
  const Buffer input(flatVolume(3)), output(flatVolume(0));
  const Gate gate;
  const clfilter::Event done = volumePlan().enqueue(queue, input, output, gate);
  gate.open();
  done.wait();
  EXPECT_TRUE(isFlat(output.download<float>(), 3));
}

TEST(PlanLife, RetainsItsContextAndReleasesEverything) {
  const Context context = makeContext({testDevice().id()});
  const cl_uint before = referenceCount(context.get());
  {
    Plan plan = volumePlan(context.get());
    EXPECT_GT(referenceCount(context.get()), before);
    EXPECT_TRUE(isFlat(run(plan, makeQueue(context.get()).get(), flatVolume(2)), 2));
    plan.setStageParameters(1, {{"sigma", 1.1}});
  }
  EXPECT_EQ(settledReferenceCount(context.get(), before), before);
}

TEST(PlanLife, ProcessMayExitWithALivePlan) {
  if (isChild()) {
    static const Plan& leaked = *new Plan(sumPlan());
    EXPECT_EQ(run(leaked), rampSums);
    return;
  }
  const ProcessResult child = rerunAsChild();
  EXPECT_EQ(child.status, 0) << child.out;
  EXPECT_EQ(child.err, "");
}

TEST(Grid, CoversTheGroupsWithShortSidesAndLittleWaste) {
  for (const std::uint64_t groups : {1UL, 65534UL, 65535UL, 131069UL, 1000003UL, 3000000019UL, 65534UL * 65534UL}) {
    const auto [width, rows, planes] = globalSize(64, groups);
    EXPECT_EQ(width, 64U);
    EXPECT_LT(std::max(rows, planes), 65535U);
    EXPECT_GE(rows * planes, groups);
    EXPECT_LE(rows * planes - groups, groups / 30000);
  }
  EXPECT_THAT(globalSize(8, 0), ElementsAre(8, 1, 1));
  EXPECT_THROW(std::ignore = globalSize(8, 65534UL * 65534UL + 1), Error);
}

}  // namespace
}  // namespace clf::test
