#include "api/boundary.hpp"

#include <array>
#include <cstdint>
#include <mutex>
#include <new>
#include <string_view>
#include <unordered_map>

#include "runtime/opencl.hpp"
#include "runtime/status.hpp"

namespace clf {
namespace {

/// An array needs neither memory to report that there is none, nor a destructor that could run before a late call.
thread_local std::array<char, 16384> lastMessage{};

clfilterStatus record(clfilterStatus status, std::string_view message) {
  lastMessage[message.copy(lastMessage.data(), lastMessage.size() - 1)] = '\0';
  return status;
}

void rethrowAsOurs() {
  try {
    throw;
  } catch (const cl::Error& error) {
    failCall(error.err(), error.what());
  }
}

struct Registry {
  std::mutex mutex;
  std::uintptr_t issued = 0;
  std::unordered_map<clfilterPlan, std::shared_ptr<Plan>> plans;

  /// Needs the mutex.
  auto find(clfilterPlan handle) {
    const auto entry = plans.find(handle);
    if (entry == plans.end()) {
      fail(Status::InvalidPlan, "the plan {}", handle == nullptr ? "is NULL" : "was destroyed, or never created");
    }
    return entry;
  }
};

/// Never destroyed: a driver may be gone by the time static destructors run.
Registry& registry() {
  static Registry& instance = *new Registry;
  return instance;
}

}  // namespace

clfilterStatus recordFailure() noexcept {
  try {
    rethrowAsOurs();
  } catch (const Error& error) {
    return record(static_cast<clfilterStatus>(error.status()), error.what());
  } catch (const std::bad_alloc&) {
    return record(CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return record(CLFILTER_INTERNAL_ERROR, error.what());
  } catch (...) {
    record(CLFILTER_INTERNAL_ERROR, "an exception of unknown type");
  }
  return CLFILTER_INTERNAL_ERROR;
}

const char* lastError() noexcept { return lastMessage.data(); }

clfilterPlan registerPlan(std::shared_ptr<Plan> plan) {
  Registry& live = registry();
  const std::scoped_lock lock(live.mutex);
  // A serial number rather than an address, so that a destroyed handle never comes to mean another plan.
  auto* handle = reinterpret_cast<clfilterPlan>(++live.issued);  // NOLINT(performance-no-int-to-ptr)
  live.plans.emplace(handle, std::move(plan));
  return handle;
}

std::shared_ptr<Plan> livePlan(clfilterPlan handle) {
  Registry& live = registry();
  const std::scoped_lock lock(live.mutex);
  return live.find(handle)->second;
}

void unregisterPlan(clfilterPlan handle) {
  Registry& live = registry();
  std::unique_lock lock(live.mutex);
  const auto entry = live.plans.extract(live.find(handle));
  lock.unlock();  // Releasing the plan's objects may take the driver a while.
}

}  // namespace clf
