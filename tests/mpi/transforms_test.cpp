// Transforms across the slabs. Each test that has ranks starts itself again under mpirun.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

#include "api/boundary.hpp"
#include "distributed/slab_course.hpp"
#include "mpi/profiling.hpp"
#include "mpi/ranks.hpp"
#include "ops/fourier_trials.hpp"
#include "runtime/fixtures.hpp"
#include "transforms/cosine_reference.hpp"

namespace clf::test {
namespace {

using reference::Array;
using reference::Dims;

/// One kernel of it serves every short length.
std::string transformSolvers() { return isThorough() ? "auto" : "fourier_general,pointwise_general"; }

/// The call agrees with FFTW.
void expectTransform(const std::string& stage, const Array& input, const Array& right, const HostCall& call) {
  const Job job{
      stage, {{input, {input.imaginary.empty() ? reference::F32 : reference::C64}}}, {{}}, transformSolvers()};
  EXPECT_LE(relativeError(runOnHost(job, call).outputs.front(), right), 1e-6) << job.text();
}

void expectEveryTransform(const Dims& dims, const std::string& letters, Random& random,
                          const std::function<HostCall(bool inverse)>& call) {
  const Array reals = noise(dims, reference::F32, random), values = noise(dims, reference::C64, random);
  const Array half = mapped(transformed(reals, {"rfft"}), [](double part) { return stored(part, reference::F32); });
  const reference::Transform back{"irfft", "", "ortho", dims.lengths[reference::xDim]};
  expectTransform("fft", values, transformed(values, {"fft"}), call(false));
  expectTransform("ifft", values, transformed(values, {"ifft"}), call(true));
  expectTransform("rfft", reals, transformed(reals, {"rfft"}), call(false));
  expectTransform(stageText(back), half, transformed(half, back), call(true));
  for (const char* filter : {"dct", "idct", "dst"}) {
    const reference::CosineTransform cosine{filter, rounds() > 1 ? static_cast<int>(random.integer(1, 4)) : 2, letters};
    if (rounds() > 1 || cosine.filter == "dct")
      expectTransform(cosine.text(), reals, cosineTransformed(reals, cosine), call(cosine.filter == "idct"));
  }
}

TEST(MpiTransforms, AgreeWithFftwOnOneToFourRanks) {
  onRanks(4, [] {
    for (int trial = 0; trial < 8 * rounds(); ++trial) {
      const int ranks = 1 + trial % 4;
      const std::string letters = trial / 4 % 2 == 0 ? "zyx" : "yx";
      onFirstRanks(ranks, [&](MPI_Comm comm) {
        Random random(static_cast<std::uint64_t>(trial));
        const Dims dims(letters.size() == 3 ? std::vector<std::int64_t>{3, 10, 7} : std::vector<std::int64_t>{9, 12});
        const char first = letters[0], second = letters[1];
        const char any = random.pick(letters), other = random.pick(letters);
        expectEveryTransform(dims, letters, random, [&](bool) { return acrossRanks(comm, first, atRandom(random)); });
        expectEveryTransform(dims, letters, random, [&](bool inverse) {
          return onDevices(comm, inverse ? std::string{second, first} : std::string{first, second});
        });
        expectEveryTransform(dims, letters, random, [&](bool) {
          return onDevices(comm, {any, other}, atRandom(random));
        });
      });
    }
  });
}

/// The exchanges of a plan on a cube that lies in even slabs on 4 ranks, and the bytes that rank 0 holds for them.
std::pair<int, std::int64_t> exchangesOf(const std::string& pipeline, const std::string& axes) {
  const clfilter::Plan plan(testDevice().context(), pipeline, clfilter::Layout(CLFILTER_F32, {64, 64, 64}));
  const Recipe& recipe = livePlan(plan.get())->recipe();
  std::vector<clf::Placement> given;
  for (const char letter : axes) {
    const Layout layout = givenLayout(recipe.graph, given.size());
    const Dim axis = *std::ranges::find(allDims, letter, dimName);
    given.push_back({layout, axis, evenDivision(layout.shape[axis], 4), evenDivision(layout.shape[axis], 4)});
  }
  const SlabCourse course = chartCourse(recipe, given, lengthsToTry(recipe, given).front());
  int exchanges = 0;
  for (std::size_t step = 0; step < course.axes.size(); ++step) {
    for (const std::size_t array : course.rounds.steps[step].outputs)
      exchanges += course.arrays[array].axis != course.axes[step] ? 1 : 0;
  }
  const std::vector<std::int64_t> slots = course.slotBytes(0);
  return {exchanges, std::reduce(slots.begin(), slots.end())};
}

TEST(MpiTransforms, ExchangeAsFewTimesAsTheyCanAndHoldSlabs) {
  using Found = std::pair<int, std::int64_t>;
  constexpr std::int64_t reals = 16 * 64 * 64 * 4, half = 16 * 64 * 33 * 8;
  EXPECT_EQ(exchangesOf("fft", "zz"), Found(2, 2 * reals));
  EXPECT_EQ(exchangesOf("fft", "zy"), Found(1, 2 * reals));
  EXPECT_EQ(exchangesOf("fft | transpose axes=yzx", "zz"), Found(1, 2 * reals));
  EXPECT_EQ(exchangesOf("fft axes=yx", "zz"), Found(0, 0));
  EXPECT_EQ(exchangesOf("sort axis=z", "zz"), Found(2, reals));
  const std::string poisson = "rfft | expr f='a / (1 + kx^2 + ky^2 + kz^2)' | irfft";
  EXPECT_EQ(exchangesOf(poisson, "zz"), Found(2, 2 * half));
  EXPECT_EQ(exchangesOf(poisson + "|" + poisson + "|" + poisson, "zz"), Found(6, 2 * half));
  EXPECT_EQ(exchangesOf("dct | expr f='a * kz' | idct", "zz"), Found(2, 2 * reals));
  // A spectrum that a loop carries stays transposed.
  EXPECT_EQ(exchangesOf("s = fft; repeat 9 { s = s | ifft | expr f='a * a' | fft }", "zy").first, 3);
}

TEST(MpiTransforms, RunAmidOtherStagesAndInLoops) {
  onRanks(3, [] {
    Random random;
    const Dims dims({6, 10, 7});
    const std::vector<JobInput> inputs{{random.array(dims)}, {random.array(dims)}};
    const Job poisson{
        "in0 | rfft | expr f='a / (1 + kx^2 + 2 * ky^2 + 3 * kz^2)' | irfft size=7", inputs, {{}}, transformSolvers()};
    expectWhole(poisson, acrossRanks(MPI_COMM_WORLD, 'z'), 2);
    expectWhole(poisson, onDevices(MPI_COMM_WORLD, "z"), 2);
    EXPECT_EQ(mpiTrace().exchangedUnits.size(), 2U);
    EXPECT_THAT(mpiTrace().sentBytes, testing::IsEmpty());

    // A spectrum that is held for all iterations, a reduction of it, and a window between the transforms.
    const Job loop{R"(h = in1 | rfft; top = h | expr f='abs(a)' | reduce op=max; u = in0
                      repeat 3 {
                        s = u | rfft
                        v = s,h,top | expr f='a * b / c' | irfft size=7
                        u = u,v | stencil f='a + b(1,0,0)' border=wrap
                      })",
                   inputs,
                   {{}},
                   transformSolvers()};
    expectWhole(loop, acrossRanks(MPI_COMM_WORLD, 'z', atRandom(random)), 6);
    expectWhole(loop, onDevices(MPI_COMM_WORLD, "z"), 6);
    EXPECT_EQ(mpiTrace().exchangedUnits.size(), 1U + 3 * 2);
  });
}

TEST(MpiTransforms, ConvolveAndDeconvolveUnderWindowsAsDeepAsTheArray) {
  onRanks(3, [] {
    Random random;
    const auto expectDirectSums = [&](const std::string& stage, const std::vector<JobInput>& inputs, const char* axis) {
      const Outcome outcome = runOnHost({stage + " method=fft", inputs, {{}}, transformSolvers()},
                                        onDevices(MPI_COMM_WORLD, axis, atRandom(random)));
      if (rankIn() > 0) return;
      const Outcome direct = run({stage + " method=direct", inputs, {{}}, "dense_general,pointwise_general"});
      EXPECT_LE(relativeError(outcome.outputs.front(), direct.outputs.front()), 4e-6) << stage << " along " << axis;
    };
    const auto light = [&](const Dims& dims) { return JobInput{absolute(random.array(dims))}; };
    expectDirectSums("in0,in1 | richardson_lucy iterations=3 border=wrap",
                     {light(Dims({6, 10, 7})), light(Dims({6, 9, 4}))}, "z");
    // The spectrum of the weights, and two for each convolution.
    EXPECT_EQ(mpiTrace().exchangedUnits.size(), 1U + 3 * 4);
    // A chosen overlap takes one halo and no transposes. This one is so wide that it changes nothing.
    expectDirectSums("in0,in1 | richardson_lucy iterations=3 edges=weights overlap=10",
                     {light(Dims({6, 7})), light(Dims({5, 4}))}, "y");
    EXPECT_THAT(mpiTrace().exchangedUnits, testing::IsEmpty());
    expectDirectSums("in0,in1 | convolve border=reflect", {light(Dims({6, 7})), light(Dims({5, 4}))}, "y");

    for (int trial = 0; rounds() > 1 && trial < 10 * rounds(); ++trial) {
      const auto anyDims = [&](std::int64_t least) {
        return Dims({random.integer(least, 9), random.integer(least, 9), random.integer(least, 9)});
      };
      const auto anyBorder = [&] { return random.pick({"wrap", "constant", "mirror", "nearest"}); };
      const std::string stage = fmt::format("in0,in1 | {}", random.pick({"convolve", "correlate"}));
      const std::vector<std::string> borders{anyBorder(), anyBorder(), anyBorder()};
      const std::vector inputs{light(anyDims(2)), light(anyDims(1))};
      const std::string text = fmt::format("{} border={} fill={}", stage, fmt::join(borders, ","), trial % 2);
      expectDirectSums(text, inputs, random.pick({"z", "y", "x"}));
    }
  });
}

TEST(MpiTransforms, FitABudgetFarBelowTheWholeArray) {
  onRanks(8, [] {
    Random random;
    const Dims dims({16, 16, 7}, 1, 30);
    const Array values = noise(dims, reference::C64, random);
    const std::size_t whole = dims.count() * 8;
    expectTransform("fft", values, transformed(values, {"fft"}),
                    acrossRanks(MPI_COMM_WORLD, 'z', clfilterEvenSlab, whole * 2 / 3));

    // The halos of this window would be all of the array.
    const Job job{"in0,in1 | correlate border=wrap method=fft",
                  {{absolute(random.array(dims))}, {absolute(random.array(Dims({16, 9, 4})))}}};
    if (rounds() == 1) return;
    mpiTrace() = {};
    expectWhole(job, acrossRanks(MPI_COMM_WORLD, 'z', clfilterEvenSlab, whole * 2 / 5), 2);
    EXPECT_EQ(mpiTrace().exchangedUnits.size(), 3U);
  });
}

TEST(MpiTransforms, OtherStagesThatNeedWholeLinesAreTransposedToo) {
  onRanks(3, [] {
    const Job job{"cumsum axis=y", {{Random().array(Dims({20, 11}), reference::U8)}}};
    expectWhole(job, onDevices(MPI_COMM_WORLD, "y"));
    EXPECT_EQ(mpiTrace().exchangedUnits.size(), 2U);
  });
}

TEST(MpiTransforms, LargeOnesTravelInPortions) {
  onRanks(2, [] {
    Random random;
    const int batch = testDevice().isCpu() ? 700 : 2800;
    const Array values = noise(Dims({15, 16, 7}, 1, batch), reference::C64, random);
    const Job job{"fft", {{values, {reference::C64}}}, {{}}, transformSolvers()};
    const Outcome outcome = runOnHost(job, onDevices(MPI_COMM_WORLD, "zy"));
    if (rankIn() == 0) {
      EXPECT_LE(relativeError(outcome.outputs.front(), transformed(values, {"fft"})), 1e-6);
    }
    // Of its 8 or 7 planes, a rank keeps one half and sends the other.
    const std::vector<int>& units = mpiTrace().exchangedUnits;
    EXPECT_EQ(units.size(), 2U);
    EXPECT_NEAR(std::reduce(units.begin(), units.end()), (8.0 - rankIn()) * batch * 8 * 7 * 8 / Bundle::unit, 2);
  });
}

}  // namespace
}  // namespace clf::test
