#pragma once

#include <cstddef>
#include <span>

#include "frontend/graph.hpp"

namespace clf {

/// Of what decides the results and the messages of a run on slabs. Solvers may differ, as devices do.
[[nodiscard]] std::size_t fingerprintOf(const Graph& graph, std::span<const Dim> axes);

}  // namespace clf
