#include "solvers/runs.hpp"

#include <algorithm>

namespace clf {

void spreadRuns(Kernel& kernel, const Problem& problem, const SeparablePass& pass, std::int64_t run, std::int64_t runs,
                bool staged) {
  const Dim axis = pass.axis();
  Shape items = problem.shape();
  items[axis] = runs;
  // The stage then takes under 16 KiB of local memory, which every device has.
  kernel.groupSize = std::min<std::int64_t>(problem.elementBytes() > 4 ? 64 : 128,
                                            static_cast<std::int64_t>(problem.device.maxGroupSize));
  kernel.groups = divideUp(items.elements(), kernel.groupSize);
  kernel.needs.emplace_back("runs");
  kernel.defines.insert(kernel.defines.end(),
                        {{"AXIS", axis}, {"RUN", run}, {"STAGED", staged && axis == X && run > 1 ? 1 : 0}});
  kernel.fields.insert(kernel.fields.end(),
                       {{"items", items.extents}, {"length", problem.shape()[axis]}, {"taps", pass.window.size[axis]}});
}

}  // namespace clf
