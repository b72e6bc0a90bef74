#include "runtime/memory_cache.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "runtime/compiler.hpp"
#include "runtime/quirks.hpp"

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

/// The calling thread takes part. After a failure no further task begins, and the lowest task's failure is thrown, as a
/// single thread would throw it.
void sideBySide(std::size_t tasks, std::size_t threads, const std::function<void(std::size_t)>& run) {
  std::vector<std::exception_ptr> failures(tasks);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t task = next++; task < tasks; task = next++) {
      try {
        run(task);
      } catch (...) {
        failures[task] = std::current_exception();
        next = tasks;
      }
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min(tasks, threads)) others.push_back(std::async(work));
  work();
  for (std::future<void>& other : others) other.get();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

SharedProgram acquireProgram(const cl::Context& context, const cl::Device& device, const Launch& launch,
                             const std::string& source) {
  static Slots& slots = *new Slots;  // Never destroyed, since other threads may outlive `main`.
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

}  // namespace

std::vector<SharedProgram> acquirePrograms(const cl::Context& context, const cl::Device& device,
                                           const Schedule& schedule) {
  std::vector<const Launch*> launches;
  for (const std::vector<Launch>* list : {&schedule.preparations, &schedule.launches}) {
    for (const Launch& launch : *list) launches.push_back(&launch);
  }
  // The first launch with each source builds it, so that the origins do not depend on which thread is quicker.
  std::vector<std::string> sources(launches.size());
  std::vector<std::size_t> builders;
  std::set<std::string_view> distinct;
  for (std::size_t index = 0; index < launches.size(); ++index) {
    sources[index] = wholeSource(*launches[index]);
    if (distinct.insert(sources[index]).second) builders.push_back(index);
  }
  std::vector<SharedProgram> programs(launches.size());
  const auto acquire = [&](std::size_t index) {
    programs[index] = acquireProgram(context, device, *launches[index], sources[index]);
  };
  sideBySide(builders.size(), compilerThreads(toolchainOf(device())),
             [&](std::size_t builder) { acquire(builders[builder]); });
  for (std::size_t index = 0; index < launches.size(); ++index) {
    if (!programs[index].program) acquire(index);
  }
  return programs;
}

}  // namespace clf
