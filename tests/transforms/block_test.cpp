// Whole small images and volumes, and many short rows, in one kernel. No name here has the ending of the GPU
// schedules, whose tests run unoptimised: PoCL takes minutes for this kernel unless its loops are folded first.
#include <gmock/gmock.h>

#include "ops/fourier_trials.hpp"
#include "support/device.hpp"
#include "support/oclgrind.hpp"

namespace {

using namespace clf::test;
using namespace reference;

void checkBlocks(const std::vector<FourierVariant>& variants) {
  Random random;
  for (const FourierVariant& variant : variants) {
    if (facts(variant.from).part == F64 && !testDevice().hasDouble()) continue;
    EXPECT_TRUE(matchesFftw(drawFourierTrial(variant, "fourier_block_gpu", random)));
  }
}

TEST(FourierBlocks, MatchFftwOnImagesVolumesAndShortRows) {
  checkBlocks({
      {{"ifft", "", "ortho"}, Dims({12, 32}, 1, 7), C64, true, true},
      {{"rfft"}, Dims({4, 6, 9}, 1, 2), I16, false},
      {{"irfft", "x", "backward", 17}, Dims({300, 9})},
  });
}

TEST(FourierBlocks, MatchFftwWithAFirstStepAlongLongColumns) {
  checkBlocks({{{"ifft"}, Dims({2304, 16}, 1, 2), C64, true, true}});
  if (!isThorough()) return;
  checkBlocks(
      {{{"rfft"}, Dims({3087, 45}), F32, false}, {{"fft"}, Dims({4096, 100}), C128}, {{"fft"}, Dims({65536, 12})}});
}

TEST(FourierBlocks, MatchFftwOnLargeBlocksAndBesideLines) {
  SKIP_UNLESS_THOROUGH();
  checkBlocks({
      {{"fft"}, Dims({128, 128}, 1, 3)},
      {{"fft"}, Dims({67, 20, 30}), F32},
      {{"irfft"}, Dims({70, 10, 11}), C128},
      {{"rfft", "zy"}, Dims({6, 10, 37}), F32},
      {{"irfft", "zy", "forward", 7}, Dims({6, 5, 37})},
      {{"fft", "zx"}, Dims({8, 3, 8}, 1, 5)},
      {{"fft", "x"}, Dims({130, 61})},
      {{"rfft", "x"}, Dims({50, 74}), F32},
      {{"ifft"}, Dims({100, 3})},
  });
}

TEST(FourierBlocks, MatchFftwOnRandomShapes) {
  SKIP_UNLESS_THOROUGH();
  Random random;
  for (int index = 0; index < 4 * rounds(); ++index) {
    const std::string filter = random.pick({"fft", "ifft", "rfft", "irfft"});
    const Dims dims({random.integer(1, 5), random.integer(2, 16), random.integer(2, 16)}, 1, random.integer(1, 9));
    checkBlocks(
        {{{filter, random.pick({"yx", "zyx"})}, dims, filter == "rfft" ? F32 : C64, random.oneIn(2), random.oneIn(3)}});
  }
}

using OclgrindBlocks = Oclgrind;

TEST_F(OclgrindBlocks, FindsNoFault) {
  if (!isChild()) return expectCleanChild("fourier_block_gpu");
  Random random;
  const JobInput half{noise(Dims({6, 6}, 1, 35), C64, random), {.type = C64, .guarded = false}};
  EXPECT_TRUE(matchesFftw({{"irfft"}, half, {Storage{.guarded = false}}, "fourier_block_gpu"}));
}

}  // namespace
