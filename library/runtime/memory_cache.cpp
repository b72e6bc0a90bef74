#include "runtime/memory_cache.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <tuple>
#include <utility>

#include "runtime/compiler.hpp"

namespace clf {
namespace {

struct Slot {
  Slot(cl::Context heldContext, cl::Device heldDevice)
      : context(std::move(heldContext)), device(std::move(heldDevice)) {}

  /// Held so that the handles in the slot's key cannot come to mean other objects.
  cl::Context context;
  cl::Device device;
  std::mutex building;
  cl::Program program;
};

class Slots {
 public:
  std::shared_ptr<Slot> find(const cl::Context& context, const cl::Device& device, const std::string& source) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(slots_, [](const auto& entry) { return entry.second.expired(); });
    std::weak_ptr<Slot>& known = slots_[{context(), device(), source}];
    std::shared_ptr<Slot> slot = known.lock();
    if (!slot) known = slot = std::make_shared<Slot>(context, device);
    return slot;
  }

 private:
  std::mutex mutex_;
  std::map<std::tuple<cl_context, cl_device_id, std::string>, std::weak_ptr<Slot>> slots_;
};

}  // namespace

SharedProgram acquireProgram(const cl::Context& context, const cl::Device& device, const Launch& launch) {
  static Slots& slots = *new Slots;  // Never destroyed, since other threads may outlive `main`.
  const std::shared_ptr<Slot> slot = slots.find(context, device, wholeSource(launch));
  const std::scoped_lock lock(slot->building);
  Origin origin = Origin::MemoryCache;
  if (slot->program() == nullptr) {
    BuiltProgram built = buildProgram(context, device, launch);
    slot->program = std::move(built.program);
    origin = built.origin;
  }
  return {std::shared_ptr<const cl::Program>(slot, &slot->program), origin};
}

std::vector<SharedProgram> acquirePrograms(const cl::Context& context, const cl::Device& device,
                                           const Schedule& schedule) {
  constexpr std::size_t mostBuilders = 8;
  const std::size_t prepared = schedule.preparations.size();
  std::vector<SharedProgram> programs(prepared + schedule.launches.size());
  std::atomic<std::size_t> next = 0;
  const auto build = [&] {
    for (std::size_t index = next++; index < programs.size(); index = next++) {
      programs[index] = acquireProgram(
          context, device, index < prepared ? schedule.preparations[index] : schedule.launches[index - prepared]);
    }
  };
  // CPU runtimes compile under one lock.
  const bool gains = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0;
  const std::size_t builders =
      gains ? std::min({mostBuilders, programs.size(), std::size_t{std::thread::hardware_concurrency()}}) : 1;
  std::vector<std::future<void>> others;
  while (others.size() + 1 < builders) others.push_back(std::async(std::launch::async, build));
  build();
  for (std::future<void>& other : others) other.get();
  return programs;
}

}  // namespace clf
