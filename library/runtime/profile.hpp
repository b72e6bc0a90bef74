#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "clfilter/clfilter.h"
#include "runtime/opencl.hpp"

namespace clf {

/// A pass as a profile knows it. Passes with the same program on the same device count as one kernel.
struct ProfiledKernel {
  cl::Device device;
  std::size_t program = 0;  ///< A hash of its source.
  cl_uint pass = 0;
  std::string name;
};

/// The times of launches, by the devices' clocks. Safe from many threads, and never waits for a device.
class Profile {
 public:
  /// The event must come from a queue with profiling.
  void add(const ProfiledKernel& kernel, cl::Event launch);

  /// Of the launches that have finished, in the order of each kernel's first launch.
  [[nodiscard]] std::vector<clfilterKernelTimes> times();
  /// Also forgets the launches in flight.
  void reset();

  /// The events that it holds: never many more than twice the most launches that were in flight at once.
  [[nodiscard]] std::size_t heldEvents();

 private:
  struct Row {
    cl::Device device;  ///< Retained, so that its handle is not reused.
    clfilterKernelTimes times{};
  };
  struct Launched {
    std::size_t row = 0;
    cl::Event event;
  };

  /// Counts and drops the launches that have ended. Needs the lock.
  void collect();

  std::mutex mutex_;
  std::vector<Row> rows_;
  std::map<std::pair<cl_device_id, std::size_t>, std::size_t> rowOf_;
  std::vector<Launched> launched_;
  std::size_t leftByCollect_ = 0;
};

}  // namespace clf
