#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "graph/graph.hpp"

namespace clf {

inline constexpr std::size_t maxPipelineBytes = std::size_t{16} << 20;

/// Adds the stages of pipeline text to a graph, and returns the last statement's result.
ValueId addPipeline(Graph& graph, std::string_view text, std::span<const ValueId> inputs);

}  // namespace clf
