#include "distributed/host_worker.hpp"

#include <algorithm>

#include "distributed/huge_pages.hpp"
#include "runtime/status.hpp"

namespace clf {
namespace {

std::unique_ptr<std::byte[]> allocateBytes(std::int64_t bytes) {
  auto memory = std::make_unique_for_overwrite<std::byte[]>(static_cast<std::size_t>(bytes));
  preferHugePages(memory.get(), bytes);
  return memory;
}

}  // namespace

std::shared_ptr<std::byte> HostWorker::prepare(const SlabSchedule& schedule) {
  const SlabCourse& course = schedule.course;
  const auto checkBudget = [&](std::int64_t bytes, std::string_view what) {
    if (bytes <= run_.budget) return;
    fail(openclError(CL_MEM_OBJECT_ALLOCATION_FAILURE), "{} need {} bytes, but the memory budget is {}", what, bytes,
         run_.budget);
  };
  const std::vector<std::int64_t> slotBytes = course.slotBytes(schedule.rank);
  std::int64_t heldBytes = 0;
  for (const std::int64_t bytes : slotBytes) heldBytes = addBytes(heldBytes, bytes);
  checkBudget(heldBytes, "the slabs of the arrays that its loops carry or its transposes move");

  std::vector<std::size_t> copied = schedule.overwritten;
  std::erase_if(copied, [&](std::size_t input) {
    const auto overlaps = [&](const Slab& output) { return shareBytes(output.array(), run_.inputs[input].array()); };
    return std::ranges::none_of(run_.outputs, overlaps);
  });
  for (const std::size_t input : copied)
    heldBytes = addBytes(heldBytes, packedBytes(course.arrays[input].layout, run_.axis, run_.inputs[input].slices));
  heldBytes = addBytes(addBytes(heldBytes, schedule.messageBytes), schedule.mergeBytes);
  tiles_.clear();
  for (const std::vector<Share>& shares : schedule.shares) {
    for (const Share& share : shares) {
      for (const Share::Portion& portion : share.portions) {
        if (portion.slices.size() > 0) tiles_.emplace(&portion, tilesFor(share, portion, heldBytes));
      }
    }
  }
  checkBudget(heldBytes, "halos and totals");

  slabs_ = run_.inputs;
  slabs_.insert(slabs_.end(), run_.outputs.begin(), run_.outputs.end());
  inputCopies_.clear();
  for (const std::size_t input : copied) {
    slabs_[input] = inputCopies_.try_emplace(input, course.arrays[input].layout, run_.axis, slabs_[input].slices)
                        .first->second.slab();
  }
  slots_.clear();
  for (const std::int64_t bytes : slotBytes) slots_.push_back(allocateBytes(bytes));
  for (const std::size_t slot : course.slots) {
    const Placement& array = course.arrays[slabs_.size()];
    const Layout layout = packedLike(array.layout, shapeOf(array.blockOf(schedule.rank)));
    slabs_.push_back({array.axis, array.held[schedule.rank], {slots_[slot].get(), layout}});
  }
  const std::shared_ptr<std::byte[]> messages = allocateBytes(schedule.messageBytes);
  return {messages, messages.get()};
}

TilePlan HostWorker::tilesFor(const Share& share, const Share::Portion& portion, std::int64_t heldBytes) const {
  TileSearch search(share.phase, share.blockOf(portion), share.step.recipe, run_.devices);
  TileChoice choice = search.within(run_.budget - heldBytes);
  if (!choice.fits) {
    refuseUnfit(share.phase, choice, addBytes(choice.bytes, heldBytes), addBytes(search.practicalBytes(), heldBytes),
                run_.budget);
  }
  return choice;
}

void HostWorker::copyOverwritten() {
  for (const auto& [input, copy] : inputCopies_) run_.inputs[input].elements().copyTo(copy.slab().elements());
}

void HostWorker::start(const SlabTask& task) {
  finishTasks();
  if (task.portion.slices.size() > 0)
    running_ = std::async(usesThreads_ ? std::launch::async : std::launch::deferred, [this, task] { compute(task); });
}

void HostWorker::finishTasks() {
  if (running_.valid()) running_.get();
}

void HostWorker::compute(const SlabTask& task) {
  const Share& share = task.share;
  const auto readTile = [&](std::size_t source, const Block& block, const View& to) {
    const std::optional<std::size_t> array = share.arrayRead(source);
    if (!array) return task.merger.array(source).read(block, to);
    read(task.places[*array], {block, to});
    for (const Parcel& halo : share.receives) {
      if (halo.array == *array) halo.in(task.messages).copyTo({block, to});
    }
  };
  const auto deliver = [&](const FinishedTile& tile) {
    for (std::size_t k = 0; k < share.phase.outputs.size(); ++k) {
      const HostBlock result{tile.region.block(), tile.outputs[k]};
      write(task.places[share.arrayWritten(k)], result);
      for (const Parcel& parcel : task.portion.sent.parcels) {
        if (parcel.array == share.arrayWritten(k)) result.copyTo(parcel.in(task.messages));
      }
    }
    task.merger.add(tile);
  };
  runTiles(share.phase, tiles_.at(&task.portion), share.step.recipe, run_.devices,
           {readTile, deliver, {}, run_.profile, &programs_});
}

}  // namespace clf
