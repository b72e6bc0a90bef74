#include "plan.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "baked_plan.hpp"
#include "runtime/status.hpp"
#include "statuses.hpp"

namespace clf::clfft {
namespace {

cl::Context retained(cl_context context) {
  if (context == nullptr) fail(refusal(CLFFT_INVALID_CONTEXT), "the context is NULL");
  return cl::Context(context, true);
}

bool isAmong(cl_device_id device, const std::vector<cl::Device>& devices) {
  return std::ranges::count(devices, device, &cl::Device::get) > 0;
}

}  // namespace

Plan::Plan(cl_context context, Properties properties)
    : context_(retained(context)), properties_(std::move(properties)) {}

Plan::~Plan() { replaceBake({}, {}); }

Properties Plan::properties() const {
  const std::scoped_lock lock(mutex_);
  return properties_;
}

void Plan::change(const std::function<void(Properties&)>& setter) {
  const std::scoped_lock lock(mutex_);
  Properties changed = properties_;
  setter(changed);
  properties_ = std::move(changed);
  replaceBake({}, {});
}

cl_device_id Plan::deviceOf(cl_command_queue queue) const {
  if (queue == nullptr) fail(refusal(CLFFT_INVALID_COMMAND_QUEUE), "a queue is NULL");
  if (query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, "clGetCommandQueueInfo") != context_())
    fail(Status::DeviceMismatch, "the queue belongs to another context than the plan; clfftCopyPlan makes one for it");
  return query<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, "clGetCommandQueueInfo");
}

bool Plan::isBakedFor(const std::vector<cl::Device>& devices) const {
  return std::ranges::equal(devices, devices_, {}, &cl::Device::get, &cl::Device::get) &&
         guarded([&] { bake_.get(); }) == CLFILTER_SUCCESS;
}

void Plan::replaceBake(Bake bake, std::vector<cl::Device> devices) {
  if (bake_.valid()) bake_.wait();
  bake_ = std::move(bake);
  devices_ = std::move(devices);
}

void Plan::bakeNow(std::vector<cl::Device> devices) {
  std::promise<std::shared_ptr<BakedPlan>> baked;
  baked.set_value(std::make_shared<BakedPlan>(Problem(properties_), context_, devices));
  replaceBake(baked.get_future(), std::move(devices));
}

void Plan::bake(std::span<const cl_command_queue> queues, std::function<void()> notify) {
  std::vector<cl::Device> devices = queues.empty() ? context_.getInfo<CL_CONTEXT_DEVICES>() : std::vector<cl::Device>();
  for (cl_command_queue queue : queues) {
    if (cl_device_id device = deviceOf(queue); !isAmong(device, devices)) devices.emplace_back(device, true);
  }
  const std::scoped_lock lock(mutex_);
  if (!notify) {
    if (!isBakedFor(devices)) bakeNow(std::move(devices));
    return;
  }
  std::packaged_task task([problem = Problem(properties_), context = context_, devices] {
    return std::make_shared<BakedPlan>(problem, context, devices);
  });
  Bake bake = task.get_future();
  // Nothing joins it, so `notify` may make any call, even one that destroys the plan.
  std::thread([work = std::move(task), notify = std::move(notify)]() mutable {
    std::exchange(work, {})();
    notify();
  }).detach();
  replaceBake(std::move(bake), std::move(devices));
}

std::size_t Plan::temporaryBytes() const {
  const std::scoped_lock lock(mutex_);
  if (!bake_.valid()) fail(refusal(CLFFT_INVALID_OPERATION), "the plan is not baked, or has changed since");
  return bake_.get()->temporaryBytes();
}

void Plan::enqueue(const Request& request) {
  cl_device_id device = deviceOf(request.queue);
  std::unique_lock lock(mutex_);
  if (!bake_.valid()) bakeNow({cl::Device(device, true)});
  if (!isAmong(device, devices_))
    fail(Status::DeviceMismatch, "the plan is not baked for the queue's device; bake it, or a copy, for that device");
  const std::shared_ptr<BakedPlan> baked = bake_.get();
  lock.unlock();
  baked->enqueue(request, device);
}

}  // namespace clf::clfft
