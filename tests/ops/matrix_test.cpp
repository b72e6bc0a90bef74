// The solvers on matrix units, which take only narrow integers. A device without matrix units emulates them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <tuple>

#include "ops/trials.hpp"
#include "reference/resize.hpp"
#include "support/accuracy.hpp"
#include "support/oclgrind.hpp"

namespace {

using namespace clf::test;
using namespace reference;

const std::string matrixSolver = "separable_matrix_gpu";

/// The solver's name puts these among the forced GPU schedules, which PoCL builds without its optimiser.
class MatrixSolver : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, MatrixSolver, testing::Values("separable_matrix_gpu"), solverName);

TEST_P(MatrixSolver, MatchesTheReference) {
  Random random;
  std::vector<Variant> variants{
      {.solver = "", .window = {17, 17}, .border = "nearest", .channels = 4, .from = U8, .to = U8},
      {.solver = "", .window = {4, 19}, .border = "mirror", .channels = 3, .from = U8},
      {.solver = "", .window = {20, 5}, .border = "constant", .channels = 2, .from = I16, .to = I32},
      {.solver = "", .window = {1, 6, 1}, .border = "wrap", .from = U16, .to = U16, .inPlace = true},
      {.solver = "", .window = {35}, .border = "reflect", .from = U8, .packedRows = false}};
  for (int index = 4; index < 4 * rounds(); ++index) {
    variants.push_back({.solver = "",
                        .window = {random.integer(1, 33), random.integer(2, 49)},
                        .border = random.pick(borderModes),
                        .channels = random.integer(1, 4),
                        .from = random.pick({U8, U8, U16, I16}),
                        .to = random.pick({F32, F32, U8, I16, F16}),
                        .packedRows = !random.oneIn(4)});
  }
  for (Variant& variant : variants) {
    variant.solver = matrixSolver;
    for (std::vector<std::int64_t> axes : {std::vector<std::int64_t>{2, 1, 1}, {2, 3, 5}, {1, 70, 301}, {1, 33, 256}}) {
      axes.erase(axes.begin(), axes.end() - std::ssize(variant.window));
      const Trial trial = drawTrial(variant, axes, axes.back() < 100 ? 2 : 1, random);
      ASSERT_TRUE(gives(trial.job, {trial.expected}));
    }
  }
}

TEST_P(MatrixSolver, KeepsThePrecisionOfSmallValuesAndOfLargeOnes) {
  Random random;
  for (const auto& [type, lowest, highest] : {std::tuple(U8, 0, 1), {I16, -1, 1}, {U16, 0, 1}, {U16, 65534, 65535}}) {
    Array image(Dims({40, 70}));
    for (double& value : image.values) value = static_cast<double>(random.integer(lowest, highest));
    for (const int sigma : rounds() > 1 ? std::vector{1, 4, 8, 12} : std::vector{4}) {
      const std::string pipeline = "gaussian method=direct sigma=" + std::to_string(sigma);
      EXPECT_TRUE(gives({pipeline, {{image, {type}}}, {{Storage{}}}, matrixSolver}, {gaussian(image, sigma)}));
    }
  }
}

TEST_P(MatrixSolver, FusesFormulasWhateverTheAlignment) {
  const Array image = Random().array(Dims({35, 132}, 3), U8);
  // The first formula gives signed bytes.
  Result sum = gaussian(mapped(image, [](double value) { return 127 - value; }), 1);
  for (std::size_t i = 0; i < image.values.size(); ++i) {
    sum.value.values[i] += image.values[i];
    sum.magnitude.values[i] += image.values[i];
  }
  for (const auto& [from, to] : {std::pair(0, 0), {1, 0}, {0, 1}}) {
    const Job job{"smooth = expr f=127-a | gaussian sigma=1; smooth,in0 | expr f=a+b",
                  {{image, {.type = U8, .offset = from}}},
                  {{Storage{.offset = to}}},
                  matrixSolver};
    EXPECT_TRUE(gives(job, {sum}));
    EXPECT_EQ(run(job).passes(), 1);
  }
}

const std::string matrixResampler = "resample_matrix_gpu";

class MatrixResampler : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, MatrixResampler, testing::Values("resample_matrix_gpu"), solverName);

testing::AssertionResult resizesOnMatrices(const JobInput& input, const std::vector<std::int64_t>& size,
                                           const std::string& filter, const Storage& output) {
  return gives({fmt::format("resize size={} filter={}", commaList(size), filter), {input}, {{output}}, matrixResampler},
               {resize(input.values, size, filter)});
}

TEST_P(MatrixResampler, MatchesTheReference) {
  struct Resizing {
    Dims from;
    std::vector<std::int64_t> size;
    Type input, output;
    std::string filter = "lanczos";
    bool packedRows = true;
  };
  Random random;
  std::vector<Resizing> cases{{Dims({150, 264}, 4), {75, 132}, U8, U8},
                              {Dims({23, 41}, 3, 2), {70, 101}, I16, F32, "mitchell"},
                              {Dims({3, 900, 5}), {4, 55, 2}, U16, U16, "triangle", false}};
  if (rounds() > 1) cases.push_back({Dims({40, 190}, 8), {35, 150}, U8, U8});
  for (int index = 4; index < 4 * rounds(); ++index) {
    const std::int64_t height = random.integer(1, 200), width = random.integer(1, 400);
    cases.push_back({Dims({height, width}, random.integer(1, 4), random.integer(1, 2)),
                     {random.integer(height / 8 + 1, 2 * height), random.integer(width / 3 + 1, 2 * width)},
                     random.pick({U8, U8, U16, I16}),
                     random.pick({F32, F32, U8, I16, F16}),
                     random.pick({"box", "triangle", "mitchell", "lanczos"}),
                     !random.oneIn(4)});
  }
  for (const auto& [from, size, input, output, filter, packedRows] : cases) {
    EXPECT_TRUE(resizesOnMatrices({random.array(from, input), random.storage(input, packedRows)}, size, filter,
                                  random.storage(output, packedRows)));
  }
}

TEST_P(MatrixResampler, FusesFormulas) {
  const Array image = Random().array(Dims({40, 100}), U8);
  const Job job{"expr f=127-a | resize size=33,80 | expr f=-a",
                {{image, {.type = U8, .offset = 1}}},
                {{Storage{}}},
                matrixResampler};
  EXPECT_TRUE(gives(job, {resize(mapped(image, [](double value) { return value - 127; }), {33, 80})}));
  EXPECT_EQ(run(job).passes(), 1);
}

using OclgrindOnMatrices = Oclgrind;

TEST_F(OclgrindOnMatrices, FindsNoFault) {
  if (!isChild()) return expectCleanChild(matrixSolver);
  Random random;
  const std::array<std::pair<Variant, std::vector<std::int64_t>>, 2> cases{
      {{{.solver = matrixSolver, .window = {1, 4}, .border = "wrap", .from = U8, .to = U8}, {3, 23}},
       {{.solver = matrixSolver, .window = {3, 1}, .border = "constant", .from = I16}, {16, 64}}}};
  for (const auto& [variant, axes] : cases) {
    Trial trial = drawTrial(variant, axes, 1, random);
    trial.job.inputs[0].storage = {.type = variant.from, .guarded = false};
    trial.job.outputs[0].storage = {.type = variant.to, .guarded = false};
    EXPECT_TRUE(gives(trial.job, {trial.expected}));
  }
}

TEST_F(OclgrindOnMatrices, FindsNoFaultInResampling) {
  if (!isChild()) return expectCleanChild(matrixResampler);
  const Storage bare{.type = U8, .guarded = false};
  EXPECT_TRUE(resizesOnMatrices({Random().array(Dims({19, 23}), U8), bare}, {9, 18}, "triangle", bare));
}

}  // namespace
