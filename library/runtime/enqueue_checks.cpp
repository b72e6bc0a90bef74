#include "runtime/enqueue_checks.hpp"

#include <boost/container/small_vector.hpp>
#include <string>

#include "base/overlap.hpp"
#include "runtime/status.hpp"

namespace clf {
namespace {

/// Names a buffer without formatting anything until there is a refusal.
struct Role {
  enum Kind { Input, Output, Scratch };
  Kind kind = Input;
  std::size_t index = 0;

  [[nodiscard]] std::string text() const {
    return kind == Scratch ? "the scratch" : fmt::format("{} {}", kind == Input ? "input" : "output", index);
  }
};

/// Bytes of an allocation, or with a null `allocation`, host addresses.
struct Region {
  Role role;
  cl_mem allocation = nullptr;
  std::uint64_t origin = 0, begin = 0, end = 0;
  cl_mem buffer = nullptr;  ///< The caller's.
  const Layout* layout = nullptr;

  [[nodiscard]] bool meets(const Region& other) const {
    if (allocation != other.allocation || std::max(begin, other.begin) >= std::min(end, other.end)) return false;
    // A driver may keep a copy of each buffer, and write it back whole.
    if (buffer != other.buffer || layout == nullptr || other.layout == nullptr) return true;
    return elementsOverlap(*layout, *other.layout, static_cast<std::int64_t>(other.origin - origin));
  }
};

template <typename T>
T memoryInfo(cl_mem memory, cl_mem_info property) {
  return query<T>(clGetMemObjectInfo, memory, property, "clGetMemObjectInfo");
}

void checkKind(Role role, cl_mem memory, cl_context context) {
  if (memory == nullptr) fail(openclError(CL_INVALID_MEM_OBJECT), "the buffer of {} is NULL", role.text());
  if (memoryInfo<cl_context>(memory, CL_MEM_CONTEXT) != context) {
    fail(Status::ContextMismatch, "the buffer of {} belongs to another context than the plan", role.text());
  }
  if (memoryInfo<cl_mem_object_type>(memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER) {
    reject("{} is an OpenCL image; it must be a buffer", role.text());
  }
}

void checkAccess(Role role, cl_mem_flags flags) {
  if (role.kind != Role::Input && (flags & CL_MEM_READ_ONLY) != 0) {
    reject("{} is written, but its buffer is CL_MEM_READ_ONLY", role.text());
  }
  if (role.kind != Role::Output && (flags & CL_MEM_WRITE_ONLY) != 0) {
    reject("{} is read, but its buffer is CL_MEM_WRITE_ONLY", role.text());
  }
}

/// The region within the caller's own buffer.
Region checkedExtent(Role role, const clfilterBuffer& buffer, const BufferNeed& need) {
  if (buffer.offset % need.elementBytes != 0) {
    reject("the offset of {} is {} bytes, which splits an element; it must be a multiple of {}", role.text(),
           buffer.offset, need.elementBytes);
  }
  const auto before = static_cast<std::uint64_t>(-need.bytes.begin);
  const auto after = static_cast<std::uint64_t>(need.bytes.end);
  if (buffer.offset < before) {
    fail(Status::BufferTooSmall, "the negative strides of {} reach {} bytes before element 0, but its offset is {}",
         role.text(), before, buffer.offset);
  }
  const auto size = memoryInfo<std::size_t>(buffer.memory, CL_MEM_SIZE);
  if (buffer.offset > size || after > size - buffer.offset) {
    fail(Status::BufferTooSmall, "{} needs {} bytes from offset {}, but its buffer has {} in all", role.text(), after,
         buffer.offset, size);
  }
  return {role, buffer.memory, buffer.offset, buffer.offset - before, buffer.offset + after};
}

Region checkedRegion(Role role, const clfilterBuffer& buffer, const BufferNeed& need, cl_context context) {
  checkKind(role, buffer.memory, context);
  auto flags = memoryInfo<cl_mem_flags>(buffer.memory, CL_MEM_FLAGS);
  checkAccess(role, flags);
  Region region = checkedExtent(role, buffer, need);
  std::uint64_t base = 0;
  if (auto* parent = memoryInfo<cl_mem>(buffer.memory, CL_MEM_ASSOCIATED_MEMOBJECT)) {
    region.allocation = parent;
    base = memoryInfo<std::size_t>(buffer.memory, CL_MEM_OFFSET);
    flags = memoryInfo<cl_mem_flags>(parent, CL_MEM_FLAGS);
  }
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
    base += memoryInfo<std::uintptr_t>(region.allocation, CL_MEM_HOST_PTR);
    region.allocation = nullptr;
  }
  return {role,
          region.allocation,
          base + region.origin,
          base + region.begin,
          base + region.end,
          buffer.memory,
          need.layout ? &*need.layout : nullptr};
}

void checkApart(const Region& written, const BufferNeed& need, const Region& other) {
  if (!written.meets(other)) return;
  const bool mayBeDeclared = written.role.kind == Role::Output && other.role.kind == Role::Input;
  if (!mayBeDeclared || need.inPlaceOver != other.role.index) {
    fail(Status::BufferOverlap, "{} overlaps {}; give it memory of its own{}", written.role.text(), other.role.text(),
         mayBeDeclared ? ", or declare it with clfilterSetInPlace" : "");
  }
  if (need.overwritesDirectly && written.origin != other.origin) {
    fail(Status::BufferOverlap, "{} overwrites {} element by element, so they must start at the same byte or lie apart",
         written.role.text(), other.role.text());
  }
}

}  // namespace

BufferNeed needOf(const Layout& layout) {
  return {.bytes = layout.bytes(), .elementBytes = traits(layout.type).bytes, .layout = layout};
}

EnqueueChecks::EnqueueChecks(cl_context context, const Graph& graph, const Schedule& schedule)
    : context_(context), scratch_{.bytes = {0, static_cast<std::int64_t>(schedule.scratchBytes)}} {
  for (const ValueId input : graph.inputs()) inputs_.push_back(needOf(graph.valueLayout(input)));
  for (std::size_t output = 0; output < graph.outputs().size(); ++output) {
    BufferNeed& need = outputs_.emplace_back(needOf(graph.outputLayout(output)));
    need.inPlaceOver = graph.outputs()[output].inPlaceOver;
    need.overwritesDirectly = schedule.overwritesDirectly.at(output);
  }
  if (!schedule.accessors.any()) return;
  inputs_.front().isOpaque = !schedule.accessors.reader.empty();
  outputs_.front().isOpaque = !schedule.accessors.writer.empty();
  inputs_.insert(inputs_.end(), Accessors::furtherBuffers, {.bytes = {}, .isOpaque = true});
}

void EnqueueChecks::check(const Transform& transform) const {
  if (transform.inputs.size() != inputs_.size() || transform.outputs.size() != outputs_.size()) {
    reject("the plan takes {} input and {} output buffers, but was given {} and {}", inputs_.size(), outputs_.size(),
           transform.inputs.size(), transform.outputs.size());
  }
  checkBuffers(transform);
  checkEvents(transform.waitEvents);
}

void EnqueueChecks::checkBuffers(const Transform& transform) const {
  boost::container::small_vector<Region, 16> regions;
  const auto add = [&](Role role, const clfilterBuffer& buffer, const BufferNeed& need) {
    if (need.isOpaque) {
      if (buffer.memory != nullptr) checkKind(role, buffer.memory, context_);
      return;
    }
    if (role.kind != Role::Scratch && need.bytes.begin == need.bytes.end) return;
    const Region region = checkedRegion(role, buffer, need, context_);
    if (role.kind != Role::Input) {
      for (const Region& earlier : regions) checkApart(region, need, earlier);
    }
    regions.push_back(region);
  };
  for (std::size_t i = 0; i < inputs_.size(); ++i) add({Role::Input, i}, transform.inputs[i], inputs_[i]);
  for (std::size_t i = 0; i < outputs_.size(); ++i) add({Role::Output, i}, transform.outputs[i], outputs_[i]);
  if (transform.scratch != nullptr) add({Role::Scratch}, {transform.scratch, 0}, scratch_);
}

void EnqueueChecks::checkEvents(std::span<const cl_event> events) const {
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (events[i] == nullptr) fail(openclError(CL_INVALID_EVENT_WAIT_LIST), "wait event {} is NULL", i);
    if (query<cl_context>(clGetEventInfo, events[i], CL_EVENT_CONTEXT, "clGetEventInfo") != context_) {
      fail(Status::ContextMismatch, "wait event {} belongs to another context than the plan", i);
    }
    // PoCL would wait for a failed event for ever.
    const auto status = query<cl_int>(clGetEventInfo, events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, "clGetEventInfo");
    if (status < CL_COMPLETE) {
      fail(openclError(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), "wait event {} has already failed with {} ({})",
           i, statusName(status), status);
    }
  }
}

}  // namespace clf
