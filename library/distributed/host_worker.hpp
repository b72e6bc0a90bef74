#pragma once

#include <future>
#include <map>
#include <vector>

#include "distributed/slab_run.hpp"
#include "distributed/slab_worker.hpp"

namespace clf {

/// Works on slabs in host memory, in tiles within a budget.
class HostWorker final : public SlabWorker {
 public:
  /// The run must outlive it. Without `usesThreads`, nothing is computed while this thread is elsewhere.
  HostWorker(const SlabRun& run, bool usesThreads) : run_(run), usesThreads_(usesThreads) {}

  /// Each portion has tiles and lanes of its own.
  [[nodiscard]] std::int64_t portionBytes() const override { return 32 << 20; }
  [[nodiscard]] bool overlaps() const override { return usesThreads_; }
  [[nodiscard]] std::shared_ptr<std::byte> prepare(const SlabSchedule& schedule) override;

  void copyOverwritten() override;
  void read(std::size_t place, const HostBlock& to) override { slabs_[place].elements().copyTo(to); }
  void write(std::size_t place, const HostBlock& from) override { from.copyTo(slabs_[place].elements()); }
  void start(const SlabTask& task) override;

  void finishTasks() override;
  void finishAll() override { finishTasks(); }
  void drain() noexcept override { running_ = {}; }

 private:
  [[nodiscard]] TilePlan tilesFor(const Share& share, const Share::Portion& portion, std::int64_t heldBytes) const;
  void compute(const SlabTask& task);

  const SlabRun& run_;
  bool usesThreads_;
  std::vector<Slab> slabs_;  ///< By their places.
  std::vector<std::unique_ptr<std::byte[]>> slots_;
  std::map<std::size_t, SlabCopy> inputCopies_;
  std::map<const Share::Portion*, TilePlan> tiles_;
  HeldPrograms programs_;
  std::future<void> running_;
};

}  // namespace clf
