#pragma once

#include <memory>
#include <utility>

#include "clfilter/clfilter.h"
#include "runtime/plan.hpp"

namespace clf {

/// Keeps the message of the exception being handled as this thread's last error, and returns its status.
[[nodiscard]] clfilterStatus recordFailure() noexcept;

[[nodiscard]] const char* lastError() noexcept;

/// Runs the body of a C function.
template <typename Body>
[[nodiscard]] clfilterStatus guarded(const Body& body) noexcept {
  try {
    body();
    return CLFILTER_SUCCESS;
  } catch (...) {
    return recordFailure();
  }
}

[[nodiscard]] clfilterPlan registerPlan(std::shared_ptr<Plan> plan);

/// Both fail with InvalidPlan for a handle that is not live.
[[nodiscard]] std::shared_ptr<Plan> livePlan(clfilterPlan handle);
void unregisterPlan(clfilterPlan handle);

template <typename Body>
[[nodiscard]] clfilterStatus withPlan(clfilterPlan handle, const Body& body) noexcept {
  return guarded([&] { body(*livePlan(handle)); });
}

}  // namespace clf
