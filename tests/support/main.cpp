#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "support/harness.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"

namespace {

/// Keeps clfilter and the drivers away from the user's own caches.
void isolateCaches() {
  const std::string caches = clf::test::buildPath("tests/caches");
  std::filesystem::create_directories(caches);
  setenv("XDG_CACHE_HOME", caches.c_str(), 1);
  setenv("POCL_CACHE_DIR", (caches + "/pocl").c_str(), 1);
  setenv("CUDA_CACHE_PATH", (caches + "/nvidia").c_str(), 1);
  setenv("CLFILTER_CACHE", "off", 1);
  unsetenv("CLFILTER_CACHE_DIR");
  unsetenv("CLFILTER_CACHE_LIMIT_MB");
}

/// Tests share a process, and some count on an empty memory cache.
class PlanSweeper : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& /*test*/) override { clf::test::forgetPlans(); }
};

}  // namespace

int main(int argc, char** argv) {
  // A child's environment is its parent's choice.
  if (!clf::test::isChild()) isolateCaches();
  testing::InitGoogleMock(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new PlanSweeper);
  return RUN_ALL_TESTS();
}
