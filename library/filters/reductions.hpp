#pragma once

#include "frontend/filter.hpp"

namespace clf {

/// The i64 index of the first greatest element of the stage's input, counted through these dimensions.
NodeId placeOfMaximum(const Call& call, const PerDim<bool>& axes);

}  // namespace clf
