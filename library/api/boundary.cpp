#include "api/boundary.hpp"

#include "api/registry.hpp"

namespace clf {
namespace {

auto& plans() {
  static auto& live = *new Registry<clfilterPlan, Plan>(Status::InvalidPlan, "plan", "destroyed");
  return live;
}

}  // namespace

clfilterPlan registerPlan(std::shared_ptr<Plan> plan) { return plans().add(std::move(plan)); }

std::shared_ptr<Plan> livePlan(clfilterPlan handle) { return plans().get(handle); }

void unregisterPlan(clfilterPlan handle) { plans().remove(handle); }

}  // namespace clf
