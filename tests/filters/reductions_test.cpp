// reduce, histogram and quantile, by whichever solver the planner picks.
#include "reference/reductions.hpp"

#include <gmock/gmock.h>

#include <clfilter/clfilter.hpp>
#include <cmath>
#include <string>

#include "support/accuracy.hpp"
#include "support/device.hpp"
#include "support/random.hpp"

namespace {

using namespace clf::test;
using namespace reference;
using testing::HasSubstr;

Array column(const std::vector<double>& values) { return {Dims({std::ssize(values), 1}), values}; }

/// Rows with NaN, infinities, nothing under the mask, and nothing special.
const Array oddRows(Dims({5, 3}), {1, NAN, 3, 1, HUGE_VAL, 3, -HUGE_VAL, HUGE_VAL, 0, 7, 8, 9, 4, 100, -2});
const JobInput oddMask{Array(Dims({5, 3}), {1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, -3, 0, 0.5})};

testing::AssertionResult givesForOddRows(const std::string& stage, const std::vector<double>& expected) {
  return gives({"in0,in1 | " + stage + " axes=x", {{oddRows}, oddMask}}, {column(expected)});
}

/// Adds a stage to a plan that never runs, so the input may be huge.
std::string refusalOf(const std::string& pipeline, const std::vector<std::size_t>& shape = {4, 5},
                      clfilterType type = CLFILTER_F32) {
  try {
    clfilter::Plan plan(testDevice().context());
    const std::size_t maskLength = 3;
    const std::vector inputs{plan.addInput(clfilterDenseLayout(type, static_cast<cl_uint>(shape.size()), shape.data())),
                             plan.addInput(clfilterDenseLayout(CLFILTER_U8, 1, &maskLength))};
    plan.addPipeline(pipeline, inputs);
  } catch (const clfilter::Error& error) {
    return error.what();
  }
  return "";
}

TEST(Reduce, TreatsNanInfinityAndEmptyMasksAsNumPyDoes) {
  EXPECT_TRUE(givesForOddRows("reduce op=sum", {NAN, HUGE_VAL, NAN, 0, 2}));
  EXPECT_TRUE(givesForOddRows("reduce op=mean nan=skip", {2, HUGE_VAL, NAN, NAN, 1}));
  EXPECT_TRUE(givesForOddRows("reduce op=max", {NAN, HUGE_VAL, HUGE_VAL, NAN, 4}));
  EXPECT_TRUE(givesForOddRows("reduce op=std nan=skip", {1, NAN, NAN, NAN, 3}));
}

TEST(Reduce, FindsASmallDeviationRoundALargeMean) {
  Random random;
  const Array image = tabulate(Dims({300, 400}), [&](const Index&) { return stored(3e6 + random.real(0, 1), F32); });
  EXPECT_TRUE(gives({"reduce op=std", {{image}}}, {reduce(image, "std")}));
  EXPECT_TRUE(gives({"reduce op=std", {{Array(image.dims, stored(0.1, F32))}}}, {Array(Dims({1, 1}))}));
}

TEST(Reduce, SumsABillionElementsAccurately) {
  // A row and a column broadcast to 2^30 elements that need no memory.
  Random random;
  const auto draw = [&](const Index&) { return stored(random.real(0.1, 1), F32); };
  const Array across = tabulate(Dims({1, 1 << 15}), draw), down = tabulate(Dims({1 << 15, 1}), draw);
  const Array sum(Dims({1, 1}), reduce(across, "sum").value.values[0] * reduce(down, "sum").value.values[0]);
  EXPECT_TRUE(gives({"in0,in1 | expr f=\"a * b\" | reduce op=sum", {{across}, {down}}}, {{sum, sum, 1}}));
}

TEST(Reduce, AveragesComplexValues) {
  const Array image = Random().array(Dims({9, 70}, 2), C64);
  EXPECT_TRUE(gives({"reduce op=mean axes=y", {{image, {C64}}}}, {reduce(image, "mean", {"y"})}));
}

TEST(Reduce, FusesItsNeighbours) {
  const Array stack = Random().array(Dims({5, 6, 70}), U8);
  const Outcome outcome = run({"expr f=\"a + 1\" | reduce op=max axes=z | expr f=\"2 * a\"", {{stack, {U8}}}});
  const Array expected = mapped(reduce(stack, "max", {"z"}).value, [](double value) { return 2 * (value + 1); });
  EXPECT_TRUE(isAccurate(outcome.outputs[0], expected));
  EXPECT_EQ(outcome.passes(), 1) << outcome.description;
}

TEST(Reduce, FeedsALaterStageThatWorksInPlace) {
  const Array image = Random().array(Dims({300, 400}), U8);
  const double greatest = reduce(image, "max").value.values[0];
  const Job job{"top = reduce op=max; in0,top | expr f=\"b - a\"", {{image}}, {{.inPlaceOver = 0}}};
  EXPECT_TRUE(gives(job, {mapped(image, [&](double value) { return greatest - value; })}));
}

TEST(Histogram, GivesShortIntegersABinForEachValue) {
  const Array image = Random().array(Dims({40, 700}, 2, 2), U8);
  EXPECT_TRUE(gives({"histogram", {{image, {U8}}}}, {histogram(image, {256, {0, 256}})}));
  const Array ends = row({-32768, 32767, 0, 0, -1});
  EXPECT_TRUE(gives({"histogram", {{ends, {I16}}}}, {histogram(ends, {65536, {-32768, 32768}})}));
}

TEST(Histogram, CountsAValueOnAnEdgeInTheUpperBin) {
  const Array tenths = stored(row({0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, NAN, HUGE_VAL}), F32);
  const Array below = mapped(tenths, [](double value) { return std::nextafter(static_cast<float>(value), -1.0F); });
  for (const char* stage : {"histogram bins=10 range=0,1", "histogram bins=10"}) {
    EXPECT_TRUE(gives({stage, {{tenths}}}, {row({1, 1, 1, 1, 1, 1, 1, 1, 1, 2})}));
  }
  EXPECT_TRUE(gives({"histogram bins=10 range=0,1", {{below}}}, {Array(Dims({10}), 1)}));
}

TEST(Histogram, WidensTheRangeOfFlatData) {
  EXPECT_TRUE(gives({"histogram bins=4", {{row({7, 7, 7})}}}, {row({0, 0, 3, 0})}));
  EXPECT_TRUE(gives({"histogram bins=4", {{row({NAN, NAN})}}}, {row({0, 0, 0, 0})}));
}

TEST(Histogram, ComparesWideIntegersExactly) {
  const JobInput values{row({4000000000, 4000000001, 4000000002, 4000000005, 4294967295}), {U32}};
  EXPECT_TRUE(gives({"histogram bins=2 range=4000000000.5,4000000004", {values}}, {row({2, 0})}));
  EXPECT_TRUE(gives({"histogram bins=4 range=-4e9,12e9", {values}}, {row({0, 0, 5, 0})}));
  EXPECT_TRUE(gives({"histogram bins=2 range=5e9,6e9", {values}}, {row({0, 0})}));
}

TEST(Quantile, TreatsNanInfinityAndEmptyMasks) {
  EXPECT_TRUE(givesForOddRows("quantile q=0.5", {NAN, 3, 0, NAN, 1}));
  EXPECT_TRUE(givesForOddRows("quantile q=0.75 nan=skip", {2.5, HUGE_VAL, HUGE_VAL, NAN, 2.5}));
}

TEST(Quantile, TakesTheRankThatAFractionStandsFor) {
  const Array values = row({9, 1e30, 2, -HUGE_VAL, 1e30, -1e30, 1e30, 5, 7, -HUGE_VAL, 1e30});
  EXPECT_TRUE(gives({"quantile q=0.3,0.6", {{stored(values, F32)}}}, {row({2, 9})}));
}

TEST(Quantile, NeedsNoScratchForManyResults) {
  const Array stack = Random().array(Dims({70, 40, 300}), U8);
  const Outcome outcome = run({"quantile q=0.5 axes=z", {{stack, {U8}}}});
  EXPECT_TRUE(isAccurate(outcome.outputs[0], quantile(stack, {0.5}, {"z"}).value));
  EXPECT_EQ(outcome.scratchBytes, 0);
}

TEST(Reductions, RefuseWhatTheyCannotDo) {
  EXPECT_THAT(refusalOf("reduce op=sum axes=z"), HasSubstr("reduce: axes takes letters from byxc"));
  EXPECT_THAT(refusalOf("reduce op=sum axes=x,x"), HasSubstr("axes names x twice"));
  EXPECT_THAT(refusalOf("reduce op=sum axes=\"\""), HasSubstr("axes is empty"));
  EXPECT_THAT(refusalOf("in0,in1 | reduce op=sum"), HasSubstr("the mask (3) differs from the input (4x5)"));
  EXPECT_THAT(refusalOf("reduce op=max", {4}, CLFILTER_C64), HasSubstr("op=max needs real values"));
  EXPECT_THAT(refusalOf("quantile q=0.5", {4}, CLFILTER_C64), HasSubstr("quantile: the values are c64"));
  EXPECT_THAT(refusalOf("quantile q=50"), HasSubstr("q must be at most 1"));
  EXPECT_THAT(refusalOf("quantile q=" + commaList(std::vector(129, 0.5))), HasSubstr("the limit is 128"));
  EXPECT_THAT(refusalOf("histogram axes=y"), HasSubstr("axes must include x"));
  EXPECT_THAT(refusalOf("histogram range=1,1"), HasSubstr("range takes two numbers"));
  EXPECT_THAT(refusalOf("histogram", {65536, 65536}), HasSubstr("more than a 32-bit count holds"));
  EXPECT_EQ(refusalOf("histogram", {65535, 65537}), "");
}

}  // namespace
