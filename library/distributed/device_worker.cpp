#include "distributed/device_worker.hpp"

#include <algorithm>
#include <utility>

#include "distributed/huge_pages.hpp"
#include "runtime/device.hpp"
#include "runtime/status.hpp"
#include "tiling/ports.hpp"

namespace clf {
namespace {

cl_command_queue retained(cl_command_queue queue) {
  checkCall(clRetainCommandQueue(queue), "clRetainCommandQueue");
  return queue;
}

/// The block of the whole array that a region's array would cover, if it had no cuts beside this piece.
Block extentOf(const Part& part, const Piece& piece) {
  Block block;
  for (const Dim dim : allDims) {
    const std::int64_t begin = piece.whole[dim].begin - piece.kept[dim].begin;
    block[dim] = {begin, begin + part.layout.shape[dim]};
  }
  return block;
}

bool liesIn(const Block& block, const DeviceBlock& slab) { return common(block, slab.block) == block; }

DeviceBlock heldIn(const LaneBuffer& buffer, const Block& block, const Layout& layout) {
  return {block, {buffer.get(), originOf(layout)}, layout, buffer.bytes()};
}

/// A piece of a region's array, when that fills a buffer.
DeviceBlock stagedPiece(const LaneBuffer& buffer, const Part& part, const Piece& piece) {
  return heldIn(buffer, extentOf(part, piece), part.layout).part(piece.whole);
}

Layout layoutOfPartials(const Part& part) { return packedLike(part.layout, shapeOf(part.pieces.front().whole)); }

}  // namespace

DeviceWorker::DeviceWorker(cl_command_queue queue, std::vector<Layout> layouts, std::shared_ptr<Profile> profile)
    : queue_(retained(queue), clReleaseCommandQueue),
      device_(queueFacts(queue).context, queueFacts(queue).device),
      profile_(std::move(profile)),
      layouts_(std::move(layouts)),
      scratch_(device_.context, queue) {}

void DeviceWorker::bind(std::span<const clfilterBuffer> inputs, std::span<const clfilterBuffer> outputs) {
  for (std::size_t array = 0; array < given_.size(); ++array) {
    DeviceBlock& slab = given_[array];
    if (shapeOf(slab.block).elements() == 0) continue;
    slab.buffer = array < inputs.size() ? inputs[array] : outputs[array - inputs.size()];
    slab.bufferBytes = query<std::size_t>(clGetMemObjectInfo, slab.buffer.memory, CL_MEM_SIZE, "clGetMemObjectInfo");
    if (std::ranges::count(overwritten_, array) == 0) slabs_[array] = slab;
  }
}

void DeviceWorker::setConstant(std::string_view name, double value) {
  for (const auto& entry : plans_) entry.second->setConstant(name, value);
}

/// On a CPU a portion should stay in the cache, and on a GPU it should outlast the calls that it takes.
std::int64_t DeviceWorker::portionBytes() const { return device_.facts.isCpu ? 2 << 20 : 8 << 20; }

/// A CPU device of one thread is likely to share its processor with MPI, which spins.
bool DeviceWorker::overlaps() const { return !device_.facts.isCpu || device_.facts.computeUnits > 1; }

void DeviceWorker::reserve(LaneBuffer& buffer, std::int64_t bytes) const {
  buffer.reserve(bytes);
  if (!device_.facts.isCpu || bytes == 0) return;
  preferHugePages(buffer.map(CL_MAP_WRITE_INVALIDATE_REGION), bytes);
  buffer.unmap();
}

LaneBuffer& DeviceWorker::allocate(Buffers& buffers, std::int64_t bytes) {
  reserve(buffers.emplace_back(device_.context, queue()), bytes);
  return buffers.back();
}

std::shared_ptr<std::byte> DeviceWorker::prepare(const SlabSchedule& schedule) {
  baked_.clear();
  plans_.clear();
  for (Buffers* buffers : {&held_, &inputs_, &outputs_}) buffers->clear();
  allocateSlabs(schedule);
  for (const std::vector<Share>& shares : schedule.shares) {
    for (const Share& share : shares) {
      for (const Share::Portion& portion : share.portions) {
        if (portion.slices.size() > 0) bake(share, portion);
      }
    }
  }
  const auto pinned = std::make_shared<LaneBuffer>(device_.context, queue(), CL_MEM_ALLOC_HOST_PTR);
  reserve(*pinned, std::max<std::int64_t>(schedule.messageBytes, 1));
  return {pinned, pinned->map(CL_MAP_READ | CL_MAP_WRITE)};
}

void DeviceWorker::allocateSlabs(const SlabSchedule& schedule) {
  const SlabCourse& course = schedule.course;
  given_.clear();
  for (const Layout& layout : layouts_)
    given_.push_back({course.arrays[given_.size()].blockOf(schedule.rank), {}, layout});
  slabs_ = given_;
  for (const std::int64_t bytes : course.slotBytes(schedule.rank)) allocate(held_, bytes);
  for (const std::size_t slot : course.slots) {
    const Placement& array = course.arrays[slabs_.size()];
    const Block block = array.blockOf(schedule.rank);
    slabs_.push_back(heldIn(held_[slot], block, packedLike(array.layout, shapeOf(block))));
  }
  overwritten_ = schedule.overwritten;
  for (const std::size_t input : overwritten_) {
    DeviceBlock& copy = slabs_[input];
    if (shapeOf(copy.block).elements() == 0) continue;
    const Layout packed = packedLike(copy.layout, shapeOf(copy.block));
    copy = heldIn(allocate(held_, spannedBytes(packed)), copy.block, packed);
  }
}

void DeviceWorker::bake(const Share& share, const Share::Portion& portion) {
  Baked& baked = baked_.emplace(&portion, Baked{Region(share.phase, share.blockOf(portion))}).first->second;
  const Region& region = baked.region;
  const auto stage = [&](Buffers& buffers, std::vector<bool>& inSlab, const Part& part, bool isInSlab) {
    if (buffers.size() == inSlab.size()) buffers.emplace_back(device_.context, queue());
    if (!isInSlab) reserve(buffers[inSlab.size()], spannedBytes(part.layout));
    inSlab.push_back(isInSlab);
  };
  for (const Part& part : region.inputs()) {
    const auto array = share.arrayRead(arrayOf(share.phase, share.phase.reads[baked.readsSlab.size()]));
    stage(inputs_, baked.readsSlab, part,
          array && part.pieces.size() == 1 && liesIn(part.pieces.front().whole, slabs_[*array]));
  }
  for (const Part& part : region.outputs()) {
    const Block extent = extentOf(part, part.pieces.front());
    // What lies round the piece is meaningless, so later portions must overwrite it.
    const bool maySpill = &portion == &share.portions.front() && !share.transposes;
    stage(outputs_, baked.writesSlab, part,
          share.phase.merges.empty() && (maySpill || extent == part.pieces.front().whole) &&
              liesIn(extent, slabs_[share.arrayWritten(baked.writesSlab.size())]));
    if (!share.phase.merges.empty()) baked.partials.emplace_back(spannedBytes(layoutOfPartials(part)));
  }
  for (const IndexList& list : region.lists()) {
    LaneBuffer& buffer = allocate(baked.lists, spannedBytes(list.layout));
    list.write(buffer.map(CL_MAP_WRITE_INVALIDATE_REGION));
    buffer.unmap();
  }

  std::shared_ptr<Plan>& plan = plans_[{&share, region.key(), baked.readsSlab, baked.writesSlab}];
  if (!plan) {
    plan = std::make_shared<Plan>(device_.context, Recipe{graphOf(share, baked), share.step.recipe.planner});
    plan->bakeForDevices({&device_.id, 1});
    reserve(scratch_, static_cast<std::int64_t>(plan->scratchBytes(device_.id)));
  }
  baked.plan = plan;
}

/// The region's, with the strides of the slabs that it reads and writes.
Graph DeviceWorker::graphOf(const Share& share, const Baked& baked) const {
  const Graph packed = baked.region.graph();
  std::vector<Port> inputs = inputPortsOf(packed), outputs = outputPortsOf(packed);
  for (std::size_t k = 0; k < baked.readsSlab.size(); ++k) {
    if (baked.readsSlab[k])
      inputs[k].layout.strides = slabs_[share.step.inputs[arrayOf(share.phase, share.phase.reads[k])]].layout.strides;
  }
  for (std::size_t k = 0; k < baked.writesSlab.size(); ++k) {
    if (baked.writesSlab[k]) outputs[k].layout.strides = slabs_[share.arrayWritten(k)].layout.strides;
  }
  return packed.running(packed.dataflow(), inputs, outputs);
}

void DeviceWorker::copyOverwritten() {
  for (const std::size_t input : overwritten_) enqueueCopy(queue(), given_[input], slabs_[input]);
}

void DeviceWorker::start(const SlabTask& task) {
  const auto keep = [&](cl_event event) { events_.emplace_back(event, clReleaseEvent); };
  cl_event event = nullptr;
  if (task.portion.slices.size() > 0) {
    Baked& baked = baked_.at(&task.portion);
    std::vector<clfilterBuffer> inputs, outputs;
    while (inputs.size() < baked.readsSlab.size()) inputs.push_back(gatherInput(task, baked, inputs.size()));
    for (const LaneBuffer& list : baked.lists) inputs.push_back({list.get(), 0});
    std::vector<DeviceBlock> results;
    for (const Part& part : baked.region.outputs()) {
      const std::size_t k = results.size();
      const Block extent = extentOf(part, part.pieces.front());
      const DeviceBlock all = baked.writesSlab[k] ? slabs_[task.places[task.share.arrayWritten(k)]].part(extent)
                                                  : heldIn(outputs_[k], extent, part.layout);
      outputs.push_back(all.buffer);
      results.push_back(all.part(part.pieces.front().whole));
    }
    // Only its own event reports a kernel that has failed.
    baked.plan->enqueue({queue(), inputs, outputs, scratch_.get(), {}, &event, profile_.get()});
    keep(event);
    for (std::size_t k = 0; k < results.size(); ++k) deliverOutput(task, baked, k, results[k]);
    if (!baked.partials.empty()) unmerged_.emplace_back(&baked, &task.merger);
  }
  checkCall(clEnqueueMarkerWithWaitList(queue(), 0, nullptr, &event), "clEnqueueMarkerWithWaitList");
  keep(event);
  checkCall(clFlush(queue()), "clFlush");
}

clfilterBuffer DeviceWorker::gatherInput(const SlabTask& task, const Baked& baked, std::size_t k) {
  const Part& part = baked.region.inputs()[k];
  const std::size_t source = arrayOf(task.share.phase, task.share.phase.reads[k]);
  if (baked.readsSlab[k])
    return slabs_[task.places[task.share.step.inputs[source]]].part(part.pieces.front().whole).buffer;
  const std::optional<std::size_t> array = task.share.arrayRead(source);
  for (const Piece& piece : part.pieces) {
    const DeviceBlock to = stagedPiece(inputs_[k], part, piece);
    if (!array) {
      const HostArray& merged = task.merger.array(source);
      enqueueCopy(queue(), HostBlock{allOf(merged.layout.shape), {merged.memory, merged.layout}}, to);
      continue;
    }
    enqueueCopy(queue(), slabs_[task.places[*array]], to);
    for (const Parcel& halo : task.share.receives) {
      if (halo.array == *array) enqueueCopy(queue(), halo.in(task.messages), to);
    }
  }
  return {inputs_[k].get(), originOf(part.layout)};
}

void DeviceWorker::deliverOutput(const SlabTask& task, Baked& baked, std::size_t k, const DeviceBlock& result) {
  if (!baked.partials.empty()) {
    const View partials = View::filling(baked.partials[k].data(), layoutOfPartials(baked.region.outputs()[k]));
    return enqueueCopy(queue(), result, HostBlock{result.block, partials});
  }
  const std::size_t array = task.share.arrayWritten(k);
  for (const Parcel& parcel : task.portion.sent.parcels) {
    if (parcel.array == array) enqueueCopy(queue(), result, parcel.in(task.messages));
  }
  if (!baked.writesSlab[k]) enqueueCopy(queue(), result, slabs_[task.places[array]]);
}

void DeviceWorker::finishTasks() {
  for (const auto& owner : events_) {
    cl_event event = owner.get();
    checkCall(clWaitForEvents(1, &event), "running a slab");
  }
  events_.clear();
  for (const auto& [baked, merger] : std::exchange(unmerged_, {})) {
    std::vector<View> views;
    for (const Part& part : baked->region.outputs())
      views.push_back(View::filling(baked->partials[views.size()].data(), layoutOfPartials(part)));
    merger->add({0, baked->region, views, {}});
  }
}

void DeviceWorker::finishAll() {
  checkCall(clFinish(queue()), "running a slab");
  finishTasks();
}

void DeviceWorker::drain() noexcept {
  clFinish(queue());
  events_.clear();
  unmerged_.clear();
}

}  // namespace clf
