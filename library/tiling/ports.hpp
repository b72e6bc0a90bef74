#pragma once

#include <vector>

#include "frontend/graph.hpp"

// What `Graph::running` takes in order to make the same graph again.

namespace clf {

[[nodiscard]] inline std::vector<Port> inputPortsOf(const Graph& graph) {
  std::vector<Port> ports;
  for (const ValueId value : graph.inputs())
    ports.push_back({graph.node(value), graph.valueLayout(value), graph.valueLayout(value).white});
  return ports;
}

[[nodiscard]] inline std::vector<Port> outputPortsOf(const Graph& graph) {
  std::vector<Port> ports;
  for (const Output& output : graph.outputs())
    ports.push_back(
        {graph.node(output.value), graph.outputLayout(ports.size()), graph.valueLayout(output.value).white});
  return ports;
}

}  // namespace clf
