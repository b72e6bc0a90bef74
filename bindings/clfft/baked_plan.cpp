#include "baked_plan.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "callback_code.hpp"
#include "runtime/status.hpp"
#include "statuses.hpp"

namespace clf::clfft {
namespace {

std::size_t aligned(std::size_t bytes) {
  constexpr std::size_t alignment = 256;
  return (bytes + alignment - 1) / alignment * alignment;
}

Planes planesOf(const Operand& operand, const cl_mem* buffers, std::string_view role) {
  if (buffers == nullptr) fail(refusal(CLFFT_INVALID_MEM_OBJECT), "the list of {} buffers is NULL", role);
  return {buffers[0], operand.isPlanar ? buffers[1] : nullptr};
}

bool isOutOfOrder(cl_command_queue queue) {
  const auto properties =
      query<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, "clGetCommandQueueInfo");
  return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

}  // namespace

BakedPlan::BakedPlan(const Problem& problem, cl::Context context, std::vector<cl::Device> devices)
    : context_(std::move(context)), devices_(std::move(devices)), whole_(problem), piped_(problem) {
  if (problem.input.elements() == 0) return;
  if (piped_.input.callback && !mayFuse(piped_.input)) stage(piped_.input, before_);
  if (piped_.output.callback && !mayFuse(piped_.output)) stage(piped_.output, after_);
  bakePipelines();
  for (const auto& [direction, pipeline] : pipelines_) {
    for (const cl::Device& device : devices_)
      temporaryBytes_ = std::max(temporaryBytes_, pipeline.scratchBytes(device()));
  }
  const auto append = [&](const Operand& operand) {
    const std::size_t offset = aligned(temporaryBytes_);
    temporaryBytes_ = offset + operand.packedBytes();
    return offset;
  };
  if (before_) packedInput_ = append(piped_.input);
  if (after_) packedOutput_ = append(piped_.output);
  pool_.emplace(context_, temporaryBytes_);
}

void BakedPlan::bakePipelines() {
  while (true) {
    try {
      for (const clfftDirection each : {whole_.direction(CLFFT_FORWARD), whole_.direction(CLFFT_BACKWARD)})
        pipelines_.try_emplace(each, piped_, each, context_(), devices_);
      return;
    } catch (const Error&) {
      // A pre-callback may write, two callbacks may define one name, and offsets of the output may repeat. A callback
      // that is simply wrong fails again by itself.
      if (!piped_.input.callback && !piped_.output.callback) throw;
    }
    pipelines_.clear();
    piped_.input.callback ? stage(piped_.input, before_) : stage(piped_.output, after_);
  }
}

void BakedPlan::stage(Operand& operand, std::optional<Staging>& staging) {
  try {
    staging.emplace(operand, context_, devices_);
  } catch (const Error&) {
    // Where clFFT needs one kernel, a post-callback follows the pre-callback in one text, and may use its names.
    if (&staging == &before_ || !whole_.input.callback) throw;
    Callback joined(*operand.callback);
    joined.source = whole_.input.callback->source + "\n" + joined.source;
    operand.callback = std::make_shared<const Callback>(std::move(joined));
    if (guarded([&] { staging.emplace(operand, context_, devices_); }) != CLFILTER_SUCCESS) throw;
  }
  operand = operand.packed();
  piped_.inPlace = false;
}

bool BakedPlan::suffices(cl_mem temporary) const {
  return temporary != nullptr &&
         query<std::size_t>(clGetMemObjectInfo, temporary, CL_MEM_SIZE, "clGetMemObjectInfo") >= temporaryBytes_;
}

// NOLINTNEXTLINE(misc-no-recursion): once at most
void BakedPlan::enqueue(const Request& request, cl_device_id device) {
  if (pipelines_.empty()) {
    return checkCall(
        clEnqueueMarkerWithWaitList(request.queue, static_cast<cl_uint>(request.waitEvents.size()),
                                    request.waitEvents.empty() ? nullptr : request.waitEvents.data(), request.done),
        "clEnqueueMarkerWithWaitList");
  }
  const Planes inputs = planesOf(whole_.input, request.inputs, "input");
  const Planes outputs = whole_.inPlace ? inputs : planesOf(whole_.output, request.outputs, "output");
  const std::scoped_lock lock(mutex_);
  if (!whole_.inPlace && inputs == outputs && inputs[0] != nullptr) {
    Problem problem = whole_;
    problem.inPlace = true;
    if (!inPlace_) inPlace_ = std::make_unique<BakedPlan>(problem, context_, devices_);
    return inPlace_->enqueue(request, device);
  }
  // A program may have sized its buffer by what clFFT needs.
  if (temporaryBytes_ == 0 || suffices(request.temporary)) return launch(request, device, inputs, outputs);

  ScratchPool::Scratch scratch = pool_->take(request.queue, isOutOfOrder(request.queue));
  std::vector<cl_event> waitEvents(request.waitEvents.begin(), request.waitEvents.end());
  if (scratch.lastUse() != nullptr) waitEvents.push_back(scratch.lastUse());
  cl::Event last;
  launch({request.direction, request.queue, waitEvents, &last(), nullptr, nullptr, scratch.buffer()}, device, inputs,
         outputs);
  scratch.lastUse = cl::Event(last);
  pool_->giveBack(std::move(scratch));
  if (request.done != nullptr) *request.done = std::exchange(last(), nullptr);
}

void BakedPlan::launch(const Request& request, cl_device_id device, const Planes& inputs, const Planes& outputs) {
  const Pipeline& pipeline = pipelines_.at(whole_.direction(request.direction));
  cl_mem temporary = temporaryBytes_ > 0 ? request.temporary : nullptr;
  const Pipeline::Place from = before_ ? Pipeline::Place{{temporary}, packedInput_} : Pipeline::Place{inputs};
  const Pipeline::Place to = after_ ? Pipeline::Place{{temporary}, packedOutput_} : Pipeline::Place{outputs};
  cl::Event filled, transformed;
  if (before_) filled = before_->enqueue(request.queue, device, inputs, {temporary, packedInput_}, request.waitEvents);
  pipeline.enqueue(request.queue, from, to, temporary, before_ ? std::span(&filled(), 1) : request.waitEvents,
                   after_ ? &transformed() : request.done);
  if (!after_) return;
  cl::Event emptied = after_->enqueue(request.queue, device, outputs, {temporary, packedOutput_}, {&transformed(), 1});
  if (request.done != nullptr) *request.done = std::exchange(emptied(), nullptr);
}

}  // namespace clf::clfft
