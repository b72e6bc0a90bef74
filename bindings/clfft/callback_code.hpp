// The OpenCL C round a callback. Each function takes an operand that has one.
#pragma once

#include <string>

#include "problem.hpp"

namespace clf::clfft {

/// Whether the callback may run within the transform's kernels. These have groups of any shape, in which not all
/// work-items make each call, and they may read an element twice.
[[nodiscard]] bool mayFuse(const Operand& operand);

/// An accessor (codegen/accessors.hpp). Its further buffers are the input's imaginary plane and user data, then the
/// output's. That of a pre-callback does not compile if the callback writes to global memory.
[[nodiscard]] std::string accessorCode(const Operand& operand);

/// A program whose kernel `clfilter_stage` calls the callback once in each work-item, and so fills or empties a packed
/// array. Its parameters are the operand's two buffers, the user data, the array's buffer, the array's offset in
/// bytes, and the callback's local memory if it has any.
[[nodiscard]] std::string stagingCode(const Operand& operand);

}  // namespace clf::clfft
