#include "reference/resize.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace reference {
namespace {

double curve(const std::string& filter, double x) {
  const double angle = std::numbers::pi * x;
  if (filter == "lanczos") return x == 0 ? 1 : 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle);
  if (filter == "mitchell")
    return x < 1 ? (21 * x * x * x - 36 * x * x + 16) / 18 : (2 - x) * (2 - x) * (8 - 7 * x) / 18;
  return filter == "triangle" ? 1 - x : 1;
}

/// The weight of each input in an output's window.
std::map<std::int64_t, double> weights(const std::string& filter, std::int64_t from, std::int64_t to, std::int64_t i) {
  // Counted in 1 / (2 * to) of an input, all positions are whole numbers, so ties are exact.
  const std::int64_t centre = (2 * i + 1) * from, unit = 2 * std::max(from, to);
  if (filter == "point" || (from == to && filter != "mitchell")) return {{centre / (2 * to), 1}};
  const std::map<std::string, std::int64_t> widths{{"box", 1}, {"triangle", 2}, {"mitchell", 4}, {"lanczos", 6}};
  const std::int64_t reach = widths.at(filter) * unit / 2;
  const bool holdsLeftTie = from >= to && widths.at(filter) > 2;
  std::map<std::int64_t, double> found;
  double sum = 0;
  for (std::int64_t j = std::max<std::int64_t>(0, (centre - reach) / (2 * to) - 1); j < from; ++j) {
    const std::int64_t offset = (2 * j + 1) * to - centre;
    if (offset > reach) break;
    if (offset > -reach || (offset == -reach && holdsLeftTie)) {
      sum += found[j] = curve(filter, static_cast<double>(std::abs(offset)) / static_cast<double>(unit));
    }
  }
  for (auto& [input, weight] : found) weight /= sum;
  return found;
}

Array resizeAxis(const Array& input, std::size_t dim, std::int64_t length, const std::string& filter, bool absolute) {
  std::vector<std::map<std::int64_t, double>> windows;
  for (std::int64_t i = 0; i < length; ++i) windows.push_back(weights(filter, input.dims.lengths.at(dim), length, i));
  Dims dims = input.dims;
  dims.lengths.at(dim) = length;
  return tabulate(dims, [&](Index at) {
    double sum = 0;
    for (const auto& [index, weight] : windows.at(at.at(dim))) {
      at.at(dim) = index;
      sum += (absolute ? std::abs(weight) : weight) * input[at];
    }
    return sum;
  });
}

}  // namespace

Result resize(const Array& input, const std::vector<std::int64_t>& size, const std::string& filter) {
  Array value = input, magnitude = absolute(input);
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    value = resizeAxis(value, input.dims.dimOf(axis), size[axis], filter, false);
    magnitude = resizeAxis(magnitude, input.dims.dimOf(axis), size[axis], filter, true);
  }
  return filter == "point" ? Result(value) : Result(value, magnitude, 1);
}

}  // namespace reference
