#include <gmock/gmock.h>

#include <algorithm>
#include <clfilter/tiled.hpp>
#include <cmath>

#include "loops/programs.hpp"
#include "runtime/fixtures.hpp"
#include "support/environment.hpp"
#include "support/random.hpp"
#include "tiling/tiled.hpp"

namespace clf::test {
namespace {

HostCall withinBudget(std::size_t bytes, const std::function<bool(double)>& progress = nullptr) {
  return [=](clfilter::Plan& plan, const std::vector<void*>& inputs, const std::vector<void*>& outputs) {
    clfilter::runTiled(plan, inputs, outputs, {nullptr, bytes, progress});
  };
}

TEST(LoopsInTiles, GoInRoundsOfAnyLengthAndInPlace) {
  LoopTrial trial = repeatedWindow(22, 90, 14);
  for (const std::optional<std::int64_t> length : {std::optional<std::int64_t>(), {16}, {4}, {1}}) {
    const HostCall call = inTiles({uncut, uncut, 31, 8}, {tileDevice()}, length);
    trial.job.outputs = {{}};
    EXPECT_TRUE(isAsExpected(runOnHost(trial.job, call), trial)) << length.value_or(0);
    trial.job.outputs = {{.storage = Storage{}, .inPlaceOver = 0}};
    EXPECT_TRUE(isAsExpected(runOnHost(trial.job, call), trial)) << length.value_or(0) << " in place";
  }
}

TEST(LoopsInTiles, NeedNoHaloOfAllIterations) {
  // The array has 160 KB, and 201 iterations reach over all of it. The smaller budget holds no copy of it.
  const LoopTrial trial = repeatedWindow(201, 40000, 1);
  for (const std::size_t budget : {500'000, 100'000}) {
    std::vector<double> shares;
    const auto note = [&](double done) { return shares.emplace_back(done) <= 1; };
    EXPECT_TRUE(isAsExpected(runOnHost(trial.job, withinBudget(budget, note)), trial)) << budget;
    EXPECT_TRUE(std::ranges::is_sorted(shares));
  }
}

TEST(LoopsInTiles, AreRefusedWithoutRoom) {
  const LoopTrial trial = repeatedWindow(201, 40000, 1);
  const auto within = [&](std::size_t budget) {
    return [&trial, budget] { std::ignore = runOnHost(trial.job, withinBudget(budget)); };
  };
  EXPECT_TRUE(refused(within(16), CL_MEM_OBJECT_ALLOCATION_FAILURE, "smallest tiles"));
  const TemporaryDirectory directory;
  const ScopedVariable missing("TMPDIR", directory / "missing");
  EXPECT_TRUE(refused(within(100'000), CL_MEM_OBJECT_ALLOCATION_FAILURE, "TMPDIR"));
}

TEST(LoopsInTiles, MergeReductionsAndEndEarly) {
  for (const std::int64_t count : {3, 1000}) {
    const LoopTrial trial = spreadingRow(count, 7, 5);
    EXPECT_TRUE(isAsExpected(runOnHost(trial.job, inTiles({uncut, uncut, 4, uncut}, {tileDevice()}, 1)), trial));
  }
}

TEST(LoopsInTiles, KeepIntegersExactAndMayTranspose) {
  const reference::Array large(reference::Dims({6, 6}), 16777217);
  reference::Array input = large, expected(large.dims, 16777217 + 5 * (36 * 16777217.0 + 1));
  input.values[1] += 1;
  expected.values[6] += 1;
  const LoopTrial trial{
      {"u = in0; repeat 5 { all = reduce op=sum; u = u,all | expr f=a+b | convert type=u32 | transpose }",
       {{input, {reference::U32}}}},
      {expected}};
  EXPECT_TRUE(isAsExpected(run(trial.job), trial));
  EXPECT_TRUE(isAsExpected(runOnHost(trial.job, inTiles({uncut, uncut, 3, uncut}, {tileDevice()}, 4)), trial));
}

TEST(LoopsInTiles, TakeStencils) {
  LoopTrial trial = repeatedWindow(9, 40, 6);
  trial.job.pipeline = "u = in0; repeat 9 { u = u | stencil f='(a(-1,0) + a + a(1,0)) % 17' border=wrap }";
  EXPECT_TRUE(isAsExpected(runOnHost(trial.job, inTiles({uncut, uncut, 11, uncut}, {tileDevice()}, 4)), trial));
}

TEST(LoopsInTiles, DeconvolveWithAPsfThatThePlanMakes) {
  Random random;
  const auto light = [&](const reference::Dims& dims) { return JobInput{random.array(dims, reference::U8)}; };
  const Job job{"total = in1 | reduce op=sum; psf = in1,total | expr f=a/b; in0,psf | richardson_lucy iterations=6",
                {light(reference::Dims({70, 20})), light(reference::Dims({3, 4}))},
                {{}},
                "pointwise_general,dense_general,reduce_general"};
  EXPECT_TRUE(equalsWhole(job, inTiles({uncut, uncut, 30, uncut}, {tileDevice()}, 4), 12));
}

TEST(LoopsInTiles, DeconvolveEachByItselfWithAChosenOverlap) {
  const reference::Array data = reference::mapped(Random().array(reference::Dims({200}), reference::U8),
                                                  [](double value) { return value + 100; });
  const auto worstShareWith = [&](int overlap) {
    const Job job{"in0,in1 | richardson_lucy iterations=30 edges=weights overlap=" + std::to_string(overlap),
                  {{data}, {reference::row({0.0625, 0.25, 0.375, 0.25, 0.0625})}},
                  {{}},
                  "pointwise_general,dense_general,reduce_general"};
    const std::vector<double> whole = run(job).outputs[0].values;
    const std::vector<double> tiled = runOnHost(job, inTiles({uncut, uncut, uncut, 50})).outputs[0].values;
    double worst = 0;
    for (std::size_t k = 0; k < whole.size(); ++k) worst = std::max(worst, std::abs(tiled[k] / whole[k] - 1));
    return worst;
  };
  // An exact run would agree at any overlap, and would need a halo of 120.
  EXPECT_GT(worstShareWith(1), 1e-3);
  EXPECT_LT(worstShareWith(20), 1e-4);
}

}  // namespace
}  // namespace clf::test
