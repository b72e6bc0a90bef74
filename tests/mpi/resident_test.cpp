// Plans that are made once and run many times. Each test starts itself again under mpirun.

#include <gmock/gmock.h>

#include <clfilter/mpi.hpp>

#include "faults/shim.hpp"
#include "mpi/profiling.hpp"
#include "mpi/ranks.hpp"
#include "runtime/fixtures.hpp"

namespace clf::test {
namespace {

/// One of three ranks, with two rows of a 6x6 array. A run multiplies it by a constant.
struct ResidentRows {
  explicit ResidentRows(const std::string& pipeline = "gain = 2; expr f='gain * a'")
      : plan(testDevice().context(), pipeline, clfilter::Layout(CLFILTER_F32, {6, 6})) {}

  [[nodiscard]] clfilter::MpiPlan create() const { return {MPI_COMM_WORLD, plan, queue, axes, slab, slab}; }

  clfilter::Plan plan;
  cl_command_queue queue = testDevice().queue();
  std::string axes = "y";
  clfilterSlab slab = clfilterEvenSlab(6, rankIn(), 3);
  Buffer first{Floats(12, static_cast<float>(rankIn() + 1))}, second{Floats(12, -1)};
};

TEST(MpiResident, TakesOtherBuffersAndConstantsAndOutlivesItsPlan) {
  onRanks(3, [] {
    ResidentRows rows;
    rows.plan.setInPlace(0, 0);
    clfilter::MpiPlan resident = rows.create();
    rows.plan = sumPlan();
    resident.execute(rows.first, rows.second);
    resident.setConstant("gain", 5);
    resident.execute(rows.second, rows.first);
    resident.execute(rows.first, rows.first);
    EXPECT_EQ(rows.first.download<float>(), Floats(12, static_cast<float>(50 * (rankIn() + 1))));
    EXPECT_TRUE(refused([&] { resident.setConstant("loss", 1); }, CLFILTER_INVALID_PARAMETER, "loss"));

    ResidentRows shaped("n = 0; roll shift=n,0");
    EXPECT_TRUE(refused([&] { shaped.create().setConstant("n", 1); }, CLFILTER_INVALID_PARAMETER, "a new plan"));
  });
}

TEST(MpiResident, TransposesInPlace) {
  onRanks(3, [] {
    ResidentRows turned;
    turned.axes = "yx";
    turned.plan.setInPlace(0, 0);
    turned.create().execute(turned.first, turned.first);
    EXPECT_EQ(turned.first.download<float>(), Floats({2, 2, 2, 2, 4, 4, 4, 4, 6, 6, 6, 6}));

    ResidentRows summed("cumsum axis=y");
    summed.plan.setInPlace(0, 0);
    summed.create().execute(summed.first, summed.first);
    const Floats sums{1, 2, 4, 6, 9, 12};
    Floats expected(6, sums[2 * rankIn()]);
    expected.resize(12, sums[2 * rankIn() + 1]);
    EXPECT_EQ(summed.first.download<float>(), expected);
  });
}

TEST(MpiResident, AnErrorOnOneRankIsReturnedOnAll) {
  onRanks(3, [] {
    const auto expectRefusal = [](const std::function<void(ResidentRows&)>& spoil, clfilterStatus status,
                                  const std::string& words) {
      ResidentRows rows;
      if (rankIn() == 1) spoil(rows);
      EXPECT_TRUE(refused([&] { std::ignore = rows.create(); }, status, words));
    };
    constexpr clfilterStatus invalid = CLFILTER_INVALID_PARAMETER;
    const Device other;
    expectRefusal([](ResidentRows& rows) { rows.axes = "yxy"; }, invalid, "rank 1: `axes` has 3 letters");
    expectRefusal([](ResidentRows& rows) { rows.axes = "yx"; }, invalid, "rank 1: its plan or axis");
    expectRefusal([](ResidentRows& rows) { rows.slab.count = 1; }, invalid, "no rank holds slices 3 to 3");
    expectRefusal([](ResidentRows& rows) { rows.queue = nullptr; }, CL_INVALID_COMMAND_QUEUE, "rank 1: ");
    expectRefusal([&](ResidentRows& rows) { rows.queue = other.queue(); }, CLFILTER_CONTEXT_MISMATCH, "rank 1: ");

    const ResidentRows rows;
    clfilter::MpiPlan resident = rows.create();
    const auto runWith = [&](const clfilter::Buffer& output) {
      return [&, output] { resident.execute(rows.first, rankIn() == 2 ? output : rows.second); };
    };
    EXPECT_TRUE(refused(runWith({rows.second, 4}), CLFILTER_BUFFER_TOO_SMALL, "rank 2: output 0 needs 48 bytes"));
    EXPECT_TRUE(refused(runWith(rows.first), CLFILTER_BUFFER_OVERLAP, "rank 2: output 0 overlaps input 0"));
    EXPECT_EQ(rows.second.download<float>(), Floats(12, -1));
    runWith(rows.second)();
    EXPECT_EQ(rows.second.download<float>(), Floats(12, static_cast<float>(2 * (rankIn() + 1))));
    EXPECT_TRUE(refused(clfilterMpiExecute(nullptr, 0, nullptr, 0, nullptr), CLFILTER_INVALID_PLAN, "NULL"));
  });
}

TEST(MpiResident, ADeviceThatFailsOnOneRankEndsTheRunOnAll) {
  onRanks(3, [] {
    // A reduction, halos and a transpose. Each row becomes the one before it, over the greatest.
    ResidentRows rows("top = reduce op=max; moved = in0 | roll shift=1,0; moved,top | expr f='3 * a / b'");
    rows.axes = "yx";
    clfilter::MpiPlan resident = rows.create();
    const clfilterBuffer input{rows.first.get(), 0}, output{rows.second.get(), 0};
    std::size_t failing = 0;
    for (clfilterStatus status = CL_OUT_OF_RESOURCES; status != CLFILTER_SUCCESS;) {
      const Shim shim(rankIn() == 1 ? failing + 1 : 0, {"clEnqueueNDRangeKernel", "clFinish", "clWaitForEvents"});
      const Shim::Armed armed;
      ++failing;
      status = clfilterMpiExecute(resident.get(), 1, &input, 1, &output);
      EXPECT_TRUE(status == CLFILTER_SUCCESS || refused(status, CL_OUT_OF_RESOURCES, "rank 1: ")) << failing;
    }
    EXPECT_GT(failing, 8U);
    EXPECT_EQ(rows.second.download<float>(), Floats({3, 3, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3}));
  });
}

TEST(MpiResident, AFailedExchangeEndsThisRunAndAllLaterOnesEverywhere) {
  onRanks(3, [] {
    ResidentRows rows;
    rows.axes = "yx";
    clfilter::MpiPlan resident = rows.create();
    mpiTrace() = {{{"MPI_Ialltoallv", 0, rankIn() == 1 ? 1 : 0}}};
    for (int run = 0; run < 2; ++run) {
      EXPECT_TRUE(refused([&] { resident.execute(rows.first, rows.second); }, CLFILTER_MPI_FAILED,
                          "rank 1: MPI_Ialltoallv failed"));
    }
    rows.create().execute(rows.first, rows.second);
    EXPECT_EQ(rows.second.download<float>(), Floats({2, 2, 2, 2, 4, 4, 4, 4, 6, 6, 6, 6}));
  });
}

}  // namespace
}  // namespace clf::test
