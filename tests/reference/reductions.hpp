#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reference/array.hpp"

namespace reference {

/// Which elements go into each result.
struct Selection {
  std::string axes = "bzyx";
  std::optional<Array> mask{};
  bool skipsNan = false;
};

/// `op` is sum, mean, min, max or std.
[[nodiscard]] Result reduce(const Array& input, const std::string& op, const Selection& selection = {});

[[nodiscard]] Result quantile(const Array& input, const std::vector<double>& fractions,
                              const Selection& selection = {});

struct Bins {
  std::int64_t count = 256;
  std::vector<double> range{};  ///< Empty for that of each row's finite values.
  bool singleEdges = false;     ///< Rounds the edges to f32, as NumPy does for such data.
};

[[nodiscard]] Array histogram(const Array& input, const Bins& bins, const Selection& selection = {"zyx"});

}  // namespace reference
