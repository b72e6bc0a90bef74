#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "clfilter/clfilter.h"
#include "properties.hpp"

namespace clf::clfft {

/// The input or the output of a transform.
struct Operand {
  std::size_t rank = 1;
  /// Of three axes, fastest first, and of the batch.
  std::array<std::size_t, 4> lengths{1, 1, 1, 1}, strides{};
  bool isDouble = false, isReal = false, isPlanar = false;
  std::shared_ptr<const Callback> callback{};

  [[nodiscard]] std::size_t elements() const { return lengths[0] * lengths[1] * lengths[2] * lengths[3]; }
  [[nodiscard]] std::size_t packedBytes() const { return elements() * (isDouble ? 8 : 4) * (isReal ? 1 : 2); }
  /// Several elements have one offset, which a layout of clfilter's cannot say.
  [[nodiscard]] bool hasZeroStride() const;
  /// The buffers that clfilter itself reads or writes. A callback joins two planes into one array.
  [[nodiscard]] cl_uint arrays() const { return isPlanar && !callback ? 2 : 1; }
  /// Of each of those.
  [[nodiscard]] clfilterLayout layout() const;
  /// The same values in one buffer, without gaps or a callback.
  [[nodiscard]] Operand packed() const;
};

/// Properties that agree with each other.
struct Problem {
  /// Fails for those that do not.
  explicit Problem(const Properties& properties);

  /// The layouts decide for a real transform.
  [[nodiscard]] clfftDirection direction(clfftDirection asked) const;

  Operand input, output;
  bool inPlace;
  double forwardScale, backwardScale;
};

}  // namespace clf::clfft
