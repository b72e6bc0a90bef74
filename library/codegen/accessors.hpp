#pragma once

#include <cstddef>
#include <string>

namespace clf {

/// OpenCL C that takes the place of reading a plan's first input, and of writing its first output. Each text is
/// compiled by itself and linked, and an empty one is absent. They define
///
///     T clfilter_read(global void* array, uint offset, global void* a, global void* b, global void* c, global void* d)
///     void clfilter_write(global void* array, uint offset, T value, global void* a, ..., global void* d)
///
/// where T is the array's type, and `offset` is where its layout has the element. The reader may be called several
/// times for an element, and the writer is called once. An enqueue lists `a` to `d` after the plan's inputs.
/// What the functions do to memory is unknown, so none of their buffers is checked, and any may be NULL.
struct Accessors {
  static constexpr std::size_t furtherBuffers = 4;

  std::string reader, writer;

  [[nodiscard]] bool any() const { return !reader.empty() || !writer.empty(); }
};

}  // namespace clf
