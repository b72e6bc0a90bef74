#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "reference/array.hpp"
#include "reference/border.hpp"

namespace reference {

using Taps = std::vector<double>;

/// One number for each axis, slowest first, as scipy.ndimage has it. Empty means 0.
using Origin = std::vector<std::int64_t>;

[[nodiscard]] Result correlate(const Result& input, const Array& weights, const Border& border = {},
                               const Origin& origin = {});
[[nodiscard]] Result convolve(const Result& input, const Array& weights, const Border& border = {},
                              const Origin& origin = {});

/// Correlates with taps for each axis, after padding all axes at once. Empty taps skip their axis.
[[nodiscard]] Result separable(const Result& input, const std::vector<Taps>& taps, const Border& border = {},
                               const Origin& origin = {});

[[nodiscard]] Array outerProduct(const std::vector<Taps>& taps);

/// The taps to correlate with. A negative radius asks for four sigmas.
[[nodiscard]] Taps gaussianTaps(double sigma, int order = 0, std::int64_t radius = -1);

/// The same sigma along every axis.
[[nodiscard]] Result gaussian(const Result& input, double sigma, const Border& border = {});

/// Filters colour times alpha and divides by the filtered alpha, which is the last channel. No alpha gives no colour.
[[nodiscard]] Result weightedByAlpha(const Array& input, const std::function<Result(const Result&)>& filter);

}  // namespace reference
