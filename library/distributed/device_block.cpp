#include "distributed/device_block.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "runtime/status.hpp"

namespace clf {
namespace {

using Triple = std::array<std::size_t, 3>;

/// One side of a copy, as OpenCL's calls for rectangles take it.
struct Rows {
  std::size_t offset = 0, pitch = 0;

  [[nodiscard]] Triple origin() const { return {offset % pitch, offset / pitch, 0}; }
};

/// Covers what two blocks share. A single row has no pitch. The second side's offsets count from `secondStart`.
template <typename Copy>
void forEachRectangle(const DeviceBlock& first, const Block& second, const Layout& secondLayout,
                      std::int64_t secondStart, const Copy& copy) {
  const std::optional<Block> shared = common(first.block, second);
  if (!shared) return;
  const auto firstStart = static_cast<std::int64_t>(first.part(*shared).buffer.offset);
  secondStart += offsetOf(secondLayout, within(second, *shared));
  forEachRuns(shapeOf(*shared), first.layout, secondLayout, [&](const Runs& runs) {
    const auto [least, most] = std::minmax(runs.firstStep, runs.secondStep);
    // The rows of an input may overlap, and some drivers count a pitch in `int`.
    const bool isRectangle = runs.count > 1 && least >= runs.bytes && most <= std::numeric_limits<int>::max();
    const auto rowsAt = [&](std::int64_t offset, std::int64_t step) {
      return Rows{static_cast<std::size_t>(offset), isRectangle ? static_cast<std::size_t>(step) : 0};
    };
    const std::int64_t height = isRectangle ? runs.count : 1;
    for (std::int64_t row = 0; row < runs.count; row += height) {
      copy(rowsAt(firstStart + runs.first + row * runs.firstStep, runs.firstStep),
           rowsAt(secondStart + runs.second + row * runs.secondStep, runs.secondStep),
           Triple{static_cast<std::size_t>(runs.bytes), static_cast<std::size_t>(height), 1});
    }
  });
}

/// Reading and writing take the same arguments.
void enqueueTransfer(cl_command_queue queue, const DeviceBlock& device, const HostBlock& host, auto transferRow,
                     auto transferRectangle) {
  const auto origin = static_cast<std::int64_t>(originOf(host.view.layout));
  forEachRectangle(device, host.block, host.view.layout, origin, [&](Rows there, Rows here, const Triple& size) {
    cl_mem memory = device.buffer.memory;
    std::byte* const data = host.view.data - origin + here.offset;
    checkCall(size[1] == 1 ? transferRow(queue, memory, CL_FALSE, there.offset, size[0], data, 0, nullptr, nullptr)
                           : transferRectangle(queue, memory, CL_FALSE, there.origin().data(), Triple{}.data(),
                                               size.data(), there.pitch, 0, here.pitch, 0, data, 0, nullptr, nullptr),
              "copying between a slab and the host");
  });
}

}  // namespace

DeviceBlock DeviceBlock::part(const Block& inner) const {
  const std::int64_t offset = static_cast<std::int64_t>(buffer.offset) + offsetOf(layout, within(block, inner));
  return {inner, {buffer.memory, static_cast<std::size_t>(offset)}, layout};
}

void enqueueCopy(cl_command_queue queue, const DeviceBlock& from, const DeviceBlock& to) {
  const auto start = static_cast<std::int64_t>(to.buffer.offset);
  forEachRectangle(from, to.block, to.layout, start, [&](Rows source, Rows target, const Triple& size) {
    checkCall(size[1] == 1 ? clEnqueueCopyBuffer(queue, from.buffer.memory, to.buffer.memory, source.offset,
                                                 target.offset, size[0], 0, nullptr, nullptr)
                           : clEnqueueCopyBufferRect(queue, from.buffer.memory, to.buffer.memory,
                                                     source.origin().data(), target.origin().data(), size.data(),
                                                     source.pitch, 0, target.pitch, 0, 0, nullptr, nullptr),
              "copying a part of a slab");
  });
}

void enqueueCopy(cl_command_queue queue, const DeviceBlock& from, const HostBlock& to) {
  enqueueTransfer(queue, from, to, clEnqueueReadBuffer, clEnqueueReadBufferRect);
}

void enqueueCopy(cl_command_queue queue, const HostBlock& from, const DeviceBlock& to) {
  enqueueTransfer(queue, to, from, clEnqueueWriteBuffer, clEnqueueWriteBufferRect);
}

}  // namespace clf
