#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "ops/resample/resample.hpp"
#include "ops/solver.hpp"

namespace clf {

/// Along one axis of a Resample, output `i` reads the inputs from `first(i)` up to `end(i)`. Neither ever decreases.
class AxisMap {
 public:
  /// Leaves an axis of this length as it is.
  explicit AxisMap(std::int64_t length) : AxisMap({}, length, length) {}
  AxisMap(const Resample& resample, std::int64_t inputs, std::int64_t outputs);
  /// Of a part, it counts the places that are kept. An output whose inputs are not all kept is meaningless.
  AxisMap(const Problem& problem, Dim axis);

  [[nodiscard]] std::int64_t inputs() const { return keptInputs_.size(); }
  [[nodiscard]] std::int64_t outputs() const { return keptOutputs_.size(); }
  [[nodiscard]] bool isIdentity() const { return inputs_ == outputs_ && resample_.curve == nullptr; }
  /// An output past the last counts as the last.
  [[nodiscard]] std::int64_t first(std::int64_t output) const;
  [[nodiscard]] std::int64_t end(std::int64_t output) const;
  /// The most inputs that a run of `count` outputs reads, when such runs lie end to end.
  [[nodiscard]] std::int64_t span(std::int64_t count = 1) const;
  /// The longest such run that is sure to read no more than `room` inputs, which must hold one output's.
  [[nodiscard]] std::int64_t outputsWithin(std::int64_t room) const;

  /// Those of one output, from its first input on.
  [[nodiscard]] std::vector<double> weights(std::int64_t output) const;

  /// A table of `first` and `end` for each output.
  NodeId boundsTable(Dataflow& flow) const;
  /// A table of `size` weights, each at the place given for its output and tap. The rest is `padding`.
  NodeId weightTable(Dataflow& flow, std::int64_t size, double padding,
                     const std::function<std::int64_t(std::int64_t output, std::int64_t tap)>& place) const;
  /// The same with `span()` places for each output in turn.
  NodeId weightTable(Dataflow& flow) const;

 private:
  /// These two give positions on the whole axis.
  [[nodiscard]] long double centre(std::int64_t output) const;
  [[nodiscard]] Interval window(std::int64_t output) const;

  Resample resample_;
  std::int64_t inputs_, outputs_;  ///< Of the whole axis.
  IndexSet keptInputs_, keptOutputs_;
  long double scale_, radius_;
};

}  // namespace clf
