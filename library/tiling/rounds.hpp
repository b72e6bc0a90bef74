#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "plan/recipe.hpp"
#include "tiling/kept_boxes.hpp"

namespace clf {

/// The iterations that a region may do between two exchanges of halos, the most first.
inline constexpr std::array<std::int64_t, 4> roundLengths{deepestHalo, 16, 4, 1};

/// A plan whose loops go round on the host, as steps that each run in regions like a plan of its own. The arrays are
/// numbered: the plan's inputs, its outputs, and then those that are held from step to step.
struct Rounds {
  struct Step {
    Recipe recipe;
    std::vector<std::size_t> inputs{}, outputs{};
    std::int64_t iterations = 1;  ///< Of the longest loop that its regions run by themselves.
    std::int64_t runs = 1;        ///< At most.
  };

  /// The steps from `begin` up to `end` run `count` times.
  struct Loop {
    std::size_t begin = 0, end = 0;
    std::int64_t count = 1;
    std::vector<std::pair<std::size_t, std::size_t>> swaps{};  ///< These arrays change places after each round.
    std::optional<std::size_t> until{};                        ///< One u32, which is not 0 after the last round.
  };

  std::vector<Step> steps;  ///< Only the last writes the plan's outputs.
  std::vector<Loop> loops;  ///< Each after those inside it.
  std::vector<Layout> held;

  /// Where each array is at present, by its number.
  using Places = std::vector<std::size_t>;
  /// Calls `runStep` with the index of each step in turn. `isSet` takes the place of a loop's `until`.
  void run(std::size_t arrays, const std::function<void(std::size_t step, const Places& places)>& runStep,
           const std::function<bool(std::size_t place)>& isSet) const;
};

/// Whether the result depends on where the arrays are cut, as the caller chose for some loop.
[[nodiscard]] bool hasChosenOverlap(const Dataflow& flow);

/// A loop of at most `length` iterations stays within a step, unless it may end early, and so does one with an overlap.
/// Any other goes in rounds of so many. A round of one iteration has no loop in it, so its reductions can be merged.
[[nodiscard]] Rounds splitIntoRounds(const Recipe& recipe, std::int64_t length);

}  // namespace clf
