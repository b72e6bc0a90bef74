// The start estimate, the floor and the edges of richardson_lucy.
#include <gmock/gmock.h>

#include <clfilter/clfilter.hpp>
#include <numeric>

#include "reference/linear.hpp"
#include "support/accuracy.hpp"
#include "support/random.hpp"

namespace {

using namespace clf::test;
using namespace reference;

/// Bertero and Boccacci's iteration, with the blur written out as a matrix from the scene to the data.
Result deconvolvedWithWeights(const Array& data, const Array& psf, const Array& start, int iterations) {
  Index before{}, after{};
  for (std::size_t dim = 1; dim <= xDim; ++dim) {
    after[dim] = psf.dims.lengths[dim] / 2;
    before[dim] = psf.dims.lengths[dim] - 1 - after[dim];
  }
  Array scene = pad(start, before, after, {"nearest"});
  const auto forEachEntry = [&](const auto& use) {
    for (std::size_t row = 0; row < data.values.size(); ++row) {
      for (std::size_t tap = 0; tap < psf.values.size(); ++tap) {
        Index source = data.dims.indexOf(row);
        for (std::size_t dim = 1; dim <= xDim; ++dim)
          source[dim] += psf.dims.lengths[dim] - 1 - psf.dims.indexOf(tap)[dim];
        use(row, scene.dims.positionOf(source), psf.values[tap]);
      }
    }
  };
  const double total = std::accumulate(psf.values.begin(), psf.values.end(), 0.0);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    std::vector<double> blurred(data.values.size()), back(scene.values.size()), seen(scene.values.size());
    forEachEntry(
        [&](std::size_t row, std::size_t column, double weight) { blurred[row] += weight * scene.values[column]; });
    forEachEntry([&](std::size_t row, std::size_t column, double weight) {
      back[column] += weight * data.values[row] / blurred[row];
      seen[column] += weight;
    });
    for (std::size_t k = 0; k < seen.size(); ++k) scene.values[k] *= back[k] * total / seen[k];
  }
  const Array result = tabulate(data.dims, [&](Index at) {
    for (std::size_t dim = 1; dim <= xDim; ++dim) at[dim] += before[dim];
    return scene[at];
  });
  return {result, absolute(result), 2 * iterations + 1};
}

Array light(Random& random, const Dims& dims) {
  return mapped(random.array(dims, U8), [](double value) { return value + 40; });
}

TEST(Deconvolution, WeightsTheEdgesAsBerteroAndBoccacciDo) {
  Random random;
  const Array data = light(random, Dims({13, 21})), psf = light(random, Dims({4, 3})), start = light(random, data.dims);
  const Job job{"in0,in1,in2 | richardson_lucy iterations=5 edges=weights", {{data}, {psf}, {start}}};
  EXPECT_TRUE(gives(job, {deconvolvedWithWeights(data, psf, start, 5)}));
}

TEST(Deconvolution, GoesOnFromAStartEstimate) {
  Random random;
  const Array data = light(random, Dims({30})), psf = row({0.25, 0.5, 0.125, 0.125});
  const auto after = [&](const std::string& text) { return run({text, {{data}, {psf}}}).outputs[0]; };
  const Produced twice =
      after("first = in0,in1 | richardson_lucy iterations=2; in0,in1,first | richardson_lucy iterations=3");
  const Array once = after("in0,in1 | richardson_lucy iterations=5");
  EXPECT_TRUE(isAccurate(twice, {once, absolute(once), 10}));
}

TEST(Deconvolution, DividesByNoLessThanTheFloor) {
  const Job job{"in0,in1,in2 | richardson_lucy iterations=1 floor=4",
                {{row({8, 8, 8})}, {row({1})}, {row({1, 4, 16})}}};
  EXPECT_THAT(run(job).outputs[0].values, testing::ElementsAre(2, 8, 8));
}

TEST(Deconvolution, RefusesWhatContradictsItself) {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"in0,in0 | richardson_lucy iterations=3 edges=weights border=wrap", "no border"},
      {"in0,in0 | richardson_lucy iterations=3 overlap=8", "edges=weights"},
      {"part = crop size=3; in0,in0,part | richardson_lucy iterations=3", "start estimate"},
  };
  for (const auto& refusal : refusals) {
    const auto attempt = [&] { std::ignore = run(refusal.first, Array(Dims({4, 4}))); };
    EXPECT_THAT(attempt, testing::ThrowsMessage<clfilter::Error>(testing::HasSubstr(refusal.second)));
  }
}

}  // namespace
