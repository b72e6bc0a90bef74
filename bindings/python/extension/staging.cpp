#include "staging.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace clf::python {
namespace {

constexpr std::size_t bufferCount = 4, bufferBytes = std::size_t{8} << 20;

/// Nothing overlaps the first and the last, so a short transfer has short chunks.
std::size_t chunkBytesFor(std::size_t bytes) {
  return std::clamp(std::bit_floor(bytes / 8), bufferBytes / 8, bufferBytes);
}

/// Even after an error, no buffer is used again while the driver is at it.
cl_int awaitAndRelease(cl_event event) {
  clWaitForEvents(1, &event);
  return clReleaseEvent(event);
}

}  // namespace

template <typename Begin, typename End>
void Staging::forEachChunk(std::size_t bytes, const Begin& begin, const End& end) {
  const std::size_t step = chunkBytesFor(bytes), chunks = (bytes + step - 1) / step;
  const std::scoped_lock lock(mutex_);
  while (buffers_.size() < std::min(chunks, bufferCount)) buffers_.push_back(pin());
  const auto chunkAt = [&](std::size_t index) {
    return Chunk{buffers_[index % bufferCount].get(), index * step, std::min(step, bytes - index * step)};
  };
  std::array<Owned<cl_event>, bufferCount> transfers;
  for (std::size_t index = 0; index < chunks + bufferCount; ++index) {
    Owned<cl_event>& transfer = transfers.at(index % bufferCount);
    if (cl_event earlier = transfer.get()) {
      check(clWaitForEvents(1, &earlier), "a transfer");
      end(chunkAt(index - bufferCount));
    }
    if (index >= chunks) continue;
    transfer = own(begin(chunkAt(index)), awaitAndRelease);
    check(clFlush(queue_.get()), "flushing the queue");
  }
}

void Staging::upload(std::span<const std::byte> from, cl_mem to, std::size_t offset) {
  const auto write = [&](const Chunk& chunk) {
    copiers_.copy(from.subspan(chunk.start, chunk.bytes), chunk.pinned);
    cl_event done = nullptr;
    check(clEnqueueWriteBuffer(queue_.get(), to, CL_FALSE, offset + chunk.start, chunk.bytes, chunk.pinned, 0, nullptr,
                               &done),
          "an upload");
    return done;
  };
  forEachChunk(from.size(), write, [](const Chunk&) {});
}

void Staging::download(cl_mem from, std::size_t offset, std::span<std::byte> to) {
  const auto read = [&](const Chunk& chunk) {
    cl_event done = nullptr;
    check(clEnqueueReadBuffer(queue_.get(), from, CL_FALSE, offset + chunk.start, chunk.bytes, chunk.pinned, 0, nullptr,
                              &done),
          "a download");
    return done;
  };
  forEachChunk(to.size(), read, [&](const Chunk& chunk) {
    copiers_.copy({chunk.pinned, chunk.bytes}, &to[chunk.start]);
  });
}

std::shared_ptr<std::byte> Staging::pin() const {
  cl_int status = CL_SUCCESS;
  const Owned<cl_mem> buffer =
      own(clCreateBuffer(context_, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bufferBytes, nullptr, &status),
          clReleaseMemObject);
  check(status, "allocating pinned memory");
  void* const mapped = clEnqueueMapBuffer(queue_.get(), buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                          bufferBytes, 0, nullptr, nullptr, &status);
  check(status, "mapping pinned memory");
  return {static_cast<std::byte*>(mapped), [buffer, queue = queue_](std::byte* address) {
            if (!isForkedChild()) clEnqueueUnmapMemObject(queue.get(), buffer.get(), address, 0, nullptr, nullptr);
          }};
}

}  // namespace clf::python
