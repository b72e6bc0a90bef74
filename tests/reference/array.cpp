#include "reference/array.hpp"

#include <cmath>
#include <stdexcept>
#include <utility>

namespace reference {

Dims::Dims(const std::vector<std::int64_t>& axes, std::int64_t channels, std::int64_t batch)
    : rank(axes.size()), lengths{batch, 1, 1, 1, channels} {
  for (std::size_t axis = 0; axis < rank; ++axis) lengths.at(dimOf(axis)) = axes[axis];
}

std::vector<std::int64_t> Dims::axes() const { return {&lengths[dimOf(0)], &lengths[channelDim]}; }

std::size_t Dims::count() const {
  std::size_t product = 1;
  for (const std::int64_t length : lengths) product *= length;
  return product;
}

std::size_t Dims::positionOf(const Index& index) const {
  std::size_t position = 0;
  for (std::size_t dim = 0; dim < index.size(); ++dim) position = position * lengths[dim] + index[dim];
  return position;
}

Index Dims::indexOf(std::size_t position) const {
  Index index{};
  auto rest = static_cast<std::int64_t>(position);
  for (std::size_t dim = index.size(); dim-- > 0;) {
    index[dim] = rest % lengths[dim];
    rest /= lengths[dim];
  }
  return index;
}

std::string Dims::text() const {
  std::string text;
  for (const std::int64_t length : axes()) text += (text.empty() ? "" : "x") + std::to_string(length);
  return text + ", channels " + std::to_string(lengths[channelDim]) + ", batch " + std::to_string(lengths[batchDim]);
}

Array::Array(const Dims& shape, std::vector<double> elements) : dims(shape), values(std::move(elements)) {
  if (values.size() != dims.count()) throw std::invalid_argument("the values do not fill " + dims.text());
}

Array row(const std::vector<double>& values) { return {Dims({static_cast<std::int64_t>(values.size())}), values}; }

Array absolute(Array array) {
  return mapped(std::move(array), [](double value) { return std::abs(value); });
}

Result::Result(Array right, Array scale, int inexactStages)
    : value(std::move(right)), magnitude(std::move(scale)), stages(inexactStages) {}

}  // namespace reference
