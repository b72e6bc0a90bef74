#include <gmock/gmock.h>

#include <cmath>

#include "objects/definitions.hpp"
#include "support/accuracy.hpp"
#include "support/oclgrind.hpp"

namespace clf::test {
namespace {

using reference::Array;
using reference::Dims;

/// Each row has a narrow hill and a wide one, on either side. The last row is constant.
Array twoHills(std::int64_t rows, double centre, double width, Random& random) {
  return reference::tabulate(Dims({rows, 400}), [&](const reference::Index& at) {
    const double hill = random.real(0, 1) + random.real(0, 1), side = at[2] % 2 == 0 ? width : -width;
    return at[2] == rows - 1 ? centre : std::round(centre + side * (at[3] % 5 == 0 ? 0.3 + 0.3 * hill : 0.1 * hill));
  });
}

std::vector<double> rowOf(const Array& image, std::size_t y) {
  const auto width = image.dims.lengths[reference::xDim];
  const auto first = image.values.begin() + static_cast<std::int64_t>(y) * width;
  return {first, first + width};
}

void expectEveryMethod(const Array& image, reference::Type type) {
  const Outcome levels =
      run({"otsu = threshold axes=x; triangle = in0 | threshold method=triangle axes=x; li = in0 | threshold method=li "
           "axes=x",
           {{image, {type}}},
           {{.value = "otsu"}, {.value = "triangle"}, {.value = "li"}}});
  for (std::size_t y = 0; y < levels.outputs[0].values.size(); ++y) {
    const std::vector<double> values = rowOf(image, y);
    EXPECT_EQ(levels.outputs[0].values[y], reference::otsuLevel(values));
    EXPECT_EQ(levels.outputs[1].values[y], reference::triangleLevel(values));
    const double li = reference::liLevel(values, 0.5);
    if (levels.outputs[2].type == type) {
      EXPECT_EQ(levels.outputs[2].values[y], std::floor(li));
    } else {
      EXPECT_FLOAT_EQ(static_cast<float>(levels.outputs[2].values[y]), static_cast<float>(li));
    }
  }
}

TEST(Threshold, FindsTheLevelsOfIntegers) {
  Random random;
  for (const double width : {20, 3000}) expectEveryMethod(twoHills(5, -700, width, random), reference::I16);
  if (rounds() > 1) expectEveryMethod(twoHills(5, -2e9, 3000, random), reference::I32);
}

TEST(Threshold, PartsIntegersThatAFloatCannotTellApart) {
  const double low = 4e9;
  EXPECT_TRUE(gives({R"(level = threshold; in0,level | expr f="a > b")",
                     {{reference::row({low + 1, low + 9, low + 2, low + 8}), {reference::U32}}}},
                    {reference::row({0, 1, 0, 1})}));
}

TEST(Threshold, LeavesNoWideIntegerAboveItWhereNothingCounts) {
  const Job job{"in0,in1 | threshold",
                {{reference::row({1, 9, 2, 8}), {reference::U32}}, {reference::row({0, 0, 0, 0})}}};
  EXPECT_EQ(run(job).outputs[0].values, std::vector<double>{4294967295});
}

TEST(Threshold, BinsFloatsAndLeavesOutWhatIsNotFinite) {
  Random random;
  Array image = twoHills(3, 10, 9000, random);
  const std::vector<double> values = rowOf(image, 0);
  std::fill_n(image.values.begin() + 400, 400, std::nan(""));
  image.values.back() = HUGE_VAL;
  const Outcome levels = run({"otsu = threshold axes=x; li = in0 | threshold method=li axes=x",
                              {{image}},
                              {{.value = "otsu"}, {.value = "li"}}});

  const auto [least, greatest] = std::ranges::minmax(values);
  const double low = least, step = (greatest - least) / 256;
  const Array bins = reference::mapped(reference::row(values),
                                       [&](double v) { return std::min(std::floor((v - low) / step), 255.0); });
  EXPECT_NEAR(levels.outputs[0].values[0], low + step * (reference::otsuLevel(bins.values) + 0.5), 2e-6 * greatest);
  EXPECT_NEAR(levels.outputs[1].values[0], reference::liLevel(values, 0), step / 256);
  for (const Produced& level : levels.outputs) {
    EXPECT_TRUE(std::isnan(level.values[1]));
    EXPECT_EQ(level.values[2], 10);
  }
}

using OclgrindThreshold = Oclgrind;
INSTANTIATE_TEST_SUITE_P(, OclgrindThreshold, testing::Values("threshold_general"));

TEST_P(OclgrindThreshold, FindsNoFault) {
  if (!isChild()) return expectCleanChild("threshold");
  Random random;
  expectEveryMethod(twoHills(2, 100, 90, random), reference::U8);
}

}  // namespace
}  // namespace clf::test
