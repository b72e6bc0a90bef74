// Stored winners and the defaults: what they change, and what they cannot.
#include "tuner/winners.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <list>
#include <set>

#include "ops/chain/chain.hpp"
#include "ops/defaults.hpp"
#include "ops/pointwise/copy.hpp"
#include "ops/siblings/siblings.hpp"
#include "planner/choice.hpp"
#include "planner/graphs.hpp"
#include "runtime/device.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"
#include "support/random.hpp"
#include "tuner/tuning_fixture.hpp"

namespace clf::test {
namespace {

using testing::HasSubstr;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// The file of version 1, with winners for `sumPlan` on the test device.
std::string fixtureFile(const std::string& driver = toolchainOf(testDevice().id()).driver) {
  const std::string text = readFile(sourcePath("tests/data/tuning_version_1.json"));
  const std::string library = clfilter::version().substr(0, clfilter::version().rfind('.'));
  return replaced(replaced(replaced(text, "DEVICE", toolchainOf(testDevice().id()).device), "DRIVER", driver),
                  "LIBRARY", library);
}

/// The first launch of such a plan under the stored winners. Nothing is compiled.
Launch planned(const std::string& pipeline = "separable x=1,1,1 border=constant", std::int64_t length = 5,
               const PlannerOptions& options = {}) {
  const DeviceFacts facts = deviceFacts(testDevice().id());
  Winners stored(testDevice().id(), facts);
  return makeSchedule(graphOf(pipeline, {.extents = {1, 1, 1, length, 1}}), facts, stored.guiding(options)).launches[0];
}

Launch plannedOnGpu() { return planned("separable x=1,1,1", 5, {{"separable_gpu"}}); }

TEST_F(Tuning, AFileOfVersion1IsUsedAndExportedAgain) {
  clfilter::importTuning(fixtureFile());
  clfilter::Plan plan = sumPlan();
  EXPECT_EQ(run(plan), rampSums);
  EXPECT_THAT(plan.describe(testDevice().id()),
              AllOf(HasSubstr("1: separable_general"), HasSubstr("settings: measured")));
  EXPECT_THAT(plannedOnGpu().source, HasSubstr("#define ROWS 8\n"));
  EXPECT_EQ(clfilter::exportTuning(), fixtureFile());

  clfilter::clearCache();
  EXPECT_EQ(winners().size(), 3);
  clfilter::clearTuning();
  EXPECT_THAT(winners(), testing::IsEmpty());
  EXPECT_THAT(planned().description, HasSubstr("settings: estimated"));
}

TEST_F(Tuning, AWinnerServesSimilarProblemsOnItsOwnDriver) {
  clfilter::importTuning(fixtureFile("another driver"));
  EXPECT_THAT(planned().description, HasSubstr("estimated"));
  clfilter::importTuning("\xEF\xBB\xBF" + replaced(fixtureFile(), "\n", "\r\n"));
  EXPECT_THAT(planned("separable x=3,-1,2 border=wrap", 30).description, HasSubstr("settings: measured"));
  EXPECT_THAT(planned("separable x=1,1,1", 5000).description, HasSubstr("settings: estimated"));
  EXPECT_THAT(planned("separable x=1,1,1,1,1").description, HasSubstr("settings: estimated"));
  EXPECT_THAT(planned("box size=3").description, HasSubstr("settings: estimated"));
}

TEST_F(Tuning, OnlyASolversOwnCandidatesAreUsed) {
  const std::string estimate = planned().source, onGpu = plannedOnGpu().source;
  const char* foreign = deviceFacts(testDevice().id()).isCpu ? "separable_gpu" : "separable_cpu";
  for (const char* solver : {foreign, "dense_general", "unheard_of", "\\n#error", ""}) {
    clfilter::importTuning(replaced(fixtureFile(), "separable_general", solver));
    EXPECT_EQ(planned().source, estimate) << solver;
  }
  for (const char* setting :
       {R"("rows":7)", R"("rows":0)", R"("rows":-16)", R"("rows":2147483647)", R"("\n#error":8)"}) {
    clfilter::importTuning(replaced(fixtureFile(), R"("rows":8)", setting));
    EXPECT_EQ(plannedOnGpu().source, onGpu) << setting;
  }
}

TEST_F(Tuning, ABadFileIsRefusedWhole) {
  const std::string file = fixtureFile();
  const auto refuses = [](const std::string& text, const std::string& words,
                          clfilterStatus status = CLFILTER_INVALID_PARAMETER) {
    return refused(clfilterImportTuning(text.c_str()), status, words);
  };
  EXPECT_TRUE(refuses(file.substr(0, file.size() - 10), "not valid JSON"));
  EXPECT_TRUE(refuses(sumPlan().save(), "no tuning file"));
  EXPECT_TRUE(refuses(replaced(file, "tuning\": 1", "tuning\": 2"), "version 2", CLFILTER_UNSUPPORTED));
  EXPECT_TRUE(refuses(replaced(file, ":8,", ":\"8; evil()\","), "winners[1].settings.rows"));
  EXPECT_TRUE(refuses(replaced(file, ":8,", ":8.5,"), "winners[1].settings.rows"));
  EXPECT_TRUE(refuses(replaced(file, "0.25", "-1"), "winners[2].milliseconds"));
  EXPECT_TRUE(refuses(replaced(file, "\"solver\"", "\"solvers\""), "solvers"));
  EXPECT_TRUE(refuses(replaced(file, "separable_general", std::string(2000, 'x')), "longer than 1024"));
  EXPECT_TRUE(refuses(file + std::string(16 << 20, ' '), "limit"));
  EXPECT_TRUE(refused(clfilterImportTuning(nullptr), CLFILTER_INVALID_PARAMETER, "NULL"));
  EXPECT_THAT(winners(), testing::IsEmpty());
}

TEST_F(Tuning, ADamagedStoredFileGivesTheWinnerOrTheEstimate) {
  const std::string estimate = planned().source;
  clfilter::importTuning(writeTuningFile(std::span<const Winner>(readTuningFile(fixtureFile())).last(1)));
  const std::string winner = planned().source;
  ASSERT_NE(winner, estimate);
  const std::string path = cache.directory / ("tuning/" + cache.directory.entries("tuning").at(0));
  const std::string whole = readFile(path);
  Random random;
  for (int trial = 0; trial < 100; ++trial) {
    std::string damaged = whole;
    const auto at = static_cast<std::size_t>(random.integer(0, std::ssize(whole) - 1));
    damaged[at] = static_cast<char>(random.integer(0, 255));
    writeFile(path, random.oneIn(4) ? whole.substr(0, at) : damaged);
    EXPECT_THAT(planned().source, testing::AnyOf(winner, estimate)) << damaged;
    EXPECT_LE(winners().size(), 1);
  }
  ASSERT_EQ(std::remove(path.c_str()), 0);
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  EXPECT_EQ(planned().source, estimate);
}

TEST_F(Tuning, AWinnerThatCannotBeBakedGivesWayToTheEstimate) {
  // Only the general solver needs scratch for this, and no device has so much.
  const char* pipeline = "separable y=1,1 x=1,1";
  const DeviceFacts facts = deviceFacts(testDevice().id());
  const Survey survey = surveyPlan(graphOf(pipeline, imageShape(400000, 400000)), facts, {});
  Winners(testDevice().id(), facts).keep({.problem = survey.decisions[0].key, .choice = {"separable_general"}});
  clfilter::Plan plan(testDevice().context(), pipeline, clfilter::Layout(CLFILTER_F32, {400000, 400000}));
  plan.bake(testDevice().queue());
  EXPECT_THAT(plan.describe(testDevice().id()), HasSubstr("settings: estimated"));
}

TEST_F(Tuning, AShortScratchIsRefusedAndDoesNotOustTheWinner) {
  const char* pipeline = "separable y=1,1 x=1,1";
  const DeviceFacts facts = deviceFacts(testDevice().id());
  const Survey survey = surveyPlan(graphOf(pipeline, imageShape(4, 8)), facts, {});
  Winners(testDevice().id(), facts).keep({.problem = survey.decisions[0].key, .choice = {"separable_general"}});
  const clfilter::Plan plan(testDevice().context(), pipeline, clfilter::Layout(CLFILTER_F32, {4, 8}));
  const Buffer input(Floats(32)), output(Floats(32)), scratch(4);
  EXPECT_TRUE(
      refused(enqueue(plan, testDevice().queue(), input, output, scratch.get()), CLFILTER_BUFFER_TOO_SMALL, "scratch"));
}

TEST_F(Tuning, ClearingRemovesTheFilesEvenWithTheCacheOff) {
  clfilter::importTuning(fixtureFile());
  const ScopedVariable off("CLFILTER_CACHE", "off");
  clfilter::clearTuning();
  EXPECT_THAT(cache.directory.entries("tuning"), testing::IsEmpty());
}

TEST_F(Tuning, WithoutAFolderWinnersLastAsLongAsTheProcess) {
  writeFile(cache.directory / "file", "");
  for (const auto& [name, value] :
       Environment{{"CLFILTER_CACHE", "off"}, {"CLFILTER_CACHE_DIR", cache.directory / "file"}}) {
    const ScopedVariable variable(name, value);
    clfilter::importTuning(fixtureFile());
    EXPECT_THAT(planned().description, HasSubstr("settings: measured"));
    EXPECT_EQ(clfilter::exportTuning(), fixtureFile());
    clfilter::clearTuning();
    EXPECT_THAT(winners(), testing::IsEmpty());
  }
  EXPECT_THAT(cache.directory.entries(), testing::ElementsAre("file"));
}

TEST(TuningProcesses, LoseNothingOfOneAnothers) {
  constexpr int processes = 4, each = 20;
  if (isChild()) {
    for (int index = 0; index < each; ++index) {
      const std::vector<Winner> two{{.problem = fmt::format("{} {}", getpid(), index)}, {.problem = "common"}};
      clfilter::importTuning(writeTuningFile(two));
      ASSERT_THAT(exportWinners(), HasSubstr("common"));
    }
    return;
  }
  const ScopedDiskCache cache;
  std::list<Process> children;
  for (int child = 0; child < processes; ++child) children.emplace_back(rerunCommand());
  for (Process& child : children) EXPECT_EQ(child.wait().status, 0);
  EXPECT_EQ(readTuningFile(clfilter::exportTuning()).size(), processes * each + 1);
  EXPECT_EQ(cache.directory.entries("tuning").size(), processes * each + 1);
}

TEST(Defaults, ARuleHoldsForItsClassAndItsRanges) {
  const std::vector<Rule> rules =
      parseRules("# A note\n[nvidia_gpu]\nbox_gpu,box_cpu: chosen rows=8 if taps=3..5 bytes<=4 width>=32\n");
  ASSERT_EQ(rules.size(), 1);
  const Rule& rule = rules[0];
  EXPECT_TRUE(rule.chosen && rule.isFor("box_cpu") && !rule.isFor("dense_gpu"));
  EXPECT_EQ(rule.settings, (SettingValues{{"rows", 8}}));
  const auto holds = [&](std::uint32_t vendor, std::int64_t taps, std::int64_t bytes, std::int64_t width) {
    return rule.holds({.name = "", .vendorId = vendor},
                      std::vector<Trait>{{"taps", taps}, {"bytes", bytes}, {"width", width}});
  };
  EXPECT_TRUE(holds(0x10de, 3, 4, 32) && holds(0x10de, 5, 1, 9000));
  EXPECT_FALSE(holds(0x1002, 3, 4, 32) || holds(0x10de, 6, 4, 32) || holds(0x10de, 3, 8, 32) ||
               holds(0x10de, 3, 4, 31));
  for (const char* bad : {"[tpu]", "box_gpux: rows=8", "box_gpu rows=8", "box_gpu: rows=x", "*: rows=8 if taps"}) {
    EXPECT_THROW(std::ignore = parseRules(bad), Error) << bad;
  }
}

/// A misspelt name or a value that is no candidate would be ignored in silence.
TEST(Defaults, EveryValueIsACandidateOfItsSolver) {
  std::map<std::string, std::set<std::pair<std::string, std::int64_t>>, std::less<>> offered;
  std::vector<Workload> all(workloads.begin(), workloads.end());
  // The matrix units leave z to a pass with settings of its own.
  all.push_back({"resize scale=0.5", Type::U8, 1, 40});
  for (const Workload& workload : all) {
    const Graph graph = graphOf(workload, 64, 64);
    for (const Solver& solver : solverTable()) {
      const auto serves = [&](const Primitive& primitive) {
        return needsSolver(primitive) &&
               std::ranges::count(primitive.rules().solvers(), solver.name, &Solver::name) > 0 &&
               solver.takes(primitive);
      };
      bool applies = (serves(Copy{}) || serves(Siblings{}) || serves(Chain{})) && !offered.contains(solver.name);
      for (NodeId id = 0; id < graph.dataflow().size(); ++id) applies |= serves(graph.dataflow()[id].primitive);
      if (!applies) continue;
      try {
        DeviceFacts facts = smallGpu(1024, 48 << 10);
        facts.hasPairedMinMax = true;
        facts.declaredLocalBytes = 224 << 10;
        for (const Decision& decision : surveyPlan(graph, facts, {{std::string(solver.name)}}).decisions) {
          for (const Setting& setting : decision.settings) {
            for (const std::int64_t value : setting.candidates) {
              offered[std::string(decision.solver)].emplace(setting.name, value);
              offered["*"].emplace(setting.name, value);
            }
          }
        }
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), HasSubstr("declines"));
      }
    }
  }
  for (const Rule& rule : defaultRules()) {
    for (const std::string_view solver : rule.solvers.empty() ? std::vector<std::string_view>{"*"} : rule.solvers) {
      EXPECT_THAT(offered[std::string(solver)], testing::IsSupersetOf(rule.settings)) << solver;
    }
  }
}

TEST(Defaults, WinnersBecomeRulesThatHoldForTheirOwnProblem) {
  const TemporaryDirectory directory;
  writeFile(directory / "defaults.txt", defaultsText().substr(0, defaultsText().find("# ---- Measured")));
  const std::size_t written = parseRules(readFile(directory / "defaults.txt")).size();
  const Graph graph = graphOf("median size=9", imageShape(300, 5000, 3), Type::U8);
  const std::vector<Trait> traits = traitsOf(graph.dataflow(), graph.node(1), {});
  for (const SettingValues& settings : {SettingValues{{"tile_cells", 4096}}, SettingValues{{"tile_pitch", 64}}}) {
    const Winner winner{.device = "A\n*: rows=1",
                        .deviceClass = "amd_gpu",
                        .problem = "rank: " + similarTraits(traits),
                        .choice = {"rank_ordinals_gpu", settings},
                        .milliseconds = 1,
                        .estimateMilliseconds = 2};
    writeFile(directory / "winners.json", writeTuningFile({&winner, 1}));
    const ProcessResult result = runProcess({"python3", sourcePath("client/adopt.py"), directory / "winners.json",
                                             "--defaults", directory / "defaults.txt"});
    ASSERT_EQ(result.status, 0) << result.err;
  }
  const std::string text = readFile(directory / "defaults.txt");
  const std::vector<Rule> rules = parseRules(text);
  ASSERT_EQ(rules.size(), written + 1);
  EXPECT_TRUE(rules.back().chosen && rules.back().isFor("rank_ordinals_gpu"));
  EXPECT_EQ(rules.back().settings, (SettingValues{{"tile_cells", 4096}, {"tile_pitch", 64}}));
  EXPECT_TRUE(rules.back().holds({.name = "", .vendorId = 0x1002}, traits));
  EXPECT_FALSE(rules.back().holds({.name = "", .vendorId = 0x10de}, traits));
}

}  // namespace
}  // namespace clf::test
