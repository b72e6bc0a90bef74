#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "frontend/graph.hpp"

namespace clf {

/// The numbered arrays that one step of a run reads, in the order in which it first names them.
struct StepInputs {
  std::vector<std::size_t> arrays;
  std::vector<Port> ports;

  /// The Source of an array in the step's dataflow. It is added at its first use.
  NodeId sourceOf(Dataflow& flow, std::size_t array, const Layout& layout) {
    const auto index = static_cast<std::size_t>(std::ranges::find(arrays, array) - arrays.begin());
    if (index == arrays.size()) {
      arrays.push_back(array);
      ports.push_back({flow.add(Source{index}, {}, layout.type, layout.shape), layout, layout.white});
    }
    return ports[index].node;
  }
};

}  // namespace clf
