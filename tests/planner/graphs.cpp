#include "planner/graphs.hpp"

#include "filters/catalogue.hpp"
#include "graph/pipeline.hpp"
#include "runtime/device.hpp"
#include "support/device.hpp"

namespace clf::test {

Graph graphOf(const std::string& pipeline, const Shape& shape, Type input) {
  Graph graph(catalogue());
  const ValueId source = graph.addInput({.type = input, .shape = shape});
  graph.addOutput(addPipeline(graph, pipeline, {&source, 1}), {});
  return graph;
}

DeviceFacts smallGpu(std::size_t groupSize, std::size_t localBytes) {
  DeviceFacts facts = deviceFacts(testDevice().id());
  facts.name = "small";
  facts.isCpu = facts.hasDouble = false;
  facts.maxGroupSize = groupSize;
  facts.localBytes = localBytes;
  facts.maxArgumentBytes = 256;
  return facts;
}

}  // namespace clf::test
