// The examples in C++. Most get an array that has one level throughout, so that their results are easy to foretell.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <cassert>
#include <clfilter/tiled.hpp>
#include <cmath>
#include <cstdio>
#include <map>

namespace {

constexpr std::size_t depth = 8, height = 48, width = 64, area = height * width;
constexpr float level = 110;
const clfilter::Layout image(CLFILTER_F32, {height, width});
cl_context context;
cl_command_queue queue;

template <typename T>
cl_mem holding(std::vector<T> values, cl_context owner = context) {
  return clCreateBuffer(owner, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data(), nullptr);
}

template <typename T = float>
cl_mem filled(T value, std::size_t count = area, cl_context owner = context) {
  return holding(std::vector<T>(count, value), owner);
}

template <typename T = float>
bool beginsWith(double expected, cl_mem buffer, cl_command_queue reader = queue) {
  T found{};
  const cl_int status = clEnqueueReadBuffer(reader, buffer, CL_TRUE, 0, sizeof(T), &found, 0, nullptr, nullptr);
  return status == CL_SUCCESS && std::abs(found - expected) < 1e-3;
}

struct Frame {
  cl_mem input, output;
};

Frame upload(cl_context owner) { return {filled(level, area, owner), filled(-1.F, area, owner)}; }

void wholePlan() {
  const auto [input, output] = upload(context);
#include "cpp.1.inc"
  assert(beginsWith(level, output));
}

void partOfAnImage() {
  constexpr std::size_t top = 10, left = 30;
  std::vector<float> columns(480 * 640);
  for (std::size_t k = 0; k < columns.size(); ++k) columns[k] = k % 640;
  const cl_mem image = holding(columns), output = filled(-1.F, 100 * 200);
#include "cpp.2.inc"
  assert(beginsWith(left, output));
}

void stageByStage() {
  constexpr std::size_t samples = 1080 * 1920 * 3;
  const cl_mem input = filled<cl_uchar>(level, samples), blurred = filled<cl_uchar>(0, samples);
  const cl_mem edges = filled(-1.F, samples);
  cl_event uploaded = nullptr;
  clEnqueueMarkerWithWaitList(queue, 0, nullptr, &uploaded);
#include "cpp.3.inc"
  done.wait();
  assert(beginsWith<cl_uchar>(level, blurred) && beginsWith(0, edges));
}

void list() {
  const cl_mem input = filled(level), rows = filled(-1, 2 * 1000), count = filled(0U, 1);
#include "cpp.4.inc"
  assert(found == area && plan.outputLayout().elements() == 2 * area);
}

void constant() {
  const auto [input, output] = upload(context);
#include "guide.1.inc"
  assert(beginsWith(0, output));
}

void parameter() {
  const auto [input, output] = upload(context);
#include "guide.2.inc"
  assert(beginsWith(0, output));
}

void modules() {
  const auto [input, output] = upload(context);
  const std::string detectorCode = "T gain(void); T linearise(T raw) { return gain() * raw; }";
  const std::string tableCode = "T gain(void) { return 2; }";
  clfilter::Plan plan(context);
  const clfilter::Value counts = plan.addInput(image);
#include "custom.1.inc"
  plan.addOutput(result);
  plan.enqueue(queue, input, output);
  assert(beginsWith(std::log(2 * level), output));
}

void loop() {
  const auto [input, output] = upload(context);
  clfilter::Plan plan(context);
  const clfilter::Value start = plan.addInput(image);
#include "loops.1.inc"
  plan.enqueue(queue, input, output);
  assert(beginsWith(level, output));
}

void leases() {
  const std::string text = "gaussian sigma=2";
#include "devices.1.inc"
  assert(beginsWith(level, frame.output, lease.queue()));
}

void profile() {
  const std::vector<Frame> frames = {upload(context), upload(context), upload(context)};
  clfilter::Plan plan(context, "gaussian sigma=2", image);
#include "devices.2.inc"
  assert(plan.profile().at(0).count == frames.size());
}

void planFile() {
  const std::string json = clfilter::Plan(::context, "gaussian sigma=2", image).save();
  const cl::Context context(::context, true);
#include "plan-files.1.inc"
  assert(inputs.size() == 1 && outputs.at(0).getInfo<CL_MEM_SIZE>() == image.bytes());
}

void tiles() {
  const std::vector<cl_ushort> scan(depth * area, level);
  std::vector<float> soft(scan.size());
  const cl_ushort* input = scan.data();
  float* output = soft.data();
  static bool userSaidStop = false;
#include "scaling.1.inc"
  assert(std::abs(soft.back() - level) < 1e-3);
}

void measuring() {
  clfilter::Plan plan(context, "gaussian sigma=2", image);
#include "tuning.1.inc"
  assert(plan.describe(plan.bakedDevices().at(0)).find("measured") != std::string::npos);
}

}  // namespace

int main() {
  const clfilter::Pool pool;
  const clfilter::Lease lease = pool.lease();
  context = lease.context();
  queue = lease.queue();
  for (const auto example : {wholePlan, partOfAnImage, stageByStage, list, constant, parameter, modules, loop, leases,
                             profile, planFile, tiles, measuring}) {
    example();
  }
}
