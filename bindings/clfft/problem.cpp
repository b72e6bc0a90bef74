#include "problem.hpp"

#include <algorithm>
#include <limits>
#include <string_view>

#include "statuses.hpp"

namespace clf::clfft {
namespace {

void checkOffsets(const Operand& operand, std::string_view role) {
  if (!operand.callback && operand.hasZeroStride())
    reject("a stride or the distance of the {} is 0, or was never set", role);
  // In floating point, since any of these products may overflow.
  double elements = 1, last = 0;
  for (std::size_t dim = 0; dim < operand.lengths.size(); ++dim) {
    const auto length = static_cast<double>(operand.lengths[dim]);
    elements *= length;
    last += (length - 1) * static_cast<double>(operand.strides[dim]);
  }
  const double most = operand.callback ? std::numeric_limits<cl_uint>::max() : 0x1p56;
  if (std::max(elements, last) > most) {
    fail(Status::Unsupported, "the {} spans {} elements; the limit{} is {}", role, std::max(elements, last + 1),
         operand.callback ? " of a callback's offset" : "", most);
  }
}

Operand operandOf(const Properties& properties, const Side& side, std::string_view role) {
  Operand operand{.rank = properties.lengths.size(),
                  .isDouble = properties.precision == CLFFT_DOUBLE,
                  .isReal = side.isReal(),
                  .isPlanar = side.isPlanar(),
                  .callback = side.callback};
  if (std::ranges::count(properties.lengths, 0) > 0) reject("an axis was added, and its length was never set");
  std::ranges::copy(properties.lengths, operand.lengths.begin());
  std::ranges::copy(side.strides, operand.strides.begin());
  if (side.isHermitian()) operand.lengths[0] = operand.lengths[0] / 2 + 1;
  operand.lengths[3] = properties.batch;
  operand.strides[3] = side.distance;
  checkOffsets(operand, role);
  return operand;
}

}  // namespace

bool Operand::hasZeroStride() const {
  for (std::size_t dim = 0; dim < lengths.size(); ++dim) {
    if (lengths[dim] > 1 && strides[dim] == 0) return true;
  }
  return false;
}

clfilterLayout Operand::layout() const {
  const clfilterType real = isDouble ? CLFILTER_F64 : CLFILTER_F32, complex = isDouble ? CLFILTER_C128 : CLFILTER_C64;
  clfilterLayout layout =
      clfilterDenseLayout(isReal || arrays() == 2 ? real : complex, static_cast<cl_uint>(rank), nullptr);
  const auto stride = [&](std::size_t dim) { return static_cast<cl_long>(lengths[dim] > 1 ? strides[dim] : 0); };
  for (std::size_t axis = 0; axis < rank; ++axis) {
    layout.shape[rank - 1 - axis] = lengths[axis];
    layout.strides[rank - 1 - axis] = stride(axis);
  }
  layout.batch = lengths[3];
  layout.batchStride = stride(3);
  return layout;
}

Operand Operand::packed() const {
  return {.rank = rank,
          .lengths = lengths,
          .strides = {1, lengths[0], lengths[0] * lengths[1], lengths[0] * lengths[1] * lengths[2]},
          .isDouble = isDouble,
          .isReal = isReal};
}

Problem::Problem(const Properties& properties)
    : input(operandOf(properties, properties.input, "input")),
      output(operandOf(properties, properties.output, "output")),
      inPlace(properties.location == CLFFT_INPLACE),
      forwardScale(properties.forwardScale),
      backwardScale(properties.backwardScale) {
  if (inPlace && input.isPlanar != output.isPlanar) reject("in place, both layouts must be planar, or neither");
  if (properties.transposed == CLFFT_NOTRANSPOSE) return;
  if (output.rank != 2 || input.isReal || output.isReal || output.strides[0] != 1 ||
      output.strides[1] != output.lengths[0]) {
    fail(refusal(CLFFT_TRANSPOSED_NOTIMPLEMENTED),
         "a transposed result needs a complex transform of two axes, with the output strides 1 and the first length");
  }
  output.strides[0] = output.lengths[1];
  output.strides[1] = 1;
}

clfftDirection Problem::direction(clfftDirection asked) const {
  if (input.isReal || output.isReal) return input.isReal ? CLFFT_FORWARD : CLFFT_BACKWARD;
  if (asked != CLFFT_FORWARD && asked != CLFFT_BACKWARD) reject("the direction must be forward or backward");
  return asked;
}

}  // namespace clf::clfft
