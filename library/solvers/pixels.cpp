#include "solvers/pixels.hpp"

#include <algorithm>

namespace clf {

ChannelUse channelUse(const Problem& problem) {
  ChannelUse use = ChannelUse::Alike;
  const std::int64_t channels = problem.shape()[Channel];
  if (channels == 1 || channels > 4) return use;
  problem.flow.walk(problem.node().operands, [&](NodeId id) {
    const Primitive& primitive = problem.flow[id].primitive;
    const auto* coordinate = std::get_if<Coordinate>(&primitive);
    const bool ownTables =
        std::holds_alternative<Lookup>(primitive) && problem.flow[problem.flow[id].operands.front()].shape[Channel] > 1;
    if (ownTables || (coordinate != nullptr && coordinate->dim == Channel)) use = std::max(use, ChannelUse::Distinct);
    if (std::holds_alternative<PickChannel>(primitive)) use = ChannelUse::Mixed;
    return isPointwise(primitive);
  });
  return use;
}

}  // namespace clf
