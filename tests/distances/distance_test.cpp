// distance, by every solver and against a search through all pairs of elements.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <clfilter/tiled.hpp>
#include <cmath>

#include "distances/distance_solvers.hpp"
#include "support/accuracy.hpp"
#include "support/device.hpp"
#include "support/host_harness.hpp"
#include "support/oclgrind.hpp"

namespace clf::test {
namespace {

using reference::Array;
using reference::Dims;
using reference::Index;
using testing::HasSubstr;

struct Ruler {
  std::string metric = "euclidean";
  std::vector<double> sampling{1};
  std::string axes{};  ///< Without any: all.

  [[nodiscard]] std::vector<std::size_t> dimsIn(const Dims& dims) const {
    std::vector<std::size_t> chosen;
    for (std::size_t axis = 0; axis < dims.rank; ++axis) {
      if (axes.empty() || axes.find("bzyx"[dims.dimOf(axis)]) != std::string::npos) chosen.push_back(dims.dimOf(axis));
    }
    return chosen;
  }

  /// Along the dimensions that it does not search, a step is infinitely long.
  [[nodiscard]] std::array<double, 5> stepsIn(const Dims& dims) const {
    std::array<double, 5> steps{HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
    for (const std::size_t dim : dimsIn(dims)) steps[dim] = sampling[(dim - dims.dimOf(0)) % sampling.size()];
    return steps;
  }

  [[nodiscard]] double between(const std::int64_t* from, const std::int64_t* to, const double* steps) const {
    const char kind = *metric.c_str();
    double total = 0;
    for (std::size_t dim = 0; dim < 5; ++dim) {
      if (from[dim] == to[dim]) continue;
      const double way = std::fabs(static_cast<double>(from[dim] - to[dim])) * steps[dim];
      total = kind == 'e' ? total + way * way : kind == 't' ? total + way : std::fmax(total, way);
    }
    return kind == 'e' ? std::sqrt(total) : total;
  }

  /// Its outputs are the distances and the indices.
  [[nodiscard]] Job jobFor(const Array& mask, const std::string& solver,
                           const Storage& storage = {reference::U8}) const {
    Job job{"d", {{mask, storage}}, {{.value = "d"}}, solver};
    for (const std::size_t dim : dimsIn(mask.dims)) {
      job.outputs.push_back({.value = fmt::format("along{}", dim)});
      job.pipeline += ", " + job.outputs.back().value;
    }
    job.pipeline += fmt::format(" = distance metric={} sampling={}", metric, commaList(sampling));
    if (!axes.empty()) job.pipeline += " axes=" + axes;
    return job;
  }

  /// Otherwise rounding, or the metric, leaves open which of equals is taken.
  [[nodiscard]] bool breaksTiesInOrder() const {
    return metric != "chessboard" &&
           std::ranges::all_of(sampling, [](double step) { return std::fmod(step, 0.25) == 0; });
  }
};

testing::AssertionResult findsNearest(const Ruler& ruler, const Array& mask, const Outcome& outcome) {
  std::vector<Index> zeros;
  for (std::size_t position = 0; position < mask.values.size(); ++position) {
    if (mask.values[position] == 0) zeros.push_back(mask.dims.indexOf(position));
  }
  // Ties go to the lowest x, then y, then z.
  std::ranges::sort(zeros, {}, [](const Index& at) { return Index{at[3], at[2], at[1], at[0], at[4]}; });
  const auto steps = ruler.stepsIn(mask.dims);
  const std::vector<std::size_t> dims = ruler.dimsIn(mask.dims);
  const bool isOrdered = ruler.breaksTiesInOrder();

  Array distances(mask.dims, HUGE_VAL);
  for (std::size_t position = 0; position < mask.values.size(); ++position) {
    const Index at = mask.dims.indexOf(position);
    Index nearest = at, given = at;
    for (std::size_t k = 0; k < dims.size(); ++k) {
      nearest[dims[k]] = -1;
      given[dims[k]] = static_cast<std::int64_t>(outcome.outputs[k + 1].values[position]);
    }
    double& least = distances.values[position];
    for (const Index& zero : zeros) {
      const double way = ruler.between(at.data(), zero.data(), steps.data());
      if (way < least) std::tie(least, nearest) = std::pair(way, zero);
    }
    if (given == nearest) continue;
    const bool isAsNear = ruler.between(at.data(), given.data(), steps.data()) <= least * (1 + 1e-12);
    if (isOrdered || std::isinf(least) || !isAsNear || std::ranges::count(zeros, given) == 0) {
      return testing::AssertionFailure() << "in " << mask.dims.text() << ", " << testing::PrintToString(at) << " has "
                                         << testing::PrintToString(given) << " and not "
                                         << testing::PrintToString(nearest) << "\n"
                                         << outcome.description;
    }
  }
  return isAccurate(outcome.outputs[0], {distances, distances, 1});
}

testing::AssertionResult measuresRightly(const Ruler& ruler, const Array& mask, const std::string& solver = "auto",
                                         const Storage& storage = {reference::U8}) {
  return findsNearest(ruler, mask, run(ruler.jobFor(mask, solver, storage)));
}

Array maskWithZeros(const Dims& dims, std::int64_t zeros, Random& random) {
  Array mask(dims, 1);
  for (; zeros > 0; --zeros) mask.values[static_cast<std::size_t>(random.integer(0, std::ssize(mask.values) - 1))] = 0;
  return mask;
}

/// None, few and many zeros, and the two ends of x, between which the nearest jumps across the whole line.
std::vector<Array> masksForDistances(const Dims& dims, Random& random) {
  std::vector<Array> masks;
  for (const std::int64_t zeros : {0, 1, 7, 90}) masks.push_back(maskWithZeros(dims, zeros, random));
  masks.push_back(reference::tabulate(dims, [&](const Index& at) {
    return (at[1] + at[2]) % 5 == 0 && (at[3] == 0 || at[3] == dims.lengths[3] - 1) ? 0.0 : 1.0;
  }));
  return masks;
}

class DistanceSolver : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, DistanceSolver, testing::ValuesIn(distanceSolvers),
                         [](const auto& test) { return std::string(test.param); });

TEST_P(DistanceSolver, FindsTheNearestBackground) {
  Random random;
  // Each axis in turn has several words and chunks.
  for (const Dims& dims : {Dims({2, 3, 200}, 1, 2), Dims({2, 70, 35}), Dims({67, 2, 33})}) {
    for (const Array& mask : masksForDistances(dims, random)) {
      const Ruler ruler{.sampling = random.pick<std::vector<double>>({{1}, {2.5, 1, 1}, {0.5, 0.75, 2}})};
      ASSERT_TRUE(measuresRightly(ruler, mask, GetParam(), random.storage(reference::U8, true)));
    }
  }
}

TEST_P(DistanceSolver, TakesAnyMetricSamplingAndShape) {
  if (rounds() == 1 && testDevice().isCpu()) GTEST_SKIP() << "needs a GPU, or 2 rounds";
  Random random;
  const std::vector<std::pair<Ruler, Dims>> cases{
      {{"taxicab", {1.5, 1}}, Dims({9, 300})},
      {{"chessboard"}, Dims({5, 7, 130})},
      {{"euclidean", {0.1234567, 1.1, 0.7654321}}, Dims({3, 70, 12}, 3)},
      {{"euclidean", {1}, "zx"}, Dims({40, 2, 1100})},
      {{}, Dims({1500}, 2)},
      {{}, Dims({1, 1})},
  };
  for (const auto& [ruler, dims] : cases) {
    for (const Array& mask : masksForDistances(dims, random)) ASSERT_TRUE(measuresRightly(ruler, mask, GetParam()));
  }
}

using OclgrindDistance = Oclgrind;
INSTANTIATE_TEST_SUITE_P(, OclgrindDistance, testing::ValuesIn(distanceSolvers),
                         [](const auto& test) { return std::string(test.param); });

TEST_P(OclgrindDistance, FindsNoFault) {
  if (!isChild()) return expectCleanChild("distance");
  Random random;
  EXPECT_TRUE(measuresRightly({}, maskWithZeros(Dims({2, 2, 70}), 4, random), GetParam(),
                              {.type = reference::U8, .guarded = false}));
}

TEST(Distance, HasThreeMetricsAndKeepsPlanesAndChannelsApart) {
  Random random;
  Array mask = maskWithZeros(Dims({3, 20, 40}, 2), 12, random);
  std::ranges::copy(std::array{-0.0, std::nan(""), -HUGE_VAL}, mask.values.begin());
  for (const Ruler& ruler : {Ruler{"taxicab", {9, 2, 1}, "yx"}, Ruler{"chessboard", {1}, "yx"},
                             Ruler{"euclidean", {1, 0.31415926, 1.1}, "yx"}}) {
    EXPECT_TRUE(measuresRightly(ruler, mask, "auto", {}));
  }
}

TEST(Distance, TakesOffsetsAndCostsBeyond32Bits) {
  if (rounds() == 1) GTEST_SKIP() << "needs 2 rounds";
  Random random;
  EXPECT_TRUE(measuresRightly({}, maskWithZeros(Dims({2, 70000}), 2, random)));
  EXPECT_TRUE(measuresRightly({}, maskWithZeros(Dims({70000, 2}), 2, random)));

  const std::int64_t side = 1025;
  const auto fromCorner = [](const Index& at) { return std::hypot(at[1], at[2], at[3]); };
  const Array expected = reference::tabulate(Dims({3, side, side}), fromCorner);
  Array mask(expected.dims, 1);
  mask.values.front() = 0;
  EXPECT_TRUE(gives({"distance", {{mask, {reference::U8}}}}, {{expected, expected, 1}}));
}

TEST(Distance, InTilesHasTheNumbersOfTheWholeArray) {
  Random random;
  const Array mask = maskWithZeros(Dims({60, 9, 35}), 9, random);
  const Job job = Ruler{}.jobFor(mask, "auto");
  const auto within = [&](std::size_t memory) {
    return runOnHost(job, [&](clfilter::Plan& plan, const std::vector<void*>& from, const std::vector<void*>& to) {
      clfilter::runTiled(plan, {from[0]}, std::vector<clfilter::HostOutput>(to.begin(), to.end()), {nullptr, memory});
    });
  };
  EXPECT_TRUE(findsNearest({}, mask, within(100000)));
  EXPECT_THAT([&] { std::ignore = within(2000); },
              testing::ThrowsMessage<clfilter::Error>(testing::ContainsRegex("needs [0-9]+ bytes")));
}

TEST(Distance, RefusesWhatItCannotMeasure) {
  const auto refusal = [](const char* text, std::size_t width = 6) -> std::string {
    try {
      clfilter::Plan(testDevice().context(), text, clfilter::Layout(CLFILTER_U8, {5, width}));
    } catch (const clfilter::Error& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_THAT(refusal("distance sampling=1,0"), HasSubstr("above 0"));
  EXPECT_THAT(refusal("distance sampling=1,2,3"), HasSubstr("one for each of the 2 axes"));
  EXPECT_THAT(refusal("distance sampling=1e-200,1e200"), HasSubstr("differs too much"));
  EXPECT_THAT(refusal("distance axes=bx"), HasSubstr("stay apart"));
  EXPECT_THAT(refusal("distance", 1 << 30), HasSubstr("at most 1073741823"));
}

}  // namespace
}  // namespace clf::test
