#include <fmt/format.h>

#include <cmath>

#include "api/boundary.hpp"
#include "distributed/fingerprint.hpp"
#include "formulas/plans.hpp"
#include "support/accuracy.hpp"
#include "tiling/tiled.hpp"

namespace clf::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A plan that was made again finds its programs in memory, and its description says so.
bool isAsBaked(const clfilter::Plan& plan, const std::string& description) {
  return plan.describe(testDevice().id()) == description;
}

TEST(Constants, ChangeWithoutPlanningAgainAndSpareEnqueuedWork) {
  clfilter::Plan plan = planFor("gain = 2.5; base = -1\nexpr f='gain * a + 77' | stencil f='a(1) * gain + base'", {3});
  plan.bake(testDevice().queue());
  const std::string baked = plan.describe(testDevice().id());

  cl_event gate = clCreateUserEvent(testDevice().context(), nullptr);
  const Buffer input(std::vector<float>{0, 2, 4}), before(12), after(12);
  plan.enqueue(testDevice().queue(), input.get(), before.get(), gate);
  plan.setConstant("gain", 2);
  plan.setConstant("base", 10);
  plan.enqueue(testDevice().queue(), input.get(), after.get());
  checkCl(clSetUserEventStatus(gate, CL_COMPLETE), "clSetUserEventStatus");
  clReleaseEvent(gate);

  EXPECT_THAT(before.download<float>(), ElementsAre(204, 216.5, 216.5));
  EXPECT_THAT(after.download<float>(), ElementsAre(172, 180, 180));
  EXPECT_EQ(plan.constant("gain"), 2);
  EXPECT_TRUE(isAsBaked(plan, baked));
  EXPECT_THAT(resultOf(plan.copy(testDevice().context()), {0, 2, 4}), ElementsAre(172, 180, 180));
}

TEST(Constants, KeepDoublePrecisionBesideArgumentsThatSpill) {
  SKIP_WITHOUT_DOUBLE();
  std::string formula = "gain * a", own;
  for (int k = 0; k < 600; ++k) {
    formula += fmt::format(" + s{}", k);
    own += fmt::format(" s{}=0", k);
  }
  clfilter::Plan plan(testDevice().context(), fmt::format("gain = 1; expr f='{}'{}", formula, own),
                      clfilter::Layout(CLFILTER_F64, {1}));
  const Buffer input(std::vector<double>{2}), output(8);
  for (const double gain : {1.0, 1 + 0x1p-40}) {
    plan.setConstant("gain", gain);
    plan.enqueue(testDevice().queue(), input.get(), output.get());
    EXPECT_THAT(output.download<double>(), ElementsAre(2 * gain));
  }
}

TEST(Constants, MayCeaseToBeWhole) {
  clfilter::Plan plan(testDevice().context(), "k = 2; expr f='a * k'", clfilter::Layout(CLFILTER_U32, {1}),
                      clfilter::Layout(CLFILTER_U32));
  plan.bake(testDevice().queue());
  plan.setConstant("k", 2.5);
  const Buffer input(std::vector<cl_uint>{10}), output(4);
  plan.enqueue(testDevice().queue(), input.get(), output.get());
  EXPECT_THAT(output.download<cl_uint>(), ElementsAre(25));
}

TEST(Constants, ReachWeightsThatDependOnNoInput) {
  clfilter::Plan plan =
      planFor("gain = 1; w = crop size=3 | expr f='x == 1 ? gain : 0'; in0,w | convolve method=fft", {8});
  const std::vector<float> ones(8, 1);
  EXPECT_THAT(resultOf(plan, ones), testing::Each(testing::FloatNear(1, 1e-5F)));
  plan.setConstant("gain", 3);
  EXPECT_THAT(resultOf(plan, ones), testing::Each(testing::FloatNear(3, 1e-5F)));
}

TEST(Constants, OneThatAParameterUsesPlansAgainOrIsRefused) {
  clfilter::Plan plan = planFor("n = 1; crop start=n | expr f='a * n + k' k=10*n", {4});
  EXPECT_THAT(resultOf(plan, {1, 2, 3, 4}), ElementsAre(12, 13, 14));
  plan.setConstant("n", 2);
  EXPECT_THAT(resultOf(plan, {1, 2, 3, 4}), ElementsAre(26, 28));
  EXPECT_THAT(refusalOf([&] { plan.setConstant("n", 4); }), HasSubstr("crop: start must be below"));
  EXPECT_EQ(plan.constant("n"), 2);
  EXPECT_THAT(resultOf(plan, {1, 2, 3, 4}), ElementsAre(26, 28));
}

TEST(Constants, ServeALoopAndItsCount) {
  const std::string text = "k = 1; n = 2; u = in0; repeat n { u = u | stencil f='a(1) + k * a' border=wrap }";
  clfilter::Plan plan = planFor(text, {4});
  EXPECT_THAT(resultOf(plan, {1, 0, 0, 0}), ElementsAre(1, 0, 1, 2));
  plan.setConstant("k", 2);
  EXPECT_THAT(resultOf(plan, {1, 0, 0, 0}), ElementsAre(4, 0, 1, 4));
  plan.setConstant("n", 3);
  EXPECT_THAT(resultOf(plan, {1, 0, 0, 0}), ElementsAre(8, 1, 6, 12));
  EXPECT_TRUE(equalsWhole({text, {{reference::row({1, 2, 3, 4, 5, 6, 7, 8})}}}, inTiles({uncut, uncut, uncut, 4})));
}

TEST(Constants, GiveWayToAStagesOwnNamesAndToAnEarlierCall) {
  clfilter::Plan plan(testDevice().context());
  plan.addConstant("gain", 3);
  const clfilter::Value input = plan.addInput(clfilter::Layout(CLFILTER_F32, {1}));
  plan.addOutput(plan.addPipeline("gain = 100; a = 100; k = 100; b = 5\nexpr f='gain * a + k + b' k=1", input));
  EXPECT_THAT(resultOf(plan, {2}), ElementsAre(12));
  EXPECT_THAT(refusalOf([&] { plan.addConstant("gain", 1); }), HasSubstr("already has"));
  EXPECT_THAT(refusalOf([&] { plan.addConstant("two words", 1); }), HasSubstr("is no name"));
  EXPECT_THAT(refusalOf([&] { plan.setConstant("gian", 1); }), HasSubstr("did you mean \"gain\""));
  EXPECT_THAT(refusalOf([&] { return plan.constant("other"); }), HasSubstr("unknown constant"));
  EXPECT_EQ(clfilterGetConstant(plan.get(), "gain", nullptr), CLFILTER_INVALID_PARAMETER);
  EXPECT_EQ(clfilterSetConstant(plan.get(), nullptr, 1), CLFILTER_INVALID_PARAMETER);
}

TEST(Constants, StatementsAreChecked) {
  std::string many;
  for (int k = 0; k <= 64; ++k) many += fmt::format("k{} = 1;", k);
  expectTextsRefused({
      {"k = 1; k = 2; expr f=k", "column 8: the plan already has the constant \"k\""},
      {"u = in0; u = 0; u", "names a value"},
      {"width = 3; expr f=a", "built-in name"},
      {"k = 2 * 3; expr f=k", "a constant is one number"},
      {"expr f=gain; gain = 2", "unknown name"},
      {many, "at most 64 constants"},
  });
  EXPECT_TRUE(std::isinf(planFor("top = inf; expr f=top").constant("top")));
  // In release 0.1 that statement named a value again.
  EXPECT_FALSE(savesAsFormatTwo(planFor("inf = box size=3; top = inf; top")));
}

TEST(Constants, AreSavedComparedBetweenRanksAndReachTiles) {
  const std::string text = "gain = 2; none = nan; expr f='gain * a'";
  clfilter::Plan plan = planFor(text);
  const auto fingerprint = [](const clfilter::Plan& of) {
    return fingerprintOf(livePlan(of.get())->recipe().graph, {});
  };
  const std::size_t first = fingerprint(plan);
  plan.setConstant("gain", 0.1);
  const clfilter::Plan loaded = clfilter::Plan::load(testDevice().context(), plan.save());
  EXPECT_TRUE(savesAsFormatTwo(plan));
  EXPECT_EQ(loaded.constant("gain"), 0.1);
  EXPECT_TRUE(std::isnan(loaded.constant("none")));
  EXPECT_EQ(fingerprint(loaded), fingerprint(plan));
  EXPECT_NE(fingerprint(plan), first);

  const auto changedInTiles = [](clfilter::Plan& tiled, const auto& inputs, const auto& outputs) {
    tiled.setConstant("gain", 3);
    inTiles({uncut, uncut, uncut, 2})(tiled, inputs, outputs);
  };
  const Outcome outcome = runOnHost({text, {{reference::row({1, 2, 3, 4})}}}, changedInTiles);
  EXPECT_TRUE(isAccurate(outcome.outputs[0], reference::row({3, 6, 9, 12})));
}

}  // namespace
}  // namespace clf::test
