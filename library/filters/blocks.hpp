#pragma once

#include <functional>

#include "frontend/filter.hpp"

// Statistics of each block of an array.
namespace clf {

[[nodiscard]] ParameterSpec blockParameter();

/// Gets a call with values and a mask, and reduces them along these dimensions.
using ReduceAlong = std::function<NodeId(const Call& call, const PerDim<bool>& axes)>;

/// The result has an element for each block. The mask broadcasts to the input.
NodeId reduceBlocks(const Call& call, NodeId mask, const ReduceAlong& reduce);

}  // namespace clf
