#include "reference/rank.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace reference {
namespace {

/// Each output reads the inputs at `direction` times the footprint's offsets from its centre.
Array filter(const Array& input, const Neighbourhood& around, int direction, const Statistic& statistic) {
  const Dims& window = around.footprint.dims;
  Index centre{}, margin{};
  for (std::size_t axis = 0; axis < window.rank; ++axis) {
    const std::size_t dim = window.dimOf(axis);
    centre[dim] = window.lengths[dim] / 2 + (around.origin.empty() ? 0 : around.origin[axis]);
    margin[dim] = window.lengths[dim] - 1;
  }
  const Array padded = pad(input, margin, margin, around.border);
  std::vector<std::size_t> offsets;
  for (std::size_t k = 0; k < window.count(); ++k) {
    Index from = window.indexOf(k);
    for (std::size_t dim = 0; dim < from.size(); ++dim) from[dim] = margin[dim] + direction * (from[dim] - centre[dim]);
    if (around.footprint.values[k] != 0) offsets.push_back(padded.dims.positionOf(from));
  }
  return tabulate(input.dims, [&](const Index& at) {
    const std::size_t first = padded.dims.positionOf(at);
    std::vector<double> values;
    for (const std::size_t offset : offsets) {
      if (!std::isnan(padded.values[first + offset])) values.push_back(padded.values[first + offset]);
    }
    if (values.empty() || (values.size() < offsets.size() && !around.skipsNan)) return std::nan("");
    std::sort(values.begin(), values.end());
    return statistic(values);
  });
}

}  // namespace

Statistic atPercentile(double percentile) {
  return [percentile](const std::vector<double>& sorted) {
    if (percentile == 100) return sorted.back();
    return sorted.at(static_cast<std::size_t>(static_cast<double>(sorted.size()) * percentile / 100));
  };
}

Statistic atRank(std::int64_t rank) {
  return [rank](const std::vector<double>& sorted) {
    const std::int64_t last = std::ssize(sorted) - 1;
    return rank < 0 ? sorted.rbegin()[std::min(-rank - 1, last)] : sorted.begin()[std::min(rank, last)];
  };
}

double meanOfMiddle(const std::vector<double>& sorted) {
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

Array rankFilter(const Array& input, const Neighbourhood& neighbourhood, const Statistic& statistic) {
  return filter(input, neighbourhood, 1, statistic);
}

Array erode(const Array& input, const Neighbourhood& neighbourhood) {
  return filter(input, neighbourhood, 1, atRank(0));
}

Array dilate(const Array& input, const Neighbourhood& neighbourhood) {
  return filter(input, neighbourhood, -1, atRank(-1));
}

}  // namespace reference
