#pragma once

#include <clfilter/clfilter.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "reference/array.hpp"
#include "reference/types.hpp"

namespace clf::test {

/// How an array lies in a buffer, whatever its size. Dimensions go by the letters b, z, y, x and c.
struct Storage {
  reference::Type type = reference::F32;
  std::string order = "bzyxc";  ///< Slowest first: "bczyx" is planar, and "bzxyc" transposed.
  std::string flipped{};        ///< The dimensions with negative strides.
  reference::Index gaps{};      ///< Unused elements added to each dimension's stride.
  std::int64_t offset = 0;      ///< Unused elements before the first.
  bool guarded = true;          ///< Otherwise the buffer ends where the array does.
  cl_uint flags = 0;
  double white = 0;

  [[nodiscard]] std::string text() const;
};

using Bytes = std::vector<unsigned char>;

/// Where each element of an array of one size lies.
class Placement {
 public:
  Placement(const reference::Dims& dims, const Storage& storage);

  [[nodiscard]] clfilterLayout layout() const;
  /// The byte offset of element 0.
  [[nodiscard]] std::size_t origin() const { return origin_; }
  [[nodiscard]] std::size_t bufferBytes() const { return bufferBytes_; }

  /// The type must hold the values exactly.
  void write(const reference::Array& array, Bytes& buffer) const;
  [[nodiscard]] reference::Array read(const Bytes& buffer) const;
  /// Copies the elements' bytes, and none between them.
  void copy(const Bytes& from, Bytes& to) const;

 private:
  [[nodiscard]] std::size_t byteOf(std::size_t position) const;

  reference::Dims dims_;
  Storage storage_;
  reference::Index strides_{};
  std::size_t origin_ = 0, bufferBytes_ = 0;
};

}  // namespace clf::test
