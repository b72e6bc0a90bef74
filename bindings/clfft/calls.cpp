// The calls of the library's life and of a plan's.

#include "pipeline.hpp"
#include "plan.hpp"
#include "statuses.hpp"

using namespace clf;
using namespace clf::clfft;

clfftStatus clfftSetup(const clfftSetupData* /*setupData*/) { return CLFFT_SUCCESS; }

clfftStatus clfftTeardown() {
  return quietly([] {
    unregisterAllPlans();
    Pipeline::releaseLatest();
  });
}

clfftStatus clfftGetVersion(cl_uint* major, cl_uint* minor, cl_uint* patch) {
  return quietly([&] {
    pointee(major) = clfftVersionMajor;
    pointee(minor) = clfftVersionMinor;
    pointee(patch) = clfftVersionPatch;
  });
}

clfftStatus clfftCreateDefaultPlan(clfftPlanHandle* plan, cl_context context, clfftDim dim, const size_t* lengths) {
  return quietly([&] {
    clfftPlanHandle& handle = pointee(plan);
    handle = registerPlan(std::make_shared<clfft::Plan>(context, defaultProperties(dim, lengths)));
  });
}

clfftStatus clfftCopyPlan(clfftPlanHandle* copy, cl_context context, clfftPlanHandle plan) {
  return quietly([&] {
    clfftPlanHandle& handle = pointee(copy);
    handle = registerPlan(std::make_shared<clfft::Plan>(context, livePlan(plan)->properties()));
  });
}

clfftStatus clfftDestroyPlan(clfftPlanHandle* plan) {
  return quietly([&] {
    unregisterPlan(pointee(plan));
    *plan = 0;
  });
}

clfftStatus clfftBakePlan(clfftPlanHandle plan, cl_uint numQueues, cl_command_queue* queues,
                          void(CL_CALLBACK* notify)(clfftPlanHandle plan, void* user), void* user) {
  return loudly("clfftBakePlan", [&] {
    const auto live = livePlan(plan);
    if (numQueues > 0 && queues == nullptr) fail(refusal(CLFFT_INVALID_COMMAND_QUEUE), "the list of queues is NULL");
    live->bake({queues, numQueues}, notify != nullptr ? std::function([=] { notify(plan, user); }) : nullptr);
  });
}

clfftStatus clfftGetTmpBufSize(clfftPlanHandle plan, size_t* bytes) {
  return loudly("clfftGetTmpBufSize", [&] { pointee(bytes) = livePlan(plan)->temporaryBytes(); });
}

clfftStatus clfftEnqueueTransform(clfftPlanHandle plan, clfftDirection direction, cl_uint numQueues,
                                  cl_command_queue* queues, cl_uint numWaitEvents, const cl_event* waitEvents,
                                  cl_event* done, cl_mem* inputs, cl_mem* outputs, cl_mem temporary) {
  return loudly("clfftEnqueueTransform", [&] {
    const auto live = livePlan(plan);
    if (numQueues > 1) fail(refusal(CLFFT_NOTIMPLEMENTED), "a transform runs on one queue, not {}", numQueues);
    if (queues == nullptr) fail(refusal(CLFFT_INVALID_COMMAND_QUEUE), "the list of queues is NULL");
    if (numWaitEvents > 0 && waitEvents == nullptr)
      fail(refusal(CLFFT_INVALID_EVENT_WAIT_LIST), "the list of events is NULL");
    live->enqueue({direction, *queues, {waitEvents, numWaitEvents}, done, inputs, outputs, temporary});
  });
}
