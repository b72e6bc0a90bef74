// The calls of the device pool.

#include "api/pooling.hpp"

#include "api/arguments.hpp"
#include "api/boundary.hpp"
#include "api/registry.hpp"

using namespace clf;

namespace {

auto& pools() {
  static auto& live = *new Registry<clfilterPool, DevicePool>(Status::InvalidParameter, "pool", "destroyed");
  return live;
}

auto& leases() {
  static auto& live = *new Registry<clfilterLease, Lease>(Status::InvalidParameter, "lease", "released");
  return live;
}

/// Checks the destination first, since the answer may be costly.
template <typename T, typename Question>
clfilterStatus askPool(clfilterPool pool, T* answer, std::string_view name, const Question& question) {
  return guarded([&] {
    T& destination = required(answer, name);
    destination = question(livePool(pool));
  });
}

}  // namespace

DevicePool clf::livePool(clfilterPool handle) { return *pools().get(handle); }

clfilterStatus clfilterCreatePool(cl_uint numDevices, const cl_device_id* devices, clfilterPool* pool) {
  return guarded([&] {
    clfilterPool& handle = required(pool, "pool");
    handle = pools().add(std::make_shared<DevicePool>(openclList(numDevices, devices, "devices", CL_INVALID_VALUE)));
  });
}

clfilterStatus clfilterDestroyPool(clfilterPool pool) {
  return guarded([&] { pools().remove(pool); });
}

clfilterStatus clfilterGetPoolDevices(clfilterPool pool, size_t capacity, cl_device_id* devices, size_t* count) {
  return guarded([&] { returnList<cl_device_id>(livePool(pool).devices(), capacity, devices, count); });
}

clfilterStatus clfilterGetPoolRanking(clfilterPool pool, size_t capacity, cl_device_id* devices, size_t* count) {
  return guarded([&] { returnList<cl_device_id>(livePool(pool).ranking(), capacity, devices, count); });
}

clfilterStatus clfilterGetPoolContext(clfilterPool pool, cl_device_id device, cl_context* context) {
  return askPool(pool, context, "context", [&](const DevicePool& live) { return live.context(device); });
}

clfilterStatus clfilterSetPoolEnabled(clfilterPool pool, cl_device_id device, cl_bool enabled) {
  return guarded([&] { livePool(pool).setEnabled(device, enabled != CL_FALSE); });
}

clfilterStatus clfilterGetPoolEnabled(clfilterPool pool, cl_device_id device, cl_bool* enabled) {
  return askPool(pool, enabled, "enabled", [&](const DevicePool& live) { return cl_bool{live.isEnabled(device)}; });
}

clfilterStatus clfilterSetPoolScore(clfilterPool pool, cl_device_id device, double score) {
  return guarded([&] { livePool(pool).setScore(device, score); });
}

clfilterStatus clfilterGetPoolScore(clfilterPool pool, cl_device_id device, double* score) {
  return askPool(pool, score, "score", [&](const DevicePool& live) { return live.score(device); });
}

clfilterStatus clfilterAcquireLease(clfilterPool pool, cl_device_id device, clfilterLease* lease,
                                    cl_command_queue* queue) {
  return askPool(pool, lease, "lease", [&](const DevicePool& live) {
    cl_command_queue& destination = required(queue, "queue");
    const auto granted = std::make_shared<Lease>(device == nullptr ? live.lease() : live.lease(device));
    destination = granted->queue();
    return leases().add(granted);
  });
}

clfilterStatus clfilterReleaseLease(clfilterLease lease) {
  return guarded([&] { leases().remove(lease); });
}
