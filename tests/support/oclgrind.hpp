#pragma once

#include <gmock/gmock.h>

#include <string>
#include <system_error>
#include <vector>

#include "support/files.hpp"
#include "support/process.hpp"
#include "support/random.hpp"

namespace clf::test {

/// For tests that run again as Oclgrind's child. Their names must hold "Oclgrind".
class Oclgrind : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    try {
      if (!isChild()) std::ignore = runProcess({"oclgrind", "--version"});
    } catch (const std::system_error&) {
      GTEST_SKIP() << "oclgrind is not installed";
    }
  }

  /// Oclgrind exits with 0 whatever it finds, so the verdict is its log.
  static std::string logOfChild(const std::string& kernel, Environment environment = {}) {
    const TemporaryDirectory directory;
    std::vector<std::string> command{"oclgrind", "--data-races", "--uniform-writes", "--inst-counts"};
    // Inlining a function that returns a struct leaves an intrinsic that Oclgrind lacks.
    command.insert(command.end(), {"--build-options", "-cl-opt-disable -Dalways_inline=", "--num-threads", "1"});
    command.insert(command.end(), {"--local-mem-size", "49152", "--log", directory / "log"});
    for (const std::string& word : rerunCommand()) command.push_back(word);
    environment["CLFILTER_TEST_DEVICE"] = "oclgrind";
    const ProcessResult child = runProcess(command, environment);
    EXPECT_EQ(child.status, 0) << child.out << child.err;
    EXPECT_THAT(child.out, testing::HasSubstr("Instructions executed for kernel '" + kernel));
    return readFile(directory / "log");
  }

  /// The child must run a kernel whose name begins so. It has the 64-bit indices that few other tests reach.
  static void expectCleanChild(const std::string& kernel = "") {
    EXPECT_EQ(logOfChild(kernel, {{"CLFILTER_TEST_LONG_INDICES", "1"}}).substr(0, 4000), "");
    if (rounds() == 1) return;
    EXPECT_EQ(logOfChild(kernel).substr(0, 4000), "");
  }
};

}  // namespace clf::test
