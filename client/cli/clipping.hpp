#pragma once

#include <functional>

#include "files/array.hpp"

namespace clf::client {

/// Warns on standard error if many of an integer result's values were clipped. `unclipped` computes the result again as
/// f32, and is called only if many lie at the ends of the range.
void warnIfClipped(const Array& result, const std::function<Bytes()>& unclipped);

}  // namespace clf::client
