#include "distributed/slab_objects.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "distributed/agreement.hpp"
#include "ops/coordinates/coordinates.hpp"
#include "ops/distance/distance.hpp"
#include "runtime/status.hpp"
#include "tiling/course.hpp"
#include "tiling/held_steps.hpp"
#include "tiling/seams.hpp"
#include "tiling/set_elements.hpp"

namespace clf {
namespace {

/// The lists of all ranks, one after the other.
template <typename Entry>
std::vector<Entry> joinedLists(Transport& transport, const std::vector<Entry>& own) {
  std::vector<Entry> all;
  for (int rank = 0; rank < transport.ranks(); ++rank) {
    const auto list = broadcastList(transport, rank == transport.rank() ? own : std::vector<Entry>(), rank);
    all.insert(all.end(), list.begin(), list.end());
  }
  return all;
}

HeldSlices heldSlicesOf(const Slab& slab) { return {slab.array(), slab.array(), slab.axis, slab.slices.begin}; }

/// One rank's part in a run in steps. It holds a slab of each mask and of its labels, and all of each list.
class SlabObjects {
 public:
  SlabObjects(Transport& transport, const SlabRun& run, std::span<const Placement> given, const HeldSteps& steps)
      : transport_(transport), run_(run), steps_(steps), budget_(run.budget) {
    together(transport, [&] {
      for (const Layout& layout : steps.held) {
        divisions_.push_back(placeLike(given, layout, run.axis).held);
      }
      for (const HeldSteps::Step& step : steps.steps) {
        if (!step.node.primitive.is<Coordinates>()) continue;
        std::ranges::fill(divisions_[step.result], Interval{0, step.node.shape[run.axis]});
      }
      allocate();
    });
  }

  void run() {
    for (const HeldSteps::Step& step : steps_.steps) {
      if (step.making) runPlan(*step.making, {slabs_[step.operand]});
      if (seamAxis(step.node)) label(step);
      if (step.node.primitive.is<Coordinates>()) list(step);
    }
    runPlan(steps_.last, run_.outputs);
  }

 private:
  [[nodiscard]] Interval ownSlices(std::size_t array) const {
    return divisions_[array][static_cast<std::size_t>(transport_.rank())];
  }

  void allocate() {
    std::int64_t bytes = 0;
    for (std::size_t array = 0; array < steps_.held.size(); ++array) {
      bytes = addBytes(bytes, packedBytes(steps_.held[array], run_.axis, ownSlices(array)));
    }
    if (bytes >= budget_) {
      fail(openclError(CL_MEM_OBJECT_ALLOCATION_FAILURE),
           "its slabs of masks, labels and lists need {} bytes beside the tiles, but the memory budget is {}", bytes,
           budget_);
    }
    budget_ -= bytes;
    for (std::size_t array = 0; array < steps_.held.size(); ++array) {
      const Interval own = ownSlices(array);
      slabs_.push_back(own.size() > 0 ? held_.emplace_back(steps_.held[array], run_.axis, own).slab()
                                      : Slab{run_.axis});
    }
  }

  void runPlan(const Recipe& recipe, const std::vector<Slab>& outputs) {
    SlabRun run{recipe, run_.axis, run_.inputs, outputs, run_.devices, budget_, run_.profile};
    run.inputs.insert(run.inputs.end(), slabs_.begin(), slabs_.end());
    run.inputs.resize(recipe.graph.inputs().size());
    runOnSlabs(transport_, std::move(run));
  }

  /// Returns the thickness of the tiles.
  std::int64_t labelOwnTiles(const HeldSteps::Step& step) {
    const Slab &mask = slabs_[step.operand], &labels = slabs_[step.result];
    const Recipe recipe = labellingOfTiles(run_.recipe, step.node, mask.view.layout.shape);
    HostRun run{recipe, {mask.array()}, {labels.array()}, run_.devices, budget_, {}, run_.profile};
    dropUnfitDevices(run.devices, recipe.graph);
    const Course course = chooseCourse(run);
    if (!course.fits()) refuseCourse(run, course);
    runCourse(run, course);
    return course.choices.front().tiling.lengths[run_.axis];
  }

  /// Each rank sends its last slice to the one whose slices follow, and returns what it has received.
  std::vector<std::uint32_t> passLastSlice(std::size_t array, const std::optional<Seams>& seams) {
    struct Buffers {
      std::vector<std::uint32_t> sent, received;
    };
    // Memory that MPI may still use is never freed.
    const auto retire = [&](const Buffers* buffers) {
      if (transport_.endMessages()) delete buffers;
    };
    std::unique_ptr<Buffers, decltype(retire)> buffers(nullptr, retire);
    std::vector<Message> sends, receives;
    together(transport_, [&] {
      buffers.reset(new Buffers{seams ? seams->lastSlice() : std::vector<std::uint32_t>(), {}});
      for (int rank = 0; seams && rank < transport_.ranks(); ++rank) {
        const Interval other = divisions_[array][static_cast<std::size_t>(rank)];
        if (other.size() == 0) continue;
        if (other.begin == ownSlices(array).end)
          sends.push_back({rank, std::as_writable_bytes(std::span(buffers->sent))});
        if (other.end != ownSlices(array).begin) continue;
        buffers->received.resize(buffers->sent.size());
        receives.push_back({rank, std::as_writable_bytes(std::span(buffers->received))});
      }
      transport_.startReceiving(receives);
    });
    together(transport_, [&] { transport_.send(sends); });
    together(transport_, [&] { transport_.finishReceiving(); });
    return std::move(buffers->received);
  }

  void label(const HeldSteps::Step& step) {
    std::optional<Seams> seams;
    together(transport_, [&] {
      if (ownSlices(step.result).size() > 0)
        seams.emplace(step.node, heldSlicesOf(slabs_[step.result]), labelOwnTiles(step));
    });
    const std::vector<std::uint32_t> before = passLastSlice(step.result, seams);
    std::vector<LabelledPart> parts;
    std::vector<SeamLink> links;
    together(transport_, [&] {
      if (seams) seams->survey(before, parts, links);
    });
    parts = joinedLists(transport_, parts);
    links = joinedLists(transport_, links);
    together(transport_, [&] {
      if (seams) seams->renumber({std::move(parts), links});
    });
  }

  void list(const HeldSteps::Step& step) {
    const Shape& mask = steps_.held[step.operand].shape;
    SetElements found;
    together(transport_, [&] {
      if (ownSlices(step.operand).size() > 0)
        found = SetElements::of(step.node, mask, heldSlicesOf(slabs_[step.operand]));
    });
    auto count = static_cast<double>(found.count);
    transport_.combine({&count, 1}, false);
    found = {static_cast<std::int64_t>(count), joinedLists(transport_, found.numbers)};
    together(transport_, [&] { found.write(step.node, mask, heldSlicesOf(slabs_[step.result])); });
  }

  Transport& transport_;
  const SlabRun& run_;
  const HeldSteps& steps_;
  std::int64_t budget_;              ///< What the held arrays leave.
  std::vector<Division> divisions_;  ///< Both are by the numbers of the held arrays.
  std::vector<Slab> slabs_;
  std::vector<SlabCopy> held_;
};

}  // namespace

bool runObjectsOnSlabs(Transport& transport, const SlabRun& run, std::span<const Placement> given) {
  const auto isShared = [&](const Site& site) {
    if (const auto* distance = site.node.primitive.getIf<Distance>()) {
      return distance->axes.front().dim <= run.axis && run.axis <= X;
    }
    const std::optional<Dim> axis = seamAxis(site.node);
    return axis ? axis == run.axis : site.operand().shape[run.axis] > 1;
  };
  std::optional<HeldSteps> steps;
  together(transport, [&] { steps = splitAtObjects(run.recipe, isShared); });
  if (steps) SlabObjects(transport, run, given, *steps).run();
  return steps.has_value();
}

}  // namespace clf
