// Changes of type: by `convert`, by a store, and with rescaling.
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "reference/linear.hpp"
#include "support/accuracy.hpp"
#include "support/random.hpp"

namespace {

using namespace clf::test;
using namespace reference;

/// Ties, both sides of every type's limits, and what is no number, as far as the type holds them.
Array awkwardValues(Type type) {
  std::vector<double> values{NAN};
  for (const double size :
       {0.0,           1e-8,       3e-8,         6e-5,         0.49999997,   0.5,         1.5,    2.5,
        1.00048828125, 254.5,      255.0,        255.5,        256.0,        2049.0,      2051.0, 32767.5,
        32768.5,       65504.0,    65519.0,      65520.0,      65535.5,      65536.0,     0x1p24, 1e30,
        HUGE_VAL,      16777217.0, 2147483520.0, 2147483647.5, 4294967040.0, 4294967295.5}) {
    values.insert(values.end(), {size, -size});
  }
  return stored(row(values), type);
}

std::vector<Type> typesOfTheDevice() {
  return {realTypes.begin(), realTypes.end() - (testDevice().hasDouble() ? 0 : 1)};
}

std::string nameOf(Type type) { return std::string(facts(type).name); }

class ConvertFrom : public testing::TestWithParam<Type> {};
INSTANTIATE_TEST_SUITE_P(, ConvertFrom, testing::Values(F32, F64, I32),
                         [](const auto& test) { return nameOf(test.param); });

TEST_P(ConvertFrom, RoundsToEvenAndSaturates) {
  if (GetParam() == F64 && !testDevice().hasDouble()) GTEST_SKIP();
  const Array input = awkwardValues(GetParam());
  for (const Type type : typesOfTheDevice()) {
    if (type == GetParam()) continue;
    const Produced output = run("convert type=" + nameOf(type), input, {GetParam()}, Storage{type});
    EXPECT_TRUE(isAccurate(output, input)) << "to " << nameOf(type);
  }
}

TEST(Convert, KeepsEveryValueOfTheShortTypes) {
  for (const Type type : {U8, U16, I16, F16}) {
    Array input(Dims({65536}));
    double value = facts(type).lowest;
    for (double& element : input.values) {
      element = value;
      value = std::min(value + step(std::nextafter(value, HUGE_VAL), type), facts(type).highest);
    }
    ASSERT_EQ(input.values.back(), facts(type).highest);
    EXPECT_TRUE(isAccurate(run("convert type=f32", input, {type}), input)) << nameOf(type);
  }
}

TEST(Convert, KeepsIntegersThatSinglePrecisionCannotHold) {
  const Array input = awkwardValues(U32);
  EXPECT_TRUE(isAccurate(run("convert type=i32", input, {U32}, Storage{I32}), input));
}

TEST(Convert, RoundsBetweenTwoFilters) {
  // Quarters of integers are exact, so the device and the reference round the same numbers.
  const Array image = Random().array(Dims({19, 40}), U8);
  const std::vector<Taps> sharpen{{}, {-0.25, 1.75, -0.25}};
  const Array rounded = stored(separable(image, sharpen).value, U8);
  const Outcome outcome = run({"separable x=-0.25,1.75,-0.25 | convert type=u8 | gaussian sigma=0.5", {{image, {U8}}}});
  EXPECT_TRUE(isAccurate(outcome.outputs[0], gaussian(rounded, 0.5)));
  EXPECT_EQ(outcome.passes(), 2) << outcome.description;
}

TEST(Convert, FusesIntoTheLoadAndTheStore) {
  const Array image = Random().array(Dims({19, 40}));
  const Outcome outcome = run({"convert type=u8 | gaussian sigma=0.5 | convert type=i16", {{image}}});
  EXPECT_EQ(outcome.outputs[0].type, I16);
  EXPECT_TRUE(isAccurate(outcome.outputs[0], gaussian(stored(image, U8), 0.5)));
  EXPECT_EQ(outcome.passes(), 1) << outcome.description;
}

TEST(Store, CopiesComplexArraysBetweenLayouts) {
  const Array spectrum = Random().array(Dims({9, 14}, 2), C64);
  EXPECT_TRUE(isAccurate(run("", spectrum, {C64}, Storage{C64, "bzxyc", "y"}), spectrum));
}

TEST(Rescale, MapsWhiteToWhite) {
  const Array bytes = row({0, 1, 128, 255});
  const Storage words{.type = U16, .flags = CLFILTER_LAYOUT_RESCALE};
  EXPECT_TRUE(isAccurate(run("", bytes, {U8}, words), row({0, 257, 32896, 65535})));
  EXPECT_TRUE(isAccurate(run("", bytes, {U8}, Storage{U16}), bytes));
}

TEST(Rescale, StartsFromTheWhiteThatAStageInherits) {
  const Array image = mapped(Random().array(Dims({17, 23}), U16), [](double value) { return std::floor(value / 16); });
  const Storage twelveBits{.type = U16, .white = 4095}, unit{.flags = CLFILTER_LAYOUT_RESCALE};
  EXPECT_TRUE(isAccurate(run("gaussian sigma=0.5", image, twelveBits, unit), rescaled(gaussian(image, 0.5), 4095, 1)));
}

}  // namespace
