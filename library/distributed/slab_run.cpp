#include "distributed/slab_run.hpp"

#include <algorithm>

#include "distributed/agreement.hpp"
#include "distributed/host_worker.hpp"
#include "distributed/slab_objects.hpp"
#include "distributed/slab_plan.hpp"

namespace clf {

void runOnSlabs(Transport& transport, SlabRun run) {
  std::vector<Interval> slices;
  std::vector<HostArray> arrays;
  for (const std::vector<Slab>* slabs : {&run.inputs, &run.outputs}) {
    for (const Slab& slab : *slabs) {
      slices.push_back(slab.slices);
      arrays.push_back(slab.array());
    }
  }
  const Graph& graph = run.recipe.graph;
  const std::vector<Placement> given = gatherPlacements(transport, graph, std::vector(slices.size(), run.axis), slices);
  together(transport, [&] {
    checkOutputsApart(graph, std::span(arrays).first(run.inputs.size()), std::span(arrays).last(run.outputs.size()));
    dropUnfitDevices(run.devices, graph);
  });
  if (runObjectsOnSlabs(transport, run, given)) return;
  HostWorker worker(run, transport.allowsThreads());
  SlabPlan(transport, worker, run.recipe, given, SlabPlan::Spectra::IfNeeded).run();
}

}  // namespace clf
