#include "ops/resample/axis_map.hpp"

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

}  // namespace

AxisMap::AxisMap(const Resample& resample, std::int64_t inputs, std::int64_t outputs)
    : resample_(inputs == 1 || (inputs == outputs && interpolates(resample)) ? Resample{} : resample),
      inputs_(inputs),
      outputs_(outputs),
      keptInputs_({0, inputs}),
      keptOutputs_({0, outputs}),
      scale_(std::max(static_cast<long double>(inputs) / outputs, 1.0L)),
      radius_(resample_.curve == nullptr ? 0.5L : (scale_ + (inputs >= outputs ? nudge : 0)) * resample_.support) {}

AxisMap::AxisMap(const Problem& problem, Dim axis)
    : AxisMap(problem.as<Resample>(), problem.flow[problem.node().operands.front()].shape[axis],
              problem.shape()[axis]) {
  if (const auto cut = problem.node().cuts.find(axis); cut != problem.node().cuts.end()) {
    const auto& [input, output] = cut->second;
    *this = AxisMap(problem.as<Resample>(), input.length, output.length);
    keptInputs_ = input.kept;
    keptOutputs_ = output.kept;
  }
}

long double AxisMap::centre(std::int64_t output) const {
  return (keptOutputs_.indexAt(std::min(output, outputs() - 1)) + 0.5L) * inputs_ / outputs_;
}

Interval AxisMap::window(std::int64_t output) const {
  const long double middle = centre(output) + nudge;
  const std::int64_t begin = std::max<std::int64_t>(0, static_cast<std::int64_t>(middle - (radius_ - 0.5L)));
  return {begin, std::clamp(static_cast<std::int64_t>(middle + (radius_ + 0.5L)), begin + 1, inputs_)};
}

std::int64_t AxisMap::first(std::int64_t output) const {
  return std::min(keptInputs_.placeOf(window(output).begin), inputs() - 1);
}

std::int64_t AxisMap::end(std::int64_t output) const {
  return std::max(keptInputs_.placeOf(window(output).end), first(output) + 1);
}

std::int64_t AxisMap::span(std::int64_t count) const {
  std::int64_t most = 0;
  for (std::int64_t i = 0; i < outputs(); i += count) most = std::max(most, end(i + count - 1) - first(i));
  return most;
}

std::int64_t AxisMap::outputsWithin(std::int64_t room) const {
  if (inputs() <= room) return outputs();
  std::int64_t count =
      1 + std::max<std::int64_t>(0, static_cast<std::int64_t>((room - 2 * radius_ - 1e-6L) * outputs_ / inputs_));
  // A run across a gap in the outputs may read more.
  for (std::int64_t i = 0; keptOutputs_.intervals().size() > 1 && i < outputs(); ++i) {
    while (count > 1 && end(i + count - 1) - first(i) > room) --count;
  }
  return count;
}

std::vector<double> AxisMap::weights(std::int64_t output) const {
  const long double middle = centre(output);
  const std::int64_t taps = end(output) - first(output);
  const bool weighted = resample_.curve != nullptr && window(output).size() == taps;
  std::vector<double> values;
  for (std::int64_t input = window(output).begin, last = input + taps; input < last; ++input) {
    const auto distance = static_cast<double>(std::abs(input + 0.5L - middle) / scale_);
    values.push_back(weighted ? resample_.curve(distance) : 1);
  }
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  for (double& value : values) value /= sum;
  return values;
}

NodeId AxisMap::boundsTable(Dataflow& flow) const {
  std::vector<double> bounds;
  for (std::int64_t i = 0; i < outputs(); ++i) {
    bounds.push_back(static_cast<double>(first(i)));
    bounds.push_back(static_cast<double>(end(i)));
  }
  return flow.list(std::move(bounds), Type::I32);
}

NodeId AxisMap::weightTable(Dataflow& flow, std::int64_t size, double padding,
                            const std::function<std::int64_t(std::int64_t, std::int64_t)>& place) const {
  std::vector<double> table(static_cast<std::size_t>(size), padding);
  for (std::int64_t i = 0; i < outputs(); ++i) {
    std::int64_t tap = 0;
    for (const double weight : weights(i)) table.at(static_cast<std::size_t>(place(i, tap++))) = weight;
  }
  return flow.list(std::move(table), flow.working());
}

NodeId AxisMap::weightTable(Dataflow& flow) const {
  const std::int64_t taps = span();
  return weightTable(flow, outputs() * taps, 0, [&](std::int64_t i, std::int64_t tap) { return i * taps + tap; });
}

}  // namespace clf
