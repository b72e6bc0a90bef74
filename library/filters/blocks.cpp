#include "filters/blocks.hpp"

#include <algorithm>
#include <array>

#include "filters/window.hpp"
#include "ir/padding.hpp"
#include "ir/views.hpp"

namespace clf {
namespace {

NodeId regrouped(Dataflow& flow, NodeId array, const Shape& shape) {
  return flow.add(Reshape{}, {array}, flow[array].type, shape);
}

/// The batch and y then count the blocks, and z and x run through one.
NodeId inBlocks(Dataflow& flow, NodeId array, const Shape& counts, const PerDim<std::int64_t>& block) {
  const std::int64_t layers = counts[Batch] * counts[Z];
  if (block[Z] > 1 && counts[Y] > 1) {
    const Shape rows{3, {layers, block[Z], counts[Y], block[Y] * counts[X] * block[X], counts[Channel]}};
    constexpr PerDim<Dim> order{Batch, Y, Z, X, Channel};
    array = flow.add(Permute{order}, {regrouped(flow, array, rows)}, flow[array].type, permuted(rows, order));
  }
  return regrouped(flow, array, {3, {layers * counts[Y], block[Z] * block[Y], counts[X], block[X], counts[Channel]}});
}

}  // namespace

ParameterSpec blockParameter() {
  return {.name = "block",
          .form = Form::PerAxis,
          .help =
              "In place of axes: the array is cut into blocks of this length, and each gives one element. The last "
              "block of an axis may be shorter.",
          .integer = true,
          .lowest = 1,
          .highest = maxWindow};
}

NodeId reduceBlocks(const Call& call, NodeId mask, const ReduceAlong& reduce) {
  if (call.parameters.has("axes")) reject("give either axes or block");
  Dataflow& flow = call.flow;
  const PerDim<double> asked = call.parameters.perAxis("block", call.shape(), 1);
  PerDim<std::int64_t> block{};
  Shape counts = call.shape(), padded = call.shape();
  for (const Dim dim : allDims) {
    block[dim] = std::min(static_cast<std::int64_t>(asked[dim]), counts[dim]);
    counts[dim] = (counts[dim] + block[dim] - 1) / block[dim];
    padded[dim] = counts[dim] * block[dim];
  }
  const bool countsAll = call.inputs.size() == 1 && padded.extents == call.shape().extents;
  const auto blocksOf = [&](NodeId array) {
    const NodeId zero = flow.add(Constant{0, true}, {}, flow[array].type, {});
    return inBlocks(flow, extend(flow, array, {}, padded, BorderMode::Constant, zero), counts, block);
  };
  const std::array operands{blocksOf(call.input()), countsAll ? mask : blocksOf(flow.broadcastTo(mask, call.shape()))};
  Call blocks = call;
  blocks.inputs = std::span(operands).first(countsAll ? 1 : 2);
  return regrouped(flow, reduce(blocks, {false, true, false, true, false}), counts);
}

}  // namespace clf
