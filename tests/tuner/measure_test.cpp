// Measuring. Which candidate is fastest depends on the moment, so nothing here depends on that.
#include "ops/box/box.hpp"
#include "ops/dense/dense.hpp"
#include "ops/pointwise/copy.hpp"
#include "ops/rank/rank.hpp"
#include "ops/resample/resample.hpp"
#include "planner/graphs.hpp"
#include "runtime/device.hpp"
#include "runtime/memory_cache.hpp"
#include "runtime/program.hpp"
#include "tuner/tuner.hpp"
#include "tuner/tuning_fixture.hpp"
#include "tuner/verifier.hpp"
#include "tuner/winners.hpp"

namespace clf::test {
namespace {

using testing::HasSubstr;
constexpr double ampleSeconds = 3600;

TuningContext rigFor(const DeviceFacts& facts = deviceFacts(testDevice().id())) {
  TuningContext tuning(cl::Context(testDevice().context(), true), cl::Device(testDevice().id(), true), facts);
  tuning.allow(ampleSeconds);
  return tuning;
}

clfilter::Plan measuring(const std::string& pipeline, const std::vector<std::size_t>& shape,
                         double seconds = ampleSeconds) {
  clfilter::Plan plan(testDevice().context(), pipeline, clfilter::Layout(CLFILTER_F32, shape));
  plan.setOption("effort", "measure");
  plan.setOption("time_limit", fmt::format("{}", seconds));
  return plan;
}

PlannerOptions imposing(const Choice& choice) {
  return {{choice.solver}, [&choice](const std::string& /*key*/) { return &choice; }};
}

SharedProgram programOf(const TuningContext& tuning, const Launch& launch) {
  Schedule alone;
  alone.launches = {launch};
  return acquirePrograms(tuning.context(), tuning.device(), alone).front();
}

void expectToFit(const TuningContext& tuning, const Schedule& schedule) {
  for (const Launch& launch : schedule.launches) {
    const cl::Kernel kernel(*programOf(tuning, launch).program, launch.kernelName.c_str());
    EXPECT_LE(kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(tuning.device()), tuning.facts().localBytes);
    EXPECT_LE(launch.groupSize, tuning.facts().maxGroupSize);
  }
}

TEST(Effort, IsAnOptionThatPlanFilesKeep) {
  clfilter::Plan plan = sumPlan();
  EXPECT_EQ(plan.option("effort") + " " + plan.option("time_limit"), "estimate 10");
  EXPECT_TRUE(refused([&] { plan.setOption("effort", "patient"); }, CLFILTER_INVALID_PARAMETER, "\"measure\""));
  for (const char* bad : {"", "0", "-1", "nan", "inf", "1e9", "2 s", "1,5"}) {
    EXPECT_TRUE(refused([&] { plan.setOption("time_limit", bad); }, CLFILTER_INVALID_PARAMETER, "seconds")) << bad;
  }
  const clfilter::Plan loaded = clfilter::Plan::load(testDevice().context(), measuring("in0", {5}, 2.5).save());
  EXPECT_EQ(loaded.option("effort") + " " + loaded.option("time_limit"), "measure 2.5");
}

TEST_F(Tuning, MeasuresOnceAndOnBuffersOfItsOwn) {
  clfilter::Plan plan = measuring("expr f=\"a + 1\"", {5});
  plan.setInPlace(0, 0);
  const Buffer data(ramp), tooSmall(4);
  EXPECT_TRUE(refused(enqueue(plan, testDevice().queue(), tooSmall, tooSmall), CLFILTER_BUFFER_TOO_SMALL, "input 0"));
  EXPECT_THAT(winners(), testing::IsEmpty());

  plan.enqueue(testDevice().queue(), data, data).wait();
  EXPECT_EQ(data.download<float>(), (Floats{2, 3, 4, 5, 6}));
  ASSERT_EQ(winners().size(), 1);
  EXPECT_FALSE(winners()[0].cutShortAt);
  EXPECT_GT(winners()[0].milliseconds, 0);
  EXPECT_LE(winners()[0].milliseconds, winners()[0].estimateMilliseconds);

  // Measuring again would give other times.
  const std::string exported = clfilter::exportTuning();
  for (const char* effort : {"measure", "estimate"}) {
    clfilter::Plan later = measuring("expr f=\"a + 1\"", {7});
    later.setOption("effort", effort);
    later.bake(testDevice().queue());
    EXPECT_THAT(later.describe(testDevice().id()),
                AllOf(HasSubstr("1: " + winners()[0].choice.solver), HasSubstr("settings: measured")));
    EXPECT_EQ(clfilter::exportTuning(), exported);
  }
  clfilter::clearTuning();
  plan.enqueue(testDevice().queue(), data, data).wait();
  EXPECT_THAT(winners(), testing::IsEmpty());
}

TEST_F(Tuning, WorkTooSlowForTheLimitIsNotRunAndIsTriedAgainOnlyWithMoreTime) {
  const auto cutShortAt = [](double seconds) {
    clfilter::Plan plan = measuring("expr f=\"a + 1\"", {std::size_t{1} << 38U}, seconds);
    plan.bake(testDevice().queue());
    EXPECT_THAT(plan.describe(testDevice().id()), HasSubstr("settings: estimated"));
    return winners().at(0).cutShortAt.value_or(0);
  };
  EXPECT_DOUBLE_EQ(cutShortAt(1), 1);
  EXPECT_DOUBLE_EQ(cutShortAt(1.25), 1);
  EXPECT_DOUBLE_EQ(cutShortAt(2), 2);
}

/// As a faulty driver might: while the result is held, this launch's kernel does nothing, and does it very fast.
SharedProgram miscompile(const TuningContext& tuning, Launch launch) {
  SharedProgram shared = programOf(tuning, launch);
  launch.source.insert(launch.source.rfind("BEGIN;"), "return; ");
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast)
  const_cast<cl::Program&>(*shared.program) = buildProgram(tuning.context(), tuning.device(), launch).program;
  return shared;
}

TEST_F(Tuning, ACandidateThatGivesAnotherResultNeverWins) {
  constexpr std::int64_t side = 300, length = side * side;
  const std::string pipeline = "separable y=1,-2,4 border=wrap";
  const Graph graph = graphOf(pipeline, imageShape(side, side));
  const TuningContext tuning = rigFor();
  // The other candidates; the estimate; and all three.
  for (const std::vector<std::int64_t>& broken :
       std::vector<std::vector<std::int64_t>>{{64, 256}, {128}, {64, 128, 256}}) {
    std::vector<SharedProgram> held;
    for (const std::int64_t items : broken) {
      const Choice choice{"separable_long_gpu", {{"run_group_items", items}}};
      held.push_back(miscompile(tuning, makeSchedule(graph, tuning.facts(), imposing(choice)).launches.at(0)));
    }
    clfilter::clearTuning();
    clfilter::Plan plan = measuring(pipeline, {side, side});
    plan.setOption("solver", "separable_long_gpu,separable_general");
    EXPECT_EQ(run(plan, testDevice().queue(), Floats(length, 2)), Floats(length, 6))
        << plan.describe(testDevice().id());
    if (broken.size() < 3) continue;
    clfilter::clearTuning();
    plan.setOption("solver", "separable_long_gpu");
    EXPECT_TRUE(refused([&] { plan.bake(); }, CLFILTER_UNSUPPORTED, "separable_long_gpu gives a wrong result"));
  }
}

TEST(Verifier, AllowsRoundingOnlyWhereThePrimitiveIsNotExact) {
  const auto agree = [](const Primitive& primitive, float last) {
    const Floats expected{1, 1, 1, 1}, result{1, 1, 1, last};
    return resultsAgree({Dataflow(), {primitive, {}, Type::F32, {}}}, std::as_bytes(std::span(result)),
                        std::as_bytes(std::span(expected)));
  };
  EXPECT_TRUE(agree(Dense{}, 1 + 7e-6F) && agree(Box{}, 1 - 7e-6F) && agree(Rank{}, 1));
  EXPECT_FALSE(agree(Dense{}, 1 + 9e-6F) || agree(Dense{}, NAN) || agree(Dense{}, INFINITY));
  const float next = std::nextafter(1.0F, 2.0F);
  EXPECT_FALSE(agree(Rank{}, next) || agree(Box{Box::Combine::Max, {}, {}}, next) || agree(Resample{}, next) ||
               agree(Copy{}, next));
}

TEST(SmallDevice, GetsTunedSolversAndExcerptsThatKeepThem) {
  const DeviceFacts facts = smallGpu(256, 32 << 10);
  for (const Workload& workload : workloads) {
    SCOPED_TRACE(workload.pipeline);
    const Survey survey = surveyPlan(graphOf(workload, 500, 700), facts, {});
    for (const Decision& decision : survey.decisions) {
      // A small last step has only its general solver.
      if (survey.flow[decision.node].primitive.rules().solvers().size() == 1) continue;
      EXPECT_THAT(std::string(decision.solver), testing::EndsWith("_gpu"));
      const Excerpt excerpt(survey.flow, decision.node, 30000);
      const std::string_view text = workload.pipeline;
      EXPECT_EQ(excerpt.elements() > 30000, text == "rfft" || text == "fft");
      const Survey again = surveyPlan(excerpt.graph(), facts, {{std::string(decision.solver)}});
      EXPECT_EQ(std::ranges::find(again.decisions, excerpt.node(), &Decision::node)->solver, decision.solver);
    }
    for (const Launch& launch : survey.schedule.launches) {
      EXPECT_LE(launch.groupSize, facts.maxGroupSize);
      EXPECT_THAT(launch.source, testing::Not(HasSubstr("DOUBLE 1\n")));
    }
  }
}

TEST_F(Tuning, ASmallDeviceIsMeasuredWithinItsLimits) {
  TuningContext tuning = rigFor(smallGpu(64, 32 << 10));
  const Graph graph = graphOf("in0", imageShape(600, 300));
  measurePlan(tuning, graph, {}, ampleSeconds);
  Winners stored(testDevice().id(), tuning.facts());
  const Survey survey = surveyPlan(graph, tuning.facts(), stored.guiding({}));
  EXPECT_TRUE(survey.decisions.at(0).measured);
  EXPECT_EQ(winners().at(0).device, "small");
  expectToFit(tuning, survey.schedule);
}

/// Too slow for every run: some 300 kernels.
class EveryCandidate : public testing::TestWithParam<std::tuple<Workload, bool>> {};

TEST_P(EveryCandidate, DISABLED_FitsAndAgreesWithTheGeneralSolver) {
  const auto& [workload, isSmall] = GetParam();
  SCOPED_TRACE(workload.pipeline);
  TuningContext tuning = isSmall ? rigFor(smallGpu(256, 32 << 10)) : rigFor();
  const Graph graph = graphOf(workload, 151, 1300);
  const Survey survey = surveyPlan(graph, tuning.facts(), {});
  const Decision& estimate = std::ranges::max(survey.decisions, {}, &Decision::cost);
  Verifier verifier(tuning, survey.flow, estimate.node);
  ASSERT_TRUE(verifier.isReady());
  for (const Setting& setting : estimate.settings) {
    for (const std::int64_t value : setting.candidates) {
      SCOPED_TRACE(fmt::format("{} {}={}", estimate.solver, setting.name, value));
      const Choice choice{std::string(estimate.solver), {{setting.name, value}}};
      const Survey moved = surveyPlan(graph, tuning.facts(), imposing(choice), estimate.key);
      const Decision& decision = *std::ranges::find(moved.decisions, estimate.solver, &Decision::solver);
      if (!decision.measured) continue;
      EXPECT_EQ(verifier.judge(decision), Verifier::Verdict::Agrees);
      const Excerpt whole(survey.flow, estimate.node, maxElements);
      expectToFit(tuning, makeSchedule(whole.graph(), tuning.facts(), imposing(choice)));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Workloads, EveryCandidate, testing::Combine(testing::ValuesIn(workloads), testing::Bool()));

}  // namespace
}  // namespace clf::test
