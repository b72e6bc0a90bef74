#include "runtime/scratch_pool.hpp"

#include <algorithm>

#include "runtime/status.hpp"

namespace clf {
namespace {

cl_int progress(const ScratchPool::Scratch& scratch) {
  return scratch.lastUse.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
}

}  // namespace

ScratchPool::Scratch ScratchPool::take(cl_command_queue queue, bool outOfOrder) {
  // A buffer whose last use failed is dropped: waiting for a failed event hangs PoCL, and the use before it may still
  // be running.
  if (const auto own = std::ranges::find(pool_, queue, &Scratch::queue); own != pool_.end()) {
    Scratch scratch = remove(own);
    const cl_int status = outOfOrder ? progress(scratch) : CL_COMPLETE;
    if (status == CL_COMPLETE) return {std::move(scratch.buffer), queue, {}};
    if (status > CL_COMPLETE) return scratch;
  }
  std::erase_if(pool_, [](const Scratch& scratch) { return progress(scratch) < CL_COMPLETE; });
  const auto idle = std::ranges::find(pool_, CL_COMPLETE, progress);
  return {idle != pool_.end() ? remove(idle).buffer : allocate(), queue, {}};
}

ScratchPool::Scratch ScratchPool::remove(std::vector<Scratch>::iterator scratch) {
  Scratch removed = std::move(*scratch);
  pool_.erase(scratch);
  return removed;
}

cl::Buffer ScratchPool::allocate() const {
  try {
    return {context_, CL_MEM_READ_WRITE, bytes_};
  } catch (const cl::Error& error) {
    failCall(error.err(), fmt::format("allocating {} bytes of scratch", bytes_));
  }
}

}  // namespace clf
