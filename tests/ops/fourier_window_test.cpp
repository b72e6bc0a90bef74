// Convolution by transforms, forced, against the direct sums of the reference.
#include <gtest/gtest.h>

#include <cmath>

#include "ops/fourier_trials.hpp"
#include "ops/trials.hpp"
#include "support/accuracy.hpp"

namespace {

using namespace clf::test;
using namespace reference;

using Axes = std::vector<std::int64_t>;

class FourierWindow : public testing::TestWithParam<const char*> {
 protected:
  /// Floats run a second time, with NaN and infinities in all but the last entry of the batch.
  void check(Variant variant, const Axes& axes) {
    variant.solver = GetParam();
    if (variant.to == F64 && !testDevice().hasDouble()) variant.to = F32;
    Array input = random.array(Dims(axes, variant.channels, 3), variant.from);
    const Trial finite = drawTrial(variant, input, random);
    EXPECT_TRUE(gives(finite.job, {finite.expected}));
    if (isInteger(variant.from)) return;
    const auto window = static_cast<std::int64_t>(Dims(variant.window).count());
    for (std::size_t position = 0; position < input.values.size() * 2 / 3; ++position) {
      if (random.oneIn(3 * window)) input.values[position] = random.pick<double>({NAN, HUGE_VAL, -HUGE_VAL});
    }
    input.values.front() = NAN;
    const Trial nonFinite = drawTrial(variant, input, random);
    EXPECT_TRUE(gives(nonFinite.job, {nonFinite.expected}));
  }

  Random random;
};
INSTANTIATE_TEST_SUITE_P(, FourierWindow, testing::ValuesIn(fourierWindowSolvers), solverName);

TEST_P(FourierWindow, MatchesTheReferenceOnEveryBorderRankAndType) {
  const std::vector<std::pair<Variant, Axes>> cases{
      {{.solver = "", .window = {4, 3}, .border = "wrap", .channels = 3, .from = U8, .to = U8, .inPlace = true},
       {12, 30}},
      {{.solver = "", .window = {6, 9}, .border = "reflect"}, {19, 150}},
      {{.solver = "", .window = {200}, .border = "mirror", .channels = 2, .to = F64}, {3001}},
      {{.solver = "", .window = {3, 1, 5}, .border = "constant", .from = I16, .packedRows = false}, {6, 5, 12}},
      {{.solver = "", .window = {14}, .border = "nearest", .from = U16, .to = U16}, {3}},
  };
  for (const auto& [variant, axes] : shareOf(cases, fourierWindowSolvers, GetParam())) check(variant, axes);
}

/// Such an axis is not padded, and its transform has room for only the longer side of the window.
TEST_P(FourierWindow, KeepsTheEndsApartWithinABorderOfZeros) {
  const std::vector<std::pair<Variant, Axes>> cases{
      {{.solver = "", .window = {2, 3}, .border = "constant", .from = U8, .fillsZeros = true}, {13, 35}},
      {{.solver = "", .window = {3, 2}, .border = "constant", .channels = 2, .from = U8, .fillsZeros = true}, {6, 17}},
      {{.solver = "", .window = {30}, .border = "constant", .channels = 2, .from = U8, .fillsZeros = true}, {7}},
      {{.solver = "", .window = {9}, .border = "constant", .inPlace = true, .fillsZeros = true}, {24}},
  };
  for (const auto& [variant, axes] : shareOf(cases, fourierWindowSolvers, GetParam())) check(variant, axes);
}

TEST_P(FourierWindow, MatchesTheReferenceOnEvenAndOversizedWindowsWithEachBorder) {
  SKIP_UNLESS_THOROUGH();
  for (const char* border : borderModes) {
    for (const Axes& axes : {Axes{1, 1}, Axes{2, 3}, Axes{16, 32}})
      check({.solver = "", .window = {6, 9}, .border = border}, axes);
  }
}

TEST_P(FourierWindow, MatchesTheReferenceOnRandomVariants) {
  SKIP_UNLESS_THOROUGH();
  for (int index = 0; index < 4 * rounds(); ++index) {
    Variant variant{.solver = "", .window = {}, .border = random.pick(borderModes), .channels = random.integer(1, 4)};
    Axes axes(random.integer(1, 3));
    const std::int64_t longest = std::array{9000, 150, 20}.at(axes.size() - 1);
    for (std::int64_t& length : axes) {
      length = random.integer(2, longest);
      variant.window.push_back(random.integer(2, longest / 6 + 3));
    }
    variant.packedRows = random.oneIn(2);
    variant.fillsZeros = random.oneIn(2);
    check(variant, axes);
  }
}

}  // namespace
