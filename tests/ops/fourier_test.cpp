// Every solver of transforms, forced, against FFTW.
#include <gtest/gtest.h>

#include <algorithm>
#include <clfilter/clfilter.hpp>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <tuple>

#include "ops/fourier_trials.hpp"
#include "ops/trials.hpp"
#include "support/accuracy.hpp"

namespace {

using namespace clf::test;
using namespace reference;

constexpr std::int64_t longestOfEveryLength = 300, sharesOfLengths = 6;

/// An impulse at index 1 beside two rows of noise.
void checkComplexLength(std::int64_t length, Type type, const std::string& solver) {
  Random random(length);
  Array input = noise(Dims({length}, 1, 3), type, random);
  std::fill_n(input.values.begin(), length, 0);
  std::fill_n(input.imaginary.begin(), length, 0);
  input.values[1 % length] = 1;
  const Job job{.pipeline = "fft", .inputs = {{input, {type}}}, .solver = solver};
  const Outcome outcome = run(job);
  const Produced& found = outcome.outputs[0];
  const double allowed = transformTolerance({length}, type == C128);
  EXPECT_LE(relativeError(found, transformed(input, {})), allowed) << job.text() << outcome.description;
  double squaredError = 0;
  for (std::int64_t k = 0; k < length; ++k) {
    const double angle = -2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(length);
    squaredError += std::norm(std::complex(found.values[k], found.imaginary[k]) - std::polar(1.0, angle));
  }
  EXPECT_LE(std::sqrt(squaredError / static_cast<double>(length)), allowed) << "the impulse in " << job.text();
}

void checkRealLength(std::int64_t length, const std::string& solver) {
  Random random(length);
  const Array signal = noise(Dims({length}, 1, 3), F32, random),
              half = noise(Dims({length / 2 + 1}, 1, 3), C64, random);
  EXPECT_TRUE(matchesFftw({{"rfft"}, {signal}, {}, solver}));
  EXPECT_TRUE(matchesFftw({{.filter = "irfft", .size = length}, {half, {C64}}, {}, solver}));
}

/// In shares that can run side by side.
class EveryLength : public testing::TestWithParam<std::tuple<const char*, std::int64_t>> {
 protected:
  void SetUp() override {
    if (solver() == "fourier_general") return;
    SKIP_UNLESS_THOROUGH();
  }
  static std::string solver() { return std::get<0>(GetParam()); }
  static std::vector<std::int64_t> lengths() {
    constexpr std::int64_t each = longestOfEveryLength / sharesOfLengths;
    std::vector<std::int64_t> share(each);
    std::iota(share.begin(), share.end(), 1 + each * std::get<1>(GetParam()));
    return share;
  }
};
INSTANTIATE_TEST_SUITE_P(Fourier, EveryLength,
                         testing::Combine(testing::ValuesIn(fourierSolvers),
                                          testing::Range<std::int64_t>(0, sharesOfLengths)),
                         [](const auto& test) {
                           return std::string(std::get<0>(test.param)) + "_" + std::to_string(std::get<1>(test.param));
                         });

TEST_P(EveryLength, Complex) {
  for (const std::int64_t length : lengths()) checkComplexLength(length, C64, solver());
}

TEST_P(EveryLength, Real) {
  for (const std::int64_t length : lengths()) checkRealLength(length, solver());
}

TEST_P(EveryLength, Double) {
  SKIP_UNLESS_THOROUGH();
  SKIP_WITHOUT_DOUBLE();
  for (const std::int64_t length : lengths()) checkComplexLength(length, C128, solver());
}

class FourierSolver : public testing::TestWithParam<const char*> {
 protected:
  static void check(FourierVariant variant, Random& random) {
    if (!testDevice().hasDouble() && facts(variant.from).part == F64) variant.from = variant.from == F64 ? F32 : C64;
    EXPECT_TRUE(matchesFftw(drawFourierTrial(variant, GetParam(), random)));
  }
  static Random seeded() {
    const std::string name = GetParam();
    return Random(std::accumulate(name.begin(), name.end(), 0U));
  }
};
INSTANTIATE_TEST_SUITE_P(, FourierSolver, testing::ValuesIn(fourierSolvers), solverName);

TEST_P(FourierSolver, MatchesFftwOnASampleOfLengths) {
  Random random = seeded();
  checkComplexLength(random.integer(2, longestOfEveryLength), C64, GetParam());
  checkRealLength(random.integer(2, longestOfEveryLength), GetParam());
}

TEST_P(FourierSolver, MatchesFftwOnEveryFilterRankAndKindOfLength) {
  const std::vector<FourierVariant> variants{
      {{"rfft", "zy", "forward"}, Dims({6, 15, 5}, 3), I16, false},
      {{"irfft", "", "backward", 50}, Dims({17, 26}, 1, 3), C64, true, true},
      {{"ifft", "y", "ortho"}, Dims({7 * 11 * 13, 19}, 2, 2), C128, false},
      {{"fft"}, Dims({1009}, 1, 5), U8},
      {{"fft", "x"}, Dims({37, 1024}), C64, true, true},
      {{"ifft"}, Dims({3 << 15}, 1, 2)},  // too long for one pass
  };
  Random random;
  for (const FourierVariant& variant : shareOf(variants, fourierSolvers, GetParam())) check(variant, random);
}

/// The last two are whole only in large local memory.
TEST(FourierLines, MatchFftwOnLargePrimeFactorsAndLongLines) {
  const std::vector<FourierVariant> variants{
      {{"fft", "x"}, Dims({3, 17 * 23})}, {{"fft", "x"}, Dims({2, 16384})}, {{"fft", "y"}, Dims({4096, 12})}};
  Random random;
  for (const FourierVariant& variant : variants) {
    EXPECT_TRUE(matchesFftw(drawFourierTrial(variant, "fourier_gpu", random)));
  }
}

/// A vector's lines lie side by side in some groups, and reach into the next pixel, row or array in others.
TEST(FourierLanes, MatchFftwWhereverAGroupOfLinesEnds) {
  const std::vector<FourierVariant> variants{
      {{"fft", "x"}, Dims({3, 20}, 11), C64, true},
      {{"ifft", "y"}, Dims({20, 7}, 3, 2), C64, true, true},
      {{"rfft", "z"}, Dims({20, 3, 13}), F32},
      // Enough lines for several batches in a group, after an even and an odd number of stages.
      {{"rfft", "z"}, Dims({20, 301, 13}), F32},
      {{"fft", "y"}, Dims({7, 1003}), C64},
  };
  Random random;
  for (const FourierVariant& variant : variants) {
    EXPECT_TRUE(matchesFftw(drawFourierTrial(variant, "fourier_cpu", random)));
  }
}

/// No side is a multiple of a vector's lanes, and the steps have odd and even numbers of stages.
TEST(FourierLanes, MatchFftwOnImagesAndLongRowsThatStayInTheCache) {
  const std::int64_t count = deviceInfo<cl_uint>(testDevice().id(), CL_DEVICE_MAX_COMPUTE_UNITS);
  std::vector<FourierVariant> variants{{{"ifft", "", "ortho"}, Dims({75, 21}, 1, count), C64, false},
                                       {{"fft", "x"}, Dims({count + 1, 45 * 49}), C64, true, true}};
  if (isThorough()) {
    variants.insert(variants.end(), {{{"fft"}, Dims({count + 1, 8, 17 * 2}), C64, true, true},
                                     {{"ifft"}, Dims({16, 8}, 1, count), C64},
                                     {{"ifft"}, Dims({61 * 61}, 1, count), C64, false}});
    if (testDevice().hasDouble()) variants.push_back({{"ifft"}, Dims({4096}, 1, count), C128});
  }
  Random random;
  for (const FourierVariant& variant : variants) {
    EXPECT_TRUE(matchesFftw(drawFourierTrial(variant, "fourier_cpu", random)));
  }
}

FourierVariant drawFourierVariant(Random& random) {
  std::vector<std::int64_t> axes(random.integer(1, 3));
  const std::int64_t longest = std::array{20000, 300, 40}.at(axes.size() - 1);
  FourierVariant variant;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const std::int64_t prime = random.pick({17, 19, 31, 97, 257, 1009, 4099, 10007});
    axes[axis] = random.oneIn(3) && prime < longest ? prime : random.integer(2, longest);
    if (!random.oneIn(3)) variant.transform.axes += "zyx"[3 - axes.size() + axis];
  }
  variant.dims = Dims(axes, random.oneIn(2) ? 1 : random.integer(2, 4), random.integer(1, 3));
  Transform& transform = variant.transform;
  transform.filter = random.pick({"fft", "ifft", "rfft", "irfft"});
  transform.norm = random.pick({"backward", "ortho", "forward"});
  if (transform.filter == "irfft" && random.oneIn(2)) transform.size = random.integer(2, longest);
  const bool real = transform.filter == "rfft" || (transform.filter != "irfft" && random.oneIn(4));
  variant.from = real ? random.pick(realTypes) : random.pick({C64, C64, C128});
  variant.packedRows = random.oneIn(2);
  variant.inPlace = random.oneIn(4);
  return variant;
}

TEST_P(FourierSolver, MatchesFftwOnRandomShapesPrimesAndStrides) {
  if (GetParam() == std::string("fourier_gpu")) {
    SKIP_UNLESS_THOROUGH();
  }
  Random random = seeded();
  for (int index = 0; index < (isThorough() ? 8 * rounds() : 1); ++index) {
    check(drawFourierVariant(random), random);
  }
}

/// Two real rows can share one complex transform, but then each takes on the other's NaN and rounding error.
TEST_P(FourierSolver, KeepsNanAndRoundingErrorInTheirOwnTransform) {
  constexpr std::int64_t length = 45;
  Random random;
  Array rows = noise(Dims({length}, 1, 6), F32, random);
  rows[{1, 0, 0, 3, 0}] = NAN;
  rows[{2, 0, 0, 3, 0}] = 0x1p40;
  const Array found = run({.pipeline = "rfft", .inputs = {{rows}}, .solver = GetParam()}).outputs[0];
  const Array right = transformed(rows, {"rfft"});
  const auto entry = [](const Array& array, std::int64_t batch) {
    const std::int64_t count = array.dims.lengths[xDim];
    Array one = row({&array.values[batch * count], &array.values[batch * count] + count});
    one.imaginary.assign(&array.imaginary[batch * count], &array.imaginary[batch * count] + count);
    return one;
  };
  EXPECT_TRUE(std::isnan(entry(found, 1).values[0]));
  for (const std::int64_t batch : {0, 2, 3, 4, 5}) {
    EXPECT_LE(relativeError(entry(found, batch), entry(right, batch)), 1e-6) << "row " << batch;
  }
}

TEST_P(FourierSolver, MatchesFftwOnLongTransforms) {
  SKIP_UNLESS_THOROUGH();
  const std::vector<FourierVariant> variants{
      {{"fft"}, Dims({1 << 20}, 1, 2)},   {{"ifft"}, Dims({531441}), C128},  // 3^12
      {{"fft"}, Dims({1000003})},                                            // a prime
      {{"rfft"}, Dims({1000000}), F32},   {{"irfft"}, Dims({(1 << 19) + 1})}, {{"fft", "y"}, Dims({65537, 5}), C128},
      {{"rfft"}, Dims({20000, 30}), U16},
  };
  Random random;
  for (const FourierVariant& variant : variants) check(variant, random);
}

/// The harness would take minutes to place and guard so many elements.
TEST(FourierLimits, MatchesFftwOnALengthOf2To27) {
  SKIP_UNLESS_THOROUGH();
  constexpr std::int64_t length = 1 << 27;
  const clfilter::Layout layout(CLFILTER_C64, {length});
  const Device& device = testDevice();
  if (deviceInfo<cl_ulong>(device.id(), CL_DEVICE_MAX_MEM_ALLOC_SIZE) < 2 * layout.bytes()) {
    GTEST_SKIP() << "the device has too little memory";
  }
  const auto split = [](const std::vector<std::complex<float>>& numbers) {
    Array array(Dims({length}));
    array.imaginary.resize(length);
    std::ranges::transform(numbers, array.values.begin(), [](auto number) { return number.real(); });
    std::ranges::transform(numbers, array.imaginary.begin(), [](auto number) { return number.imag(); });
    return array;
  };
  Random random;
  std::vector<std::complex<float>> signal(length);
  for (std::complex<float>& number : signal) number = std::complex{random.real(-1, 1), random.real(-1, 1)};
  const Buffer input(signal), output(input.bytes());
  clfilter::Plan(device.context(), "fft", layout).enqueue(device.queue(), input.get(), output.get()).wait();
  const Array right = transformed(split(signal), {});
  EXPECT_LE(relativeError(split(output.download<std::complex<float>>()), right), 1e-6);
}

}  // namespace
