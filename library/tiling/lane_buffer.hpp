#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <cstdint>

namespace clf {

/// A buffer that grows on demand, and that the host may map. The queue must outlive it.
class LaneBuffer {
 public:
  LaneBuffer(cl_context context, cl_command_queue queue, cl_mem_flags flags = CL_MEM_READ_WRITE)
      : context_(context), queue_(queue), flags_(flags) {}
  LaneBuffer(const LaneBuffer&) = delete;
  LaneBuffer& operator=(const LaneBuffer&) = delete;
  ~LaneBuffer() { release(); }

  /// Null while it has no size.
  [[nodiscard]] cl_mem get() const { return memory_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Growing loses the contents.
  void reserve(std::int64_t bytes);
  /// One that is mapped stays as it is.
  [[nodiscard]] std::byte* map(cl_map_flags flags);
  void unmap();

 private:
  [[nodiscard]] cl_int enqueueUnmap();
  /// Waits for the queue, so that the memory is free on return.
  void release();

  cl_context context_;
  cl_command_queue queue_;
  cl_mem_flags flags_;
  cl_mem memory_ = nullptr;
  std::size_t bytes_ = 0;
  void* mapped_ = nullptr;
};

}  // namespace clf
