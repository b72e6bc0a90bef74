#include <gmock/gmock.h>

#include "chains/chain_solvers.hpp"
#include "distances/distance_solvers.hpp"
#include "flooding/flood_solvers.hpp"
#include "geometry/geometry_solvers.hpp"
#include "lists/coordinates_solvers.hpp"
#include "objects/object_solvers.hpp"
#include "ops/fourier_trials.hpp"
#include "ops/rank_trials.hpp"
#include "ops/reduction_trials.hpp"
#include "ops/solver.hpp"
#include "order/order_solvers.hpp"
#include "ranks/solvers.hpp"
#include "siblings/sibling_solvers.hpp"

namespace clf::test {
namespace {

TEST(SolverLists, ForceEverySolverOnTheDeviceAndUnderTheRaceChecker) {
  // These have tests of their own.
  std::vector<std::string_view> listed{"separable_volume_gpu", "separable_matrix_gpu", "resample_matrix_gpu",
                                       "cumulative_general", "quantile_step_general"};
  const auto add = [&](const auto&... lists) { (listed.insert(listed.end(), lists.begin(), lists.end()), ...); };
  add(warpSolvers, backprojectSolvers, projectSolvers);
  add(pointwiseSolvers, boxSolvers, windowSolvers, rankSolvers, reductionSolvers, gatherSolvers, arcSolvers,
      hullSolvers, resampleSolvers, fourierSolvers, fourierWindowSolvers, transposeSolvers);
  listed.emplace_back("fourier_block_gpu");
  add(coordinatesSolvers, stencilSolvers);
  add(labelSolvers, measureSolvers, onlyObjectSolvers);
  add(floodSolvers);
  add(distanceSolvers);
  add(siblingSolvers);
  add(sortSolvers, cumsumSolvers);
  add(sliceSolvers, bitPlaneSolvers, quantileHistogramSolvers);
  add(chainSolvers);
  listed.emplace_back("box_volume_gpu");
  for (const Solver& solver : solverTable()) EXPECT_THAT(listed, testing::Contains(solver.name));
}

}  // namespace
}  // namespace clf::test
