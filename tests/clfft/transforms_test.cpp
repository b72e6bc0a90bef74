#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "clfft/trial.hpp"
#include "support/accuracy.hpp"
#include "support/oclgrind.hpp"
#include "support/random.hpp"

namespace clf::test {
namespace {

const FftSide planarSide{CLFFT_COMPLEX_PLANAR}, realSide{CLFFT_REAL};

TEST(ClfftTransforms, GoBothWaysInPlace) {
  for (const clfftDirection direction : {CLFFT_FORWARD, CLFFT_BACKWARD})
    EXPECT_TRUE(agreesWithFftw({.lengths = {8}, .batch = 5, .location = CLFFT_INPLACE, .direction = direction}));
}

TEST(ClfftTransforms, TakePlanesWithStridesAndAScaleInPlace) {
  const FftSide side{CLFFT_COMPLEX_PLANAR, {7, 2}};
  EXPECT_TRUE(agreesWithFftw({{6}, 3, side, side, CLFFT_INPLACE, CLFFT_BACKWARD, CLFFT_SINGLE, 0.3F}));
}

TEST(ClfftTransforms, TakePaddedRealRowsInPlace) {
  const FftSide real{CLFFT_REAL, {1, 10}}, half{CLFFT_HERMITIAN_INTERLEAVED, {1, 5}};
  EXPECT_TRUE(agreesWithFftw({{8}, 70, real, half, CLFFT_INPLACE, ENDDIRECTION}));
}

TEST(ClfftTransforms, GiveOddRealLengthsFromPlanesInDoublePrecision) {
  SKIP_WITHOUT_DOUBLE();
  EXPECT_TRUE(
      agreesWithFftw({{7}, 2, {CLFFT_HERMITIAN_PLANAR}, realSide, CLFFT_OUTOFPLACE, CLFFT_FORWARD, CLFFT_DOUBLE}));
}

TEST(ClfftTransforms, TransposeWithAnyTemporaryBuffer) {
  for (const FftTemporary temporary : {FftTemporary::None, FftTemporary::Given, FftTemporary::TooSmall})
    EXPECT_TRUE(agreesWithFftw({.lengths = {8, 4}, .batch = 2, .transposed = true, .temporary = temporary}));
}

TEST(ClfftTransforms, TakeOneBufferOnBothSidesOfAPlanThatIsOutOfPlace) {
  EXPECT_TRUE(agreesWithFftw({.lengths = {8}, .batch = 5, .sharesBuffers = true}));
}

TEST(ClfftCallbacks, FuseIntoTheTransform) {
  EXPECT_TRUE(agreesWithFftw({.lengths = {8},
                              .batch = 9,
                              .input = {CLFFT_COMPLEX_PLANAR, {2, 5}, FftCallback::Plain},
                              .output = {CLFFT_COMPLEX_INTERLEAVED, {9, 1}, FftCallback::Plain},
                              .temporaryBytes = 0}));
}

const FftTrial stagedTrial{.lengths = {8},
                           .batch = 9,
                           .input = {CLFFT_COMPLEX_INTERLEAVED, {2, 17}, FftCallback::Counting},
                           .output = {CLFFT_COMPLEX_PLANAR, {1, 11}, FftCallback::Local},
                           .temporary = FftTemporary::Given};

TEST(ClfftCallbacks, ThatWriteOrUseLocalMemoryRunOnceForEachElement) { EXPECT_TRUE(agreesWithFftw(stagedTrial)); }

class ClfftOclgrind : public Oclgrind {};

TEST_F(ClfftOclgrind, FindsNoFaultRoundStagedCallbacks) {
  if (!isChild()) return expectCleanChild("clfilter_stage");
  FftTrial trial = stagedTrial;
  trial.input.callback = FftCallback::Local;
  EXPECT_TRUE(agreesWithFftw(trial));
}

/// In any order, and with gaps.
Sizes randomStrides(Random& random, Sizes lengths, std::size_t batch) {
  lengths.push_back(batch);
  Sizes order(lengths.size()), strides(lengths.size());
  std::iota(order.begin(), order.end(), 0);
  if (random.oneIn(2)) std::swap(order.front(), order[random.integer(0, std::ssize(order) - 1)]);
  std::size_t next = random.oneIn(4) ? 2 : 1;
  for (const std::size_t dim : order) next = (strides[dim] = next) * lengths[dim] + random.integer(0, 2);
  return strides;
}

FftTrial randomTrial(Random& random) {
  FftTrial trial{.lengths = Sizes(random.integer(1, 3)), .batch = random.pick<std::size_t>({1, 2, 5})};
  for (std::size_t& length : trial.lengths) length = random.pick<std::size_t>({1, 2, 6, 9, 16, 17, 32, 67});
  if (trial.lengths.size() < 3 && random.oneIn(3)) trial.lengths[0] = trial.lengths.size() == 1 ? 40000 : 1000;
  trial.location = random.pick({CLFFT_INPLACE, CLFFT_OUTOFPLACE});
  trial.direction = random.pick({CLFFT_FORWARD, CLFFT_BACKWARD});
  trial.temporary = random.pick({FftTemporary::None, FftTemporary::Given});
  if (random.oneIn(3) && testDevice().hasDouble()) trial.precision = CLFFT_DOUBLE;
  if (random.oneIn(3)) trial.scale = random.pick({1.0F, -2.5F});
  const bool inPlace = trial.location == CLFFT_INPLACE, real = random.oneIn(2);
  if (real) {
    trial.input = realSide;
    trial.output.layout = inPlace || random.oneIn(2) ? CLFFT_HERMITIAN_INTERLEAVED : CLFFT_HERMITIAN_PLANAR;
  } else {
    if (random.oneIn(2)) trial.input = planarSide;
    if (inPlace ? trial.input.layout == CLFFT_COMPLEX_PLANAR : random.oneIn(2)) trial.output = planarSide;
  }
  for (FftSide* side : {&trial.input, &trial.output}) {
    Sizes lengths = trial.lengths;
    if (real && side == &trial.output) lengths[0] = lengths[0] / 2 + 1;
    if (random.oneIn(2)) side->strides = randomStrides(random, lengths, trial.batch);
    if (random.oneIn(2))
      side->callback = random.pick({FftCallback::Plain, FftCallback::Plain, FftCallback::Counting, FftCallback::Local});
  }
  if (inPlace && !real && random.oneIn(2)) trial.output.strides = trial.input.strides;
  if (real && random.oneIn(2)) std::swap(trial.input, trial.output);
  return trial;
}

/// Each trial compiles some kernels.
class ClfftRandom : public testing::TestWithParam<int> {};

TEST_P(ClfftRandom, PlansAgreeWithFftw) {
  const int trials = 2 * (testDevice().isCpu() ? rounds() - 1 : rounds());
  if (trials == 0) GTEST_SKIP() << "on a CPU, from 2 rounds up";
  Random random(GetParam());
  for (int trial = 0; trial < trials; ++trial) EXPECT_TRUE(agreesWithFftw(randomTrial(random)));
}

INSTANTIATE_TEST_SUITE_P(Seeds, ClfftRandom, testing::Range(1, 13));

}  // namespace
}  // namespace clf::test
