// Threads, queues and the scratch that they must not share.

#include <algorithm>
#include <array>

#include "runtime/fixtures.hpp"
#include "runtime/scratch_pool.hpp"
#include "support/environment.hpp"

namespace clf::test {
namespace {

using clfilter::Plan;

constexpr int threadCount = 8;

void expectOwnSums(const Plan& plan, int thread) {
  const Queue queue = makeQueue();
  const auto level = static_cast<float>(thread + 1);
  const Buffer input(Floats(5, level), queue.get()), output(poison, queue.get());
  for (int round = 0; round < 500; ++round) {
    ASSERT_EQ(enqueue(plan, queue.get(), input, output), CLFILTER_SUCCESS);
    ASSERT_EQ(output.download<float>(), (Floats{2 * level, 3 * level, 3 * level, 3 * level, 2 * level}));
    output.upload(poison);
  }
}

/// Many transforms in flight at once, each with a level of its own.
void expectOwnVolumes(const Plan& plan, cl_command_queue queue, int firstLevel) {
  std::vector<Buffer> inputs, outputs;
  const int count = 20;
  for (int index = 0; index < count; ++index) {
    inputs.emplace_back(flatVolume(static_cast<float>(firstLevel + index)), queue);
    outputs.emplace_back(flatVolume(0), queue);
  }
  std::vector<clfilter::Event> events(count);
  for (int index = 0; index < count; ++index) events[index] = plan.enqueue(queue, inputs[index], outputs[index]);
  for (int index = 0; index < count; ++index) {
    events[index].wait();
    EXPECT_TRUE(isFlat(outputs[index].download<float>(), static_cast<float>(firstLevel + index)));
  }
}

TEST(Threads, RacingBakesCompileOnce) {
  const ScopedDiskCache cache;
  std::array<std::optional<Plan>, threadCount> plans;
  inThreads(threadCount, [&](int thread) { expectOwnSums(plans.at(thread).emplace(sumPlan()), thread); });
  EXPECT_EQ(std::ranges::count_if(plans, [](const auto& plan) { return origin(*plan) == "memory cache"; }),
            threadCount - 1);
}

TEST(Threads, ShareOnePlanFromItsFirstEnqueueAndAfterAChange) {
  Plan plan = sumPlan();
  inThreads(threadCount, [&](int thread) { expectOwnSums(plan, thread); });
  plan.setOption("precision", "auto");
  inThreads(threadCount, [&](int thread) { expectOwnSums(plan, thread); });
}

TEST(Threads, KeepTheirScratchApartOnOwnAndSharedQueues) {
  const Plan plan = volumePlan();
  inThreads(4, [&](int thread) { expectOwnVolumes(plan, makeQueue().get(), 100 * thread + 1); });
  for (const Queue& shared : {makeQueue(), makeUnorderedQueue()}) {
    inThreads(4, [&](int thread) { expectOwnVolumes(plan, shared.get(), 100 * thread + 1); });
  }
}

TEST(Ordering, DoneCoversEveryPassOnAnOutOfOrderQueue) {
  const Plan plan = volumePlan();
  const Queue queue = makeUnorderedQueue();
  const Floats volume = flatVolume(7);
  const Buffer input(flatVolume(1)), output(flatVolume(0));
  const Gate gate;
  cl_event held = gate.get(), uploading = nullptr;
  checkCl(
      clEnqueueWriteBuffer(queue.get(), input.get(), CL_FALSE, 0, input.bytes(), volume.data(), 1, &held, &uploading),
      "clEnqueueWriteBuffer");
  const clfilter::Event done = plan.enqueue(queue, input, output, clfilter::Event(uploading));
  gate.open();
  done.wait();
  EXPECT_TRUE(isFlat(output.download<float>(), 7));
}

TEST(Ordering, NoQueueWaitsForAnother) {
  const Plan plan = volumePlan();
  const Queue stalled = makeQueue();
  const Buffer input(flatVolume(2)), output(flatVolume(0));
  const Gate gate;
  const clfilter::Event done = plan.enqueue(stalled, input, output, gate);
  EXPECT_TRUE(isFlat(run(plan, testDevice().queue(), flatVolume(5)), 5));
  gate.open();
  done.wait();
  EXPECT_TRUE(isFlat(output.download<float>(), 2));
}

TEST(Scratch, TheCallersIsUsedAndOnlyUpToItsStatedSize) {
  Plan plan = volumePlan();
  plan.bake();
  const std::size_t floats = plan.scratchSize(testDevice().id()) / sizeof(float);
  const Buffer input(flatVolume(4)), output(flatVolume(0)), scratch(Floats(floats + poison.size(), poison[0]));
  plan.enqueue(testDevice().queue(), input, output, {}, scratch);
  EXPECT_TRUE(isFlat(output.download<float>(), 4));
  const Floats after = scratch.download<float>();
  EXPECT_NE(after.front(), poison[0]);
  EXPECT_EQ(Floats(after.end() - std::ssize(poison), after.end()), poison);
}

/// User events stand for the work that uses a buffer.
class OwnScratch : public testing::Test {
 protected:
  cl::Buffer use(const Queue& queue, const Gate& user) {
    ScratchPool::Scratch scratch = pool.take(queue.get(), false);
    scratch.lastUse = cl::Event(user.get(), true);
    pool.giveBack(scratch);
    return scratch.buffer;
  }

  ScratchPool pool{cl::Context(testDevice().context(), true), 64};
  Queue first = makeQueue(), second = makeQueue(), third = makeQueue();
  Gate work, otherWork;
};

TEST_F(OwnScratch, IsOneForEachBusyQueueAndReusedWhenIdle) {
  const cl::Buffer buffer = use(first, work);
  EXPECT_EQ(use(first, work)(), buffer());
  EXPECT_NE(use(second, otherWork)(), buffer());
  work.open();
  EXPECT_EQ(use(third, otherWork)(), buffer());
}

TEST_F(OwnScratch, OrdersItsUsesOnAnOutOfOrderQueue) {
  use(first, work);
  EXPECT_EQ(pool.take(first.get(), true).lastUse(), work.get());
}

TEST_F(OwnScratch, IsDroppedWhenItsWorkFailed) {
  const cl::Buffer buffer = use(first, work);
  work.open(CL_OUT_OF_RESOURCES);
  const ScratchPool::Scratch next = pool.take(first.get(), true);
  EXPECT_EQ(next.lastUse(), nullptr);
  EXPECT_NE(next.buffer(), buffer());
}

}  // namespace
}  // namespace clf::test
