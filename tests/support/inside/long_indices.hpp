#pragma once

#include <clfilter/clfilter.h>

namespace clf::test {

/// Gives a plan of any size the kernels of arrays past 2^30 elements.
void forceLongIndices(clfilterPlan plan);

}  // namespace clf::test
