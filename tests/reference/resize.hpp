#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reference/array.hpp"

namespace reference {

/// `size` has a length for each axis. The filter is point, box, triangle, mitchell or lanczos.
[[nodiscard]] Result resize(const Array& input, const std::vector<std::int64_t>& size,
                            const std::string& filter = "lanczos");

}  // namespace reference
