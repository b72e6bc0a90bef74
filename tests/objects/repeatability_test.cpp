// The same bits on every run, on arrays that keep a whole GPU busy.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <clfilter/clfilter.hpp>
#include <string>
#include <vector>

#include "support/device.hpp"
#include "support/random.hpp"

namespace clf::test {
namespace {

struct RepeatedWork {
  const char* name;
  const char* otherSolvers;  ///< They give the bits to match. The general flood would take minutes on a GPU.
  const char* pipeline;      ///< Of `in0`, which is noise from 0 to 1, and of `mask`, which is about to percolate.
};

constexpr std::array repeatedWorks{
    RepeatedWork{"label", "label_general", "mask | label"},
    RepeatedWork{"corners", "label_general", R"(in0 | expr f="a < 0.4" | label connectivity=3)"},
    RepeatedWork{"holes", "label_general", R"(mask | expr f="a == 0" | fill_holes)"},
    RepeatedWork{"measure", "label_general,measure_general", R"(labels = mask | label
        labels,in0 | measure columns=count,box,centroid,mean,variance,maximum_position capacity=300000)"},
    RepeatedWork{"coordinates", "coordinates_general", "mask | coordinates capacity=3000000"},
    RepeatedWork{"distance", "distance_general", R"(in0 | expr f="a > 1e-4" | distance)"},
    RepeatedWork{"reconstruct", "flood_gpu", R"(seed = in0 | expr f="a - 0.05"; seed,in0 | reconstruct)"},
    RepeatedWork{"front", "flood_gpu", R"~(seed = in0 | expr f="x == 0"; seed,mask | reconstruct)~"},
    RepeatedWork{"watershed", "flood_gpu", R"~(seeds = in0 | expr f="a < 0.05" | label
        levels = in0 | expr f="floor(20 * a)"
        levels,seeds | watershed)~"},
};

class Repeatability : public testing::TestWithParam<RepeatedWork> {
 protected:
  static void expectSameBits(const clfilter::Layout& layout, double percolation) {
    const Device& device = testDevice();
    Random random;
    std::vector<float> noise(layout.elements());
    for (float& value : noise) value = static_cast<float>(random.real(0, 1));
    const Buffer input(noise);
    const std::string text = fmt::format("mask = expr f=\"a < {}\"\n{}", percolation, GetParam().pipeline);
    clfilter::Plan plan(device.context(), text, layout), other(device.context(), text, layout);
    other.setOption("solver", GetParam().otherSolvers);

    const Buffer expected(plan.outputLayout().bytes()), output(expected.bytes()), differs(sizeof(cl_uint));
    const clfilter::Layout words(CLFILTER_U32, {expected.bytes() / sizeof(cl_uint)});
    ASSERT_EQ(words.bytes(), expected.bytes());
    // On the device, since so many downloads would take far longer than the runs.
    const clfilter::Plan comparison(device.context(), R"(in0,in1 | expr f="a != b" | reduce op=sum | convert type=u32)",
                                    {words, words});
    other.enqueue(device.queue(), input.get(), expected.get());
    for (int run = 0; run < (device.isCpu() ? 5 : 100); ++run) {
      const cl_uint poison = 0xa5a5a5a5;
      checkCl(clEnqueueFillBuffer(device.queue(), output.get(), &poison, sizeof poison, 0, output.bytes(), 0, nullptr,
                                  nullptr),
              "clEnqueueFillBuffer");
      plan.enqueue(device.queue(), input.get(), output.get());
      comparison.enqueue(device.queue(), {expected.get(), output.get()}, differs.get());
      ASSERT_EQ(differs.download<cl_uint>().front(), 0U) << "words differ in run " << run << " of\n"
                                                         << plan.describe(device.id());
    }
  }
};
INSTANTIATE_TEST_SUITE_P(, Repeatability, testing::ValuesIn(repeatedWorks),
                         [](const auto& test) { return std::string(test.param.name); });

TEST_P(Repeatability, EveryRunGivesTheSameBits) {
  if (testDevice().isCpu() && rounds() == 1) GTEST_SKIP() << "needs a GPU, or 2 rounds";
  expectSameBits(clfilter::Layout(CLFILTER_F32, {2001, 2100}), 0.5927);
  expectSameBits(clfilter::Layout(CLFILTER_F32, {70, 230, 261}), 0.3116);
}

}  // namespace
}  // namespace clf::test
