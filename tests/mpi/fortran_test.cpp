#include <gmock/gmock.h>

#include "mpi/ranks.hpp"
#include "support/paths.hpp"

namespace clf::test {
namespace {

#ifdef CLFILTER_HAVE_FORTRAN

TEST(MpiFortran, PassesItsOwnChecks) {
  const ProcessResult result = mpirun(3, {buildPath("bin/clfilter_fortran_mpi_test")});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST(MpiFortran, SolvesPoissonsEquation) {
  const ProcessResult result = mpirun(3, {buildPath("bin/clfilter_example_poisson_mpi")});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, testing::HasSubstr("The norm of the error is"));
}

#endif

}  // namespace
}  // namespace clf::test
