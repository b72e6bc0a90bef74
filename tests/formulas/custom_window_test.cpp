#include <algorithm>

#include "formulas/plans.hpp"
#include "reference/border.hpp"
#include "support/accuracy.hpp"
#include "support/random.hpp"

namespace clf::test {
namespace {

using reference::Array;
using reference::Dims;
using reference::Index;

TEST(CustomWindow, GetsItsFootprintRowByRowAndFurtherInputs) {
  Random random;
  const Array image = random.array(Dims({9, 14}, 2), reference::U8), gain = random.array(Dims({9, 1}), reference::U8);
  // With this origin the window's first row is the output's, and it begins one element to the left.
  const Array padded = reference::pad(image, {0, 0, 0, 1, 0}, {0, 0, 1, 1, 0}, {"constant", 7});
  const Array expected = reference::tabulate(image.dims, [&](const Index& at) {
    const auto element = [&](std::int64_t y, std::int64_t x) { return padded[{0, 0, at[2] + y, at[3] + x, at[4]}]; };
    return (element(0, 0) + 2 * element(0, 2) + 3 * element(1, 1)) * gain[{0, 0, at[2], 0, 0}];
  });
  const std::string text =
      "in0,in1 | custom_window footprint=1,0,1,0,1,0 shape=2,3 origin=-1,0 border=constant fill=7 "
      "source='T weigh(const T* w, int n); T apply(T* w, int n, T b) { return weigh(w, n) * b; }' "
      "sums='T weigh(const T* w, int n) { T sum = 0; for (int k = 0; k < n; ++k) sum += (k + 1) * w[k]; return sum; }'";
  EXPECT_TRUE(gives({text, {{image, {reference::U8}}, {gain}}}, {expected}));
}

TEST(CustomWindow, MayReorderItsWindow) {
  const Array image = Random().array(Dims({36, 11}));
  const Array padded = reference::pad(image, {0, 0, 2, 2, 0}, {0, 0, 2, 2, 0}, {});
  const Array medians = reference::tabulate(image.dims, [&](const Index& at) {
    std::array<double, 25> window{};
    for (int k = 0; k < 25; ++k) window.at(k) = padded[{0, 0, at[2] + k / 5, at[3] + k % 5, 0}];
    std::ranges::sort(window);
    return window[12];
  });
  const std::string text = R"(custom_window size=5 source='T apply(T* w, int n) {
    for (int i = 1; i < n; ++i)
      for (int j = i; j > 0 && w[j] < w[j - 1]; --j) { const T kept = w[j]; w[j] = w[j - 1]; w[j - 1] = kept; }
    return w[n / 2];
  }')";
  for (const char* solver : {"stencil_gpu", "stencil_cpu"})
    EXPECT_TRUE(gives({text, {{image}}, {{}}, solver}, {medians}));
}

TEST(CustomWindow, IsCodeAndHasLimits) {
  const std::string source = " source='T apply(T* w, int n) { return w[0]; }'";
  const std::string file = planFor("custom_window size=3" + source).save();
  EXPECT_THAT(refusalOf([&] { return clfilter::Plan::load(testDevice().context(), file); }),
              testing::HasSubstr("a custom_window stage is code"));
  EXPECT_EQ(clfilter::Plan::load(testDevice().context(), file, CLFILTER_LOAD_ALLOW_CODE).save(), file);
  EXPECT_EQ(planFor("custom_window footprint=0,1,0,0 border=valid" + source).outputLayout().shape[1], 3);
  expectTextsRefused({{"custom_window size=25,41" + source, "1025 elements; the limit is 1024"},
                      {"custom_window" + source, "give the window"},
                      {"custom_window size=3 source='#include <a>'", "not allowed"}});
}

}  // namespace
}  // namespace clf::test
