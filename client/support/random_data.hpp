#pragma once

#include <clfilter/clfilter.h>

#include <cstddef>
#include <vector>

namespace clf::client {

/// `count` elements: integers over their whole range, floating-point numbers in [0, 1). A seed always gives the same.
[[nodiscard]] std::vector<std::byte> randomData(clfilterType type, std::size_t count, unsigned seed = 1);

}  // namespace clf::client
