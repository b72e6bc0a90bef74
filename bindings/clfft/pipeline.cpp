#include "pipeline.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <initializer_list>
#include <mutex>
#include <string>
#include <vector>

#include "api/private_accessors.hpp"
#include "callback_code.hpp"
#include "codegen/accessors.hpp"
#include "statuses.hpp"

namespace clf::clfft {
namespace {

/// A plan keeps its programs in clfilter's memory cache. It holds tables, but no scratch.
struct LatestPlans {
  static constexpr std::size_t most = 32;
  std::mutex mutex;
  std::deque<std::shared_ptr<clfilterPlan_>> plans;
};

LatestPlans& latestPlans() {
  // Never destroyed: the driver may be gone by then.
  static auto* const latest = new LatestPlans;
  return *latest;
}

void keepAmongLatest(const std::shared_ptr<clfilterPlan_>& plan) {
  LatestPlans& latest = latestPlans();
  const std::scoped_lock lock(latest.mutex);
  latest.plans.push_back(plan);
  if (latest.plans.size() > LatestPlans::most) latest.plans.pop_front();
}

clfilterValue addStage(clfilterPlan plan, const char* filter, std::span<const clfilterValue> inputs,
                       std::span<const clfilterParameter> parameters) {
  clfilterValue result = 0;
  check(clfilterAddStage(plan, filter, static_cast<cl_uint>(inputs.size()), inputs.data(),
                         static_cast<cl_uint>(parameters.size()), parameters.data(), &result));
  return result;
}

clfilterValue addFormula(clfilterPlan plan, const char* formula, std::span<const clfilterValue> inputs) {
  return addStage(plan, "expr", inputs, std::array{clfilterParameter{"f", 0, nullptr, formula}});
}

/// The transform's own norms give the usual scales. Any other is a formula.
clfilterValue addScaledTransform(clfilterPlan plan, const Problem& problem, bool forward, clfilterValue signal) {
  const Operand& whole = forward ? problem.input : problem.output;
  const double scale = forward ? problem.forwardScale : problem.backwardScale;
  const double reciprocal = 1 / static_cast<double>(whole.lengths[0] * whole.lengths[1] * whole.lengths[2]);
  const bool divides =
      whole.isDouble ? scale == reciprocal : static_cast<float>(scale) == static_cast<float>(reciprocal);
  const auto size = static_cast<double>(whole.lengths[0]);
  std::vector<clfilterParameter> parameters{{"norm", 0, nullptr, divides == forward ? "forward" : "backward"}};
  if (problem.output.isReal) parameters.push_back({"size", 1, &size, nullptr});
  const char* const filter = whole.isReal ? (forward ? "rfft" : "irfft") : (forward ? "fft" : "ifft");
  const clfilterValue result = addStage(plan, filter, {&signal, 1}, parameters);
  if (divides || scale == 1) return result;
  const std::array<clfilterParameter, 2> scaling{{{"f", 0, nullptr, "gain * a"}, {"gain", 1, &scale, nullptr}}};
  return addStage(plan, "expr", {&result, 1}, scaling);
}

void describe(clfilterPlan plan, const Problem& problem, clfftDirection direction) {
  const clfilterLayout from = problem.input.layout(), to = problem.output.layout();
  std::vector<clfilterValue> inputs(problem.input.arrays());
  for (clfilterValue& input : inputs) check(clfilterAddInput(plan, &from, &input));
  const clfilterValue signal = inputs.size() == 2 ? addFormula(plan, "complex(a, b)", inputs) : inputs.front();
  const clfilterValue result = addScaledTransform(plan, problem, direction == CLFFT_FORWARD, signal);
  for (cl_uint output = 0; output < problem.output.arrays(); ++output) {
    const char* const part = output == 0 ? "real(a)" : "imag(a)";
    check(clfilterAddOutput(plan, problem.output.arrays() == 2 ? addFormula(plan, part, {&result, 1}) : result, &to));
    if (problem.inPlace) check(clfilterSetInPlace(plan, output, output == 0 ? inputs.front() : inputs.back()));
  }
  const auto accessor = [](const Operand& operand) { return operand.callback ? accessorCode(operand) : std::string(); };
  check(clfilterPrivateSetAccessors(plan, accessor(problem.input).c_str(), accessor(problem.output).c_str()));
}

cl_mem userDataOf(const Operand& operand) { return operand.callback ? operand.callback->userData() : nullptr; }

}  // namespace

Pipeline::Pipeline(const Problem& problem, clfftDirection direction, cl_context context,
                   std::span<const cl::Device> devices)
    : input_(problem.input), output_(problem.output) {
  clfilterPlan plan = nullptr;
  check(clfilterCreatePlan(context, &plan));
  plan_.reset(plan, clfilterDestroyPlan);
  describe(plan, problem, direction);
  std::vector<cl_device_id> handles(devices.size());
  std::ranges::transform(devices, handles.begin(), &cl::Device::get);
  check(clfilterBakePlanForDevices(plan, static_cast<cl_uint>(handles.size()), handles.data()));
  keepAmongLatest(plan_);
}

std::size_t Pipeline::scratchBytes(cl_device_id device) const {
  std::size_t bytes = 0;
  check(clfilterGetScratchSize(plan_.get(), device, &bytes));
  return bytes;
}

void Pipeline::enqueue(cl_command_queue queue, const Place& input, const Place& output, cl_mem scratch,
                       std::span<const cl_event> waitEvents, cl_event* done) const {
  std::array<clfilterBuffer, 2 + Accessors::furtherBuffers> inputs{};
  cl_uint count = 0;
  for (; count < input_.arrays(); ++count) inputs[count] = {input.planes[count], input.offset};
  if (input_.callback || output_.callback) {
    for (cl_mem further : {input.planes[1], userDataOf(input_), output.planes[1], userDataOf(output_)})
      inputs[count++].memory = further;
  }
  const std::array<clfilterBuffer, 2> outputs{{{output.planes[0], output.offset}, {output.planes[1], output.offset}}};
  check(clfilterEnqueueTransform(plan_.get(), queue, count, inputs.data(), output_.arrays(), outputs.data(), scratch,
                                 static_cast<cl_uint>(waitEvents.size()),
                                 waitEvents.empty() ? nullptr : waitEvents.data(), done));
}

void Pipeline::releaseLatest() {
  const std::scoped_lock lock(latestPlans().mutex);
  latestPlans().plans.clear();
}

}  // namespace clf::clfft
