#define CL_HPP_ENABLE_EXCEPTIONS
#include <gmock/gmock.h>

#include <CL/opencl.hpp>
#include <clfilter/clfilter.hpp>

#include "support/device.hpp"
#include "support/environment.hpp"

namespace clf::test {
namespace {

using clfilter::Layout;
using clfilter::Plan;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kSumOfThree = "separable x=1,1,1 border=constant";

template <typename Action>
clfilter::Error errorOf(Action action) {
  try {
    action();
  } catch (const clfilter::Error& error) {
    return error;
  }
  return {CLFILTER_SUCCESS, "nothing was thrown"};
}

class CppHeader : public testing::Test {
 protected:
  [[nodiscard]] std::vector<float> read(const cl::Buffer& buffer) const {
    std::vector<float> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(float));
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(float), values.data());
    return values;
  }
  [[nodiscard]] cl::Buffer bufferOf(std::vector<float> values) const {
    return {context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float), values.data()};
  }

  cl::Device device{chosenDevice(), true};
  cl::Context context{device};
  cl::CommandQueue queue{context, device};
  Layout row{CLFILTER_F32, {5}};
  cl::Buffer input = bufferOf({1, 2, 3, 4, 5});
  cl::Buffer output = bufferOf({0, 0, 0, 0, 0});
};

TEST_F(CppHeader, TakesWrappersAndHandlesAlike) {
  Plan(context, kSumOfThree, row).enqueue(queue, input, output).wait();
  EXPECT_THAT(read(output), ElementsAre(3, 6, 9, 12, 9));

  Plan(context(), kSumOfThree, {row}, row).enqueue(queue(), output(), std::vector<cl_mem>{input()});
  EXPECT_THAT(read(input), ElementsAre(9, 18, 27, 30, 21));
}

TEST_F(CppHeader, PassesOffsetsEventsAndScratch) {
  const cl::Buffer wide = bufferOf({7, 1, 2, 3, 4, 5});
  Plan plan(context);
  const clfilter::Value source = plan.addInput(row);
  plan.addOutput(plan.addPipeline(kSumOfThree, source), row);
  plan.setInPlace(0, source);
  plan.bake(queue);
  const cl::Buffer scratch(context, CL_MEM_READ_WRITE, plan.scratchSize(device));
  const clfilter::Buffer tail(wide, sizeof(float));
  EXPECT_EQ(errorOf([&] { plan.enqueue(queue, tail, tail, {}, bufferOf({0})); }).status(), CLFILTER_BUFFER_TOO_SMALL);

  cl::UserEvent gate(context);
  const auto done = plan.enqueue(queue, tail, tail, gate, scratch).as<cl::Event>();
  queue.flush();
  EXPECT_GT(done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_RUNNING);
  gate.setStatus(CL_COMPLETE);
  done.wait();
  EXPECT_THAT(read(wide), ElementsAre(7, 3, 6, 9, 12, 9));
}

TEST_F(CppHeader, ParametersComeBackAsSet) {
  Plan plan(context);
  const clfilter::Value image = plan.addInput(Layout(CLFILTER_U8, {4, 6}));
  const clfilter::Value stage =
      plan.addStage("gaussian", image, {{"sigma", {1, 2.5}}, {"order", 0}, {"border", "wrap"}});
  EXPECT_THAT(plan.stageNumbers(stage, "sigma"), ElementsAre(1, 2.5));
  EXPECT_EQ(plan.stageText(stage, "border"), "wrap");

  plan.setStageParameters(stage, {{"sigma", std::vector<float>{3, 4}}, clfilter::Parameter("border")});
  EXPECT_THAT(plan.stageNumbers(stage, "sigma"), ElementsAre(3, 4));
  EXPECT_EQ(plan.stageText(stage, "border"), "reflect");
  EXPECT_THAT(plan.stageNumbers(stage, "radius"), ElementsAre());
}

TEST_F(CppHeader, TakesIntsAndChainsEventsFromAnEmptyOne) {
  const auto length = static_cast<int>(row.elements());
  Plan plan;
  plan = Plan(context);
  const clfilter::Value source = plan.addInput(Layout(CLFILTER_F32, {length}));
  plan.addOutput(plan.addStage("separable", source, {{"x", {length, 0, 0}}, {"border", "constant"}}));
  const cl::Buffer first = bufferOf({1, 2, 3, 4, 5}), second = bufferOf({0, 0, 0, 0, 0});
  clfilter::Event previous;
  previous.wait();
  previous = plan.enqueue(queue, first, second, previous);
  const std::vector<clfilter::Event> copies(2, previous);
  plan.enqueue(queue, second, first, copies).wait();
  EXPECT_THAT(read(first), ElementsAre(0, 0, 25, 50, 75));
}

TEST_F(CppHeader, ReadsAndChangesLayouts) {
  Plan plan(context);
  const clfilter::Value image = plan.addInput(Layout(CLFILTER_U16, {4, 6}, 3, 2));
  plan.addOutput(plan.addPipeline("soft = gaussian sigma=1; soft | gaussian sigma=2", image));
  EXPECT_EQ(plan.valueLayout(image).bytes(), 288U);
  EXPECT_EQ(plan.valueLayout(plan.findValue("soft")).bytes(), 576U);

  plan.setInputLayouts({{image, row}});
  plan.setOutputLayout(0, Layout(CLFILTER_U8, {5}));
  EXPECT_EQ(plan.outputLayout().bytes(), 5U);
  plan.resetOutputLayout(0);
  EXPECT_EQ(plan.outputLayout().bytes(), 20U);
}

TEST_F(CppHeader, BakesDescribesAndCopies) {
  Plan plan(context, kSumOfThree, row);
  plan.setOption("solver", "separable_general");
  EXPECT_THAT(plan.bakedDevices(), ElementsAre());
  plan.bakeForDevices(device);
  EXPECT_THAT(plan.bakedDevices(), ElementsAre(device()));
  EXPECT_THAT(plan.describe(device), HasSubstr("separable_general"));

  const Plan copy = plan.copy(cl::Context(device));
  EXPECT_EQ(copy.option("solver"), "separable_general");
  EXPECT_THAT(copy.bakedDevices(), ElementsAre());
}

TEST_F(CppHeader, ErrorsCarryStatusAndMessage) {
  const clfilter::Error error = errorOf([&] { const Plan plan(context, "gausian sigma=1", row); });
  EXPECT_EQ(error.status(), CLFILTER_INVALID_PARAMETER);
  EXPECT_THAT(error.what(), HasSubstr("gausian"));
  EXPECT_EQ(errorOf([&] {
              Plan(context).addInput(Layout(CLFILTER_F32, {2, 2, 2, 2}));
            }).status(),
            CLFILTER_INVALID_PARAMETER);
}

TEST_F(CppHeader, APlanIsOwnedOnce) {
  const auto references = [&] { return context.getInfo<CL_CONTEXT_REFERENCE_COUNT>(); };
  const cl_uint before = references();
  {
    Plan first(context);
    const cl_uint withOne = references();
    Plan second(context);
    second = std::move(first);
    EXPECT_EQ(references(), withOne);
    EXPECT_GT(withOne, before);
    EXPECT_EQ(second.option("precision"), "auto");
  }
  EXPECT_EQ(references(), before);
}

TEST_F(CppHeader, ReachesTheLibrarysOwnCalls) {
  const ScopedDiskCache cache;
  Plan(context, kSumOfThree, row).bake();
  EXPECT_THAT(clfilter::cacheInfo(), HasSubstr("\"driver\""));
  clfilter::clearCache();
  EXPECT_THAT(clfilter::cacheInfo(), testing::Not(HasSubstr("\"driver\"")));
  EXPECT_THAT(clfilter::catalogue(), HasSubstr("\"gaussian\""));
  EXPECT_EQ(clfilter::version(), clfilterVersion());
}

}  // namespace
}  // namespace clf::test
