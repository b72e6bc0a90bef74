#pragma once

#include <memory>
#include <utility>

#include "clfilter/clfilter.h"
#include "plan/plan.hpp"
#include "runtime/last_error.hpp"

namespace clf {

[[nodiscard]] clfilterPlan registerPlan(std::shared_ptr<Plan> plan);

/// Both fail with InvalidPlan for a handle that is not live, except that NULL may be unregistered.
[[nodiscard]] std::shared_ptr<Plan> livePlan(clfilterPlan handle);
void unregisterPlan(clfilterPlan handle);

template <typename Body>
[[nodiscard]] clfilterStatus withPlan(clfilterPlan handle, const Body& body) noexcept {
  return guarded([&] { body(*livePlan(handle)); });
}

}  // namespace clf
