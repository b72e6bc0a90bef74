#include "api/collective.hpp"

#include <optional>

#include "api/arguments.hpp"
#include "api/boundary.hpp"
#include "api/host_arguments.hpp"
#include "api/pooling.hpp"
#include "api/registry.hpp"
#include "base/names.hpp"
#include "distributed/agreement.hpp"
#include "distributed/device_choice.hpp"
#include "distributed/resident_plan.hpp"
#include "distributed/slab_run.hpp"

using namespace clf;

namespace {

/// A bad argument on one rank must not leave the others waiting, so the ranks check theirs together.
template <typename Body>
clfilterStatus collective(Transport& transport, const std::function<void()>& checkArguments, const Body& body) {
  return guarded([&] {
    transport.open();
    withAlarm(transport, [&] {
      together(transport, checkArguments);
      body();
    });
  });
}

Dim axisArgument(char axis) {
  const auto* dim = std::ranges::find(cuttableDims, axis, dimName);
  if (dim == cuttableDims.end()) reject("the axis is 'b', 'z', 'y' or 'x', not {}", quoted({&axis, 1}));
  return *dim;
}

std::vector<Dim> axesArgument(const char* axes, std::size_t arrays) {
  const std::string_view letters = textArgument(axes, "axes");
  if (letters.size() != 1 && letters.size() != arrays)
    reject("`axes` has {} letters; give one for all arrays, or one for each of the {}", letters.size(), arrays);
  std::vector<Dim> dims;
  while (dims.size() < arrays) dims.push_back(axisArgument(letters[dims.size() % letters.size()]));
  return dims;
}

auto& residentPlans() {
  static auto& live = *new Registry<clfilterMpiPlan, ResidentPlan>(Status::InvalidPlan, "MPI plan", "destroyed");
  return live;
}

void takeSlabs(SlabRun& run, std::span<const clfilterSlab> inputs, std::span<const clfilterSlab> outputs) {
  const Graph& graph = run.recipe.graph;
  checkArrayCounts(graph, inputs.size(), outputs.size());
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    run.inputs.push_back(
        Slab::checked(inputs[k], graph.valueLayout(graph.inputs()[k]), run.axis, fmt::format("input {}", k)));
  }
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    run.outputs.push_back(Slab::checked(outputs[k], graph.outputLayout(k), run.axis, fmt::format("output {}", k)));
  }
}

}  // namespace

clfilterStatus clfilterPrivateChooseDevice(Transport& transport, clfilterPool pool, cl_device_id* device) {
  std::optional<DevicePool> live;
  const auto checkArguments = [&] {
    static_cast<void>(required(device, "device"));
    live = livePool(pool);
  };
  return collective(transport, checkArguments, [&] { *device = chooseRankDevice(transport, *live); });
}

clfilterStatus clfilterPrivateRun(Transport& transport, clfilterPlan plan, clfilterPool pool, char axis,
                                  cl_uint numInputs, const clfilterSlab* inputs, cl_uint numOutputs,
                                  const clfilterSlab* outputs, size_t memory) {
  std::shared_ptr<Plan> live;
  std::optional<RunDevices> devices;
  std::optional<SlabRun> run;
  const auto checkArguments = [&] {
    live = livePlan(plan);
    run.emplace(SlabRun{.recipe = live->recipe(),
                        .axis = axisArgument(axis),
                        .budget = budgetArgument(memory),
                        .profile = live->profile().get()});
    takeSlabs(*run, listArgument(numInputs, inputs, "inputs"), listArgument(numOutputs, outputs, "outputs"));
    run->devices = devices.emplace(*live, pool).devices;
  };
  return collective(transport, checkArguments, [&] { runOnSlabs(transport, std::move(*run)); });
}

clfilterStatus clfilterPrivateAgree(Transport& transport, clfilterStatus status, const char* message) {
  const auto report = [&] {
    if (status != CLFILTER_SUCCESS)
      throw Error(static_cast<Status>(status), message != nullptr ? message : lastError());
  };
  return collective(transport, report, [] {});
}

clfilterStatus clfilterPrivateCreatePlan(const std::function<std::shared_ptr<Transport>()>& makeTransport,
                                         clfilterPlan plan, cl_command_queue queue, const char* axes, cl_uint numInputs,
                                         const clfilterSlab* inputs, cl_uint numOutputs, const clfilterSlab* outputs,
                                         clfilterMpiPlan* created) {
  std::shared_ptr<Transport> transport;
  if (const clfilterStatus status = guarded([&] { transport = makeTransport(); })) return status;
  std::shared_ptr<ResidentPlan> resident;
  const auto checkArguments = [&] {
    required(created, "created") = nullptr;
    const std::shared_ptr<Plan> live = livePlan(plan);
    const auto from = listArgument(numInputs, inputs, "inputs"), to = listArgument(numOutputs, outputs, "outputs");
    checkArrayCounts(live->recipe().graph, from.size(), to.size());
    std::vector<clfilterSlab> slabs(from.begin(), from.end());
    slabs.insert(slabs.end(), to.begin(), to.end());
    resident = std::make_shared<ResidentPlan>(transport, *live, queue, axesArgument(axes, slabs.size()), slabs);
  };
  return collective(*transport, checkArguments, [&] {
    resident->bake();
    *created = residentPlans().add(resident);
  });
}

clfilterStatus clfilterPrivateExecute(clfilterMpiPlan plan, cl_uint numInputs, const clfilterBuffer* inputs,
                                      cl_uint numOutputs, const clfilterBuffer* outputs) {
  std::shared_ptr<ResidentPlan> live;
  if (const clfilterStatus status = guarded([&] { live = residentPlans().get(plan); })) return status;
  const auto checkArguments = [&] {
    live->bind(listArgument(numInputs, inputs, "inputs"), listArgument(numOutputs, outputs, "outputs"));
  };
  return collective(live->transport(), checkArguments, [&] { live->run(); });
}

clfilterStatus clfilterPrivateSetConstant(clfilterMpiPlan plan, const char* name, double value) {
  return guarded([&] { residentPlans().get(plan)->setConstant(textArgument(name, "name"), value); });
}

clfilterStatus clfilterPrivateDestroyPlan(clfilterMpiPlan plan) {
  return guarded([&] { residentPlans().remove(plan); });
}
