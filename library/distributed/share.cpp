#include "distributed/share.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "tiling/region.hpp"
#include "tiling/rounds.hpp"

namespace clf {
namespace {

/// The greatest count up to `most` for which the condition holds. It holds for 0, and never again once it has not.
std::int64_t greatestCount(std::int64_t most, const auto& holds) {
  std::int64_t good = 0;
  while (good < most) {
    const std::int64_t trial = most - (most - good) / 2;
    holds(trial) ? good = trial : most = trial - 1;
  }
  return good;
}

/// Grows from the block's middle. It is empty if it would be less than half, since each edge reads a halo once more.
Interval interiorOf(Interval block, const auto& needsNoHalo) {
  if (needsNoHalo(block)) return block;
  const std::int64_t middle = block.begin + block.size() / 2;
  const Interval interior{middle - greatestCount(middle - block.begin,
                                                 [&](std::int64_t n) {
                                                   return needsNoHalo({middle - n, middle});
                                                 }),
                          middle + greatestCount(block.end - middle, [&](std::int64_t n) {
                            return needsNoHalo({middle, middle + n});
                          })};
  return 2 * interior.size() >= block.size() && needsNoHalo(interior) ? interior : Interval{block.begin, block.begin};
}

Interval portionOf(Interval block, std::int64_t number, std::int64_t count) {
  const Interval part = evenPart(block.size(), number, count);
  return {block.begin + part.begin, block.begin + part.end};
}

std::int64_t unitsFor(std::int64_t bytes) { return (bytes + Bundle::unit - 1) / Bundle::unit; }

class Router {
 public:
  Router(Share& share, const SlabCourse& course, std::size_t rank)
      : share_(share), phase_(share.phase), arrays_(course.arrays), rank_(rank), ranks_(arrays_.front().held.size()) {
    for (std::size_t k = 0; k < phase_.outputs.size(); ++k)
      share_.transposes = share_.transposes || arrays_[share_.arrayWritten(k)].axis != share_.axis;
    blocks_ = phase_.merges.empty() && !share_.transposes ? wantedBlocks() : disjointBlocks();
  }

  void route(std::int64_t portionBytes) {
    routeHalos();
    if (share_.transposes) return routeTranspose(portionCount(portionBytes));
    const Interval block = blocks_[rank_];
    // Under a chosen overlap, each further cut would be a further seam.
    const bool mayCut = !hasChosenOverlap(phase_.flow);
    const Interval interior =
        interiorOf(block, [&](Interval part) { return (mayCut || part == block) && lacking(part, rank_).empty(); });
    share_.hasInterior = interior.size() > 0;
    for (const Interval& part : {interior, Interval{block.begin, interior.begin}, Interval{interior.end, block.end}}) {
      if (part.size() > 0) share_.portions.push_back({part});
    }
  }

 private:
  /// A rank computes the slices that its outputs ask for.
  [[nodiscard]] Division wantedBlocks() const {
    Division blocks(ranks_);
    for (std::size_t rank = 0; rank < ranks_; ++rank) {
      IndexSet asked;
      for (std::size_t k = 0; k < phase_.outputs.size(); ++k) {
        if (const Interval wanted = arrays_[share_.arrayWritten(k)].held[rank]; wanted.size() > 0) asked.add(wanted);
      }
      if (asked.size() > 0) blocks[rank] = asked.hull();
    }
    return blocks;
  }

  /// Each slice counts once. They are divided as those of the longest input are, so that few have to travel. The work
  /// before a transpose is shared even if one rank holds all.
  [[nodiscard]] Division disjointBlocks() const {
    const std::int64_t length = phase_.domain[share_.axis];
    const Placement* model = nullptr;
    for (const Port& read : phase_.reads) {
      const std::optional<std::size_t> array = share_.arrayRead(arrayOf(phase_, read));
      if (!array || arrays_[*array].axis != share_.axis || (share_.transposes && !arrays_[*array].isShared())) continue;
      if (arrays_[*array].length() > (model != nullptr ? model->length() : 1)) model = &arrays_[*array];
    }
    if (model == nullptr) return evenDivision(length, ranks_);
    const auto scaled = [&](std::int64_t index) {
      return static_cast<std::int64_t>(static_cast<__int128_t>(index) * length / model->length());
    };
    Division blocks = model->served;
    for (Interval& block : blocks) block = {scaled(block.begin), scaled(block.end)};
    return blocks;
  }

  /// What a rank reads for some slices and does not hold. The peers are left open. The blocks are cut to what it reads
  /// along the other dimensions, so the filter `transpose` sends each element to just one rank.
  [[nodiscard]] std::vector<Parcel> lacking(Interval slices, std::size_t rank) const {
    if (slices.size() == 0) return {};
    const std::vector<Kept> kept = keptBoxes(phase_, share_.axis, slices);
    std::vector<Parcel> halos;
    for (const Port& read : phase_.reads) {
      const std::optional<std::size_t> array = share_.arrayRead(arrayOf(phase_, read));
      if (!array) continue;
      const Dim axis = arrays_[*array].axis;
      const Interval own = arrays_[*array].held[rank];
      Block part;
      for (const Dim dim : allDims) part[dim] = kept[read.node].box[dim].hull();
      for (const Interval& needed : kept[read.node].box[axis].intervals()) {
        for (const Interval& side : {Interval{0, own.begin}, Interval{own.end, maxElements}}) {
          part[axis] = common(needed, side);
          if (part[axis].size() > 0) halos.push_back({0, *array, part, {}});
        }
      }
    }
    return halos;
  }

  [[nodiscard]] Parcel parcelOf(std::size_t peer, std::size_t array, const Block& block, std::int64_t offset) const {
    return {static_cast<int>(peer), array, block, packedLike(arrays_[array].layout, shapeOf(block)), offset};
  }

  /// Returns the offset.
  std::int64_t allocate(std::int64_t bytes) { return std::exchange(share_.messageBytes, share_.messageBytes + bytes); }

  void addHalo(std::vector<Parcel>& list, const Parcel& halo, std::size_t sender, std::size_t peer) {
    const Placement& array = arrays_[halo.array];
    const std::optional<Block> block =
        common(halo.block, slicesOf(array.layout.shape, array.axis, array.served[sender]));
    if (!block) return;
    Parcel parcel = parcelOf(peer, halo.array, *block, 0);
    const auto twin =
        std::ranges::find_if(list, [&](const Parcel& each) { return each.array == halo.array && each.block == block; });
    parcel.offset = twin != list.end() && sender == rank_ ? twin->offset : allocate(spannedBytes(parcel.layout));
    list.push_back(parcel);
  }

  void routeHalos() {
    const std::vector<Parcel> own = lacking(blocks_[rank_], rank_);
    for (std::size_t peer = 0; peer < ranks_; ++peer) {
      for (const Parcel& halo : lacking(blocks_[peer], peer)) {
        share_.hasHalos = true;
        addHalo(share_.sends, halo, rank_, peer);
      }
      for (const Parcel& halo : own) addHalo(share_.receives, halo, peer, peer);
    }
  }

  /// The same on all ranks. Portions must not make messages short, nor compute much twice for their halos.
  [[nodiscard]] std::int64_t portionCount(std::int64_t portionBytes) const {
    constexpr std::int64_t mostPortions = 32, leastMessageBytes = 64 << 10;
    constexpr double mostOverlap = 1.25;
    const Interval thickest = std::ranges::max(blocks_, {}, &Interval::size);
    std::int64_t bytes = 0;
    for (const Port& result : phase_.results) bytes += packedBytes(result.layout, share_.axis, thickest);
    portionBytes = std::max(portionBytes, leastMessageBytes * static_cast<std::int64_t>(ranks_));
    const auto elementsOf = [&](Interval slices) {
      return static_cast<double>(Region(phase_, slicesOf(phase_.domain, share_.axis, slices)).elements());
    };
    std::int64_t count = std::clamp<std::int64_t>(bytes / portionBytes, 1, std::min(mostPortions, thickest.size()));
    for (; count > 1; count /= 2) {
      const Interval middle = portionOf(thickest, count / 2, count);
      if (elementsOf(middle) / static_cast<double>(middle.size()) <=
          mostOverlap * elementsOf(thickest) / static_cast<double>(thickest.size())) {
        break;
      }
    }
    return count;
  }

  /// Its offsets count from its own start.
  [[nodiscard]] Shipment shipment(std::int64_t number, std::int64_t count, bool isSent) const {
    Shipment found;
    std::int64_t units = 0;
    for (std::size_t peer = 0; peer < ranks_; ++peer) {
      const Block made = slicesOf(phase_.domain, share_.axis, portionOf(blocks_[isSent ? rank_ : peer], number, count));
      std::int64_t end = units * Bundle::unit;
      for (std::size_t k = 0; k < phase_.outputs.size() && peer != rank_; ++k) {
        const std::size_t array = share_.arrayWritten(k);
        if (const std::optional<Block> block = common(made, arrays_[array].blockOf(isSent ? peer : rank_)))
          end += spannedBytes(found.parcels.emplace_back(parcelOf(peer, array, *block, end)).layout);
      }
      found.units.push_back(static_cast<int>(unitsFor(end) - units));
      units = unitsFor(end);
    }
    return found;
  }

  /// Portions take turns with two buffers for each direction.
  void routeTranspose(std::int64_t count) {
    for (std::int64_t number = 0; number < count; ++number) {
      share_.portions.push_back(
          {portionOf(blocks_[rank_], number, count), shipment(number, count, true), shipment(number, count, false)});
    }
    for (const auto side : {&Share::Portion::sent, &Share::Portion::received}) {
      // MPI would take two empty buffers at one address for an exchange in place.
      std::array<std::int64_t, 2> units{1, 1};
      for (std::size_t number = 0; number < share_.portions.size(); ++number) {
        const std::vector<int>& each = (share_.portions[number].*side).units;
        units[number % 2] = std::max(units[number % 2], std::reduce(each.begin(), each.end(), std::int64_t{0}));
      }
      const std::array offsets{allocate(units[0] * Bundle::unit), allocate(units[1] * Bundle::unit)};
      for (std::size_t number = 0; number < share_.portions.size(); ++number) {
        Shipment& each = share_.portions[number].*side;
        each.offset = offsets[number % 2];
        for (Parcel& parcel : each.parcels) parcel.offset += each.offset;
      }
    }
  }

  Share& share_;
  const Phase& phase_;
  const std::vector<Placement>& arrays_;
  std::size_t rank_, ranks_;
  Division blocks_;  ///< The slices of the phase's domain that each rank computes.
};

}  // namespace

Share::Share(const SlabCourse& course, std::size_t stepIndex, Phase ownPhase, std::size_t rank,
             std::int64_t portionBytes)
    : step(course.rounds.steps[stepIndex]), phase(std::move(ownPhase)), axis(course.axes[stepIndex]) {
  Router(*this, course, rank).route(portionBytes);
}

std::optional<std::size_t> Share::arrayRead(std::size_t array) const {
  return array < step.inputs.size() ? std::optional(step.inputs[array]) : std::nullopt;
}

}  // namespace clf
