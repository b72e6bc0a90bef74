#pragma once

#include <cstddef>
#include <vector>

#include "base/device_facts.hpp"
#include "codegen/pass.hpp"
#include "ir/dataflow.hpp"

namespace clf {

/// What the passes of one schedule share.
struct Surroundings {
  const Dataflow& flow;
  const Arrays& arrays;
  const DeviceFacts& device;
  bool longIndices = false;
  std::size_t inputs = 0;  ///< The further buffers of accessors follow them.
};

/// Puts together a pass's program and arguments. Arguments too large to pass by value become a table.
[[nodiscard]] Launch buildLaunch(const Pass& pass, const Surroundings& surroundings,
                                 std::vector<std::vector<std::byte>>& tables);

}  // namespace clf
