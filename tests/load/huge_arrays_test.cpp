// Arrays past 2^32 elements. Each repeats a small one along its slowest dimension, so under the border `wrap` every
// element has a reference. The period is odd, so an index that has lost its high bits finds other values.
#include <gmock/gmock.h>

#include <clfilter/clfilter.hpp>
#include <functional>
#include <iostream>
#include <numeric>

#include "reference/box.hpp"
#include "reference/rank.hpp"
#include "reference/reductions.hpp"
#include "support/accuracy.hpp"
#include "support/random.hpp"

namespace clf::test {
namespace {

using namespace reference;
using Samples = std::vector<std::uint8_t>;

struct HugeShape {
  std::string name;
  Dims period;
};

std::ostream& operator<<(std::ostream& stream, const HugeShape& shape) { return stream << shape.name; }

class HugeArray : public testing::TestWithParam<HugeShape> {
 protected:
  void SetUp() override {
    const auto largest = deviceInfo<cl_ulong>(testDevice().id(), CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    if (largest < elements) GTEST_SKIP() << "the device's largest buffer has " << largest << " bytes";
    const Samples samples(period.values.begin(), period.values.end());
    input.emplace(elements);
    for (std::size_t at = 0; at < elements; at += samples.size()) input->upload(samples, at);
  }

  [[nodiscard]] clfilter::Layout layout() const {
    const std::vector<std::int64_t> axes = dims.axes();
    clfilter::Layout whole(CLFILTER_U8, {axes.begin(), axes.end()}, dims.lengths[channelDim], dims.lengths[batchDim]);
    (whole.batch > 1 ? whole.batch : whole.shape[0]) *= repeats;
    return whole;
  }

  /// False if the plan's scratch does not fit the device.
  static bool runs(clfilter::Plan& plan, const Buffer& from, const Buffer& to) {
    try {
      plan.bake(testDevice().queue());
    } catch (const clfilter::Error& error) {
      if (error.status() != CL_MEM_OBJECT_ALLOCATION_FAILURE) throw;
      std::cout << "left out: " << error.what() << "\n";
      return false;
    }
    plan.enqueue(testDevice().queue(), from, to).wait();
    return true;
  }

  void expectInEveryPeriod(const std::string& pipeline, const Result& expected) {
    SCOPED_TRACE(pipeline);
    if (!output) output.emplace(elements);
    const std::uint8_t poison = 0xCD;
    checkCl(clEnqueueFillBuffer(testDevice().queue(), output->get(), &poison, 1, 0, elements, 0, nullptr, nullptr),
            "clEnqueueFillBuffer");
    clfilter::Plan plan(testDevice().context(), pipeline, layout(), layout());
    if (!runs(plan, *input, *output)) return;
    Samples found(dims.count()), right;
    for (std::size_t at = 0; at < elements; at += found.size()) {
      output->read(found.data(), found.size(), at);
      if (found == right) continue;
      ASSERT_TRUE(isAccurate({{dims, {found.begin(), found.end()}}, U8}, expected)) << "from element " << at << "\n"
                                                                                    << plan.describe(testDevice().id());
      right = found;
    }
  }

  [[nodiscard]] std::vector<float> totalsOf(const std::string& pipeline) const {
    clfilter::Plan plan(testDevice().context(), pipeline + " | convert type=f32", layout());
    const Buffer totals(plan.outputLayout().bytes());
    EXPECT_TRUE(runs(plan, *input, totals));
    return totals.download<float>();
  }

  [[nodiscard]] Size sides(std::int64_t side) const {
    Size size(dims.rank, side);
    return size;
  }

  const Dims dims = GetParam().period;
  const Array period = Random().array(dims, U8);
  const std::size_t repeats = (std::size_t{1} << 32) / dims.count() + 8, elements = repeats * dims.count();
  const Border wrap{"wrap"};
  std::optional<Buffer> input, output;
};

INSTANTIATE_TEST_SUITE_P(DISABLED_Load, HugeArray,
                         testing::Values(HugeShape{"signal", Dims({1000003})}, HugeShape{"image", Dims({7, 65537})},
                                         HugeShape{"rgb", Dims({7, 40001}, 3)},
                                         HugeShape{"volume", Dims({3, 511, 515})},
                                         HugeShape{"batch", Dims({255, 257}, 1, 7)}),
                         testing::PrintToStringParamName());

TEST_P(HugeArray, IsRightThroughAFormula) {
  expectInEveryPeriod("expr f='255 - a'", mapped(period, [](double value) { return 255 - value; }));
}

TEST_P(HugeArray, IsRightThroughLinearFilters) {
  expectInEveryPeriod("gaussian sigma=0.5 border=wrap", gaussian(period, 0.5, wrap));
  expectInEveryPeriod("box size=3 border=wrap", boxMean(period, sides(3), wrap));
  const Array weights = Random().weights(sides(2));
  expectInEveryPeriod("correlate border=wrap " + weightsText(weights), correlate(period, weights, wrap));
}

TEST_P(HugeArray, IsRightThroughRankFilters) {
  Size window = sides(3);
  if (dims.rank == 3) window[0] = 1;
  expectInEveryPeriod("median border=wrap size=" + commaList(window),
                      rankFilter(period, {Array(Dims(window), 1), wrap}, atPercentile(50)));
  expectInEveryPeriod("maximum size=3 border=wrap", boxExtreme(period, 1, sides(3), wrap, {}));
}

TEST_P(HugeArray, IsSummedWhole) {
  std::vector<double> sums = reduce(period, "sum").value.values;
  const std::vector<float> found = totalsOf("reduce op=sum");
  ASSERT_EQ(found.size(), sums.size());
  for (std::size_t channel = 0; channel < sums.size(); ++channel) {
    EXPECT_NEAR(found[channel] / (sums[channel] * static_cast<double>(repeats)), 1, 2e-6);
  }
  EXPECT_THAT(totalsOf("reduce op=mean"),
              testing::Pointwise(testing::DoubleNear(3e-4), reduce(period, "mean").value.values));
}

}  // namespace
}  // namespace clf::test
