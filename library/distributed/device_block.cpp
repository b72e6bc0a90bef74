#include "distributed/device_block.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "runtime/status.hpp"

namespace clf {
namespace {

using Triple = std::array<std::size_t, 3>;

/// One side of a copy, as OpenCL's calls for rectangles take it.
struct Rows {
  std::size_t offset = 0, pitch = 0;
  std::optional<std::size_t>
      bufferBytes{};  ///< Empty on the host, where each rectangle starts at a pointer of its own.

  [[nodiscard]] Triple origin() const { return {offset % pitch, offset / pitch, 0}; }
  [[nodiscard]] Rows at(std::size_t row, std::size_t column) const {
    return {offset + row * pitch + column, pitch, bufferBytes};
  }
  [[nodiscard]] std::size_t bytesToEndOfRow() const { return bufferBytes ? pitch - offset % pitch : pitch; }
  [[nodiscard]] bool holdsWholePitches(std::size_t rows) const {
    return !bufferBytes || offset + rows * pitch <= *bufferBytes;
  }
};

/// NVIDIA's driver refuses some rectangles that OpenCL allows. So each keeps to a picture of whole rows: none runs
/// over the end of a row, and the last row is copied by itself if the buffer ends within its pitch.
void forEachPlainRectangle(const Rows& first, const Rows& second, std::size_t bytes, std::size_t rows,
                           const auto& copy) {
  for (std::size_t column = 0, width = 0; column < bytes; column += width) {
    const Rows one = first.at(0, column), other = second.at(0, column);
    width = std::min({bytes - column, one.bytesToEndOfRow(), other.bytesToEndOfRow()});
    const bool holdsAll = one.holdsWholePitches(rows) && other.holdsWholePitches(rows);
    copy(one, other, Triple{width, holdsAll ? rows : rows - 1, 1});
    if (!holdsAll) copy(one.at(rows - 1, 0), other.at(rows - 1, 0), Triple{width, 1, 1});
  }
}

/// Covers what two blocks share. The second side's offsets count from `secondStart`.
template <typename Copy>
void forEachRectangle(const DeviceBlock& first, const Block& second, const Layout& secondLayout,
                      std::int64_t secondStart, std::optional<std::size_t> secondBytes, const Copy& copy) {
  const std::optional<Block> shared = common(first.block, second);
  if (!shared) return;
  const auto firstStart = static_cast<std::int64_t>(first.part(*shared).buffer.offset);
  secondStart += offsetOf(secondLayout, within(second, *shared));
  forEachRuns(shapeOf(*shared), first.layout, secondLayout, [&](const Runs& runs) {
    const auto sizeOf = [](std::int64_t number) { return static_cast<std::size_t>(number); };
    const auto [least, most] = std::minmax(runs.firstStep, runs.secondStep);
    // The rows of an input may overlap, and some drivers count a pitch in `int`.
    if (runs.count > 1 && least >= runs.bytes && most <= std::numeric_limits<int>::max()) {
      return forEachPlainRectangle({sizeOf(firstStart + runs.first), sizeOf(runs.firstStep), first.bufferBytes},
                                   {sizeOf(secondStart + runs.second), sizeOf(runs.secondStep), secondBytes},
                                   sizeOf(runs.bytes), sizeOf(runs.count), copy);
    }
    for (std::int64_t row = 0; row < runs.count; ++row) {
      copy(Rows{sizeOf(firstStart + runs.first + row * runs.firstStep)},
           Rows{sizeOf(secondStart + runs.second + row * runs.secondStep)}, Triple{sizeOf(runs.bytes), 1, 1});
    }
  });
}

/// Reading and writing take the same arguments.
void enqueueTransfer(cl_command_queue queue, const DeviceBlock& device, const HostBlock& host, auto transferRow,
                     auto transferRectangle) {
  const auto origin = static_cast<std::int64_t>(originOf(host.view.layout));
  forEachRectangle(device, host.block, host.view.layout, origin, {}, [&](Rows there, Rows here, const Triple& size) {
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
  return {inner, {buffer.memory, static_cast<std::size_t>(offset)}, layout, bufferBytes};
}

void enqueueCopy(cl_command_queue queue, const DeviceBlock& from, const DeviceBlock& to) {
  const auto start = static_cast<std::int64_t>(to.buffer.offset);
  forEachRectangle(from, to.block, to.layout, start, to.bufferBytes, [&](Rows source, Rows target, const Triple& size) {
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
