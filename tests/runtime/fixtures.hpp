#pragma once

#include <gmock/gmock.h>

#include <clfilter/clfilter.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "support/device.hpp"

// Two plans serve nearly all tests of the runtime, so that they compile few kernels.

namespace clf::test {

using Floats = std::vector<float>;

inline const Floats ramp{1, 2, 3, 4, 5};
inline const Floats rampSums{3, 6, 9, 12, 9};
inline const Floats poison(5, -77);

/// Turns `ramp` into `rampSums`, in one pass. Its input is value 0 and its stage value 1.
[[nodiscard]] clfilter::Plan sumPlan(cl_context context = testDevice().context());
[[nodiscard]] Floats run(const clfilter::Plan& plan, cl_command_queue queue = testDevice().queue(),
                         const Floats& input = ramp);

/// A 3-D gaussian in two stages, so that every device needs scratch. It leaves a flat volume as it is.
[[nodiscard]] clfilter::Plan volumePlan(cl_context context = testDevice().context());
[[nodiscard]] Floats flatVolume(float level);
[[nodiscard]] bool isFlat(const Floats& volume, float level);

/// Where the plan's first program came from, such as "disk cache".
[[nodiscard]] std::string origin(const clfilter::Plan& plan, cl_device_id device = testDevice().id());

/// A call of the C interface returned this status, and left a message with these words.
[[nodiscard]] testing::AssertionResult refused(clfilterStatus actual, clfilterStatus status, const std::string& words);
/// The same for a call that throws.
[[nodiscard]] testing::AssertionResult refused(const std::function<void()>& call, clfilterStatus status,
                                               const std::string& words);

/// An enqueue through the C interface with one input and one output.
[[nodiscard]] clfilterStatus enqueue(const clfilter::Plan& plan, cl_command_queue queue, const clfilter::Buffer& input,
                                     const clfilter::Buffer& output, cl_mem scratch = nullptr);

/// Runs `body(index)` on that many threads, released together.
void inThreads(int count, const std::function<void(int)>& body);

using Context = std::shared_ptr<_cl_context>;
using Queue = std::shared_ptr<_cl_command_queue>;
using Memory = std::shared_ptr<_cl_mem>;

[[nodiscard]] Context makeContext(const std::vector<cl_device_id>& devices);
[[nodiscard]] Queue makeQueue(cl_context context = testDevice().context(), cl_device_id device = testDevice().id(),
                              cl_command_queue_properties properties = 0);
/// Out of order where the device allows it.
[[nodiscard]] Queue makeUnorderedQueue();
[[nodiscard]] Memory makeMemory(cl_mem_flags flags, std::size_t bytes, void* host = nullptr);

/// A user event that holds work back, at the latest until the end of the scope.
class Gate {
 public:
  explicit Gate(cl_context context = testDevice().context());
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() { open(); }

  [[nodiscard]] cl_event get() const { return event_.get(); }
  void open(cl_int status = CL_COMPLETE) const { clSetUserEventStatus(get(), status); }

 private:
  clfilter::Event event_;
};

}  // namespace clf::test
