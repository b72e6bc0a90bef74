// separable_volume_gpu and box_volume_gpu, which take only windows along all three axes of one channel.
#include <gtest/gtest.h>

#include <cmath>

#include "ops/trials.hpp"
#include "reference/box.hpp"
#include "support/accuracy.hpp"

namespace {

using namespace clf::test;
using namespace reference;

const std::string volumeSolver = "separable_volume_gpu", boxSolver = "box_volume_gpu";

TEST(VolumeSolver, MatchesTheReference) {
  Random random;
  std::vector<Variant> variants{
      {.solver = volumeSolver, .window = {5, 3, 9}, .border = "reflect"},
      {.solver = volumeSolver, .window = {2, 7, 4}, .border = "constant", .from = U16, .to = U8, .packedRows = false},
      {.solver = boxSolver, .window = {3, 4, 9}, .border = "constant", .from = I16, .to = I16}};
  if (rounds() > 1 || !testDevice().isCpu()) {
    for (const Type type : {F32, U8, F16, U32})
      variants.push_back({.solver = boxSolver, .window = {4, 11, 1}, .border = "wrap", .from = type, .to = type});
    // NVIDIA's GPUs take the bits of the unsigned ones as they are.
    for (const Type type : {U8, U16, I16})
      variants.push_back({.solver = volumeSolver, .window = {3, 19, 6}, .border = "mirror", .from = type, .to = F32});
  }
  for (int round = 1; round < rounds(); ++round) {
    variants.push_back({.solver = round % 3 == 0 ? boxSolver : volumeSolver,
                        .window = {random.integer(2, 17), random.integer(2, 17), random.integer(2, 17)},
                        .border = random.pick(borderModes),
                        .inPlace = random.oneIn(3)});
  }
  for (const Variant& variant : variants) {
    for (const std::vector<std::int64_t>& axes : {std::vector<std::int64_t>{2, 2, 2}, {3, 70, 131}, {90, 5, 7}}) {
      const Trial trial = drawTrial(variant, axes, 2, random);
      ASSERT_TRUE(gives(trial.job, {trial.expected}));
    }
  }
}

TEST(VolumeSolver, StoresEachElementOnceWhateverItsAlignment) {
  Random random;
  // The height makes tiles overlap, so a second store would add twice. Rows are 72 apart.
  for (const std::int64_t width : {72, 70}) {
    const Array volume = random.array(Dims({9, 45, width}), U8), other = random.array(volume.dims, U8);
    const Result smooth = gaussian(volume, 0.25);
    Result sum = smooth;
    for (std::size_t i = 0; i < other.values.size(); ++i) {
      sum.value.values[i] += other.values[i];
      sum.magnitude.values[i] += other.values[i];
    }
    for (const std::int64_t offset : {0, 1}) {
      const Storage rows{.gaps = {0, 0, 72 - width, 0, 0}, .offset = offset};
      Storage bytes = rows;
      bytes.type = U8;
      EXPECT_TRUE(gives({"smooth = gaussian sigma=0.25; smooth,in1 | expr f=a+b",
                         {{volume, bytes}, {other, rows}},
                         {{rows, "", 1}, {bytes, "smooth"}},
                         volumeSolver},
                        {sum, smooth}));
    }
  }
}

TEST(VolumeSolver, KeepsNanAndInfinityInsideTheirWindows) {
  Random random;
  Array input = random.array(Dims({40, 35, 70}, 1, 2));
  for (double& value : input.values) {
    if (random.oneIn(2000)) value = random.pick<double>({NAN, HUGE_VAL, -HUGE_VAL});
  }
  const Trial trial = drawTrial({.solver = volumeSolver, .window = {5, 3, 9}}, input, random);
  EXPECT_TRUE(gives(trial.job, {trial.expected}));
  EXPECT_TRUE(gives({"maximum size=3,5,2", {{input}}, {{}}, boxSolver}, {boxExtreme(input, 1, {3, 5, 2}, {}, {})}));
}

}  // namespace
