#pragma once

#include <cstdint>

#include "ops/label/label.hpp"

namespace clf {

/// The cells of a flood, as kernels/flood/flood_grid.cl describes them.
struct FloodGrid {
  FloodGrid(const Shape& shape, const Connectivity& connectivity);

  /// A tile of so many cells, which is a power of two, with sides as equal as they can be.
  [[nodiscard]] PerDim<std::int64_t> tileOf(std::int64_t cells) const;
  /// Those of a box of this size, with its halo.
  [[nodiscard]] std::int64_t paddedCells(const PerDim<std::int64_t>& size) const;

  PerDim<std::int64_t> inner;  ///< The channels count as batch entries.
  PerDim<std::int64_t> halo{};
  Connectivity structure;  ///< Without the directions in which no element has a neighbour.
};

/// The tiles of a grid and their colours, as kernels/flood/flood_tiles.cl describes them.
struct FloodTiles {
  FloodTiles(const FloodGrid& grid, const PerDim<std::int64_t>& size);

  [[nodiscard]] std::int64_t ofAnEntry() const { return counts[Z] * counts[Y] * counts[X]; }
  /// In all entries, counting those that would lie past the edge.
  [[nodiscard]] std::int64_t ofAColour() const;
  [[nodiscard]] std::int64_t colours() const { return period[Z] * period[Y] * period[X]; }

  PerDim<std::int64_t> tile, counts;
  PerDim<std::int64_t> period{1, 1, 1, 1, 1};
  bool staggers;
  std::uint32_t touching;
  std::int64_t diameter = 0;  ///< The steps from a corner to the opposite one, along the axes that connect.
};

}  // namespace clf
