#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "distributed/device_worker.hpp"
#include "distributed/slab_plan.hpp"
#include "runtime/enqueue_checks.hpp"

namespace clf {

/// A plan across the ranks that is made once and run many times, on slabs in device memory. It needs exclusive use.
class ResidentPlan {
 public:
  /// Checks this rank's arguments. `axes` and `slabs` are those of the inputs, and then of the outputs.
  ResidentPlan(std::shared_ptr<Transport> transport, const Plan& plan, cl_command_queue queue, std::vector<Dim> axes,
               std::span<const clfilterSlab> slabs);

  [[nodiscard]] Transport& transport() const { return *transport_; }

  /// Collective, and once before all runs.
  void bake();
  /// Checks this rank's buffers, and takes them for the next run.
  void bind(std::span<const clfilterBuffer> inputs, std::span<const clfilterBuffer> outputs);
  /// Collective.
  void run() { plan_->run(); }
  void setConstant(std::string_view name, double value);

 private:
  std::shared_ptr<Transport> transport_;
  Recipe recipe_;
  std::vector<Dim> axes_;
  std::vector<Interval> slices_;
  std::unique_ptr<EnqueueChecks> checks_;
  std::unique_ptr<DeviceWorker> worker_;
  std::unique_ptr<SlabPlan> plan_;
};

}  // namespace clf
