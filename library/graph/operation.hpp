#pragma once

namespace clf {

/// Arithmetic on single elements, in the working precision. A comparison gives 1 or 0.
enum class Operation { Multiply, Divide, Equal, Select };

}  // namespace clf
