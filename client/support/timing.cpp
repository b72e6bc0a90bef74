#include "support/timing.hpp"

#include <algorithm>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/kernel.hpp>
#include <boost/compute/program.hpp>
#include <chrono>

namespace clf::client {
namespace {

namespace compute = boost::compute;

constexpr const char* kCopySource = R"(
kernel void copy(global const uint4* input, ulong inputs, global uint4* output, ulong outputs) {
  const size_t i = get_global_id(0);
  const uint4 value = i < inputs ? input[i] : (uint4)(0);
  if (i < outputs) output[i] = value;
  // Never true of the data, but the compiler cannot know that, and must keep the load.
  else if ((value.x ^ value.y ^ value.z ^ value.w) == 1) output[0] = value;
})";

cl_ulong stamp(const clfilter::Event& event, cl_profiling_info moment) {
  return event.as<compute::event>().get_profiling_info<cl_ulong>(moment);
}

/// Long enough for an idle GPU to raise its clock.
void warmUp(const std::function<clfilter::Event()>& enqueue) {
  enqueue().wait();  // a driver may compile here
  const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
  while (std::chrono::steady_clock::now() < until) enqueue().wait();
}

std::size_t divideUp(std::size_t count, std::size_t step) { return (count + step - 1) / step; }

}  // namespace

double timeWork(const std::function<clfilter::Event()>& enqueue, Launches launches, int runs) {
  warmUp(enqueue);
  std::vector<clfilter::Event> events;
  for (int run = 0; run <= runs; ++run) events.push_back(enqueue());
  for (const clfilter::Event& event : events) event.wait();

  std::vector<cl_ulong> nanoseconds;
  for (std::size_t run = 1; run < events.size(); ++run) {
    const cl_ulong start = launches == Launches::One ? stamp(events[run], CL_PROFILING_COMMAND_START)
                                                     : stamp(events[run - 1], CL_PROFILING_COMMAND_END);
    nanoseconds.push_back(stamp(events[run], CL_PROFILING_COMMAND_END) - start);
  }
  std::ranges::sort(nanoseconds);
  return static_cast<double>(nanoseconds.at(nanoseconds.size() / 2)) * 1e-6;
}

double timePlan(const clfilter::Plan& plan, cl_command_queue queue, const std::vector<clfilter::Buffer>& inputs,
                const std::vector<clfilter::Buffer>& outputs, int runs) {
  const auto enqueue = [&] { return plan.enqueue(queue, inputs, outputs); };
  const clfilter::Event first = enqueue();
  const std::string description = plan.describe(compute::command_queue(queue).get_device());
  // Anything but one pass whose event is its kernel's gets the method that cannot flatter.
  const std::size_t pass = description.find("\npass ");
  const bool single = pass != std::string::npos && pass == description.rfind("\npass ") &&
                      first.as<compute::event>().get_command_type() == CL_COMMAND_NDRANGE_KERNEL;
  return timeWork(enqueue, single ? Launches::One : Launches::Several, runs);
}

double timeCopy(cl_command_queue queue, std::size_t inputBytes, std::size_t outputBytes, int runs) {
  compute::command_queue commands(queue);
  const compute::context context = commands.get_context();
  const cl_ulong inputs = divideUp(inputBytes, sizeof(cl_uint4));
  const cl_ulong outputs = divideUp(outputBytes, sizeof(cl_uint4));
  const compute::buffer input(context, inputs * sizeof(cl_uint4));
  const compute::buffer output(context, outputs * sizeof(cl_uint4));
  // Pages never written would all be one cached page of zeros.
  const cl_uint pattern = 0x3f2a5c71;
  commands.enqueue_fill_buffer(input, &pattern, sizeof pattern, 0, input.size());

  compute::kernel kernel(compute::program::build_with_source(kCopySource, context), "copy");
  kernel.set_args(input, inputs, output, outputs);
  const std::size_t group = std::min<std::size_t>(
      256, kernel.get_work_group_info<std::size_t>(commands.get_device(), CL_KERNEL_WORK_GROUP_SIZE));
  const std::size_t items = divideUp(std::max(inputs, outputs), group) * group;
  const auto enqueue = [&] {
    compute::event done = commands.enqueue_1d_range_kernel(kernel, 0, items, group);
    return clfilter::Event(std::exchange(done.get(), nullptr));
  };
  return timeWork(enqueue, Launches::One, runs);
}

}  // namespace clf::client
