// Each test starts itself again under mpirun.

#include <gmock/gmock.h>

#include "mpi/ranks.hpp"
#include "objects/definitions.hpp"
#include "objects/pictures.hpp"
#include "objects/pipelines.hpp"

namespace clf::test {
namespace {

TEST(MpiObjects, HaveTheNumbersOfTheWholeArray) {
  onRanks(3, [] {
    Random random;
    // The first rank has the last slices, and the second none.
    const Divide uneven = [](std::size_t length, std::size_t rank, std::size_t /*ranks*/) {
      const std::size_t cut = length / 3;
      return rank == 0 ? clfilterSlab{nullptr, cut, length - cut} : clfilterSlab{nullptr, 0, rank == 2 ? cut : 0};
    };
    const reference::Dims dims({11, 8, 35}, 1, 2);
    for (const auto& [axis, divide] : {std::pair<char, Divide>('z', clfilterEvenSlab), {'z', uneven}, {'y', uneven}}) {
      const reference::Array mask = noiseMask(dims, random.real(0.3, 0.7), random);
      EXPECT_TRUE(findsObjects(acrossRanks(MPI_COMM_WORLD, axis, divide), mask, reference::structureOf(3, 1)));
    }
    // Every filter has a trial of its own across the ranks, but not in a chain.
    if (rounds() == 1) return;
    for (const char axis : {'y', 'x'}) {
      EXPECT_TRUE(
          measuresAsWhole(acrossRanks(MPI_COMM_WORLD, axis), noiseMask(reference::Dims({30, 40}), 0.5, random)));
    }
  });
}

TEST(MpiObjects, DistancesAreThoseOfTheWholeArray) {
  if (rounds() == 1) GTEST_SKIP() << "needs 2 rounds";
  onRanks(3, [] {
    Random random;
    const Job job{"d, z, y, x = distance sampling=2,1,1",
                  {{noiseMask(reference::Dims({11, 8, 35}), 0.99, random), {reference::U8}}},
                  {{.value = "d"}, {.value = "z"}, {.value = "y"}, {.value = "x"}}};
    const Outcome whole = run(job);
    for (const char axis : {'z', 'y', 'x'}) {
      const Outcome divided = runOnHost(job, acrossRanks(MPI_COMM_WORLD, axis));
      for (std::size_t k = 0; k < job.outputs.size(); ++k)
        EXPECT_EQ(divided.outputs[k].values, whole.outputs[k].values);
      EXPECT_EQ(runOnHost(job, onDevices(MPI_COMM_WORLD, {axis})).outputs.back().values, whole.outputs.back().values);
    }
  });
}

}  // namespace
}  // namespace clf::test
