// Each test starts itself again under mpirun.

#include <gmock/gmock.h>

#include "loops/programs.hpp"
#include "mpi/profiling.hpp"
#include "mpi/ranks.hpp"
#include "runtime/fixtures.hpp"
#include "support/random.hpp"

namespace clf::test {
namespace {

TEST(MpiLoops, ExchangeShallowHalosAsTheyGo) {
  onRanks(3, [] {
    const LoopTrial trial = repeatedWindow(150, 120, 5);
    mpiTrace() = {};
    EXPECT_TRUE(isAsExpected(runOnHost(trial.job, acrossRanks(MPI_COMM_WORLD, 'y')), trial));
    EXPECT_THAT(mpiTrace().sentBytes, testing::Each(testing::Le(4 * 5 * static_cast<int>(sizeof(float)))));
    EXPECT_EQ(mpiTrace().sentBytes.size(), 2 * 38U);

    mpiTrace() = {};
    EXPECT_TRUE(isAsExpected(runOnHost(trial.job, acrossRanks(MPI_COMM_WORLD, 'x')), trial));
    EXPECT_THAT(mpiTrace().sentBytes, testing::IsEmpty());

    const auto starved = [&] {
      std::ignore = runOnHost(trial.job, acrossRanks(MPI_COMM_WORLD, 'y', clfilterEvenSlab, 100));
    };
    EXPECT_TRUE(refused(starved, CL_MEM_OBJECT_ALLOCATION_FAILURE, "its loops carry"));
  });
}

TEST(MpiLoops, ReduceNestAndEndEarly) {
  onRanks(3, [] {
    const LoopTrial spreading = spreadingRow(1000, 20, 5);
    EXPECT_TRUE(isAsExpected(runOnHost(spreading.job, acrossRanks(MPI_COMM_WORLD, 'y')), spreading));
    EXPECT_TRUE(isAsExpected(runOnHost(spreading.job, onDevices(MPI_COMM_WORLD, "y")), spreading));
    for (int seed = 1; seed <= rounds(); ++seed) {
      const LoopTrial trial = randomLoops(static_cast<std::uint64_t>(seed));
      EXPECT_TRUE(isAsExpected(runOnHost(trial.job, acrossRanks(MPI_COMM_WORLD, 'x')), trial)) << trial.job.text();
      EXPECT_TRUE(isAsExpected(runOnHost(trial.job, onDevices(MPI_COMM_WORLD, "x")), trial)) << trial.job.text();
    }
  });
}

}  // namespace
}  // namespace clf::test
