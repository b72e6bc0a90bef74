#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "distributed/share.hpp"
#include "tiling/merger.hpp"

namespace clf {

/// All that one rank does in a run.
struct SlabSchedule {
  SlabCourse course;
  std::size_t rank = 0;
  std::vector<std::vector<Share>> shares{};  ///< For each step.
  /// The inputs that are still read once an output in place over them is being written.
  std::vector<std::size_t> overwritten{};
  std::int64_t messageBytes = 0;
  std::int64_t mergeBytes = 0;  ///< Of the step that holds most for its reductions.
};

/// A portion to compute, and where its arrays are in this iteration.
struct SlabTask {
  const Share& share;
  const Share::Portion& portion;
  const Rounds::Places& places;
  std::byte* messages;
  Merger& merger;
};

/// Holds one rank's slabs, and computes on them. It calls no MPI. What it is told to do happens in that order, but may
/// be complete only after a wait.
class SlabWorker {
 public:
  virtual ~SlabWorker() = default;

  /// How much of a transpose is worth computing in one go.
  [[nodiscard]] virtual std::int64_t portionBytes() const = 0;
  /// Whether it gains by working while this thread is in MPI.
  [[nodiscard]] virtual bool overlaps() const = 0;
  /// Gets ready for a schedule, which must outlive it or the next call, and returns the memory for messages. Fails with
  /// CL_MEM_OBJECT_ALLOCATION_FAILURE if the schedule does not fit.
  [[nodiscard]] virtual std::shared_ptr<std::byte> prepare(const SlabSchedule& schedule) = 0;

  /// Comes first in each run.
  virtual void copyOverwritten() = 0;
  /// Both copy between this rank's slab at a place and host memory.
  virtual void read(std::size_t place, const HostBlock& to) = 0;
  virtual void write(std::size_t place, const HostBlock& from) = 0;
  /// Reads slabs and halos. The results go to this rank's slabs, to the portion's parcels, or to the merger.
  virtual void start(const SlabTask& task) = 0;

  /// Waits for the tasks, and for all that came before them.
  virtual void finishTasks() = 0;
  virtual void finishAll() = 0;
  /// After a failure: waits until nothing uses the caller's memory.
  virtual void drain() noexcept = 0;
};

}  // namespace clf
