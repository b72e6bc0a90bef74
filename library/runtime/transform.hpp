#pragma once

#include <span>

#include "clfilter/clfilter.h"

namespace clf {

class Profile;

/// The arguments of one enqueue. It owns nothing.
struct Transform {
  cl_command_queue queue = nullptr;
  std::span<const clfilterBuffer> inputs, outputs;
  cl_mem scratch = nullptr;
  std::span<const cl_event> waitEvents;
  cl_event* done = nullptr;
  Profile* profile = nullptr;  ///< Receives the launches. The queue must have profiling on.
};

}  // namespace clf
