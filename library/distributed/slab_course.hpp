#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "distributed/placement.hpp"
#include "tiling/rounds.hpp"

namespace clf {

/// The steps of a plan across the ranks, and where the arrays between them lie. It is the same on all ranks.
struct SlabCourse {
  Rounds rounds;                  ///< Its steps and loops. `arrays` takes the place of its `held`.
  std::vector<Dim> axes;          ///< For each step, the one along which the ranks divide its work.
  std::vector<Placement> arrays;  ///< The given ones, and then those that are held.
  /// For each held array, the number of its memory. Those that share one are never needed at the same time.
  std::vector<std::size_t> slots;
  bool transposes = false;

  [[nodiscard]] std::size_t givenArrays() const { return arrays.size() - slots.size(); }
  /// For each slot, the bytes of its largest slab on a rank.
  [[nodiscard]] std::vector<std::int64_t> slotBytes(std::size_t rank) const;
};

/// The iterations of a loop between two exchanges. Without a length, each rank does all by itself.
using RoundLength = std::optional<std::int64_t>;

[[nodiscard]] SlabCourse chartCourse(const Recipe& recipe, std::span<const Placement> given, RoundLength length);

/// The longest with modest halos first, and last those without. All ranks find the same.
[[nodiscard]] std::vector<RoundLength> lengthsToTry(const Recipe& recipe, std::span<const Placement> given);

}  // namespace clf
