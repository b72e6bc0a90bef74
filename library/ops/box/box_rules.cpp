#include "ir/renaming.hpp"
#include "ops/box/box.hpp"
#include "ops/solver.hpp"
#include "ops/traits.hpp"

namespace clf {

Answer boxGeneral(const Problem& problem);
Answer separableGpu(const Problem& problem);
Answer separableVolumeGpu(const Problem& problem);
Answer boxLongGpu(const Problem& problem);
Answer separableCpu(const Problem& problem);

const std::vector<Solver>& Box::solvers() {
  static const std::vector<Solver> all{
      {"box_general", Suits::All, boxGeneral},  {"box_gpu", Suits::Gpu, separableGpu},
      {"box_long_gpu", Suits::Gpu, boxLongGpu}, {"box_volume_gpu", Suits::Gpu, separableVolumeGpu},
      {"box_cpu", Suits::Cpu, separableCpu},
  };
  return all;
}

Bounds Box::bounds(const Site& site, const IndexBox& box) const { return windowBounds(site, box, window, border.mode); }

std::vector<Trait> Box::tuningTraits(const Site& /*site*/) const { return windowTraits(window); }

Shrunk Box::shrink(const Site& site, std::int64_t elements) {
  border.fill = 1;
  return halveAxes(site, elements);
}

std::optional<Box> Box::renamed(const PerDim<Dim>& order) const { return withRenamedWindow(*this, order); }

}  // namespace clf
