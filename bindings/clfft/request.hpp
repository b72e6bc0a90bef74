#pragma once

#include <clFFT.h>

#include <array>
#include <span>

namespace clf::clfft {

/// The second is null unless the layout is planar.
using Planes = std::array<cl_mem, 2>;

/// The arguments of clfftEnqueueTransform.
struct Request {
  clfftDirection direction = CLFFT_FORWARD;
  cl_command_queue queue = nullptr;
  std::span<const cl_event> waitEvents{};
  cl_event* done = nullptr;
  const cl_mem *inputs = nullptr, *outputs = nullptr;
  cl_mem temporary = nullptr;
};

}  // namespace clf::clfft
