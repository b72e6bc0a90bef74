#pragma once

#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "properties.hpp"
#include "request.hpp"

namespace clf::clfft {

class BakedPlan;

/// Properties, and the bake of them if there is one. Safe from many threads.
class Plan {
 public:
  Plan(cl_context context, Properties properties);
  /// Waits for a bake in the background, which must not go on while the process ends.
  ~Plan();

  [[nodiscard]] cl_context context() const { return context_(); }
  [[nodiscard]] Properties properties() const;
  /// A setter that throws changes nothing.
  void change(const std::function<void(Properties&)>& setter);

  /// With `notify`, another thread bakes and then calls that.
  void bake(std::span<const cl_command_queue> queues, std::function<void()> notify);
  [[nodiscard]] std::size_t temporaryBytes() const;
  void enqueue(const Request& request);

 private:
  using Bake = std::shared_future<std::shared_ptr<BakedPlan>>;

  /// Fails with DeviceMismatch for a queue of another context.
  [[nodiscard]] cl_device_id deviceOf(cl_command_queue queue) const;
  // These need the lock.
  [[nodiscard]] bool isBakedFor(const std::vector<cl::Device>& devices) const;
  void bakeNow(std::vector<cl::Device> devices);
  void replaceBake(Bake bake, std::vector<cl::Device> devices);

  const cl::Context context_;
  mutable std::mutex mutex_;
  Properties properties_;
  Bake bake_;
  std::vector<cl::Device> devices_;  ///< Those of the bake.
};

// The live plans. A handle is never given out twice.

[[nodiscard]] clfftPlanHandle registerPlan(std::shared_ptr<Plan> plan);
/// Both fail with CLFFT_INVALID_PLAN for a handle that is not live.
[[nodiscard]] std::shared_ptr<Plan> livePlan(clfftPlanHandle handle);
void unregisterPlan(clfftPlanHandle handle);
void unregisterAllPlans();

}  // namespace clf::clfft
