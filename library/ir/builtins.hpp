#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "ir/operation.hpp"
#include "ir/window.hpp"

namespace clf {

// The nodes that need no solver. Those that do are in ops/.

// ---- Arrays in memory ----

struct Source {
  std::size_t input = 0;

  bool operator==(const Source&) const = default;
};

/// Numbers known at planning, without gaps. A complex one takes two values.
struct Table {
  std::shared_ptr<const std::vector<double>> values;

  bool operator==(const Table& other) const { return std::ranges::equal(*values, *other.values, sameBits); }
};

/// An array that a solver passes from one of its kernels to the next.
struct Temporary {
  bool operator==(const Temporary&) const { return false; }
};

// ---- Loops, whose arrays lie in memory too. ir/loops.hpp shows how they fit together. ----

/// An array at the start of an iteration. Its operand is the array before the first.
struct Carried {
  std::size_t loop = 0;  ///< A loop that begins later has a greater number.

  /// Two that start alike may go on differently.
  bool operator==(const Carried&) const { return false; }
};

/// Closes a loop, and has no array of its own. Its operands are pairs of a Carried and its value in the next iteration.
/// One more may follow: a single u32, which ends the loop after the iteration in which it is not 0.
struct Repeat {
  std::size_t loop = 0;
  std::int64_t count = 1;
  std::int64_t innermostCount = 1;  ///< With those of the loops inside it multiplied in.
  /// An approximation that the caller chose: a tile keeps only this halo for all the windows of the loop's stage.
  std::optional<PerDim<std::int64_t>> overlap{};

  bool operator==(const Repeat&) const = default;
};

/// Its second operand as it was in the last iteration of its first, a Repeat.
struct Final {
  bool operator==(const Final&) const = default;
};

// ---- Pointwise primitives: they fuse into their neighbours. Operands of length 1 broadcast. ----

/// A number, which the node's type holds.
struct Constant {
  double value = 0;
  bool literal = false;  ///< Compiled in. Otherwise it is a kernel argument, and changes without a rebuild.

  bool operator==(const Constant& other) const { return sameBits(value, other.value) && literal == other.literal; }
};

/// One of the plan's named constants, in the working precision. Its value may change after any bake, so no node has it.
struct PlanConstant {
  std::size_t index = 0;

  bool operator==(const PlanConstant&) const = default;
};

/// An element's own index along a dimension.
struct Coordinate {
  Dim dim = X;

  bool operator==(const Coordinate&) const = default;
};

struct Apply {
  Operation operation = Operation::Multiply;

  bool operator==(const Apply&) const = default;
};

/// To the node's type. Integers round to nearest even and saturate, and NaN becomes 0.
struct Convert {
  bool endsIntegers = false;  ///< The caller asked for floating point, so what follows is no integer arithmetic.

  bool operator==(const Convert&) const = default;
};

/// One channel of the operand.
struct PickChannel {
  std::int64_t channel = 0;

  bool operator==(const PickChannel&) const = default;
};

/// One of the results that its operand's kernel makes together, in the working precision. See ir/parts.hpp.
struct PickPart {
  std::size_t index = 0;

  bool operator==(const PickPart&) const = default;
};

/// The first operand, moved by a window of one element and cut or extended to the node's shape.
struct Shift {
  Window window{};
  /// Only where the node reaches outside its operand. The fill of a constant border is the second operand.
  std::optional<BorderMode> border{};
  /// Along these dimensions it takes the indices from lists of i32, its last operands. -1 stands for the fill.
  std::vector<Dim> listed{};
  /// Element `i` is the operand's `i * step - before`. With a border it is 1.
  PerDim<std::int64_t> step{1, 1, 1, 1, 1};

  bool operator==(const Shift&) const = default;
};

/// The node's dimension `d` is the operand's `order[d]`.
struct Permute {
  PerDim<Dim> order = allDims;

  bool operator==(const Permute&) const = default;
};

/// The operand's elements in their order, in the node's shape.
struct Reshape {
  bool operator==(const Reshape&) const = default;
};

/// Two operands of the node's type, one after the other along a dimension. They do not broadcast.
struct Concatenate {
  Dim dim = X;

  bool operator==(const Concatenate&) const = default;
};

/// The element of the first operand whose index along `dim` the second operand, an integer, gives.
struct Take {
  Dim dim = X;
  /// Wrap, Nearest or Constant. With the last a negative index counts from the end, and one that is outside gives 0.
  BorderMode border = BorderMode::Nearest;

  bool operator==(const Take&) const = default;
};

/// The first operand's element at an offset that is compiled in. The fill of a constant border is the second operand.
/// It stands only in the formula of a Stencil.
struct Neighbour {
  PerDim<std::int64_t> offset{};
  BorderModes border = BorderMode::Reflect;

  [[nodiscard]] bool isFilledAlong(Dim axis) const { return offset[axis] != 0 && border[axis] == BorderMode::Constant; }
  bool operator==(const Neighbour&) const = default;
};

struct CustomCode;

/// The caller's own function of the operands, in the working precision.
struct Custom {
  std::shared_ptr<const CustomCode> code;
  std::size_t window = 0;  ///< So many operands come first as one array.

  bool operator==(const Custom&) const = default;
};

/// A function in one of the kernel files. It takes the operands in their own types, and returns the node's.
struct Routine {
  std::string_view file, function;
  bool takesNumber = false;  ///< First comes the element's number in its array, as if that had no gaps.
  /// So many pairs of u32 operands come last: the high and low words of terms that are added to that number.
  std::size_t numberTerms = 0;

  bool operator==(const Routine&) const = default;
};

/// The element of the first operand whose x the second operand, an integer, gives. The first must not be pointwise.
struct Lookup {
  bool operator==(const Lookup&) const = default;
};

}  // namespace clf
