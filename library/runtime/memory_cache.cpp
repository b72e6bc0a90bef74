#include "runtime/memory_cache.hpp"

#include <map>
#include <mutex>
#include <string>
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
  std::size_t sourceHash = 0;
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
  const std::string source = wholeSource(launch);
  const std::shared_ptr<Slot> slot = slots.find(context, device, source);
  const std::scoped_lock lock(slot->building);
  Origin origin = Origin::MemoryCache;
  if (slot->program() == nullptr) {
    BuiltProgram built = buildProgram(context, device, launch);
    slot->program = std::move(built.program);
    slot->sourceHash = std::hash<std::string>()(source);
    origin = built.origin;
  }
  return {std::shared_ptr<const cl::Program>(slot, &slot->program), origin, slot->sourceHash};
}

std::vector<SharedProgram> acquirePrograms(const cl::Context& context, const cl::Device& device,
                                           const Schedule& schedule) {
  std::vector<SharedProgram> programs;
  for (const std::vector<Launch>* launches : {&schedule.preparations, &schedule.launches}) {
    for (const Launch& launch : *launches) programs.push_back(acquireProgram(context, device, launch));
  }
  return programs;
}

}  // namespace clf
