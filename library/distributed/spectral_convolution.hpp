#pragma once

#include <cstdint>
#include <optional>

#include "plan/recipe.hpp"

namespace clf {

/// The recipe with transforms of whole arrays, which the ranks can share, in place of each convolution that asks for
/// `method=fft` and whose halo along the axis would dwarf a slab. Empty if it has none. Unlike a solver's, such
/// transforms do not keep outliers within their windows.
[[nodiscard]] std::optional<Recipe> withSpectralConvolutions(const Recipe& recipe, Dim axis, std::int64_t ranks);

}  // namespace clf
