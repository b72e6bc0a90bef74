// The reductions var, argmin and argmax.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <clfilter/tiled.hpp>
#include <cmath>
#include <span>
#include <vector>

#include "support/accuracy.hpp"
#include "support/host_harness.hpp"
#include "support/random.hpp"

namespace clf::test {
namespace {

using reference::Array;
using reference::Dims;
using testing::ElementsAre;

Produced inSmallTiles(const Job& job) {
  const auto call = [](clfilter::Plan& plan, const std::vector<void*>& inputs, const std::vector<void*>& outputs) {
    clfilter::runTiled(plan, std::vector<clfilter::HostInput>(inputs.begin(), inputs.end()), {outputs[0]},
                       {nullptr, 100000});
  };
  return runOnHost(job, call).outputs[0];
}

TEST(ExtremePlaces, TheFirstOfEqualsWinsAndSoDoesNan) {
  const double nan = std::nan("");
  const Array rows(Dims({4, 4}), {3, 1, 1, 2, 0, nan, -5, nan, HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL, 1, 0, -0.0, 1});
  EXPECT_THAT(run("reduce op=argmin axes=x | convert type=i32", rows).values, ElementsAre(1, 1, 0, 1));
}

TEST(ExtremePlaces, LeaveOutWhatIsMaskedOrSkipped) {
  const double nan = std::nan("");
  const Array rows(Dims({3, 4}), {9, 1, 9, 9, 7, nan, 2, 5, 4, nan, nan, nan});
  const Job job{"in0,in1 | reduce op=argmax axes=x nan=skip | convert type=i32",
                {{rows}, {reference::row({0, 1, 1, 1}), {reference::U8}}}};
  EXPECT_THAT(run(job).outputs[0].values, ElementsAre(2, 3, -1));
}

TEST(ExtremePlaces, CountThroughSeveralAxesAndMergeAcrossTiles) {
  Random random;
  // Single precision cannot tell these apart.
  Array array = reference::mapped(
      Array(Dims({300, 200})), [&](double /*zero*/) { return static_cast<double>((1 << 30) + random.integer(0, 8)); });
  array[{0, 0, 170, 31, 0}] = array[{0, 0, 290, 5, 0}] = (1 << 30) + 9;
  const Job job{"reduce op=argmax | convert type=i32", {{array, {reference::I32}}}};
  EXPECT_THAT(inSmallTiles(job).values, ElementsAre(170 * 200 + 31));
}

TEST(ExtremePlaces, OfDoublesMergeAcrossTilesUnderAMask) {
  if (rounds() == 1) GTEST_SKIP() << "needs 2 rounds";
  SKIP_WITHOUT_DOUBLE();
  Array array(Dims({200, 100}), -1), mask(array.dims, 1);
  array[{0, 0, 3, 3, 0}] = std::nan("");
  array[{0, 0, 20, 7, 0}] = array[{0, 0, 150, 9, 0}] = array[{0, 0, 190, 2, 0}] = -1 - 0x1p-52;
  mask[{0, 0, 20, 7, 0}] = 0;
  const Job job{"in0,in1 | reduce op=argmin nan=skip | convert type=i32",
                {{array, {reference::F64}}, {mask, {reference::U8}}}};
  EXPECT_THAT(inSmallTiles(job).values, ElementsAre(150 * 100 + 9));
}

TEST(ExtremePlaces, AreMinusOneWhereNoTileHasAnElement) {
  if (rounds() == 1) GTEST_SKIP() << "needs 2 rounds";
  for (const reference::Type type : {reference::F32, testDevice().hasDouble() ? reference::F64 : reference::F16}) {
    const Job job{"reduce op=argmin nan=skip | convert type=i32", {{Array(Dims({300, 200}), std::nan("")), {type}}}};
    EXPECT_THAT(inSmallTiles(job).values, ElementsAre(-1));
  }
}

TEST(ExtremePlaces, AreExactPastTheIntegersOfSinglePrecision) {
  if (rounds() == 1) GTEST_SKIP() << "needs 2 rounds";
  const Job job{"in0,in1 | expr f='a * b' | reduce op=argmax | convert type=i32",
                {{reference::tabulate(Dims({4201, 1}), [](const auto& at) { return at[2] >= 4200 ? 1.0 : 0.0; })},
                 {reference::tabulate(Dims({1, 4100}), [](const auto& at) { return at[3] >= 77 ? 1.0 : 0.0; })}}};
  EXPECT_THAT(run(job).outputs[0].values, ElementsAre(4200 * 4100 + 77));
}

TEST(ExtremePlaces, FindTheFirstInLongRowsOfEveryType) {
  if (rounds() == 1) GTEST_SKIP() << "needs 2 rounds";
  Random random;
  for (const reference::Type type : reference::realTypes) {
    if (type == reference::F64 && !testDevice().hasDouble()) continue;
    Array rows = random.array(Dims({3, 5000}), type), mask(rows.dims, 1);
    const auto row = std::span(rows.values).subspan(0, 5000), next = std::span(rows.values).subspan(5000, 5000);
    // The second row has many ties, and the third no element.
    for (double& value : next) value = row[static_cast<std::size_t>(random.integer(0, 300))];
    std::fill(mask.values.begin() + 10000, mask.values.end(), 0);
    const auto places = [&](std::string_view op) {
      const std::string pipeline = fmt::format("in0,in1 | reduce op={} axes=x | convert type=i32", op);
      return run({pipeline, {{rows, {type}}, {mask, {reference::U8}}}}).outputs[0].values;
    };
    EXPECT_THAT(places("argmin"), ElementsAre(std::ranges::min_element(row) - row.begin(),
                                              std::ranges::min_element(next) - next.begin(), -1));
    EXPECT_THAT(places("argmax"), ElementsAre(std::ranges::max_element(row) - row.begin(),
                                              std::ranges::max_element(next) - next.begin(), -1));
  }
}

TEST(Variance, IsAccurateFarFromZero) {
  const Array rows(Dims({2, 4}), {1, 2, 3, 4, 1e7 + 1, 1e7 + 2, 1e7 + 3, 1e7 + 4});
  const Array expected(Dims({2, 1}), 1.25);
  EXPECT_TRUE(gives({"reduce op=var axes=x", {{rows}}}, {{expected, expected, 1}}));
}

}  // namespace
}  // namespace clf::test
