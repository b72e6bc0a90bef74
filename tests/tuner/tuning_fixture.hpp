#pragma once

#include "runtime/fixtures.hpp"
#include "support/environment.hpp"
#include "tuner/tuning_file.hpp"

namespace clf::test {

/// Starts without winners, and leaves none to other tests.
class Tuning : public testing::Test {
 protected:
  [[nodiscard]] static std::vector<Winner> winners() { return readTuningFile(clfilter::exportTuning()); }

  ScopedDiskCache cache;
};

}  // namespace clf::test
