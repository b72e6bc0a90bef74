#include <bit>

#include "ops/flood/flood.hpp"
#include "ops/solver.hpp"

namespace clf {

Answer floodGeneral(const Problem& problem);
Answer floodGpu(const Problem& problem);
Answer floodTicketsGpu(const Problem& problem);
Answer floodCpu(const Problem& problem);

const std::vector<Solver>& Flood::solvers() {
  static const std::vector<Solver> all{
      {"flood_general", Suits::All, floodGeneral},
      {"flood_gpu", Suits::Gpu, floodGpu},
      {"flood_tickets_gpu", Suits::Gpu, floodTicketsGpu},
      {"flood_cpu", Suits::Cpu, floodCpu},
  };
  return all;
}

Bounds Flood::bounds(const Site& site, const IndexBox& box) const {
  return wholeAxesBounds(site, box,
                         {false, connectivity.crosses(Z), connectivity.crosses(Y), connectivity.crosses(X), false});
}

std::vector<Trait> Flood::tuningTraits(const Site& /*site*/) const {
  return {{"neighbours", std::popcount(connectivity.bits)}};
}

}  // namespace clf
