#include "filters/photo/gather.hpp"

#include <algorithm>
#include <utility>

namespace clf {

NodeId gather(Dataflow& flow, NodeId input, std::vector<Gather::Tap> taps, const Border& border) {
  Window window;
  for (const auto& [axis, offset] : {std::pair(Y, &Gather::Tap::y), std::pair(X, &Gather::Tap::x)}) {
    const auto [lowest, highest] = std::ranges::minmax(taps, {}, offset);
    window.before[axis] = std::max<std::int64_t>(0, -(lowest.*offset));
    window.size[axis] = window.before[axis] + 1 + std::max<std::int64_t>(0, highest.*offset);
  }
  return flow.add(Gather{std::move(taps), window, border}, {flow.real(input)}, flow.working(), flow[input].shape);
}

}  // namespace clf
