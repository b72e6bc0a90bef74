#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "support/process.hpp"

namespace {

/// Keeps clfilter and the drivers away from the user's own caches.
void isolateCaches() {
  std::filesystem::create_directories(CLFILTER_TEST_CACHES);
  setenv("XDG_CACHE_HOME", CLFILTER_TEST_CACHES, 1);
  setenv("POCL_CACHE_DIR", CLFILTER_TEST_CACHES "/pocl", 1);
  setenv("CUDA_CACHE_PATH", CLFILTER_TEST_CACHES "/nvidia", 1);
  setenv("CLFILTER_CACHE", "off", 1);
  unsetenv("CLFILTER_CACHE_DIR");
  unsetenv("CLFILTER_CACHE_LIMIT_MB");
}

}  // namespace

int main(int argc, char** argv) {
  // A child's environment is its parent's choice.
  if (!clf::test::isChild()) isolateCaches();
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
