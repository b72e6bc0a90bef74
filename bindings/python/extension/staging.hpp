#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "copiers.hpp"
#include "errors.hpp"

namespace clf::python {

/// Moves ordinary memory to and from a GPU through pinned buffers, which its driver copies ten times as fast. Chunks
/// take the buffers in turn, so the host's copy of one overlaps the transfers of others.
class Staging {
 public:
  Staging(cl_context context, Owned<cl_command_queue> queue) : context_(context), queue_(std::move(queue)) {}

  // Both block, without the GIL.
  void upload(std::span<const std::byte> from, cl_mem to, std::size_t offset);
  void download(cl_mem from, std::size_t offset, std::span<std::byte> to);

 private:
  struct Chunk {
    std::byte* pinned;
    std::size_t start, bytes;
  };

  [[nodiscard]] std::shared_ptr<std::byte> pin() const;
  /// `begin` enqueues a chunk's transfer and gives its event. `end` gets the chunk once that is complete.
  template <typename Begin, typename End>
  void forEachChunk(std::size_t bytes, const Begin& begin, const End& end);

  cl_context context_;
  Owned<cl_command_queue> queue_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<std::byte>> buffers_;
  Copiers copiers_;
};

}  // namespace clf::python
