// The defaults and statuses here are those that clFFT 2.12.2 gives, where it gives any.

#include <gmock/gmock.h>

#include <array>
#include <future>
#include <thread>

#include "clfft/trial.hpp"
#include "runtime/fixtures.hpp"
#include "support/pocl.hpp"

namespace clf::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

/// What a getter gives.
template <typename T>
T property(clfftStatus (*getter)(clfftPlanHandle, T*), clfftPlanHandle plan) {
  T value{};
  EXPECT_EQ(getter(plan, &value), CLFFT_SUCCESS);
  return value;
}

template <typename T, typename U>
std::pair<T, U> property(clfftStatus (*getter)(clfftPlanHandle, T*, U*), clfftPlanHandle plan) {
  std::pair<T, U> values{};
  EXPECT_EQ(getter(plan, &values.first, &values.second), CLFFT_SUCCESS);
  return values;
}

Sizes property(clfftStatus (*getter)(clfftPlanHandle, clfftDim, std::size_t*), clfftPlanHandle plan, clfftDim dim) {
  Sizes values(dim);
  EXPECT_EQ(getter(plan, dim, values.data()), CLFFT_SUCCESS);
  return values;
}

float scaleOf(clfftPlanHandle plan, clfftDirection direction) {
  float scale = 0;
  EXPECT_EQ(clfftGetPlanScale(plan, direction, &scale), CLFFT_SUCCESS);
  return scale;
}

/// Complex values whose transform is `level` everywhere.
Floats impulse(std::size_t elements, float level) {
  Floats values(2 * elements);
  values[0] = level;
  return values;
}

Floats flatSpectrum(std::size_t elements, float level) {
  Floats values(2 * elements);
  for (std::size_t k = 0; k < elements; ++k) values[2 * k] = level;
  return values;
}

TEST(ClfftPlans, BeginWithTheDefaults) {
  const FftPlan plan({4, 6, 8});
  EXPECT_EQ(property(clfftGetPlanContext, plan), testDevice().context());
  EXPECT_THAT(property(clfftGetPlanDim, plan), Pair(CLFFT_3D, 3));
  EXPECT_THAT(property(clfftGetPlanLength, plan, CLFFT_3D), ElementsAre(4, 6, 8));
  EXPECT_THAT(property(clfftGetPlanInStride, plan, CLFFT_3D), ElementsAre(1, 4, 24));
  EXPECT_THAT(property(clfftGetPlanOutStride, plan, CLFFT_2D), ElementsAre(1, 4));
  EXPECT_THAT(property(clfftGetPlanDistance, plan), Pair(192, 192));
  EXPECT_THAT(property(clfftGetLayout, plan), Pair(CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED));
  EXPECT_EQ(property(clfftGetPlanBatchSize, plan), 1);
  EXPECT_EQ(property(clfftGetPlanPrecision, plan), CLFFT_SINGLE);
  EXPECT_EQ(property(clfftGetResultLocation, plan), CLFFT_INPLACE);
  EXPECT_EQ(property(clfftGetPlanTransposeResult, plan), CLFFT_NOTRANSPOSE);
  EXPECT_EQ(scaleOf(plan, CLFFT_FORWARD), 1);
  EXPECT_FLOAT_EQ(scaleOf(plan, CLFFT_BACKWARD), 1.0F / 192);
}

TEST(ClfftPlans, ChangeOnePropertyAtATimeAndCopyAll) {
  const FftPlan plan({4, 6, 8});
  const Sizes lengths{2, 3};
  ASSERT_EQ(clfftSetPlanLength(plan, CLFFT_2D, lengths.data()), CLFFT_SUCCESS);
  ASSERT_EQ(clfftSetPlanScale(plan, CLFFT_MINUS, 7), CLFFT_SUCCESS);
  clfftPlanHandle copy = 0;
  const Context other = makeContext({testDevice().id()});
  ASSERT_EQ(clfftCopyPlan(&copy, other.get(), plan), CLFFT_SUCCESS);
  ASSERT_EQ(clfftSetPlanDim(plan, CLFFT_1D), CLFFT_SUCCESS);
  ASSERT_EQ(clfftSetPlanDim(plan, CLFFT_3D), CLFFT_SUCCESS);
  EXPECT_THAT(property(clfftGetPlanLength, plan, CLFFT_3D), ElementsAre(2, 0, 0));
  EXPECT_THAT(property(clfftGetPlanInStride, plan, CLFFT_3D), ElementsAre(1, 0, 0));
  EXPECT_EQ(plan.bake(), CLFFT_INVALID_ARG_VALUE);

  EXPECT_EQ(property(clfftGetPlanContext, copy), other.get());
  EXPECT_THAT(property(clfftGetPlanDim, copy), Pair(CLFFT_2D, 2));
  EXPECT_THAT(property(clfftGetPlanInStride, copy, CLFFT_3D), ElementsAre(1, 4, 24));
  EXPECT_EQ(scaleOf(copy, CLFFT_FORWARD), 7);
  EXPECT_FLOAT_EQ(scaleOf(copy, CLFFT_BACKWARD), 1.0F / 192);
  clfftPlanHandle stale = copy;
  EXPECT_EQ(clfftDestroyPlan(&copy), CLFFT_SUCCESS);
  EXPECT_EQ(copy, 0);
  EXPECT_EQ(clfftDestroyPlan(&stale), CLFFT_INVALID_PLAN);
}

TEST(ClfftPlans, RefuseBadPropertiesAndKeepTheOldOnes) {
  cl_context context = testDevice().context();
  const FftPlan plan({4, 6});
  Sizes sizes{4, 0, 8};
  clfftPlanHandle none = 0;
  EXPECT_EQ(clfftCreateDefaultPlan(&none, context, CLFFT_1D, nullptr), CLFFT_INVALID_HOST_PTR);
  EXPECT_EQ(clfftCreateDefaultPlan(&none, context, CLFFT_2D, sizes.data()), CLFFT_INVALID_ARG_VALUE);
  EXPECT_EQ(clfftCreateDefaultPlan(&none, context, ENDDIMENSION, sizes.data()), CLFFT_NOTIMPLEMENTED);
  EXPECT_EQ(clfftCreateDefaultPlan(&none, nullptr, CLFFT_1D, sizes.data()), CLFFT_INVALID_CONTEXT);
  EXPECT_EQ(clfftCopyPlan(&none, context, none), CLFFT_INVALID_PLAN);
  EXPECT_EQ(clfftSetPlanLength(plan, CLFFT_3D, sizes.data()), CLFFT_INVALID_ARG_VALUE);
  EXPECT_EQ(clfftGetPlanLength(plan, CLFFT_3D, sizes.data()), CLFFT_INVALID_ARG_INDEX);
  EXPECT_EQ(clfftGetPlanOutStride(plan, CLFFT_1D, nullptr), CLFFT_INVALID_HOST_PTR);
  EXPECT_EQ(clfftSetPlanDim(plan, ENDDIMENSION), CLFFT_NOTIMPLEMENTED);
  EXPECT_EQ(clfftSetPlanPrecision(plan, CLFFT_DOUBLE_FAST), CLFFT_NOTIMPLEMENTED);
  EXPECT_EQ(clfftSetPlanPrecision(plan, ENDPRECISION), CLFFT_INVALID_ARG_VALUE);
  EXPECT_EQ(clfftSetPlanScale(plan, ENDDIRECTION, 1), CLFFT_INVALID_ARG_VALUE);
  EXPECT_EQ(clfftSetResultLocation(plan, ENDPLACE), CLFFT_INVALID_ARG_VALUE);
  EXPECT_EQ(clfftSetPlanTransposeResult(plan, ENDTRANSPOSED), CLFFT_INVALID_ARG_VALUE);
  EXPECT_EQ(clfftSetLayout(plan, CLFFT_REAL, ENDLAYOUT), CLFFT_INVALID_ARG_VALUE);
  EXPECT_EQ(clfftSetLayout(plan, CLFFT_REAL, CLFFT_REAL), CLFFT_NOTIMPLEMENTED);
  EXPECT_EQ(clfftSetLayout(plan, CLFFT_COMPLEX_PLANAR, CLFFT_HERMITIAN_PLANAR), CLFFT_NOTIMPLEMENTED);
  std::array<cl_mem, 2> two{};
  EXPECT_EQ(clfftSetPlanCallback(plan, "f", "", 0, PRECALLBACK, two.data(), 2), CLFFT_NOTIMPLEMENTED);
  EXPECT_EQ(clfftSetPlanCallback(plan, "f()", "", 0, PRECALLBACK, nullptr, 0), CLFFT_INVALID_ARG_VALUE);
  EXPECT_EQ(clfftSetPlanCallback(plan, "f", nullptr, 0, PRECALLBACK, nullptr, 0), CLFFT_INVALID_ARG_VALUE);
  EXPECT_THAT(property(clfftGetPlanLength, plan, CLFFT_2D), ElementsAre(4, 6));
  EXPECT_EQ(property(clfftGetPlanPrecision, plan), CLFFT_SINGLE);
  EXPECT_THAT(property(clfftGetLayout, plan), Pair(CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED));
}

TEST(ClfftPlans, RefuseABakeOfPropertiesThatDisagree) {
  const auto baked = [](const Sizes& lengths, const auto& change) {
    const FftPlan plan(lengths);
    change(plan);
    return plan.bake();
  };
  const auto transpose = [](clfftPlanHandle plan) { clfftSetPlanTransposeResult(plan, CLFFT_TRANSPOSED); };
  const auto splitInPlace = [](clfftPlanHandle plan) { clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_PLANAR); };
  const auto batchAt = [](std::size_t distance) {
    return [=](clfftPlanHandle plan) { clfftSetPlanBatchSize(plan, 3), clfftSetPlanDistance(plan, 8, distance); };
  };
  const auto hoard = [](clfftPlanHandle plan) {
    clfftSetPlanCallback(plan, "f", "", 1 << 30, PRECALLBACK, nullptr, 0);
  };
  EXPECT_EQ(baked({8}, transpose), CLFFT_TRANSPOSED_NOTIMPLEMENTED);
  EXPECT_EQ(baked({8, 8, 8}, transpose), CLFFT_TRANSPOSED_NOTIMPLEMENTED);
  EXPECT_EQ(baked({8}, splitInPlace), CLFFT_INVALID_ARG_VALUE);
  EXPECT_EQ(baked({8}, batchAt(0)), CLFFT_INVALID_ARG_VALUE);
  EXPECT_EQ(baked({8}, batchAt(4)), CLFFT_INVALID_ARG_VALUE);
  EXPECT_EQ(baked({8}, batchAt(SIZE_MAX)), CLFFT_NOTIMPLEMENTED);
  EXPECT_EQ(baked({8}, hoard), CLFFT_OUT_OF_RESOURCES);
}

TEST(ClfftPlans, RefuseBadEnqueuesAndForgetTheirBakeWhenChanged) {
  const FftPlan plan({8});
  const Buffer data(impulse(8, 1)), tooShort(8);
  cl_mem memory = data.get();
  std::array queues{testDevice().queue(), testDevice().queue()};
  const auto enqueued = [&](clfftDirection direction, cl_uint numQueues, cl_uint numEvents, cl_mem* inputs) {
    return clfftEnqueueTransform(plan, direction, numQueues, queues.data(), numEvents, nullptr, nullptr, inputs,
                                 nullptr, nullptr);
  };
  std::size_t bytes = 0;
  EXPECT_EQ(clfftGetTmpBufSize(plan, &bytes), CLFFT_INVALID_OPERATION);
  EXPECT_EQ(enqueued(ENDDIRECTION, 1, 0, &memory), CLFFT_INVALID_ARG_VALUE);
  EXPECT_EQ(enqueued(CLFFT_FORWARD, 2, 0, &memory), CLFFT_NOTIMPLEMENTED);
  EXPECT_EQ(enqueued(CLFFT_FORWARD, 1, 1, &memory), CLFFT_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(enqueued(CLFFT_FORWARD, 1, 0, nullptr), CLFFT_INVALID_MEM_OBJECT);
  EXPECT_EQ(plan.forward(tooShort.get()), CLFFT_INVALID_BUFFER_SIZE);
  const Device foreign;
  EXPECT_EQ(plan.forward(memory, nullptr, foreign.queue()), CLFFT_DEVICE_MISMATCH);
  EXPECT_EQ(plan.bake(foreign.queue()), CLFFT_DEVICE_MISMATCH);
  EXPECT_EQ(plan.forward(Buffer(64, foreign.queue()).get()), CLFFT_INVALID_CONTEXT);
  EXPECT_EQ(clfftGetTmpBufSize(plan, &bytes), CLFFT_SUCCESS);

  clfftSetPlanBatchSize(plan, 0);
  EXPECT_EQ(clfftGetTmpBufSize(plan, &bytes), CLFFT_INVALID_OPERATION);
  EXPECT_EQ(plan.forward(memory), CLFFT_SUCCESS);
  EXPECT_EQ(data.download<float>(), impulse(8, 1));
}

TEST(ClfftPlans, RunOnlyOnTheDevicesOfTheirBake) {
  withPoclDevices("pthread pthread", [](const std::vector<cl_device_id>& devices) {
    const Context context = makeContext(devices);
    const Queue first = makeQueue(context.get(), devices[0]), second = makeQueue(context.get(), devices[1]);
    const FftPlan plan({8}, context.get());
    const Buffer data(impulse(8, 3), second.get());
    ASSERT_EQ(plan.bake(first.get()), CLFFT_SUCCESS);
    EXPECT_EQ(plan.forward(data.get(), nullptr, second.get()), CLFFT_DEVICE_MISMATCH);
    ASSERT_EQ(clfftBakePlan(plan, 0, nullptr, nullptr, nullptr), CLFFT_SUCCESS);
    EXPECT_EQ(plan.forward(data.get(), nullptr, second.get()), CLFFT_SUCCESS);
    EXPECT_EQ(data.download<float>(), flatSpectrum(8, 3));
  });
}

struct Notice {
  std::thread::id thread;
  clfftStatus status = CLFFT_BUGCHECK;
};

/// What a bake in the background finds when it has ended.
Notice noticeOfBake(clfftPlanHandle plan, const std::function<void()>& meanwhile) {
  using Promise = std::promise<Notice>;
  const auto notify = [](clfftPlanHandle baked, void* user) {
    std::size_t bytes = 0;
    Promise(std::move(*static_cast<Promise*>(user)))
        .set_value({std::this_thread::get_id(), clfftGetTmpBufSize(baked, &bytes)});
  };
  Promise promise;
  std::future<Notice> notice = promise.get_future();
  cl_command_queue queue = testDevice().queue();
  checkCl(clfftBakePlan(plan, 1, &queue, notify, &promise), "clfftBakePlan");
  meanwhile();
  return notice.get();
}

TEST(ClfftPlans, BakeInTheBackground) {
  const FftPlan plan({8});
  const Buffer data(impulse(8, 2));
  const Notice notice = noticeOfBake(plan, [&] { EXPECT_EQ(plan.forward(data.get()), CLFFT_SUCCESS); });
  EXPECT_EQ(notice.status, CLFFT_SUCCESS);
  EXPECT_NE(notice.thread, std::this_thread::get_id());
  EXPECT_EQ(data.download<float>(), flatSpectrum(8, 2));
}

TEST(ClfftPlans, ReportACallbackThatDoesNotCompile) {
  const FftPlan plan({8});
  clfftSetPlanCallback(plan, "f", "\nfloat2 f(global void* a, uint k, global void* b) { return misspelt; }", 0,
                       PRECALLBACK, nullptr, 0);
  testing::internal::CaptureStderr();
  const Notice notice = noticeOfBake(plan, [] {});
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("misspelt"));
  EXPECT_EQ(notice.status, CLFFT_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(plan.forward(Buffer(64).get()), CLFFT_BUILD_PROGRAM_FAILURE);
}

// The buffer is too small for the layout, and in place the results overwrite the input of other transforms.
TEST(ClfftPlans, LetCallbacksDecideWhatTheBuffersHold) {
  constexpr std::size_t batch = 300;
  const FftPlan plan({8});
  clfftSetPlanBatchSize(plan, batch);
  clfftSetPlanCallback(plan, "widen", R"(float2 widen(global void* in, uint k, global void* unused) {
      return (float2)(k % 8 == 0 ? ((global short*)in)[k / 8] : 0, 0); })",
                       0, PRECALLBACK, nullptr, 0);
  clfftSetPlanCallback(plan, "narrow", R"(void narrow(global void* out, uint k, global void* unused, float2 bin) {
      if (k % 8 == 5) ((global short*)out)[299 - k / 8] = (short)rint(bin.x); })",
                       0, POSTCALLBACK, nullptr, 0);
  std::vector<cl_short> levels(batch);
  for (std::size_t k = 0; k < batch; ++k) levels[k] = static_cast<cl_short>(k);
  const Buffer data(levels);
  ASSERT_EQ(plan.forward(data.get()), CLFFT_SUCCESS);
  EXPECT_EQ(data.download<cl_short>(), std::vector(levels.rbegin(), levels.rend()));
}

TEST(ClfftPlans, ServeManyThreadsFromTheFirstEnqueueOn) {
  const FftPlan shared({8, 4});
  clfftSetResultLocation(shared, CLFFT_OUTOFPLACE);
  clfftSetPlanTransposeResult(shared, CLFFT_TRANSPOSED);
  inThreads(6, [&](int thread) {
    const Queue queue = makeQueue();
    for (int round = 0; round < 20; ++round) {
      const auto level = static_cast<float>(100 * thread + round);
      const Buffer input(impulse(32, level), queue.get()), output(impulse(32, 0), queue.get());
      const FftPlan own({8});
      ASSERT_EQ(shared.forward(input.get(), output.get(), queue.get()), CLFFT_SUCCESS);
      ASSERT_EQ(output.download<float>(), flatSpectrum(32, level));
    }
  });
}

TEST(ClfftPlans, WaitForEventsAndOutliveTheirHandleOnAQueueWithoutOrder) {
  const Queue queue = makeUnorderedQueue();
  const Buffer data(impulse(8, 1));
  Gate gate;
  cl_event done = nullptr;
  {
    const FftPlan plan({8});
    // Neither can fuse, and the second needs a name of the first.
    const char* const before = R"(constant float gain = 2;
        float2 fetch(global void* in, uint k, global void* unused) { return ((global float2*)in)[get_global_id(0)]; })";
    const char* const after = R"(void twice(global void* out, uint k, global void* unused, float2 bin) {
        ((global float2*)out)[get_global_id(0)] = gain * bin; })";
    clfftSetPlanCallback(plan, "fetch", before, 0, PRECALLBACK, nullptr, 0);
    clfftSetPlanCallback(plan, "twice", after, 0, POSTCALLBACK, nullptr, 0);
    cl_command_queue handle = queue.get();
    cl_event wait = gate.get();
    cl_mem memory = data.get();
    ASSERT_EQ(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &handle, 1, &wait, &done, &memory, nullptr, nullptr),
              CLFFT_SUCCESS);
  }
  data.upload(impulse(8, 5));
  gate.open();
  ASSERT_EQ(clWaitForEvents(1, &done), CL_SUCCESS);
  clReleaseEvent(done);
  EXPECT_EQ(data.download<float>(), flatSpectrum(8, 10));
}

TEST(ClfftLibrary, EndsAllPlansAtTheTeardownAndGoesOn) {
  clfftSetupData setup{};
  ASSERT_EQ(clfftInitSetupData(&setup), CLFFT_SUCCESS);
  ASSERT_EQ(clfftSetup(&setup), CLFFT_SUCCESS);
  std::array<cl_uint, 3> version{};
  ASSERT_EQ(clfftGetVersion(version.data(), &version[1], &version[2]), CLFFT_SUCCESS);
  EXPECT_THAT(version, ElementsAre(2, 12, 2));
  EXPECT_THAT(version, ElementsAre(setup.major, setup.minor, setup.patch));
  const FftPlan early({8});
  ASSERT_EQ(clfftTeardown(), CLFFT_SUCCESS);
  const FftPlan late({8});
  EXPECT_EQ(clfftSetPlanBatchSize(early, 2), CLFFT_INVALID_PLAN);
  EXPECT_EQ(clfftSetPlanBatchSize(late, 2), CLFFT_SUCCESS);
}

}  // namespace
}  // namespace clf::test
