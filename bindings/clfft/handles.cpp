#include <map>
#include <utility>

#include "plan.hpp"
#include "statuses.hpp"

namespace clf::clfft {
namespace {

struct Handles {
  using Plans = std::map<clfftPlanHandle, std::shared_ptr<Plan>>;

  std::mutex mutex;
  Plans plans;
  clfftPlanHandle last = 0;

  Plans::iterator find(clfftPlanHandle handle) {
    const auto found = plans.find(handle);
    if (found == plans.end()) fail(refusal(CLFFT_INVALID_PLAN), "{} is not the handle of a live plan", handle);
    return found;
  }
};

Handles& handles() {
  // Never destroyed: programs destroy their plans in destructors of their own statics.
  static auto* const all = new Handles;
  return *all;
}

}  // namespace

clfftPlanHandle registerPlan(std::shared_ptr<Plan> plan) {
  const std::scoped_lock lock(handles().mutex);
  return handles().plans.emplace(++handles().last, std::move(plan)).first->first;
}

std::shared_ptr<Plan> livePlan(clfftPlanHandle handle) {
  const std::scoped_lock lock(handles().mutex);
  return handles().find(handle)->second;
}

// A plan may wait for its bake when it ends, so these two end them after the lock.

void unregisterPlan(clfftPlanHandle handle) {
  Handles::Plans::node_type ending;
  const std::scoped_lock lock(handles().mutex);
  ending = handles().plans.extract(handles().find(handle));
}

void unregisterAllPlans() {
  Handles::Plans ending;
  const std::scoped_lock lock(handles().mutex);
  ending.swap(handles().plans);
}

}  // namespace clf::clfft
