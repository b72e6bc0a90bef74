#include "distributed/resident_plan.hpp"

#include <utility>

#include "base/names.hpp"
#include "runtime/device.hpp"
#include "runtime/status.hpp"

namespace clf {
namespace {

void checkResidentQueue(const Plan& plan, cl_command_queue queue) {
  const QueueFacts facts = queueFacts(queue);
  if (facts.context != plan.context())
    fail(Status::ContextMismatch, "the queue belongs to another context than the plan");
  if (facts.outOfOrder) fail(openclError(CL_INVALID_COMMAND_QUEUE), "the queue must run its commands in order");
  if (plan.profile() && !facts.profiling) {
    fail(openclError(CL_PROFILING_INFO_NOT_AVAILABLE),
         R"(the plan option "profile" is on, which needs a queue made with CL_QUEUE_PROFILING_ENABLE)");
  }
}

}  // namespace

ResidentPlan::ResidentPlan(std::shared_ptr<Transport> transport, const Plan& plan, cl_command_queue queue,
                           std::vector<Dim> axes, std::span<const clfilterSlab> slabs)
    : transport_(std::move(transport)), recipe_(plan.recipe()), axes_(std::move(axes)) {
  checkResidentQueue(plan, queue);
  const Graph& graph = recipe_.graph;
  std::vector<Layout> layouts;
  std::vector<BufferNeed> inputs, outputs;
  for (std::size_t array = 0; array < slabs.size(); ++array) {
    const std::string role = givenRole(graph, array);
    Layout& layout = layouts.emplace_back(givenLayout(graph, array));
    const std::int64_t count = slices_.emplace_back(checkedSlices(slabs[array], layout, axes_[array], role)).size();
    if (count > 0) layout = slabLayout(layout, axes_[array], count, role);
    const bool isInput = array < graph.inputs().size();
    BufferNeed& need = (isInput ? inputs : outputs).emplace_back(count > 0 ? needOf(layout) : BufferNeed{});
    if (!isInput) need.inPlaceOver = graph.outputs()[outputs.size() - 1].inPlaceOver;
  }
  checks_ = std::make_unique<EnqueueChecks>(plan.context(), std::move(inputs), std::move(outputs));
  worker_ = std::make_unique<DeviceWorker>(queue, std::move(layouts), plan.profile());
}

void ResidentPlan::bake() {
  const std::vector<Placement> given = gatherPlacements(*transport_, recipe_.graph, axes_, slices_);
  plan_ = std::make_unique<SlabPlan>(*transport_, *worker_, recipe_, given, SlabPlan::Spectra::Always);
}

void ResidentPlan::bind(std::span<const clfilterBuffer> inputs, std::span<const clfilterBuffer> outputs) {
  checks_->check({.inputs = inputs, .outputs = outputs, .waitEvents = {}});
  worker_->bind(inputs, outputs);
}

void ResidentPlan::setConstant(std::string_view name, double value) {
  const PlanConstants& constants = recipe_.graph.constants();
  if (constants.shapesPlan(constants.indexOf(name)))
    reject("a parameter uses the constant {}, so another value needs a new plan across the ranks", quoted(name));
  worker_->setConstant(name, value);
}

}  // namespace clf
