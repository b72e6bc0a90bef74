// Times on the device's own clock. The queue must be in order and have CL_QUEUE_PROFILING_ENABLE.
#pragma once

#include <clfilter/clfilter.hpp>
#include <cstddef>
#include <functional>
#include <vector>

namespace clf::client {

inline constexpr int kDefaultRuns = 9;

enum class Launches { One, Several };

/// The median milliseconds of `runs` runs after a warm-up. `enqueue` returns the event of a run's last launch.
///
/// One launch is timed from its start to its end. The first of several has no event of ours, so the runs are queued
/// back to back and each is timed from the end of the one before. That adds one gap between launches, and never hides
/// any work.
[[nodiscard]] double timeWork(const std::function<clfilter::Event()>& enqueue, Launches launches,
                              int runs = kDefaultRuns);

/// The plan must be baked for the queue's device, or never baked.
[[nodiscard]] double timePlan(const clfilter::Plan& plan, cl_command_queue queue,
                              const std::vector<clfilter::Buffer>& inputs, const std::vector<clfilter::Buffer>& outputs,
                              int runs = kDefaultRuns);

/// A plain kernel that reads and writes so many bytes, 16 to a work-item, in buffers of its own.
[[nodiscard]] double timeCopy(cl_command_queue queue, std::size_t inputBytes, std::size_t outputBytes,
                              int runs = kDefaultRuns);

}  // namespace clf::client
