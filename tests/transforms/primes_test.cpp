// Lengths with large prime factors.
#include <gmock/gmock.h>

#include "ops/fourier_trials.hpp"
#include "ops/trials.hpp"

namespace {

using namespace clf::test;
using namespace reference;

constexpr std::array packingSolvers{"fourier_cpu", "fourier_gpu"};

class LargePrimes : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, LargePrimes, testing::ValuesIn(packingSolvers), solverName);

TEST_P(LargePrimes, MatchFftwInButterfliesAndInChirpsOfHalfTheLength) {
  std::vector<FourierVariant> variants{
      {{"rfft", "x"}, Dims({5, 2 * 67}), F32},
      {{"irfft", "y", "backward", 4 * 67}, Dims({130, 9})},
      {{"fft", "x"}, Dims({9, 6 * 17})},
  };
  if (isThorough()) {
    variants.insert(variants.end(), {{{"fft", "y"}, Dims({61 * 19, 9})},
                                     {{"rfft", "x"}, Dims({3, 1889}), F32},
                                     {{"irfft", "x", "backward", 20443}, Dims({3, 10222})}});
  }
  Random random;
  for (const FourierVariant& variant : shareOf(variants, packingSolvers, GetParam()))
    EXPECT_TRUE(matchesFftw(drawFourierTrial(variant, GetParam(), random)));
}

}  // namespace
