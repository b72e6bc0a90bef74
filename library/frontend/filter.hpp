#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/layout.hpp"
#include "frontend/constants.hpp"
#include "frontend/parameter.hpp"
#include "ir/dataflow.hpp"

namespace clf {

/// What a filter sees of one stage.
struct Call {
  Dataflow& flow;
  std::span<const NodeId> inputs;
  const Parameters& parameters;
  PlanConstants& constants;
  double white;                     ///< Of the first input.
  bool alpha;                       ///< The first input's last channel is straight alpha.
  std::span<const Layout> layouts;  ///< Of all the inputs.
  /// Set by a filter of release 0.1 for what that release refused, unless it is a new parameter, word or type.
  bool& needsFormatTwo;
  /// A filter appends its results after the first. The filter `result` makes values of them.
  std::vector<NodeId>& furtherResults;
  std::span<const NodeId> furtherResultsOfInput;  ///< Of the stage that gave the first input.

  [[nodiscard]] NodeId input() const { return inputs.front(); }
  [[nodiscard]] const Shape& shape() const { return flow[input()].shape; }
};

/// A filter's one declaration. Its result's shape, type and halo follow from the primitives that `lower` appends.
struct Filter {
  std::string_view name;
  std::string_view help;
  std::vector<ParameterSpec> parameters;
  /// Rejects what the parameter declarations cannot, and returns the result.
  std::function<NodeId(const Call& call)> lower{};
  std::size_t minInputs = 1, maxInputs = 1;
  /// Unless it is 0, the first result is a list, and the result with this index is its true count, as u32. A list has
  /// as many rows along its first axis as the parameter `capacity` says, and those past the count are defined.
  std::size_t countResult = 0;
  bool isCode = false;  ///< Its parameters are compiled and run, so a plan file needs the caller's leave to hold it.
  bool keepsAlpha = false;  ///< Even where it changes the number of channels.
  /// Whether the last channel is another one afterwards, even if there are as many.
  bool (*movesAlpha)(const Parameters& parameters) = nullptr;
  /// For a filter whose first result has named columns. It gets the layouts of a stage's inputs.
  std::vector<std::string> (*columnNames)(const Parameters& parameters, std::span<const Layout> inputs) = nullptr;
  bool keepsColumns = false;  ///< Its result has the named columns of its first input.
};

using Catalogue = std::span<const Filter>;

/// Runs `step`, and names the stage in any failure.
template <typename Step>
void inStage(const Filter& filter, Step step) {
  try {
    step();
  } catch (const Error& error) {
    fail(error.status(), "{}: {}", filter.name, error.what());
  }
}

}  // namespace clf
