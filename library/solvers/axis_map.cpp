#include "solvers/axis_map.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

namespace clf {
namespace {

/// Settles ties at a window's ends as ImageMagick does. Positions are long double, so that it still counts on a long
/// axis.
constexpr long double nudge = 1e-12L;

/// Such a curve leaves an axis whose length stays as it is.
bool interpolates(const Resample& resample) {
  for (int distance = 1; distance <= resample.support; ++distance) {
    if (std::abs(resample.curve(distance)) > 1e-12) return false;
  }
  return true;
}

Shape listShape(std::size_t size) { return {.extents = {1, 1, 1, static_cast<std::int64_t>(size), 1}}; }

}  // namespace

AxisMap::AxisMap(const Problem& problem, Dim axis)
    : AxisMap(problem.as<Resample>(), problem.flow[problem.node().operands.front()].shape[axis],
              problem.shape()[axis]) {}

AxisMap::AxisMap(const Resample& resample, std::int64_t inputs, std::int64_t outputs)
    : resample_(inputs == 1 || (inputs == outputs && interpolates(resample)) ? Resample{} : resample),
      inputs_(inputs),
      outputs_(outputs),
      stretch_(std::max(static_cast<long double>(inputs) / outputs, 1.0L)),
      reach_(resample_.curve == nullptr ? 0.5L : (stretch_ + (inputs >= outputs ? nudge : 0)) * resample_.support) {}

long double AxisMap::centre(std::int64_t output) const {
  return (std::min(output, outputs_ - 1) + 0.5L) * inputs_ / outputs_;
}

std::int64_t AxisMap::first(std::int64_t output) const {
  return std::max<std::int64_t>(0, static_cast<std::int64_t>(centre(output) + nudge - (reach_ - 0.5L)));
}

std::int64_t AxisMap::end(std::int64_t output) const {
  return std::clamp(static_cast<std::int64_t>(centre(output) + nudge + (reach_ + 0.5L)), first(output) + 1, inputs_);
}

std::int64_t AxisMap::span(std::int64_t count) const {
  std::int64_t most = 0;
  for (std::int64_t i = 0; i < outputs_; i += count) most = std::max(most, end(i + count - 1) - first(i));
  return most;
}

std::int64_t AxisMap::outputsWithin(std::int64_t room) const {
  if (inputs_ <= room) return outputs_;
  return 1 + std::max<std::int64_t>(0, static_cast<std::int64_t>((room - 2 * reach_ - 1e-6L) * outputs_ / inputs_));
}

NodeId AxisMap::boundsTable(Dataflow& flow) const {
  auto bounds = std::make_shared<std::vector<double>>();
  for (std::int64_t i = 0; i < outputs_; ++i) {
    bounds->push_back(static_cast<double>(first(i)));
    bounds->push_back(static_cast<double>(end(i)));
  }
  return flow.add(Table{bounds}, {}, Type::I32, listShape(bounds->size()));
}

NodeId AxisMap::weightTable(Dataflow& flow, std::int64_t size, double padding,
                            const std::function<std::int64_t(std::int64_t, std::int64_t)>& place) const {
  std::vector<double> table(static_cast<std::size_t>(size), padding), weights;
  for (std::int64_t i = 0; i < outputs_; ++i) {
    const long double middle = centre(i);
    weights.clear();
    for (std::int64_t input = first(i), last = end(i); input < last; ++input) {
      const auto distance = static_cast<double>(std::abs(input + 0.5L - middle) / stretch_);
      weights.push_back(resample_.curve == nullptr ? 1 : resample_.curve(distance));
    }
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::int64_t tap = 0;
    for (const double weight : weights) table.at(static_cast<std::size_t>(place(i, tap++))) = weight / sum;
  }
  const Shape shape = listShape(table.size());
  return flow.table(std::move(table), shape);
}

NodeId AxisMap::weightTable(Dataflow& flow) const {
  const std::int64_t taps = span();
  return weightTable(flow, outputs_ * taps, 0, [&](std::int64_t i, std::int64_t tap) { return i * taps + tap; });
}

}  // namespace clf
