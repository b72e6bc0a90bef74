#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "codegen/schedule.hpp"
#include "frontend/graph.hpp"
#include "runtime/transform.hpp"

namespace clf {

/// What a plan asks of one of the caller's buffers.
struct BufferNeed {
  ByteRange bytes;  ///< Where there are none, the buffer is ignored.
  std::size_t elementBytes = 1;
  std::optional<Layout> layout{};  ///< The scratch has none.
  std::optional<std::size_t> inPlaceOver{};
  bool overwritesDirectly = false;
  bool isOpaque = false;  ///< Only an accessor knows what it needs.
};

[[nodiscard]] BufferNeed needOf(const Layout& layout);

/// What a schedule asks of an enqueue's buffers and events.
class EnqueueChecks {
 public:
  EnqueueChecks(cl_context context, const Graph& graph, const Schedule& schedule);
  EnqueueChecks(cl_context context, std::vector<BufferNeed> inputs, std::vector<BufferNeed> outputs)
      : context_(context), inputs_(std::move(inputs)), outputs_(std::move(outputs)) {}

  /// Fails with the first refusal that applies.
  void check(const Transform& transform) const;

 private:
  void checkBuffers(const Transform& transform) const;
  void checkEvents(std::span<const cl_event> events) const;

  cl_context context_;
  std::vector<BufferNeed> inputs_, outputs_;
  BufferNeed scratch_;
};

}  // namespace clf
