#include "ops/flood/flood_grid.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "codegen/kernel.hpp"

namespace clf {
namespace {

/// The directions that have no step along an axis whose number is 0.
std::uint32_t directionsWithin(const PerDim<std::int64_t>& axes) {
  std::uint32_t bits = 0;
  for (int direction = 0; direction < Connectivity::directions; ++direction) {
    const auto strays = [&](Dim axis) { return axes[axis] == 0 && Connectivity::offsetOf(direction)[axis] != 0; };
    if (direction != Connectivity::centre && std::ranges::none_of(spatialDims, strays)) bits |= 1U << direction;
  }
  return bits;
}

std::uint32_t faceDirections() {
  return directionsWithin({0, 1, 0, 0, 0}) | directionsWithin({0, 0, 1, 0, 0}) | directionsWithin({0, 0, 0, 1, 0});
}

}  // namespace

FloodGrid::FloodGrid(const Shape& shape, const Connectivity& connectivity)
    : inner{shape[Batch] * shape[Channel], shape[Z], shape[Y], shape[X], 1},
      structure{connectivity.bits & directionsWithin({0, shape[Z] - 1, shape[Y] - 1, shape[X] - 1, 0})} {
  for (const Dim axis : spatialDims) halo[axis] = structure.crosses(axis) ? 1 : 0;
}

PerDim<std::int64_t> FloodGrid::tileOf(std::int64_t cells) const {
  // Rows are read whole even where x does not connect.
  std::vector<Dim> axes;
  if (inner[X] > 1 || structure.bits == 0) axes.push_back(X);
  for (const Dim axis : std::array{Y, Z}) {
    if (halo[axis] != 0) axes.push_back(axis);
  }
  PerDim<std::int64_t> tile{1, 1, 1, 1, 1};
  for (std::size_t turn = 0; cells > 1; ++turn, cells /= 2) tile[axes[turn % axes.size()]] *= 2;
  return tile;
}

std::int64_t FloodGrid::paddedCells(const PerDim<std::int64_t>& size) const {
  std::int64_t cells = size[Batch];
  for (const Dim axis : spatialDims) cells *= size[axis] + 2 * halo[axis];
  return cells;
}

FloodTiles::FloodTiles(const FloodGrid& grid, const PerDim<std::int64_t>& size)
    : tile(size),
      counts(grid.inner),
      staggers((grid.structure.bits & ~faceDirections()) == 0),
      touching(staggers ? grid.structure.bits : directionsWithin(grid.halo)) {
  for (const Dim axis : spatialDims) {
    counts[axis] = divideUp(grid.inner[axis], tile[axis]);
    diameter += grid.halo[axis] * (counts[axis] - 1);
    if (staggers ? axis == X : grid.halo[axis] != 0 && counts[axis] > 1) period[axis] = 2;
  }
}

std::int64_t FloodTiles::ofAColour() const {
  std::int64_t tiles = 1;
  for (const Dim dim : allDims) tiles *= divideUp(counts[dim], period[dim]);
  return tiles;
}

}  // namespace clf
