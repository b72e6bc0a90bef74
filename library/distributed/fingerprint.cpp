#include "distributed/fingerprint.hpp"

#include <bit>
#include <boost/container_hash/hash.hpp>
#include <string>

namespace clf {

std::size_t fingerprintOf(const Graph& graph, std::span<const Dim> axes) {
  std::size_t hash = 0;
  const auto mix = [&](const auto&... parts) { (boost::hash_combine(hash, parts), ...); };
  const auto mixLayout = [&](const Layout& layout) {
    mix(layout.type, layout.shape.rank, layout.shape.extents, layout.strides, layout.white, layout.alpha,
        layout.rescale);
  };
  for (const Dim axis : axes) mix(axis);
  mix(graph.doublePrecisionAsked());
  for (const NamedNumber& constant : graph.constants().all())
    mix(constant.name, std::bit_cast<std::uint64_t>(constant.value));
  for (ValueId value = 0; value < graph.valueCount(); ++value) {
    mixLayout(graph.valueLayout(value));
    if (!graph.isStage(value)) continue;
    const Stage& stage = graph.stage(value);
    mix(stage.filter->name, stage.inputs);
    for (const auto& [name, given] : stage.parameters.given()) {
      const auto* text = std::get_if<std::string>(&given);
      text != nullptr ? mix(name, *text) : mix(name, std::get<Numbers>(given));
    }
  }
  for (std::size_t output = 0; output < graph.outputs().size(); ++output) {
    mixLayout(graph.outputLayout(output));
    mix(graph.outputs()[output].value, graph.outputs()[output].inPlaceOver);
  }
  return hash;
}

}  // namespace clf
