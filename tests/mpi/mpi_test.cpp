// Each test starts itself again under mpirun.

#include <algorithm>
#include <clfilter/pool.hpp>
#include <numeric>
#include <thread>

#include "api/collective.hpp"
#include "mpi/mpi_transport.hpp"
#include "mpi/profiling.hpp"
#include "mpi/ranks.hpp"
#include "runtime/fixtures.hpp"
#include "support/paths.hpp"
#include "support/pocl.hpp"
#include "support/random.hpp"
#include "tiling/extreme_sums.hpp"
#include "tiling/tiled.hpp"

#ifdef CLFILTER_HAVE_MPI_EXAMPLE
#include "client/client.hpp"
#endif

namespace clf::test {
namespace {

using reference::Dims;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* generalSolvers = "pointwise_general,separable_general,dense_general,reduce_general";

/// One rank's arguments for the window of five ones, with wrap, over 1 to 9.
struct WrapRow {
  explicit WrapRow(std::size_t ranks) : input(clfilterEvenSlab(9, rankIn(), ranks)), output(input) {
    std::iota(values.begin(), values.end(), input.start + 1);
    input.data = values.data();
    output.data = sums.data();
  }
  [[nodiscard]] clfilterStatus run(MPI_Comm comm = MPI_COMM_WORLD) const {
    return clfilterMpiRun(comm, plan.get(), nullptr, axis, 1, &input, 1, &output, memory);
  }
  [[nodiscard]] Floats expected() const {
    const Floats whole{23, 19, 15, 20, 25, 30, 35, 31, 27};
    return {whole.data() + output.start, whole.data() + output.start + output.count};
  }

  clfilter::Plan plan{testDevice().context(), "separable x=1,1,1,1,1 border=wrap", clfilter::Layout(CLFILTER_F32, {9})};
  clfilterSlab input, output;
  Floats values = Floats(input.count), sums = Floats(input.count, -1);
  char axis = 'x';
  std::size_t memory = 0;
};

TEST(Mpi, IntegerReductionsAreExact) {
  onRanks(3, [] {
    const std::vector<std::int64_t> values{INT64_MAX, INT64_MAX - 2, INT64_MAX - 1, -INT64_MAX, -INT64_MAX, -INT64_MAX};
    for (const auto& [op, expected] : {std::pair<std::string, std::int64_t>("sum", -3), {"max", INT64_MAX}}) {
      const clfilter::Plan plan(testDevice().context(), "r = reduce op=" + op + "; in0,r | expr f=b",
                                clfilter::Layout(CLFILTER_I64, {6}), clfilter::Layout(CLFILTER_I64, {6}));
      clfilterSlab input = clfilterEvenSlab(6, rankIn(), 3), output = input;
      std::array own{values[input.start], values[input.start + 1]};
      std::array<std::int64_t, 2> results{};
      input.data = own.data();
      output.data = results.data();
      ASSERT_EQ(clfilterMpiRun(MPI_COMM_WORLD, plan.get(), nullptr, 'x', 1, &input, 1, &output, 0), CLFILTER_SUCCESS);
      EXPECT_THAT(results, testing::Each(expected));
    }
  });
}

TEST(Mpi, EveryFilterEqualsTheWholeOnOneToFourRanks) {
  onRanks(4, [] {
    // No thread compiles out of turn.
    if (rounds() == 1) mpiTrace().threadLevel = MPI_THREAD_SINGLE;
    int filters = 0;
    for (const FilterTrial& trial : trialOfEveryFilter()) {
      // In a single round the filters take turns with 2 to 4 ranks, and with slabs on the host and on the device.
      const int own = 2 + filters++ % 3;
      for (int ranks = 1; ranks <= 4; ++ranks) {
        if (rounds() == 1 && ranks != own) continue;
        onFirstRanks(ranks, [&](MPI_Comm comm) {
          if (rounds() > 1 || filters % 2 == 0) expectWhole(trial.job, acrossRanks(comm, 'y'), trial.inexactStages);
          if (rounds() > 1 || filters % 2 == 1) expectWhole(trial.job, onDevices(comm, "y"), trial.inexactStages);
        });
      }
    }
  });
}

TEST(Mpi, WrapBelongsToTheWholeArrayOnUpToTenRanks) {
  onRanks(10, [] {
    for (const int ranks : {1, 2, 4, 10}) {
      onFirstRanks(ranks, [&](MPI_Comm comm) {
        const WrapRow row(ranks);
        EXPECT_EQ(row.run(comm), CLFILTER_SUCCESS) << clfilterLastError();
        EXPECT_EQ(row.sums, row.expected());
      });
    }
  });
}

TEST(Mpi, AnySlabsAlongAnyAxisUnderHalosDeeperThanThey) {
  onRanks(4, [] {
    Random random(4);
    for (int round = 0; round < 16 * rounds(); ++round) {
      const char axis = "bzyx"[round % 4];
      // The crop gives the two outputs different phases, and the maximum needs a merge whose domain is not the input's.
      const Job job{fmt::format("soft = correlate {} border=wrap; part = soft | crop start=1,2,3;"
                                "top = part | reduce op=max axes=bzyx; soft,top | expr f='a - b'",
                                weightsText(random.array(Dims({3, 8, 4}), reference::U8))),
                    {{random.array(Dims({5, 11, 23}, 1, 3), reference::U8), {.flipped = random.pick({"", "by", "z"})}}},
                    {{}, {{}, "part"}, {{}, "top"}},
                    generalSolvers};
      expectWhole(job, acrossRanks(MPI_COMM_WORLD, axis, atRandom(random)));
      expectWhole(job, onDevices(MPI_COMM_WORLD, {axis, "bzyx"[round / 4 % 4], axis, axis}, atRandom(random)));
    }
  });
}

TEST(Mpi, ATransposeSendsOnlyWhatEachRankReads) {
  onRanks(4, [] {
    const Job job{"transpose | flip axes=y", {{Random().array(Dims({400, 300}))}}};
    // The three quarters of the input that a rank lacks are more than this.
    expectWhole(job, acrossRanks(MPI_COMM_WORLD, 'y', clfilterEvenSlab, 300 << 10));
  });
}

TEST(Mpi, SlabsKeepTheirGapsAndOrderAndMayExceedTheBudget) {
  onRanks(3, [] {
    const Storage planar{.order = "bczyx", .flipped = "y", .gaps = {0, 0, 5, 0, 0}};
    const Job job{"correlate weights=1,2,3,4,5,7 shape=3,2 border=wrap",
                  {{Random().array(Dims({300, 200}, 2), reference::U8), planar}},
                  {{planar}},
                  generalSolvers};
    expectWhole(job, acrossRanks(MPI_COMM_WORLD, 'y', clfilterEvenSlab, 100 << 10));
    expectWhole(job, onDevices(MPI_COMM_WORLD, "y"));
  });
}

TEST(Mpi, AReductionWithinASlabMayExceedTheBudget) {
  onRanks(2, [] {
    const Job job{R"(low = reduce op=min axes=yx; sum = reduce op=sum axes=yx; in0,low,sum | expr f="a - b + c")",
                  {{Random().array(Dims({200, 300}, 1, 3))}},
                  {{}},
                  generalSolvers};
    expectWhole(job, acrossRanks(MPI_COMM_WORLD, 'b', clfilterEvenSlab, 100000), 1);
  });
}

TEST(Mpi, SumsHaveTheRangeOfTheirType) {
  onRanks(2, [] {
    for (const reference::Type type : {reference::F32, reference::F64}) {
      if (type == reference::F64 && !testDevice().hasDouble()) continue;
      const Job job = extremeSums(type, "reduce_general,pointwise_general");
      expectRightSums(job, runOnHost(job, acrossRanks(MPI_COMM_WORLD, 'y')));
    }
  });
}

TEST(Mpi, APlanNeedNotFitAPlanFile) {
  onRanks(2, [] {
    WrapRow row(2);
    row.plan.addStage("custom", 0, {{"source", "T apply(T a) { return a; }  // \xB5m"}});
    EXPECT_EQ(row.run(), CLFILTER_SUCCESS) << clfilterLastError();
    EXPECT_EQ(row.sums, row.expected());
  });
}

TEST(Mpi, OnlyHalosTravelAndLongOnesGoInParts) {
  onRanks(2, [] {
    WrapRow row(2);
    ASSERT_EQ(row.run(), CLFILTER_SUCCESS);
    // Two elements for each side. Rank 1 holds just four, which go as one.
    EXPECT_EQ(std::exchange(mpiTrace().sentBytes, {}), rankIn() == 0 ? std::vector({8, 8}) : std::vector({16}));

    // Rank 0 holds the input, and rank 1 wants the sums and their histogram.
    Floats values{1, 2, 3, 4, 5, 6, 7, 8, 9}, sums(9);
    std::vector<cl_uint> counts(4);
    row.plan.addOutput(row.plan.addPipeline("histogram bins=4 range=15,35", 1));
    const bool holds = rankIn() == 0;
    const clfilterSlab input{values.data(), 0, holds ? 9U : 0U};
    const std::array<clfilterSlab, 2> outputs{{{sums.data(), 0, holds ? 0U : 9U}, {counts.data(), 0, 4}}};
    MpiTransport limited(MPI_COMM_WORLD, 10);
    ASSERT_EQ(clfilterPrivateRun(limited, row.plan.get(), nullptr, 'x', 1, &input, 2, outputs.data(), 0), 0);
    EXPECT_EQ(mpiTrace().sentBytes, holds ? std::vector({10, 10, 10, 6}) : std::vector<int>());
    EXPECT_EQ(sums, holds ? Floats(9) : Floats({23, 19, 15, 20, 25, 30, 35, 31, 27}));
    EXPECT_THAT(counts, ElementsAre(2, 2, 2, 3));
  });
}

TEST(Mpi, WorksInPlaceAndKeepsAProfile) {
  onRanks(2, [] {
    WrapRow row(2);
    row.output = row.input;
    EXPECT_TRUE(refused(row.run(), CLFILTER_BUFFER_OVERLAP, "rank 0: output 0 overlaps input 0"));
    row.plan.setInPlace(0, 0);
    row.plan.setOption("profile", "on");
    EXPECT_EQ(row.run(), CLFILTER_SUCCESS);
    EXPECT_EQ(row.values, row.expected());
    EXPECT_THAT(row.plan.profile(), ElementsAre(testing::Field(&clfilterKernelTimes::count, 1)));
  });
}

void expectRefusalEverywhere(const std::function<void(WrapRow&)>& spoil, clfilterStatus status,
                             const std::string& words) {
  WrapRow row(3);
  if (rankIn() == 1) spoil(row);
  EXPECT_TRUE(refused(row.run(), status, words));
  EXPECT_EQ(row.sums, Floats(3, -1));
}

TEST(Mpi, AnErrorOnOneRankIsReturnedOnAll) {
  onRanks(3, [] {
    constexpr clfilterStatus invalid = CLFILTER_INVALID_PARAMETER;
    expectRefusalEverywhere([](WrapRow& row) { row.input.data = nullptr; }, invalid, "rank 1: the slab of input 0");
    expectRefusalEverywhere([](WrapRow& row) { row.output.start = SIZE_MAX; }, invalid, "the array has 9 along x");
    expectRefusalEverywhere([](WrapRow& row) { row.input.count = 1; }, invalid, "no rank holds slices 4 to 5");
    expectRefusalEverywhere([](WrapRow& row) { row.axis = 'c'; }, invalid, "rank 1: the axis is");
    expectRefusalEverywhere(
        [](WrapRow& row) {
          row.plan.setStageParameters(1, {{"border", "mirror"}});
        },
        invalid, "rank 1: its plan or axis is not that of rank 0");
    expectRefusalEverywhere([](WrapRow& row) { clfilterDestroyPlan(row.plan.get()); }, CLFILTER_INVALID_PLAN,
                            "rank 1: ");
    expectRefusalEverywhere([](WrapRow& row) { row.memory = 40; }, CL_MEM_OBJECT_ALLOCATION_FAILURE, "budget is 40");
    expectRefusalEverywhere(
        [](WrapRow& row) {
          clfilter::Layout padded(CLFILTER_F32, {9}, 1, 2);
          padded.batchStride = 12;
          row.plan.setInputLayouts({{0, padded}});
        },
        invalid, "its stride must be the packed 9, not 12");

    // Only rank 2 has work, so only it meets the compiler, while the halos are under way.
    WrapRow row(3);
    row.plan = {testDevice().context(), "custom source='T apply(T a) { return nothing; }'",
                clfilter::Layout(CLFILTER_F32, {9})};
    row.output.count = rankIn() == 2 ? 3 : 0;
    row.output.start = 5;
    EXPECT_TRUE(refused(row.run(), CLFILTER_BUILD_FAILED, "rank 2: "));

    EXPECT_TRUE(refused(clfilterMpiAgree(MPI_COMM_WORLD, rankIn() > 0 ? -30 : 0, "no file"), -30, "rank 1: no file"));
    EXPECT_TRUE(refused(WrapRow(3).run(MPI_COMM_NULL), invalid, "MPI_COMM_NULL"));
    EXPECT_EQ(WrapRow(3).run(), CLFILTER_SUCCESS);
  });
}

/// Three ranks with two rows each. Their halos are too long for MPI to send ahead of the receives.
struct LongHalos {
  static constexpr std::size_t width = 1 << 14;

  [[nodiscard]] clfilterStatus run(std::vector<MpiFault> faults) {
    mpiTrace() = {std::move(faults)};
    const clfilterSlab input{values.data(), 2 * rankIn(), 2}, output{sums.data(), input.start, 2};
    return clfilterMpiRun(MPI_COMM_WORLD, plan.get(), nullptr, 'y', 1, &input, 1, &output, 0);
  }

  /// A message that a failed run had left behind would be taken for one of this run.
  void expectRightAfterwards() {
    const float level = values.front() + 1;
    std::ranges::fill(values, level);
    EXPECT_EQ(run({}), CLFILTER_SUCCESS) << clfilterLastError();
    EXPECT_EQ(std::ranges::count(sums, 3 * level), std::ssize(sums));
  }

  clfilter::Plan plan{testDevice().context(), "separable y=1,1,1 border=wrap",
                      clfilter::Layout(CLFILTER_F32, {6, width})};
  Floats values = Floats(2 * width, 1), sums = values;
};

TEST(Mpi, AFailedMessageEndsTheRunOnAllRanksAndLeavesNoRequest) {
  onRanks(3, [] {
    LongHalos halos;
    // A rank has two messages each way, and so four waits.
    for (const auto& [function, calls] : {std::pair("MPI_Irecv", 2), {"MPI_Issend", 2}, {"MPI_Waitany", 4}}) {
      for (int spared = 0; spared < calls; ++spared) {
        SCOPED_TRACE(fmt::format("{} after {}", function, spared));
        const clfilterStatus status = halos.run({{function, spared, rankIn() == 1 ? 1 : 0, true}});
        EXPECT_TRUE(refused(status, CLFILTER_MPI_FAILED, fmt::format("rank 1: {} failed", function)));
        EXPECT_THAT(mpiTrace().openMessages, testing::IsEmpty());
        halos.expectRightAfterwards();
      }
    }
  });
}

TEST(Mpi, ACollectiveThatFailsEarlyOnOneRankEndsTheRunOnAll) {
  onRanks(3, [] {
    LongHalos halos;
    int spared = 0;
    for (; halos.run({{"MPI_Iallreduce", spared, rankIn() == 1 ? 1 : 0}}) != CLFILTER_SUCCESS; ++spared) {
      EXPECT_THAT(clfilterLastError(), testing::StartsWith("rank 1: MPI_Iallreduce failed")) << spared;
      halos.expectRightAfterwards();
    }
    EXPECT_GT(spared, 5);
    EXPECT_EQ(mpiTrace().failures, 0);
  });
}

TEST(Mpi, MemoryStaysWithAReceiveThatCannotBeEnded) {
  onRanks(1, [] {
    // It outlives the receives, one of which is never withdrawn.
    static std::array<std::byte, 8> memory{};
    for (const char* function : {"", "MPI_Waitany", "MPI_Cancel"}) {
      MpiTransport transport(MPI_COMM_WORLD);
      transport.open();
      mpiTrace() = {{{function}}};
      transport.startReceiving({{0, memory}});
      const bool ended = transport.endMessages();
      EXPECT_EQ(ended, mpiTrace().failures == 0);
      EXPECT_EQ(mpiTrace().openMessages.size(), ended ? 0U : 1U);
    }
  });
}

TEST(Mpi, TheThreadLevelMustAllowTheCall) {
  onRanks(3, [] {
    mpiTrace().threadLevel = MPI_THREAD_SINGLE;
    EXPECT_FALSE(MpiTransport(MPI_COMM_WORLD).allowsThreads());
    const Job job{"separable y=1,2,1", {{Random().array(reference::Dims({60, 9}), reference::U8)}}};
    EXPECT_TRUE(equalsWhole(job, acrossRanks(MPI_COMM_WORLD, 'y')));

    mpiTrace().threadLevel = MPI_THREAD_FUNNELED;
    EXPECT_TRUE(MpiTransport(MPI_COMM_WORLD).allowsThreads());
    const WrapRow row(3);
    std::thread([&] { EXPECT_TRUE(refused(row.run(), CLFILTER_INVALID_PARAMETER, "MPI_THREAD_SERIALIZED")); }).join();
  });
}

TEST(Mpi, RanksOfANodeTakeDifferentDevicesBestFirst) {
  if (poclDevices().empty()) GTEST_SKIP() << "PoCL is not installed";
  const auto body = [] {
    const std::vector<cl_device_id> devices = poclDevices();
    clfilter::Pool pool(devices);
    // The ranks disagree on the scores, as noise would make them.
    for (std::size_t k = 0; k < 3; ++k) pool.setScore(devices.at(k), 1 + static_cast<double>((k + 1 + rankIn()) % 3));
    cl_device_id device = nullptr;
    ASSERT_EQ(clfilterMpiChooseDevice(MPI_COMM_WORLD, pool.get(), &device), CLFILTER_SUCCESS);
    EXPECT_EQ(device, devices[(2 + rankIn()) % 3]);

    // A launcher may show each rank its own device.
    const clfilter::Pool own(devices[rankIn() % 3]);
    ASSERT_EQ(clfilterMpiChooseDevice(MPI_COMM_WORLD, (rankIn() == 0 ? pool : own).get(), &device), CLFILTER_SUCCESS);
    EXPECT_EQ(device, devices[rankIn() == 0 ? 2 : rankIn() % 3]);

    for (cl_device_id each : devices) pool.setEnabled(each, rankIn() != 3);
    EXPECT_TRUE(
        refused(clfilterMpiChooseDevice(MPI_COMM_WORLD, pool.get(), &device), CL_DEVICE_NOT_AVAILABLE, "rank 3"));
  };
  onRanks(4, body, {{"POCL_DEVICES", "pthread pthread pthread"}});
}

#ifdef CLFILTER_HAVE_MPI_EXAMPLE

using MpiExample = ClientTest;

TEST_F(MpiExample, WritesTheFileThatTheClientWrites) {
  const std::string example = buildPath("bin/clfilter_example_mpi");
  std::vector<cl_ushort> values(7 * 20);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = static_cast<cl_ushort>(k * k % 251);
  const std::string input = save("in.npy", npy("<u2", "(7, 20)", bytesOf(values)));
  const std::string pipeline = "correlate weights=1,2,3 shape=3,1 border=wrap", output = directory / "out.npy";
  const ProcessResult job = mpirun(3, {example, pipeline, input, output});
  ASSERT_EQ(job.status, 0) << job.out << job.err;
  static_cast<void>(result(pipeline, {input}));
  EXPECT_EQ(readFile(output), readFile(directory / "result.npy"));

  const ProcessResult failed = mpirun(2, {example, pipeline, save("big.npy", npy(">u2", "(1,)", "ab")), output});
  EXPECT_NE(failed.status, 0);
  EXPECT_THAT(failed.err, HasSubstr("byte order"));
  EXPECT_EQ(readFile(output), readFile(directory / "result.npy"));
}

#endif

}  // namespace
}  // namespace clf::test
