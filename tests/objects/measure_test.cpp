// measure, by every solver, and what a pipeline does with its table.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <clfilter/clfilter.hpp>
#include <cmath>

#include "objects/definitions.hpp"
#include "objects/object_solvers.hpp"
#include "objects/pictures.hpp"
#include "support/accuracy.hpp"
#include "support/device.hpp"
#include "support/oclgrind.hpp"

namespace clf::test {
namespace {

using reference::Array;
using reference::Dims;
using testing::ElementsAre;
using testing::HasSubstr;
using Columns = std::vector<std::string>;

Columns everyColumn() {
  return {"label",
          "count",
          "box",
          "centroid",
          "sum",
          "mean",
          "variance",
          "minimum",
          "maximum",
          "minimum_position",
          "maximum_position",
          "weighted_centroid"};
}

struct Measurement {
  Array labels, intensity;
  reference::Type type = reference::F32;
  std::int64_t capacity = 2;
  Columns columns = everyColumn();
  std::int64_t first = 1;
  bool isWhole = false;  ///< The harness has no i64, so such a table is stored as f64.

  [[nodiscard]] Job job(const std::string& solver) const {
    return {fmt::format("in0,in1 | measure columns={} capacity={} background={}", fmt::join(columns, ","), capacity,
                        first == 0 ? "measure" : "skip"),
            {{labels, {.type = reference::I32, .guarded = false}}, {intensity, {.type = type, .guarded = false}}},
            {isWhole ? JobOutput{Storage{reference::F64}} : JobOutput{}},
            solver};
  }

  /// Each entry by itself meets the promise for one stage, so a faint object is as right as a bright one.
  [[nodiscard]] testing::AssertionResult isRightBy(const std::string& solver) const {
    const Produced table = run(job(solver)).outputs.front();
    const Array right = reference::measure(labels, intensity, columns, capacity, first, isWhole);
    const Array scale = reference::measure(labels, absolute(intensity), columns, capacity, first, isWhole);
    if (table.dims != right.dims) return testing::AssertionFailure() << "the table is " << table.dims.text();
    const double tolerance = isWhole ? 0 : table.doubleWork ? 1e-13 : 2e-6;
    for (std::size_t k = 0; k < right.values.size(); ++k) {
      const double got = table.values[k],
                   wanted = isWhole ? right.values[k] : reference::stored(right.values[k], table.type);
      const double allowed = tolerance * std::fmax(std::abs(wanted), std::abs(scale.values[k]));
      if (got == wanted || (std::isnan(got) && std::isnan(wanted))) continue;
      if (std::isfinite(wanted) && std::abs(got - wanted) <= allowed) continue;
      const reference::Index at = right.dims.indexOf(k);
      return testing::AssertionFailure() << fmt::format("entry {}, label {}, column {}: {} in place of {}\n{}", at[0],
                                                        at[3], at[4], got, wanted, job(solver).text());
    }
    return testing::AssertionSuccess();
  }
};

/// Rectangles of this size, whose labels go from -1 to a little past the capacity.
Array patches(const Dims& dims, std::int64_t height, std::int64_t width, std::int64_t capacity) {
  return reference::tabulate(dims, [&](const reference::Index& at) {
    const std::int64_t patch = (at[0] + at[1] / 2) * 31 + at[2] / height * 131 + at[3] / width;
    return static_cast<double>(patch % (capacity + 3) - 1);
  });
}

/// Positive, and with another power of two for each label, up to this exponent either way.
Array brightnessByLabel(const Array& labels, int exponent, Random& random) {
  return reference::mapped(labels, [&](double label) {
    return std::ldexp(static_cast<double>(random.integer(1, 1 << 20)) + (std::fmod(label, 3) == 0 ? 15e6 : 0),
                      static_cast<int>(label + 1) * 37 % (2 * exponent + 1) - exponent - 20);
  });
}

class MeasureSolver : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, MeasureSolver, testing::ValuesIn(measureSolvers), solverAsName);

TEST_P(MeasureSolver, IsAccurateForEachLabelHoweverManyThereAre) {
  Random random;
  const Dims dims({3, 70, 90}, 1, 2);
  for (const auto& [height, width, capacity] : {std::array{99, 99, 40}, {9, 21, 300}, {1, 1, 2}, {1, 2, 2500}}) {
    const Array labels = patches(dims, height, width, capacity);
    const Measurement measurement{
        labels, brightnessByLabel(labels, 50, random), reference::F32, capacity, everyColumn(), height % 2};
    ASSERT_TRUE(measurement.isRightBy(GetParam()));
  }
}

TEST_P(MeasureSolver, KeepsNanAndInfinitiesToTheirOwnLabels) {
  const Dims dims({2, 2, 4}, 1, 2);
  const double nan = std::nan(""), inf = HUGE_VAL, huge = 0x1p127;
  Measurement measurement{Array(dims), Array(dims), reference::F32, 9};
  measurement.labels.values = {1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 6, 7, 7};
  measurement.intensity.values = {1, nan, -nan, 2, inf, -inf, inf, huge, huge, 0, -0.0, 1e6, -3, -1e6, -inf, 5};
  for (Array* array : {&measurement.labels, &measurement.intensity}) array->values.resize(dims.count());
  EXPECT_TRUE(measurement.isRightBy(GetParam()));
}

TEST_P(MeasureSolver, TakesIntegersAndDoubles) {
  // The schedules share all that depends on the type.
  if (rounds() == 1 && testDevice().isCpu() && GetParam() != std::string("measure_general")) {
    GTEST_SKIP() << "needs a GPU, or 2 rounds";
  }
  Random random;
  const Array labels = patches(Dims({40, 50}), 7, 9, 30);
  const auto around = [&](double centre) {
    return reference::mapped(labels,
                             [&](double /*label*/) { return centre + static_cast<double>(random.integer(0, 9)); });
  };
  const Columns whole{"count", "sum", "minimum", "maximum", "maximum_position"};
  EXPECT_TRUE(
      (Measurement{labels, around(-2e9), reference::I32, 40, {"variance", "weighted_centroid"}}.isRightBy(GetParam())));
  SKIP_WITHOUT_DOUBLE();
  EXPECT_TRUE((Measurement{labels, around(4e9), reference::U32, 40, whole, 1, true}.isRightBy(GetParam())));
  EXPECT_TRUE((Measurement{labels, around(-1e11), reference::F64, 40, {"variance", "maximum"}}.isRightBy(GetParam())));
  if (rounds() == 1) return;
  EXPECT_TRUE((Measurement{labels, brightnessByLabel(labels, 400, random), reference::F64, 40}.isRightBy(GetParam())));
}

using OclgrindMeasure = Oclgrind;
INSTANTIATE_TEST_SUITE_P(, OclgrindMeasure, testing::ValuesIn(measureSolvers), solverAsName);

TEST_P(OclgrindMeasure, FindsNoFault) {
  if (!isChild()) return expectCleanChild("measure");
  Random random;
  const Array labels = patches(Dims({7, 37}), 3, 5, 12);
  EXPECT_TRUE((Measurement{labels, brightnessByLabel(labels, 5, random), reference::F32, 12, {"box", "mean"}}.isRightBy(
      GetParam())));
}

TEST(Measure, TakePaintsItsColumnsBack) {
  const Array mask(Dims({3, 6}), {1, 1, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0});
  const Outcome outcome = run({R"(labels = label
      sizes, rows = labels | measure columns=count
      large = sizes,labels | take | expr f="a >= 2"
      most = sizes | reduce op=max axes=x
      own = sizes,labels | take
      largest = own,most | expr f="a == b")",
                               {{mask, {reference::U8}}},
                               {{.value = "large"}, {.value = "largest"}, {.value = "rows"}}});
  EXPECT_THAT(outcome.outputs[0].values, ElementsAre(1, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0));
  EXPECT_THAT(outcome.outputs[1].values, ElementsAre(1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
  EXPECT_THAT(outcome.outputs[2].values, ElementsAre(5));
}

TEST(Measure, ItsCountTellsOfLabelsPastTheCapacity) {
  const auto measured = [](const std::vector<double>& labels) {
    return run({"table, rows = measure columns=count capacity=3",
                {{reference::row(labels), {reference::I32}}},
                {{Storage{reference::U32}, "table"}, {.value = "rows"}}})
        .outputs;
  };
  const auto sparse = measured({2, -7, 2000000000, 2}), empty = measured({0, -1, 0, 0});
  EXPECT_THAT(sparse[0].values, ElementsAre(0, 0, 2));
  EXPECT_THAT(sparse[1].values, ElementsAre(2000000001));
  EXPECT_THAT(empty[0].values, ElementsAre(0, 0, 0));
  EXPECT_THAT(empty[1].values, ElementsAre(1));
}

TEST(Measure, NamesItsColumnsAndRefusesOthers) {
  const auto columnsOf = [](const char* text, std::size_t channels = 1) {
    clfilter::Layout layout(CLFILTER_U16, {5, 6});
    layout.channels = channels;
    const clfilter::Plan plan(testDevice().context(), text, layout);
    return plan.valueColumns(plan.outputs().front());
  };
  EXPECT_EQ(columnsOf("measure"), "label,count,box_start_y,box_start_x,box_stop_y,box_stop_x,centroid_y,centroid_x");
  EXPECT_EQ(columnsOf("in0,in0 | measure columns=mean,maximum_position | convert type=f64"),
            "mean,maximum_position_y,maximum_position_x");
  EXPECT_EQ(columnsOf("coordinates", 2), "y,x,c");
  EXPECT_EQ(columnsOf("label"), "");
  EXPECT_EQ(clfilter::Plan(testDevice().context(), "measure columns=count,box", clfilter::Layout(CLFILTER_U8, {9}))
                .outputLayout()
                .type,
            CLFILTER_I64);
  const auto refusal = [](const char* cause) { return testing::ThrowsMessage<clfilter::Error>(HasSubstr(cause)); };
  EXPECT_THAT([&] { columnsOf("measure columns=centriod"); }, refusal("did you mean \"centroid\""));
  EXPECT_THAT([&] { columnsOf("measure columns=mean"); }, refusal("needs an intensity"));
  EXPECT_THAT([&] { columnsOf("measure columns=box,box"); }, refusal("twice"));
  EXPECT_THAT([&] { columnsOf("measure", 3); }, refusal("3 channels"));
}

}  // namespace
}  // namespace clf::test
