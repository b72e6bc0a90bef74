// Axes that take two steps, in one array of scratch. For the general solver, those are all from 17 to 256 long.
#include <gmock/gmock.h>

#include "ops/fourier_trials.hpp"
#include "ops/trials.hpp"

namespace {

using namespace clf::test;
using namespace reference;

TEST(LongAxes, MatchFftwInEveryPlaceAmongTheOthers) {
  const std::vector<FourierVariant> variants{
      {{"fft"}, Dims({3, 20, 5}), C64, true, true},       {{"rfft"}, Dims({3, 20, 45}), F32, true, true},
      {{"irfft"}, Dims({3, 20, 25}), C64, true, true},    {{"irfft", "", "backward", 48}, Dims({3, 20, 24})},
      {{"irfft", "", "backward", 48}, Dims({3, 20, 40})},
  };
  Random random;
  for (const FourierVariant& variant : variants)
    EXPECT_TRUE(matchesFftw(drawFourierTrial(variant, "fourier_general", random)));
}

constexpr std::array quickSolvers{"fourier_cpu", "fourier_gpu"};

class LongRealAxes : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, LongRealAxes, testing::ValuesIn(quickSolvers), solverName);

TEST_P(LongRealAxes, MatchFftw) {
  std::vector<FourierVariant> variants{
      {{"rfft", "x"}, Dims({3, 59049}), F32},
      {{"irfft", "x"}, Dims({3, 32769})},
  };
  if (isThorough()) {
    variants.insert(variants.end(), {{{"rfft"}, Dims({3, 80000}, 2), F32, false, true},
                                     {{"irfft", "", "ortho", 59049}, Dims({3, 20000}), C128, true, true},
                                     {{"rfft", "zy"}, Dims({2, 20000, 5}), F32},
                                     {{"irfft", "zy"}, Dims({2, 10001, 5})}});
  }
  Random random;
  for (const FourierVariant& variant : shareOf(variants, quickSolvers, GetParam()))
    EXPECT_TRUE(matchesFftw(drawFourierTrial(variant, GetParam(), random)));
}

}  // namespace
