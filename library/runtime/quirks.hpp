#pragma once

#include <cstddef>
#include <string>

#include "codegen/schedule.hpp"
#include "runtime/device.hpp"

// What particular drivers need in order to build a launch correctly.
namespace clf {

/// Build options on top of the toolchain's own, each after a space.
[[nodiscard]] std::string extraOptions(const Toolchain& toolchain, const Launch& launch);

/// What this toolchain gets before the launch's source.
[[nodiscard]] std::string prelude(const Toolchain& toolchain, const Launch& launch);

/// How many programs of one plan may be built at a time.
[[nodiscard]] std::size_t compilerThreads(const Toolchain& toolchain);

/// How often a build may fail before the source is to blame.
[[nodiscard]] int buildAttempts(const Toolchain& toolchain);

/// What follows the source of each of the objects that are linked together.
[[nodiscard]] std::string objectEpilogue(std::size_t object);

}  // namespace clf
