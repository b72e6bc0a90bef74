#include "runtime/quirks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <thread>

#include "codegen/kernel_files.hpp"

namespace clf {
namespace {

/// The major version, or 0 for another driver.
int poclVersion(const Toolchain& toolchain) {
  int version = 0;
  if (toolchain.platform.starts_with("Portable Computing Language")) {
    std::from_chars(toolchain.driver.data(), toolchain.driver.data() + toolchain.driver.size(), version);
  }
  return version;
}

}  // namespace

std::string extraOptions(const Toolchain& toolchain, const Launch& launch) {
  // From version 5 on, PoCL's optimiser silently breaks kernels that shuffle in place, while some others abort unless
  // it runs.
  return launch.shufflesInPlace && poclVersion(toolchain) >= 5 ? " -cl-opt-disable" : "";
}

std::string prelude(const Toolchain& toolchain, const Launch& launch) {
  return std::string(launch.units.empty() && poclVersion(toolchain) == 3 ? kernelFile("builtins").text : "");
}

std::size_t compilerThreads(const Toolchain& toolchain) {
  // Oclgrind is not made for calls from several threads.
  if (toolchain.platform.starts_with("Oclgrind")) return 1;
  constexpr unsigned most = 8;  // each may take some hundred megabytes
  return std::clamp(std::thread::hardware_concurrency(), 1U, most);
}

int buildAttempts(const Toolchain& toolchain) {
  // PoCL 5 fails at random if other processes, such as MPI's ranks, put the same program into its cache just then.
  constexpr int racing = 4;
  return poclVersion(toolchain) == 5 ? racing : 1;
}

std::string objectEpilogue(std::size_t object) {
  // Mesa gives each object the lowest version of SPIR-V that its code needs, and links only equal versions. A signed
  // sum, which every kernel has, needs 1.4.
  return fmt::format(
      "\n#if defined(__SPIRV64__) || defined(__SPIRV32__)\n"
      "int clfilter_version{}(int clfilter_number) {{ return clfilter_number + 1; }}\n#endif\n",
      object);
}

}  // namespace clf
