#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "distributed/device_block.hpp"
#include "distributed/slab_worker.hpp"
#include "tiling/lane_buffer.hpp"

namespace clf {

/// Works on slabs in device memory. It bakes and allocates all that it needs beforehand, and its kernels read and write
/// the slabs themselves wherever a portion lies within them.
class DeviceWorker final : public SlabWorker {
 public:
  /// `layouts` are those of this rank's slabs of the given arrays. Launches go to the profile, if there is one.
  DeviceWorker(cl_command_queue queue, std::vector<Layout> layouts, std::shared_ptr<Profile> profile);

  /// The buffers of the given arrays in the next run.
  void bind(std::span<const clfilterBuffer> inputs, std::span<const clfilterBuffer> outputs);
  void setConstant(std::string_view name, double value);

  [[nodiscard]] std::int64_t portionBytes() const override;
  [[nodiscard]] bool overlaps() const override;
  [[nodiscard]] std::shared_ptr<std::byte> prepare(const SlabSchedule& schedule) override;

  void copyOverwritten() override;
  void read(std::size_t place, const HostBlock& to) override { enqueueCopy(queue(), slabs_[place], to); }
  void write(std::size_t place, const HostBlock& from) override { enqueueCopy(queue(), from, slabs_[place]); }
  void start(const SlabTask& task) override;

  void finishTasks() override;
  void finishAll() override;
  void drain() noexcept override;

 private:
  using Buffers = std::deque<LaneBuffer>;

  /// What a portion runs.
  struct Baked {
    Region region;
    /// For each input and output of the region, whether it is a part of the slab itself.
    std::vector<bool> readsSlab{}, writesSlab{};
    std::shared_ptr<Plan> plan{};
    Buffers lists{};
    std::vector<std::vector<std::byte>> partials{};  ///< For the merges.
  };
  /// Portions with the same key share a baked plan.
  using PlanKey = std::tuple<const Share*, std::vector<std::int64_t>, std::vector<bool>, std::vector<bool>>;

  [[nodiscard]] cl_command_queue queue() const { return queue_.get(); }
  void reserve(LaneBuffer& buffer, std::int64_t bytes) const;
  LaneBuffer& allocate(Buffers& buffers, std::int64_t bytes);
  void allocateSlabs(const SlabSchedule& schedule);
  void bake(const Share& share, const Share::Portion& portion);
  [[nodiscard]] Graph graphOf(const Share& share, const Baked& baked) const;
  [[nodiscard]] clfilterBuffer gatherInput(const SlabTask& task, const Baked& baked, std::size_t k);
  void deliverOutput(const SlabTask& task, Baked& baked, std::size_t k, const DeviceBlock& result);

  std::shared_ptr<std::remove_pointer_t<cl_command_queue>> queue_;
  TileDevice device_;
  std::shared_ptr<Profile> profile_;
  std::vector<Layout> layouts_;
  std::vector<DeviceBlock> given_;
  std::vector<DeviceBlock> slabs_;  ///< By their places. An input that is overwritten is a copy.
  std::vector<std::size_t> overwritten_;
  Buffers held_, inputs_, outputs_;
  LaneBuffer scratch_;
  std::map<PlanKey, std::shared_ptr<Plan>> plans_;
  std::map<const Share::Portion*, Baked> baked_;

  // Of the tasks that are under way.
  std::vector<std::shared_ptr<std::remove_pointer_t<cl_event>>> events_;
  std::vector<std::pair<Baked*, Merger*>> unmerged_;
};

}  // namespace clf
