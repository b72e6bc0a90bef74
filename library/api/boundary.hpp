#pragma once

#include <memory>
#include <utility>

#include "clfilter/clfilter.h"
#include "runtime/last_error.hpp"
#include "runtime/plan.hpp"

namespace clf {

[[nodiscard]] clfilterPlan registerPlan(std::shared_ptr<Plan> plan);

/// Both fail with InvalidPlan for a handle that is not live.
[[nodiscard]] std::shared_ptr<Plan> livePlan(clfilterPlan handle);
void unregisterPlan(clfilterPlan handle);

template <typename Body>
[[nodiscard]] clfilterStatus withPlan(clfilterPlan handle, const Body& body) noexcept {
  return guarded([&] { body(*livePlan(handle)); });
}

}  // namespace clf
