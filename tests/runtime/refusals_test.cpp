#include <array>
#include <cstdint>

#include "runtime/fixtures.hpp"

namespace clf::test {
namespace {

using clfilter::Layout;
using clfilter::Plan;

constexpr std::size_t rampBytes = 5 * sizeof(float);

Memory subBuffer(cl_mem parent, std::size_t offset, std::size_t bytes) {
  const cl_buffer_region region{offset, bytes};
  cl_int status = CL_SUCCESS;
  cl_mem memory = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  checkCl(status, "clCreateSubBuffer");
  return {memory, clReleaseMemObject};
}

/// Each refusal is tried on a plan that was never baked and on a baked one, and must leave plan and output alone.
class Refusal : public testing::Test {
 protected:
  void expect(clfilterStatus status, const std::string& words, const std::function<void(const Plan&)>& call) {
    Plan tried = plan.copy(testDevice().context());
    EXPECT_TRUE(refused([&] { call(tried); }, status, words)) << words;
    EXPECT_THAT(tried.bakedDevices(), testing::IsEmpty()) << words;
    tried.bake();
    EXPECT_TRUE(refused([&] { call(tried); }, status, words)) << words;
    EXPECT_EQ(output.download<float>(), poison) << words;
    held.push_back(std::move(tried));
  }

  void expect(clfilterStatus status, const std::string& words, const std::vector<clfilter::Buffer>& inputs,
              const std::vector<clfilter::Buffer>& outputs, cl_mem scratch = nullptr) {
    expect(status, words, [&](const Plan& tried) { tried.enqueue(queue, inputs, outputs, {}, scratch); });
  }

  cl_command_queue queue = testDevice().queue();
  Plan plan = sumPlan();
  Buffer input{ramp}, output{poison};
  std::vector<Plan> held;  ///< Keeps the programs in the memory cache.
};

TEST_F(Refusal, ObjectsOfAnotherContext) {
  const Device other;
  const Buffer foreign(ramp, other.queue());
  const Gate gate(other.context());
  expect(CLFILTER_CONTEXT_MISMATCH, "queue", [&](const Plan& tried) { tried.enqueue(other.queue(), input, output); });
  expect(CLFILTER_CONTEXT_MISMATCH, "input 0", {foreign}, {output});
  expect(CLFILTER_CONTEXT_MISMATCH, "output 0", {input}, {foreign});
  expect(CLFILTER_CONTEXT_MISMATCH, "scratch", {input}, {output}, foreign.get());
  expect(CLFILTER_CONTEXT_MISMATCH, "event 0", [&](const Plan& tried) { tried.enqueue(queue, input, output, gate); });
}

TEST_F(Refusal, MissingObjectsAndWrongCounts) {
  expect(CL_INVALID_COMMAND_QUEUE, "queue", [&](const Plan& tried) { tried.enqueue({}, input, output); });
  expect(CL_INVALID_MEM_OBJECT, "input 0", {clfilterBuffer{nullptr, 0}}, {output});
  expect(CLFILTER_INVALID_PARAMETER, "given 2 and 1", {input, input}, {output});
  expect(CLFILTER_INVALID_PARAMETER, "given 1 and 0", {input}, {});
  expect(CL_INVALID_EVENT_WAIT_LIST, "event 0", [&](const Plan& tried) {
    const clfilter::Buffer from(input), to(output);
    cl_event none = nullptr;
    clfilter::detail::check(clfilterEnqueueTransform(tried.get(), queue, 1, &from, 1, &to, nullptr, 1, &none, nullptr));
  });
}

TEST_F(Refusal, FailedEvent) {
  const Gate gate;
  gate.open(CL_OUT_OF_RESOURCES);
  expect(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "already failed",
         [&](const Plan& tried) { tried.enqueue(queue, input, output, gate); });
}

TEST_F(Refusal, LayoutOutsideItsBuffer) {
  const Buffer oneByteShort(rampBytes - 1);
  expect(CLFILTER_BUFFER_TOO_SMALL, "input 0 needs 20 bytes", {oneByteShort}, {output});
  expect(CLFILTER_BUFFER_TOO_SMALL, "output 0 needs 20 bytes from offset 4", {input}, {{output, 4}});
  expect(CLFILTER_BUFFER_TOO_SMALL, "output 0", {input}, {{output, SIZE_MAX - 3}});
  expect(CLFILTER_INVALID_PARAMETER, "splits an element", {{Buffer(64), 2}}, {output});
}

TEST_F(Refusal, NegativeStrideBeforeTheBuffer) {
  Layout flipped = plan.valueLayout(0);
  flipped.strides[0] = -1;
  plan.setInputLayouts({{0, flipped}});
  expect(CLFILTER_BUFFER_TOO_SMALL, "16 bytes before element 0", {{input, 12}}, {output});
  plan.enqueue(queue, clfilter::Buffer(input, 16), output);
  EXPECT_THAT(output.download<float>(), testing::ElementsAre(9, 12, 9, 6, 3));
}

TEST_F(Refusal, WrongAccessFlags) {
  const Memory readOnly = makeMemory(CL_MEM_READ_ONLY, rampBytes), writeOnly = makeMemory(CL_MEM_WRITE_ONLY, rampBytes);
  expect(CLFILTER_INVALID_PARAMETER, "CL_MEM_READ_ONLY", {input}, {readOnly});
  expect(CLFILTER_INVALID_PARAMETER, "CL_MEM_WRITE_ONLY", {writeOnly}, {output});
  expect(CLFILTER_INVALID_PARAMETER, "CL_MEM_READ_ONLY", {input}, {output}, readOnly.get());
  expect(CLFILTER_INVALID_PARAMETER, "CL_MEM_WRITE_ONLY", {input}, {output}, writeOnly.get());
  plan.enqueue(queue, readOnly, writeOnly).wait();
}

TEST_F(Refusal, Image) {
  if (deviceInfo<cl_bool>(testDevice().id(), CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE) GTEST_SKIP() << "no images here";
  const cl_image_format format{CL_RGBA, CL_FLOAT};
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = shape.image_height = 8;
  const Memory image(clCreateImage(testDevice().context(), 0, &format, &shape, nullptr, nullptr), clReleaseMemObject);
  expect(CLFILTER_INVALID_PARAMETER, "image", {image}, {output});
}

TEST_F(Refusal, OverlapInOneBufferButNotAdjacency) {
  const Buffer both(Floats{1, 2, 3, 4, 5, 0, 0, 0, 0, 0});
  expect(CLFILTER_BUFFER_OVERLAP, "clfilterSetInPlace", {output}, {output});
  expect(CLFILTER_BUFFER_OVERLAP, "output 0 overlaps input 0", {both}, {{both, rampBytes - 4}});
  expect(CLFILTER_BUFFER_OVERLAP, "output 0 overlaps input 0", {{both, rampBytes - 4}}, {both});
  plan.enqueue(queue, both, clfilter::Buffer(both, rampBytes));
  EXPECT_THAT(both.download<float>(), testing::ElementsAre(1, 2, 3, 4, 5, 3, 6, 9, 12, 9));
}

TEST_F(Refusal, OverlapThroughSubBuffers) {
  const std::size_t step = deviceInfo<cl_uint>(testDevice().id(), CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  const Buffer parent(3 * step);
  parent.upload(ramp);
  const Memory front = subBuffer(parent.get(), 0, 2 * step), back = subBuffer(parent.get(), step, 2 * step);
  expect(CLFILTER_BUFFER_OVERLAP, "overlaps", {{parent, step + 16}}, {back});
  expect(CLFILTER_BUFFER_OVERLAP, "overlaps", {{front, step - 4}}, {back});
  plan.enqueue(queue, front, back);
  Floats result(ramp.size());
  checkCl(clEnqueueReadBuffer(queue, back.get(), CL_TRUE, 0, rampBytes, result.data(), 0, nullptr, nullptr), "read");
  EXPECT_EQ(result, rampSums);
}

TEST_F(Refusal, OverlapThroughHostMemory) {
  alignas(128) std::array<float, 96> host{};
  const Memory front = makeMemory(CL_MEM_USE_HOST_PTR, 256, host.data());
  const Memory back = makeMemory(CL_MEM_USE_HOST_PTR, 256, &host[32]);
  expect(CLFILTER_BUFFER_OVERLAP, "overlaps", {{front, 128 - 4}}, {back});
}

TEST_F(Refusal, OverlapOfOutputsOrWithAnInputNotDeclared) {
  plan.addInput(plan.valueLayout(0));
  plan.addOutput(1);
  plan.setInPlace(0, 0);
  const Buffer second(poison);
  expect(CLFILTER_BUFFER_OVERLAP, "output 1 overlaps output 0", {input, input}, {output, output});
  expect(CLFILTER_BUFFER_OVERLAP, "output 0 overlaps input 1", {output, output}, {output, second});
}

TEST_F(Refusal, ShiftedOverlapOfAnElementwisePlanInPlace) {
  plan = Plan(testDevice().context(), "convert type=i32", plan.valueLayout(0), plan.valueLayout(0));
  plan.setInPlace(0, 0);
  const Buffer data(Floats{0.75, 1.25, 2.75, 4, 5, 6.5});
  expect(CLFILTER_BUFFER_OVERLAP, "same byte", {data}, {{data, 4}});
  plan.enqueue(queue, data, data);
  EXPECT_THAT(data.download<float>(), testing::ElementsAre(1, 1, 3, 4, 5, 6.5));
}

TEST_F(Refusal, ScratchThatIsShortOrOverlapsButNotAShiftedWindowInPlace) {
  plan.setInPlace(0, 0);
  plan.bake();
  const std::size_t bytes = plan.scratchSize(testDevice().id());
  ASSERT_GE(bytes, rampBytes);
  const Buffer roomy(bytes + rampBytes);
  expect(CLFILTER_BUFFER_TOO_SMALL, "scratch needs " + std::to_string(bytes), {input}, {output},
         Buffer(bytes - 1).get());
  expect(CLFILTER_BUFFER_OVERLAP, "scratch overlaps input 0", {roomy}, {output}, roomy.get());
  expect(CLFILTER_BUFFER_OVERLAP, "scratch overlaps output 0", {input}, {{roomy, bytes - 4}}, roomy.get());
  const Buffer data(Floats{1, 2, 3, 4, 5, 0, 0});
  plan.enqueue(queue, data, clfilter::Buffer(data, 8));
  EXPECT_THAT(data.download<float>(), testing::ElementsAre(1, 2, 3, 6, 9, 12, 9));
}

TEST_F(Refusal, PlanWithoutOutputs) {
  Plan empty(testDevice().context());
  empty.addInput(plan.valueLayout(0));
  EXPECT_TRUE(refused([&] { empty.bake(); }, CLFILTER_INVALID_PLAN, "output"));
  EXPECT_TRUE(refused(enqueue(empty, queue, input, output), CLFILTER_INVALID_PLAN, "output"));
}

}  // namespace
}  // namespace clf::test
