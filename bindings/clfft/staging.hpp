#pragma once

#include <map>
#include <span>

#include "problem.hpp"
#include "request.hpp"

namespace clf::clfft {

/// A callback in a pass of its own, between the caller's buffers and a packed array. Not thread-safe.
class Staging {
 public:
  /// Fails with the compiler's log.
  Staging(const Operand& operand, const cl::Context& context, std::span<const cl::Device> devices);

  [[nodiscard]] cl::Event enqueue(cl_command_queue queue, cl_device_id device, const Planes& planes,
                                  const clfilterBuffer& packed, std::span<const cl_event> waitEvents);

 private:
  std::size_t elements_;
  std::map<cl_device_id, cl::Kernel> kernels_;
};

}  // namespace clf::clfft
