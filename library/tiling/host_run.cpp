#include "tiling/host_run.hpp"

#include "ir/loops.hpp"
#include "planner/precision.hpp"
#include "tiling/course.hpp"
#include "tiling/host_loops.hpp"
#include "tiling/host_steps.hpp"

namespace clf {

void runOnHost(HostRun run) {
  checkOutputsApart(run.recipe.graph, run.inputs, run.outputs);
  dropUnfitDevices(run.devices, run.recipe.graph);
  const DeviceFacts& best = run.devices.front().facts;
  if (lacksPrecision(best, run.recipe.graph)) {
    const Recipe single{withoutDoubleArithmetic(run.recipe.graph, best), run.recipe.planner};
    return runOnHost({single, run.inputs, run.outputs, run.devices, run.budget, run.progress, run.profile,
                      run.tileLengths, run.roundLength});
  }
  if (runObjectsOnHost(run)) return;
  if (hasLoops(run.recipe.graph.dataflow())) return runLoopsOnHost(run);
  const Course course = chooseCourse(run);
  if (course.fits()) return runCourse(run, course);
  if (!runBetweenWholeAxes(run, course)) refuseCourse(run, course);
}

}  // namespace clf
