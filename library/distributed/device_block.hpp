#pragma once

#include "distributed/slabs.hpp"

namespace clf {

/// A block of a whole array in device memory. It owns nothing.
struct DeviceBlock {
  Block block{};
  clfilterBuffer buffer{};  ///< Of the block's first element.
  Layout layout{};          ///< Only its type and strides count.
  std::size_t bufferBytes = 0;

  /// With the same strides.
  [[nodiscard]] DeviceBlock part(const Block& inner) const;
};

// Each enqueues the copy of the elements that both blocks have, whose strides must agree in their order and signs.

void enqueueCopy(cl_command_queue queue, const DeviceBlock& from, const DeviceBlock& to);
void enqueueCopy(cl_command_queue queue, const DeviceBlock& from, const HostBlock& to);
void enqueueCopy(cl_command_queue queue, const HostBlock& from, const DeviceBlock& to);

}  // namespace clf
