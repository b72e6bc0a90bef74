#include "filters/photo/colour.hpp"

#include <numeric>
#include <utility>

namespace clf {
namespace {

constexpr std::int64_t mostColours = 16;

}  // namespace

Formula samplesOf(const Call& call) { return {call.flow, call.flow.real(call.input())}; }

std::int64_t countColours(const Shape& shape, bool alpha) {
  if (alpha && shape[Channel] == 1) reject("the image has alpha but no colour");
  return shape[Channel] - (alpha ? 1 : 0);
}

std::vector<Formula> coloursOf(const Formula& samples, bool alpha) {
  if (samples.shape()[Channel] == 1 && !alpha) return {samples};
  const std::int64_t count = countColours(samples.shape(), alpha);
  if (count > mostColours) reject("the image has {} colour channels; at most {} can be mixed", count, mostColours);
  std::vector<Formula> colours;
  colours.reserve(static_cast<std::size_t>(count));
  for (std::int64_t c = 0; c < count; ++c) colours.push_back(samples[c]);
  return colours;
}

std::vector<Formula> grayOrRgbOf(const Formula& samples, bool alpha) {
  if (const std::int64_t count = countColours(samples.shape(), alpha); count != 1 && count != 3) {
    reject("the image has {} colour channels, where gray or RGB is needed{}", count,
           !alpha && count <= 4 ? "; if the last one is alpha, flag the layout so" : "");
  }
  return coloursOf(samples, alpha);
}

Formula lumaOf(const std::vector<Formula>& colours, const LumaWeights& weights) {
  if (colours.size() == 1) return colours.front();
  const auto term = [&](std::size_t c) { return colours[c] * colours[c].constant(weights[c]); };
  const Formula red = term(0), green = term(1), blue = term(2);
  return red + green + blue;
}

Formula greatestOf(const std::vector<Formula>& colours) {
  return std::accumulate(colours.begin() + 1, colours.end(), colours.front(), max);
}

Formula leastOf(const std::vector<Formula>& colours) {
  return std::accumulate(colours.begin() + 1, colours.end(), colours.front(), min);
}

Formula joinAlpha(const Call& call, const Shape& shape, const Formula& colours, const Formula& alpha) {
  const Formula channel(call.flow, call.flow.coordinate(Channel, shape));
  return select(channel == static_cast<double>(shape[Channel] - 1), alpha, colours);
}

NodeId withInputAlpha(const Call& call, const Formula& colours) {
  return (call.alpha ? joinAlpha(call, call.shape(), colours, samplesOf(call)) : colours).node();
}

ParameterSpec keepAlphaParameter() {
  return {.name = "alpha",
          .form = Form::Word,
          .help = "For an input with alpha: filter it like any channel, or keep it as it is.",
          .fallback = "plain",
          .words = {"plain", "keep"}};
}

NodeId withAlphaIfKept(const Call& call, const Formula& filtered) {
  return call.parameters.text("alpha") == "keep" ? withInputAlpha(call, filtered) : filtered.node();
}

Formula elementary(const Call& call, std::string_view function, const std::vector<Formula>& operands) {
  std::vector<NodeId> nodes;
  Shape shape;
  for (const Formula& operand : operands) {
    nodes.push_back(operand.node());
    shape = broadcast(shape, operand.shape());
  }
  return {call.flow, call.flow.add(Routine{"elementary", function}, std::move(nodes), call.flow.working(), shape)};
}

Formula quotientOrZero(const Call& call, const Formula& dividend, const Formula& divisor) {
  return select(divisor == 0, 0, elementary(call, "quotient", {dividend, divisor}));
}

}  // namespace clf
