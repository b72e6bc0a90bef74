#include "runtime/profile.hpp"

#include <algorithm>

namespace clf {
namespace {

void countLaunch(clfilterKernelTimes& times, const cl::Event& event) {
  const cl_ulong start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  const cl_ulong end = std::max(event.getProfilingInfo<CL_PROFILING_COMMAND_END>(), start);
  const double milliseconds = static_cast<double>(end - start) * 1e-6;
  times.minMs = times.count == 0 ? milliseconds : std::min(times.minMs, milliseconds);
  times.maxMs = std::max(times.maxMs, milliseconds);
  times.meanMs += (milliseconds - times.meanMs) / static_cast<double>(++times.count);
}

}  // namespace

void Profile::add(const ProfiledKernel& kernel, cl::Event launch) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, isNew] = rowOf_.try_emplace({kernel.device(), kernel.program}, rows_.size());
  if (isNew) {
    clfilterKernelTimes& times = rows_.emplace_back(Row{kernel.device}).times;
    times.device = kernel.device();
    times.pass = kernel.pass;
    kernel.name.copy(times.kernel, sizeof(times.kernel) - 1);
  }
  // Looking only when the list has doubled keeps the cost of a launch constant, however many are stuck in a queue.
  if (launched_.size() >= 2 * leftByCollect_ + 16) collect();
  launched_.push_back({entry->second, std::move(launch)});
}

void Profile::collect() {
  std::erase_if(launched_, [&](const Launched& launch) {
    try {
      const cl_int status = launch.event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
      if (status == CL_COMPLETE) countLaunch(rows_[launch.row].times, launch.event);
      return status <= CL_COMPLETE;
    } catch (const cl::Error&) {
      return true;  // A launch that failed has no time. Its own transform reports that, not the one that comes by here.
    }
  });
  leftByCollect_ = launched_.size();
}

std::vector<clfilterKernelTimes> Profile::times() {
  const std::scoped_lock lock(mutex_);
  collect();
  std::vector<clfilterKernelTimes> counted;
  for (const Row& row : rows_) {
    if (row.times.count > 0) counted.push_back(row.times);
  }
  return counted;
}

void Profile::reset() {
  const std::scoped_lock lock(mutex_);
  rows_.clear();
  rowOf_.clear();
  launched_.clear();
  leftByCollect_ = 0;
}

std::size_t Profile::heldEvents() {
  const std::scoped_lock lock(mutex_);
  return launched_.size();
}

}  // namespace clf
