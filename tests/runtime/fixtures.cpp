#include "runtime/fixtures.hpp"

#include <algorithm>
#include <cmath>
#include <latch>
#include <thread>

namespace clf::test {
namespace {

clfilter::Layout volumeLayout() { return {CLFILTER_F32, {12, 20, 32}}; }

/// Calls one of OpenCL's creating functions, whose last argument receives the status.
template <typename Create, typename... Arguments>
auto create(Create function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto* object = function(arguments..., &status);
  checkCl(status, "creating an OpenCL object");
  return object;
}

}  // namespace

clfilter::Plan sumPlan(cl_context context) {
  return {context, "separable x=1,1,1 border=constant", clfilter::Layout(CLFILTER_F32, {ramp.size()})};
}

Floats run(const clfilter::Plan& plan, cl_command_queue queue, const Floats& input) {
  const Buffer source(input, queue);
  const Buffer result(Floats(input.size(), poison[0]), queue);
  plan.enqueue(queue, source, result).wait();
  return result.download<float>();
}

clfilter::Plan volumePlan(cl_context context) {
  return {context, "gaussian sigma=1,0,0 | gaussian sigma=0,1,1", volumeLayout()};
}

Floats flatVolume(float level) {
  Floats volume(volumeLayout().elements(), level);
  return volume;
}

bool isFlat(const Floats& volume, float level) {
  return std::ranges::all_of(volume, [&](float value) { return std::abs(value - level) <= 2e-6F * std::abs(level); });
}

std::string origin(const clfilter::Plan& plan, cl_device_id device) {
  const std::string label = "program: ";
  const std::string text = plan.describe(device);
  const std::size_t start = text.find(label) + label.size();
  return text.substr(start, text.find('\n', start) - start);
}

testing::AssertionResult refused(clfilterStatus actual, clfilterStatus status, const std::string& words) {
  const std::string message = actual == CLFILTER_SUCCESS ? "" : clfilterLastError();
  if (actual == status && message.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "got " << clfilterStatusName(actual) << ": " << message;
}

testing::AssertionResult refused(const std::function<void()>& call, clfilterStatus status, const std::string& words) {
  try {
    call();
  } catch (const clfilter::Error& error) {
    return refused(error.status(), status, words);
  }
  return refused(CLFILTER_SUCCESS, status, words);
}

clfilterStatus enqueue(const clfilter::Plan& plan, cl_command_queue queue, const clfilter::Buffer& input,
                       const clfilter::Buffer& output, cl_mem scratch) {
  return clfilterEnqueueTransform(plan.get(), queue, 1, &input, 1, &output, scratch, 0, nullptr, nullptr);
}

void inThreads(int count, const std::function<void(int)>& body) {
  std::latch start(count);
  std::vector<std::jthread> threads(count);
  for (int index = 0; index < count; ++index) {
    threads[index] = std::jthread([&, index] {
      start.arrive_and_wait();
      EXPECT_NO_THROW(body(index));
    });
  }
}

Context makeContext(const std::vector<cl_device_id>& devices) {
  return {create(clCreateContext, nullptr, devices.size(), devices.data(), nullptr, nullptr), clReleaseContext};
}

Queue makeQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties) {
  return {create(clCreateCommandQueue, context, device, properties), clReleaseCommandQueue};
}

Queue makeUnorderedQueue() {
  const auto offered = deviceInfo<cl_command_queue_properties>(testDevice().id(), CL_DEVICE_QUEUE_PROPERTIES);
  return makeQueue(testDevice().context(), testDevice().id(), offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

Memory makeMemory(cl_mem_flags flags, std::size_t bytes, void* host) {
  return {create(clCreateBuffer, testDevice().context(), flags, bytes, host), clReleaseMemObject};
}

Gate::Gate(cl_context context) : event_(create(clCreateUserEvent, context)) {}

}  // namespace clf::test
