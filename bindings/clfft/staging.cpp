#include "staging.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "callback_code.hpp"
#include "runtime/status.hpp"
#include "statuses.hpp"

namespace clf::clfft {
namespace {

/// Callbacks size their local memory for clFFT's groups, which have this many work-items or more.
constexpr std::size_t stagingGroupSize = 64;

cl::Kernel buildStaging(const Operand& operand, const cl::Context& context, const cl::Device& device) {
  const Callback& callback = *operand.callback;
  if (operand.isDouble && device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() == 0)
    fail(Status::DeviceNoDouble, "the device has no double precision");
  if (const cl_ulong most = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(); callback.localBytes > most) {
    fail(refusal(CLFFT_OUT_OF_RESOURCES), "the callback {} asks for {} bytes of local memory, and the device has {}",
         callback.name, callback.localBytes, most);
  }
  const cl::Program program(context, stagingCode(operand));
  const cl_int status = clBuildProgram(program(), 1, &device(), "-w", nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    fail(Status::BuildFailed, "the callback {} does not compile:\n{}", callback.name,
         program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
  }
  checkCall(status, "clBuildProgram");
  cl::Kernel kernel(program, "clfilter_stage");
  kernel.setArg(2, callback.userData);
  if (callback.localBytes > 0) kernel.setArg(5, cl::Local(callback.localBytes));
  return kernel;
}

}  // namespace

Staging::Staging(const Operand& operand, const cl::Context& context, std::span<const cl::Device> devices)
    : elements_(operand.elements()) {
  for (const cl::Device& device : devices) kernels_.emplace(device(), buildStaging(operand, context, device));
}

cl::Event Staging::enqueue(cl_command_queue queue, cl_device_id device, const Planes& planes,
                           const clfilterBuffer& packed, std::span<const cl_event> waitEvents) {
  cl::Kernel& kernel = kernels_.at(device);
  kernel.setArg(0, sizeof(cl_mem), planes.data());
  kernel.setArg(1, sizeof(cl_mem), &planes[1]);
  kernel.setArg(3, sizeof(cl_mem), &packed.memory);
  kernel.setArg(4, cl_ulong{packed.offset});
  const std::size_t most = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(cl::Device(device, true));

  // A callback may hold a barrier, so no work-item is idle: what is left over gets a smaller group.
  cl::Event last;
  for (std::size_t first = 0; first < elements_;) {
    const std::size_t group = std::min({stagingGroupSize, most, elements_ - first});
    const std::size_t count = (elements_ - first) / group * group;
    cl::Event event;
    checkCall(
        clEnqueueNDRangeKernel(queue, kernel(), 1, &first, &count, &group, static_cast<cl_uint>(waitEvents.size()),
                               waitEvents.empty() ? nullptr : waitEvents.data(), &event()),
        "launching a callback");
    last = std::move(event);
    waitEvents = {&last(), 1};
    first += count;
  }
  return last;
}

}  // namespace clf::clfft
