#include "waiting.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "drivers.hpp"
#include "module.hpp"

namespace clf::python {

void handleSignals() {
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

void awaitEvent(cl_event event) {
  using namespace std::chrono_literals;
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  for (Clock::time_point handled = start;;) {
    const auto status = queried<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status == CL_COMPLETE) return;
    if (status < 0) check(status, "the work on the device");
    const Clock::time_point now = Clock::now();
    if (now - handled > 50ms) {
      handleSignals();
      handled = now;
    }
    // The shortest sleep takes some 60 us. Later ones add under a percent to the wait.
    if (now - start < 200us) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<Clock::duration>((now - start) / 128, 2ms));
    }
  }
}

}  // namespace clf::python
