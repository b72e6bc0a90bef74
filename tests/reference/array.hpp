#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

/// What the filters mean, in plain double precision. Nothing here uses the library.
namespace reference {

/// A number for each of batch, z, y, x and channel.
using Index = std::array<std::int64_t, 5>;
inline constexpr std::size_t batchDim = 0, xDim = 3, channelDim = 4;

struct Dims {
  Dims() = default;
  /// One to three axes, slowest first.
  explicit Dims(const std::vector<std::int64_t>& axes, std::int64_t channels = 1, std::int64_t batch = 1);

  /// The dimension of an axis: 0 is the slowest axis that the rank has.
  [[nodiscard]] std::size_t dimOf(std::size_t axis) const { return channelDim - rank + axis; }
  [[nodiscard]] std::vector<std::int64_t> axes() const;
  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] std::size_t positionOf(const Index& index) const;
  [[nodiscard]] Index indexOf(std::size_t position) const;
  [[nodiscard]] std::string text() const;
  bool operator==(const Dims&) const = default;

  std::size_t rank = 1;
  Index lengths{1, 1, 1, 1, 1};
};

/// Elements without gaps, channels fastest.
struct Array {
  Array() = default;
  explicit Array(const Dims& shape, double fill = 0) : dims(shape), values(shape.count(), fill) {}
  Array(const Dims& shape, std::vector<double> elements);

  [[nodiscard]] double& operator[](const Index& index) { return values[dims.positionOf(index)]; }
  [[nodiscard]] double operator[](const Index& index) const { return values[dims.positionOf(index)]; }

  Dims dims;
  std::vector<double> values;
  std::vector<double> imaginary;  ///< Empty for a real array.
};

[[nodiscard]] Array row(const std::vector<double>& values);

/// The array whose element at each index is `element(index)`.
template <typename Element>
[[nodiscard]] Array tabulate(const Dims& dims, Element element) {
  Array array(dims);
  for (std::size_t position = 0; position < array.values.size(); ++position) {
    array.values[position] = element(dims.indexOf(position));
  }
  return array;
}

/// Applies a function to every real and imaginary part.
template <typename Function>
[[nodiscard]] Array mapped(Array array, Function function) {
  for (double& value : array.values) value = function(value);
  for (double& value : array.imaginary) value = function(value);
  return array;
}

[[nodiscard]] Array absolute(Array array);

/// A right result, and the scale against which rounding errors in it are measured.
struct Result {
  /// An array that must come out exactly, such as an input.
  Result(const Array& exact) : value(exact), magnitude(absolute(exact)) {}
  Result(Array right, Array scale, int inexactStages);

  Array value;
  Array magnitude;  ///< The same filters on absolute weights and values.
  int stages = 0;   ///< How many stages may have rounded.
};

}  // namespace reference
