#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "clfilter/mpi_types.h"
#include "tiling/host_array.hpp"

namespace clf {

/// Of no size unless they meet.
[[nodiscard]] Interval common(Interval first, Interval second);

/// One rank's share of so many slices.
[[nodiscard]] Interval evenPart(std::int64_t length, std::int64_t rank, std::int64_t ranks);

/// All of a shape, but only these slices along the axis.
[[nodiscard]] Block slicesOf(const Shape& shape, Dim axis, Interval slices);

/// The size of these slices without gaps.
[[nodiscard]] std::int64_t packedBytes(const Layout& whole, Dim axis, Interval slices);

/// The indices that two blocks share, if there are any.
[[nodiscard]] std::optional<Block> common(const Block& first, const Block& second);

/// The same elements, counted from the first of a block that holds them.
[[nodiscard]] Block within(const Block& outer, Block block);

/// Both check what the caller has given. `role` names the array in a refusal.
[[nodiscard]] Interval checkedSlices(const clfilterSlab& given, const Layout& whole, Dim axis, std::string_view role);
[[nodiscard]] Layout slabLayout(const Layout& whole, Dim axis, std::int64_t count, std::string_view role);

/// A block of a whole array in host memory. It owns nothing.
struct HostBlock {
  Block block;
  View view;

  /// Copies the elements that both have.
  void copyTo(const HostBlock& other) const;
};

/// Some slices of an array, in this rank's memory. It owns nothing.
struct Slab {
  Dim axis = Batch;
  Interval slices{};
  View view{};  ///< Without data if there are no slices.

  /// `role` names the array in a refusal.
  [[nodiscard]] static Slab checked(const clfilterSlab& given, const Layout& whole, Dim axis, std::string_view role);

  [[nodiscard]] HostArray array() const { return {view.layout, view.data}; }
  [[nodiscard]] HostBlock elements() const { return {slicesOf(view.layout.shape, axis, slices), view}; }
};

/// A slab without gaps in memory of its own.
class SlabCopy {
 public:
  SlabCopy(const Layout& whole, Dim axis, Interval slices);

  [[nodiscard]] const Slab& slab() const { return slab_; }

 private:
  Slab slab_;
  std::unique_ptr<std::byte[]> memory_;
};

}  // namespace clf
