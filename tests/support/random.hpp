#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <vector>

#include "reference/array.hpp"
#include "reference/types.hpp"
#include "support/storage.hpp"

namespace clf::test {

/// CLFILTER_TEST_ROUNDS, or 1: the factor on the number of random variants.
[[nodiscard]] int rounds();

/// Draws the same for a seed with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed = 1) : state_(seed) {}

  /// Both ends are included.
  std::int64_t integer(std::int64_t lowest, std::int64_t highest);
  double real(double lowest, double highest);
  bool oneIn(std::int64_t times) { return integer(1, times) == 1; }

  template <typename Choices>
  auto pick(const Choices& choices) {
    return *(std::begin(choices) + integer(0, std::ssize(choices) - 1));
  }
  template <typename Choice>
  Choice pick(std::initializer_list<Choice> choices) {
    return pick<std::initializer_list<Choice>>(choices);
  }

  /// Values that the type holds exactly: all of a short integer's range, and otherwise a moderate one.
  reference::Array array(const reference::Dims& dims, reference::Type type = reference::F32);

  /// Of both signs, and scaled so that results stay near the range of the input.
  std::vector<double> taps(std::size_t count);
  reference::Array weights(const std::vector<std::int64_t>& shape);

  /// Any offset, and any gaps and directions from row to row. Only without `packedRows` may rows have gaps, run
  /// backwards, be planar or be transposed.
  Storage storage(reference::Type type, bool packedRows);

 private:
  std::uint64_t next();

  std::uint64_t state_;
};

}  // namespace clf::test
