#pragma once

#include <vector>

#include "ir/dataflow.hpp"
#include "ops/gather/gather.hpp"

namespace clf {

/// The weighted sum of the input at these offsets, of which there is at least one.
NodeId gather(Dataflow& flow, NodeId input, std::vector<Gather::Tap> taps, const Border& border);

}  // namespace clf
