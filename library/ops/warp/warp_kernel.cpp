#include "ops/warp/warp_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "codegen/border_code.hpp"
#include "ops/warp/warp.hpp"

namespace clf {
namespace {

/// As kernels/warp/sampling.cl and mapping.cl name them.
std::string endsCode(Warp::Ends ends) {
  return std::array{"UNWARPED", "OPEN_ENDS", "CUTOFF", "OVERLAP"}.at(static_cast<std::size_t>(ends));
}
std::string mappingCode(Warp::Mapping mapping) {
  constexpr std::array names{"KNOWN_MATRIX", "INPUT_MATRIX", "ABSOLUTE_COORDINATES", "DISPLACEMENTS"};
  return names.at(static_cast<std::size_t>(mapping));
}

std::int64_t coordinateChannels(const Problem& problem) {
  return problem.as<Warp>().isAffine() ? 1 : problem.site().operand(2).shape[Channel];
}

/// A row of the matrix, with each entry under the axis that it multiplies, and the offset under c.
PerDim<double> rowByAxes(const Warp& warp, Dim axis) {
  std::vector<Dim> columns = warp.axes();
  const auto row = static_cast<std::size_t>(std::ranges::find(columns, axis) - columns.begin());
  columns.push_back(Channel);
  PerDim<double> entries{};
  for (std::size_t k = 0; row < warp.matrix.size() && k < columns.size(); ++k)
    entries[columns[k]] = warp.matrix[row][k];
  return entries;
}

/// As arguments its entries take none of a GPU's registers.
void addKnownMatrix(Kernel& kernel, const Warp& warp, Type working) {
  std::vector<double> sizes(4);
  for (const Dim axis : spatialDims) {
    PerDim<double> row = rowByAxes(warp, axis);
    const char letter = dimName(axis);
    if (working != Type::F64) row[Channel] += warp.pivot * (row[Z] + row[Y] + row[X]);
    for (const Dim dim : {Z, Y, X, Channel}) sizes[dim - Z] += std::fmin(std::abs(row[dim]), Warp::hugeCoordinate);
    if (working == Type::F64) {
      kernel.fields.push_back({fmt::format("{}Entries", letter), std::vector(row.begin() + Z, row.end())});
      continue;
    }
    PerDim<std::int64_t> wholes{}, fractions{}, rests{};
    for (const Dim dim : allDims) {
      const double scaled = std::ldexp(std::abs(row[dim]) < Warp::hugeCoordinate ? row[dim] : Warp::hugeCoordinate, 32);
      const auto value = static_cast<std::int64_t>(std::floor(scaled));
      wholes[dim] = value >> 32;
      fractions[dim] = value & 0xffffffff;
      rests[dim] = static_cast<std::int64_t>(std::min(std::ldexp(scaled - std::floor(scaled), 32), 0x1p32 - 1));
    }
    kernel.fields.insert(kernel.fields.end(), {{fmt::format("{}Wholes", letter), wholes},
                                               {fmt::format("{}Fractions", letter), fractions},
                                               {fmt::format("{}Rests", letter), rests}});
  }
  kernel.fields.push_back({"sizes", sizes});
}

/// Tells the kernel of a region which slices of the coefficients it has.
void addKeptIntervals(Kernel& kernel, const Problem& problem) {
  const Shape& kept = problem.site().operand().shape;
  PerDim<IndexSet> sets = wholeBox(kept);
  std::size_t most = 1;
  for (const auto& [axis, cut] : problem.node().cuts) {
    sets[axis] = cut.operand.kept;
    most = std::max(most, sets[axis].intervals().size());
  }
  std::vector<double> numbers;
  for (const Dim axis : spatialDims) {
    const std::vector<Interval>& intervals = sets[axis].intervals();
    for (std::size_t k = 0; k < most; ++k) {
      const std::int64_t first = intervals[std::min(k, intervals.size() - 1)].begin;
      numbers.insert(numbers.end(),
                     {static_cast<double>(first), static_cast<double>(first - sets[axis].placeOf(first))});
    }
  }
  const auto count = static_cast<std::int64_t>(most);
  kernel.reads[2] = problem.flow.table(std::move(numbers), {2, {1, 1, 3, count, 2}}, Type::I32);
  kernel.defines.emplace_back("IN_PART", 1);
  kernel.fields.insert(kernel.fields.end(), {{"kept", kept.extents}, {"intervals", count}});
}

}  // namespace

PerDim<std::int64_t> warpTileShape(const Problem& problem, const WarpTiling& tiling) {
  const Warp& warp = problem.as<Warp>();
  const Shape& shape = problem.shape();
  // Small arrays count as long along all their axes, so that they share the others' kernels.
  const bool isSmall = shape.elements() < 1 << 18;
  PerDim<std::int64_t> tile{1, 1, 1, 1, 1};
  const auto hasRoom = [&](Dim axis) { return isSmall ? axis >= shape.axes().front() : tile[axis] < shape[axis]; };
  const auto nextAxis = [&] {
    if (tile[X] < tiling.width && hasRoom(X)) return X;
    std::optional<Dim> shortest;
    for (const Dim axis : {Y, Z}) {
      if (warp.ends[axis] != Warp::Ends::Unwarped && hasRoom(axis) && (!shortest || tile[axis] < tile[*shortest]))
        shortest = axis;
    }
    // Planes that are not warped may each have their own matrix.
    return shortest.value_or(hasRoom(Y) && (!hasRoom(X) || tile[X] >= 4 * tiling.width) ? Y : X);
  };
  for (std::int64_t pixels = 1; pixels < tiling.pixels; pixels *= 2) tile[nextAxis()] *= 2;
  return tile;
}

Kernel warpKernel(std::string_view name, const Problem& problem, const WarpTiling& tiling) {
  const Warp& warp = problem.as<Warp>();
  PerDim<std::int64_t> tile = warpTileShape(problem, tiling), source = problem.site().operand().shape.extents, origin{};
  tile[Channel] = tiling.lanes;
  Shape tiles = problem.shape();
  for (const Dim dim : allDims) tiles[dim] = divideUp(tiles[dim], tile[dim]);
  for (const auto& [axis, cut] : problem.node().cuts) {
    source[axis] = cut.operand.length;
    origin[axis] = cut.result.kept.hull().begin;
  }
  Kernel kernel{.name = name,
                .reads = problem.node().operands,
                .result = problem.id,
                .groupSize = tiling.groupSize,
                .groups = tiles.elements(),
                .defines = {{"ORDER", warp.order},
                            {"ENDS_Z", endsCode(warp.ends[Z])},
                            {"ENDS_Y", endsCode(warp.ends[Y])},
                            {"ENDS_X", endsCode(warp.ends[X])},
                            {"BORDER_Z", borderCode(warp.border[Z])},
                            {"BORDER_Y", borderCode(warp.border[Y])},
                            {"BORDER_X", borderCode(warp.border[X])},
                            {"MAPPING", mappingCode(warp.mapping)},
                            {"MAP_CHANNELS", coordinateChannels(problem)},
                            {"LANES", tiling.lanes},
                            {"TILE_Z", tile[Z]},
                            {"TILE_Y", tile[Y]},
                            {"TILE_X", tile[X]},
                            {"PATCH_X", tiling.patchWidth}},
                .fields = {{"source", source},
                           {"origin", origin},
                           {"margin", warp.margin},
                           {"pivot", warp.pivot},
                           {"tiles", tiles.extents}}};
  // Outside a region nothing calls load2, and the fill holds its place.
  kernel.reads.insert(kernel.reads.begin() + 2, problem.node().operands[1]);
  if (!problem.node().cuts.empty()) addKeptIntervals(kernel, problem);
  if (warp.mapping == Warp::Mapping::KnownMatrix) addKnownMatrix(kernel, warp, problem.flow.working());
  return kernel;
}

std::int64_t warpLanes(const Problem& problem, std::int64_t most) {
  const std::int64_t channels = problem.shape()[Channel];
  return coordinateChannels(problem) > 1 ? 1 : divideUp(channels, divideUp(channels, most));
}

}  // namespace clf
