// The fuzz targets on their seeds and on a few changes of them, without libFuzzer.
#include <gtest/gtest.h>

#include "fuzz/targets.hpp"
#include "support/random.hpp"

namespace clf::test {
namespace {

using Fuzz = testing::TestWithParam<FuzzTarget>;
INSTANTIATE_TEST_SUITE_P(, Fuzz, testing::ValuesIn(fuzzTargets().begin(), fuzzTargets().end()),
                         [](const auto& test) { return std::string(test.param.name); });

TEST_P(Fuzz, TakesMostSeedsAndSurvivesTheirChanges) {
  const std::vector<std::string> seeds = GetParam().seeds();
  std::size_t accepted = 0, refused = 0;
  for (const std::string& seed : seeds) EXPECT_NO_THROW(accepted += GetParam().feed(seed) ? 1 : 0) << seed;
  EXPECT_GT(2 * accepted, seeds.size());

  Random random;
  const auto place = [&](const std::string& text) { return random.integer(0, std::ssize(text) - 1); };
  for (int trial = 0; trial < 300 * rounds(); ++trial) {
    std::string changed = random.pick(seeds);
    const std::string donor = random.pick(seeds);
    const std::string piece = donor.substr(place(donor)).substr(0, random.integer(0, 4));
    const std::int64_t at = place(changed);
    changed.replace(at, random.integer(0, 2), piece);
    EXPECT_NO_THROW(refused += GetParam().feed(changed) ? 0 : 1) << changed;
  }
  EXPECT_GT(refused, 0U);
}

}  // namespace
}  // namespace clf::test
