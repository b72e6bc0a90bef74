#pragma once

#include <memory>
#include <vector>

#include "runtime/program.hpp"

namespace clf {

struct SharedProgram {
  std::shared_ptr<const cl::Program> program;
  Origin origin = Origin::Compiled;
  std::size_t sourceHash = 0;
};

/// For the preparations and then the launches. Each shares the program of any plan that holds its source for this
/// context and device, and the others are built side by side. The cache itself owns nothing. Threads that ask for the
/// same program wait for one build.
[[nodiscard]] std::vector<SharedProgram> acquirePrograms(const cl::Context& context, const cl::Device& device,
                                                         const Schedule& schedule);

}  // namespace clf
