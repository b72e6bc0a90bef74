#pragma once

#include "reference/linear.hpp"

namespace reference {

/// A length for each axis, slowest first.
using Size = std::vector<std::int64_t>;

[[nodiscard]] Result boxMean(const Result& input, const Size& size, const Border& border = {},
                             const Origin& origin = {});

/// The greatest element of each window, or with `sign` -1 the least. A NaN wins unless `skipsNan`.
[[nodiscard]] Array boxExtreme(const Array& input, double sign, const Size& size, const Border& border,
                               const Origin& origin, bool skipsNan = false);

}  // namespace reference
