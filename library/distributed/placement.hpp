#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "distributed/slabs.hpp"
#include "distributed/transport.hpp"
#include "frontend/graph.hpp"

namespace clf {

/// For each rank, its slices of one array.
using Division = std::vector<Interval>;

/// How a whole array lies across the ranks.
struct Placement {
  Layout layout;
  Dim axis = Batch;
  Division held{};
  /// What each rank sends to those that lack it: every slice once. Empty for an output that is not wanted in full.
  Division served{};

  [[nodiscard]] std::int64_t length() const { return layout.shape[axis]; }
  [[nodiscard]] Block blockOf(std::size_t rank) const { return slicesOf(layout.shape, axis, held[rank]); }
  /// The ranks hold all of it between them, and none by itself.
  [[nodiscard]] bool isShared() const;
  [[nodiscard]] bool isEverywhere() const;
};

/// The arrays that the caller gives are numbered: the plan's inputs, and then its outputs.
[[nodiscard]] Layout givenLayout(const Graph& graph, std::size_t array);
[[nodiscard]] std::string givenRole(const Graph& graph, std::size_t array);

/// Collective. Takes the axis and this rank's slices of each given array. Refuses plans that differ between the ranks,
/// and slices of an input that none holds.
[[nodiscard]] std::vector<Placement> gatherPlacements(Transport& transport, const Graph& graph,
                                                      std::span<const Dim> axes, std::span<const Interval> own);

[[nodiscard]] Division evenDivision(std::int64_t length, std::size_t ranks);

/// For an array that a run holds: as a given one of that length is divided, so that few slices have to travel.
[[nodiscard]] Placement placeLike(std::span<const Placement> given, const Layout& layout, Dim axis);

}  // namespace clf
