#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "runtime/opencl.hpp"

namespace clf {

/// A plan's own scratch on one device: a buffer for each queue with work in flight. Not thread-safe.
class ScratchPool {
 public:
  struct Scratch {
    cl::Buffer buffer;
    cl_command_queue queue = nullptr;
    cl::Event lastUse;
  };

  ScratchPool(cl::Context context, std::size_t bytes) : context_(std::move(context)), bytes_(bytes) {}

  /// This queue's buffer, an idle one or a new one. Work must wait for `lastUse` unless that is null.
  [[nodiscard]] Scratch take(cl_command_queue queue, bool outOfOrder);

  /// A buffer that is not given back is freed once its work is done.
  void giveBack(Scratch scratch) { pool_.push_back(std::move(scratch)); }

 private:
  [[nodiscard]] Scratch remove(std::vector<Scratch>::iterator scratch);
  [[nodiscard]] cl::Buffer allocate() const;

  cl::Context context_;
  std::size_t bytes_;
  std::vector<Scratch> pool_;
};

}  // namespace clf
