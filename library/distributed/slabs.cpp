#include "distributed/slabs.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"

namespace clf {

Layout slabLayout(const Layout& whole, Dim axis, std::int64_t count, std::string_view role) {
  Layout layout = whole;
  if (count == whole.shape[axis]) return layout;
  layout.shape[axis] = count;
  std::int64_t wholeSpan = std::abs(whole.strides[axis]) * whole.shape[axis];
  for (const Dim dim : byRisingStride(whole)) {
    if (whole.shape[dim] == 1 || std::abs(whole.strides[dim]) <= std::abs(whole.strides[axis])) continue;
    if (std::abs(whole.strides[dim]) != wholeSpan) {
      reject("in {}, dimension {} is slower than the axis {} of the slabs, so its stride must be the packed {}, not {}",
             role, dimName(dim), dimName(axis), wholeSpan, whole.strides[dim]);
    }
    layout.strides[dim] = whole.strides[dim] / whole.shape[axis] * count;
    wholeSpan *= whole.shape[dim];
  }
  return layout;
}

Interval common(Interval first, Interval second) {
  const std::int64_t begin = std::max(first.begin, second.begin);
  return {begin, std::max(begin, std::min(first.end, second.end))};
}

Interval evenPart(std::int64_t length, std::int64_t rank, std::int64_t ranks) {
  const auto bound = [&](std::int64_t k) { return length / ranks * k + std::min(k, length % ranks); };
  return {bound(rank), bound(rank + 1)};
}

Block slicesOf(const Shape& shape, Dim axis, Interval slices) {
  Block block = allOf(shape);
  block[axis] = slices;
  return block;
}

std::int64_t packedBytes(const Layout& whole, Dim axis, Interval slices) {
  return whole.shape.elements() / whole.shape[axis] * slices.size() *
         static_cast<std::int64_t>(traits(whole.type).bytes);
}

std::optional<Block> common(const Block& first, const Block& second) {
  Block shared;
  for (const Dim dim : allDims) {
    shared[dim] = common(first[dim], second[dim]);
    if (shared[dim].size() == 0) return {};
  }
  return shared;
}

Block within(const Block& outer, Block block) {
  for (const Dim dim : allDims) block[dim] = {block[dim].begin - outer[dim].begin, block[dim].end - outer[dim].begin};
  return block;
}

Interval checkedSlices(const clfilterSlab& given, const Layout& whole, Dim axis, std::string_view role) {
  if (given.count == 0) return {};
  const auto length = static_cast<std::uint64_t>(whole.shape[axis]);
  if (given.count > length || given.start > length - given.count) {
    reject("the slab of {} has {} slices from {}, but the array has {} along {}", role, given.count, given.start,
           length, dimName(axis));
  }
  return {static_cast<std::int64_t>(given.start), static_cast<std::int64_t>(given.start + given.count)};
}

void HostBlock::copyTo(const HostBlock& other) const {
  if (const std::optional<Block> shared = common(block, other.block))
    copyElements(view.part(within(block, *shared)), other.view.part(within(other.block, *shared)));
}

Slab Slab::checked(const clfilterSlab& given, const Layout& whole, Dim axis, std::string_view role) {
  const Interval slices = checkedSlices(given, whole, axis, role);
  if (slices.size() == 0) return {axis};
  if (given.data == nullptr) reject("the slab of {} has {} slices, but its data is NULL", role, given.count);
  return {axis, slices, {static_cast<std::byte*>(given.data), slabLayout(whole, axis, slices.size(), role)}};
}

SlabCopy::SlabCopy(const Layout& whole, Dim axis, Interval slices)
    : slab_{axis, slices, {nullptr, packedLike(whole, shapeOf(slicesOf(whole.shape, axis, slices)))}},
      memory_(std::make_unique_for_overwrite<std::byte[]>(static_cast<std::size_t>(packedBytes(whole, axis, slices)))) {
  slab_.view = View::filling(memory_.get(), slab_.view.layout);
}

}  // namespace clf
