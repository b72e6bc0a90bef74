// What release 0.2 stored and named must go on working. Nothing is compiled.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <clfilter/clfilter.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "api/boundary.hpp"
#include "planner/choice.hpp"
#include "runtime/device.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "support/paths.hpp"
#include "tuner/tuning_file.hpp"

namespace clf::test {
namespace {

std::string storedFile(const std::string& name) { return readFile(sourcePath("tests/released/0.2/" + name)); }

std::string layoutsOfValues(const clfilter::Plan& plan) {
  std::string lines;
  const std::size_t count = nlohmann::json::parse(plan.save())["values"].size();
  for (clfilter::Value value = 0; value < count; ++value) {
    const clfilter::Layout layout = plan.valueLayout(value);
    lines += fmt::format("{} {} {} {} {}\n", layout.type, layout.rank,
                         fmt::join(layout.shape, layout.shape + layout.rank, " "), layout.channels, layout.batch);
  }
  return lines;
}

TEST(SecondRelease, PlanFilesOpenWholeAndTheirTextsMakeTheSamePlans) {
  cl_context context = testDevice().context();
  for (const std::string name : {"plans/loops", "plans/objects", "plans/geometry"}) {
    SCOPED_TRACE(name);
    const std::string saved = storedFile(name + ".json");
    const auto plan = clfilter::Plan::load(context, saved, CLFILTER_LOAD_ALLOW_CODE);
    EXPECT_EQ(plan.save(), saved);
    EXPECT_EQ(layoutsOfValues(plan), storedFile(name + ".values"));
    EXPECT_EQ(clfilter::Plan(context, storedFile(name + ".txt"), plan.valueLayout(0)).save(), saved);
  }
}

TEST(SecondRelease, SolversKeepTheirNames) {
  std::istringstream names(storedFile("solvers.txt"));
  for (std::string name; names >> name;) EXPECT_THAT(parseSolverList(name), testing::ElementsAre(name));
}

TEST(SecondRelease, WinnersStillFindTheirProblems) {
  if (!testDevice().isCpu()) GTEST_SKIP() << "the winners are solvers for CPUs";
  const std::vector<Winner> winners = readTuningFile(storedFile("tuning.json"));
  const auto winnerFor = [&](const std::string& key) {
    const auto winner = std::ranges::find(winners, key, &Winner::problem);
    return winner != winners.end() ? &winner->choice : nullptr;
  };
  std::vector<std::string> measured;
  for (const char* text : {"stencil f='a(0,1) - a(1,0)'", "cumsum", "distance"}) {
    const clfilter::Plan plan(testDevice().context(), text, clfilter::Layout(CLFILTER_F32, {96, 128}));
    const Survey survey = surveyPlan(livePlan(plan.get())->recipe().graph, deviceFacts(testDevice().id()),
                                     {.forcedSolvers = {}, .winnerFor = winnerFor});
    for (const Decision& decision : survey.decisions) {
      if (decision.measured) measured.push_back(decision.key);
    }
  }
  for (const Winner& winner : winners) EXPECT_THAT(measured, testing::Contains(winner.problem));
}

}  // namespace
}  // namespace clf::test
