// The kernels under Oclgrind, which finds races and accesses outside a buffer. Each test runs again as Oclgrind's
// child.
#include "support/oclgrind.hpp"

#include <gmock/gmock.h>

#include <array>
#include <span>
#include <string>
#include <vector>

#include "ops/fourier_trials.hpp"
#include "ops/rank_trials.hpp"
#include "ops/reduction_trials.hpp"
#include "ops/trials.hpp"
#include "reference/photo_spatial.hpp"
#include "reference/reductions.hpp"
#include "reference/resize.hpp"
#include "support/accuracy.hpp"

namespace {

using namespace clf::test;
using namespace reference;
using testing::HasSubstr;

INSTANTIATE_TEST_SUITE_P(Pointwise, Oclgrind, testing::ValuesIn(pointwiseSolvers), solverName);
INSTANTIATE_TEST_SUITE_P(Box, Oclgrind, testing::ValuesIn(boxSolvers), solverName);
INSTANTIATE_TEST_SUITE_P(Window, Oclgrind, testing::ValuesIn(windowSolvers), solverName);
INSTANTIATE_TEST_SUITE_P(Rank, Oclgrind, testing::ValuesIn(rankSolvers), solverName);

TEST_P(Oclgrind, FindsNoFault) {
  if (!isChild()) return expectCleanChild();
  const std::vector<std::pair<Variant, std::vector<std::int64_t>>> cases{
      {{.solver = GetParam(), .window = {3, 4}, .border = "reflect"}, {19, 37}},
      {{.solver = GetParam(), .window = {2, 5}, .border = "wrap", .channels = 3, .from = U8, .to = U8}, {3, 91}},
      {{.solver = GetParam(), .window = {3, 2, 3}, .border = "constant", .from = F16, .packedRows = false}, {2, 3, 5}},
      {{.solver = GetParam(), .window = {17, 6}, .border = "mirror", .channels = 2, .from = I16}, {5, 6}},
  };
  Random random;
  for (int round = 0; round < rounds(); ++round) {
    // The last, with its tall window, takes longer than all the others.
    for (const auto& [variant, axes] : std::span(cases).first(cases.size() - (rounds() > 1 ? 0 : 1))) {
      Trial trial = drawTrial(variant, axes, 1, random);
      // Without guards, a stray read falls outside the buffer, where Oclgrind sees it.
      for (Storage* storage : {&trial.job.inputs[0].storage, &*trial.job.outputs[0].storage}) {
        storage->guarded = false;
        storage->offset = 0;
      }
      EXPECT_TRUE(gives(trial.job, {trial.expected}));
    }
  }
}

using OclgrindFused = Oclgrind;

TEST_F(OclgrindFused, MovedAndBroadcastElementsStayInside) {
  if (!isChild()) return expectCleanChild();
  const Array image = Random().array(Dims({3, 5}, 2), U8), column(Dims({3, 1}), 1);
  const Storage bare{.guarded = false};
  const Array padded = pad(pad(image, {0, 0, 7, 0, 0}, {}, {"mirror"}), {}, {0, 0, 2, 2, 0}, {"constant", 9});
  for (const char* solver : pointwiseSolvers) {
    EXPECT_TRUE(gives(
        {"in0,in1 | expr f=a*b[0] | pad before=8,0 border=mirror | crop start=1,0 | pad after=2 border=constant fill=9",
         {{image, bare}, {column, bare}},
         {{bare}},
         solver},
        {padded}));
  }
}

TEST_F(OclgrindFused, VolumesAndQuadsStayInside) {
  if (!isChild()) return expectCleanChild("pointwise_quads_gpu");
  Random random;
  for (const std::vector<std::int64_t>& axes : {std::vector<std::int64_t>{3, 5, 7}, {2, 35, 8}}) {
    for (const char* solver : {"separable_volume_gpu", "box_volume_gpu"}) {
      if (rounds() == 1 && axes[1] > 5 && std::string_view(solver).starts_with("box")) continue;
      Trial trial = drawTrial({.solver = solver, .window = {2, 3, 4}}, axes, 1, random);
      trial.job.inputs[0].storage = *trial.job.outputs[0].storage = {.guarded = false};
      EXPECT_TRUE(gives(trial.job, {trial.expected}));
    }
  }
  const Array bytes = random.array(Dims({33, 12}), U8);
  for (const std::int64_t offset : {0, 1}) {
    const Storage bare{.type = U8, .offset = offset, .guarded = false};
    EXPECT_TRUE(gives({"", {{bytes, bare}}, {{bare}}, "pointwise_gpu"}, {bytes}));
    EXPECT_TRUE(gives({"histogram", {{bytes, bare}}, {{}}, "histogram_gpu"}, {histogram(bytes, {256, {0, 256}})}));
  }
}

using OclgrindOnReductions = Oclgrind;
INSTANTIATE_TEST_SUITE_P(, OclgrindOnReductions, testing::ValuesIn(reductionSolvers), solverName);

TEST_P(OclgrindOnReductions, FindsNoFault) {
  if (!isChild()) return expectCleanChild();
  const std::string solver = GetParam();
  // Enough for two groups of reduce_gpu, and for the whole chunks of the others.
  const std::int64_t width = solver == "reduce_gpu" ? 8300 : solver == "histogram_gpu" ? 4100 : 140;
  std::vector<ReductionVariant> variants = fixedReductionVariants(solver);
  if (solver != "histogram_gpu") variants[1].bins = {50, {0, 50}};
  const std::array<std::array<std::int64_t, 4>, 2> lengths{{{1, 1, 2, width}, {1, 5, 1, 3}}};
  Random random;
  for (std::size_t index = 0; index < lengths.size(); ++index) {
    Trial trial = drawReductionTrial(solver, variants[index], lengths[index], random);
    for (JobInput& input : trial.job.inputs) input.storage.guarded = false;
    EXPECT_TRUE(gives(trial.job, {trial.expected}));
  }
}

using OclgrindOnPixels = Oclgrind;

TEST_F(OclgrindOnPixels, FindsNoFault) {
  if (!isChild()) return expectCleanChild("cumulative");
  Random random;
  const JobInput input{random.array(Dims({7, 11}, 3), U8), {.type = U8, .guarded = false}};
  const std::string pipeline =
      "contrast_stretch histogram=channel | convert type=u8 | equalize histogram=channel | contrast | add_noise";
  const Job job{pipeline, {input}, {{Storage{.guarded = false}}}, "pointwise_gpu"};
  EXPECT_THAT(run(job).outputs.front().values, testing::Each(testing::AllOf(testing::Gt(-200), testing::Lt(455))));
}

using OclgrindOnPhotos = Oclgrind;
INSTANTIATE_TEST_SUITE_P(Gather, OclgrindOnPhotos, testing::ValuesIn(gatherSolvers), solverName);
INSTANTIATE_TEST_SUITE_P(Arc, OclgrindOnPhotos, testing::ValuesIn(arcSolvers), solverName);
INSTANTIATE_TEST_SUITE_P(Hull, OclgrindOnPhotos, testing::ValuesIn(hullSolvers), solverName);

TEST_P(OclgrindOnPhotos, FindsNoFault) {
  if (!isChild()) return expectCleanChild();
  const std::string solver = GetParam();
  const Photo photo{Random().array(Dims({solver.starts_with("gather") ? 21 : 3, 11}, 2), U8), false, 255};
  const auto [pipeline, expected] =
      solver.starts_with("gather") ? std::pair("motion_blur radius=2 angle=200", motionBlur(photo, 2, 1, 200))
      : solver.starts_with("arc")  ? std::pair("rotational_blur angle=50", rotationalBlur(photo, 50))
                                   : std::pair("despeckle", despeckle(photo));
  const Storage bare{.type = U8, .guarded = false};
  EXPECT_TRUE(gives({pipeline, {{photo.samples, bare}}, {{bare}}, solver}, {expected}));
}

using OclgrindResize = Oclgrind;
INSTANTIATE_TEST_SUITE_P(, OclgrindResize, testing::ValuesIn(resampleSolvers), solverName);

TEST_P(OclgrindResize, FindsNoFault) {
  if (!isChild()) return expectCleanChild("resample");
  const Storage bare{.guarded = false};
  const Array image = Random().array(Dims({13, 9}, 3)), volume = Random().array(Dims({4, 1, 3}));
  EXPECT_TRUE(gives({"resize size=9,5", {{image, bare}}, {{bare}}, GetParam()}, {resize(image, {9, 5})}));
  EXPECT_TRUE(gives({"resize size=3,1,7", {{volume, bare}}, {{bare}}, GetParam()}, {resize(volume, {3, 1, 7})}));
  EXPECT_TRUE(gives({"resize size=2 filter=point", {{volume, bare}}, {{bare}}}, {resize(volume, {2, 2, 2}, "point")}));
}

using OclgrindFourier = Oclgrind;
INSTANTIATE_TEST_SUITE_P(, OclgrindFourier, testing::ValuesIn(fourierSolvers), solverName);

TEST_P(OclgrindFourier, FindsNoFault) {
  if (!isChild()) return expectCleanChild();
  const Storage bare{.guarded = false}, complex{.type = C64, .guarded = false};
  Random random;
  std::vector<std::pair<Transform, Dims>> cases{
      {{"fft"}, Dims({3, 60})}, {{"rfft"}, Dims({17}, 1, 3)}, {{"irfft", "y"}, Dims({7, 3}, 2)}};
  // Those that stay in the cache as a whole.
  if (GetParam() == std::string("fourier_cpu"))
    cases.insert(cases.end(), {{{"fft"}, Dims({45 * 49})}, {{"ifft"}, Dims({9, 11})}});
  for (const auto& [transform, dims] : cases) {
    const Storage &from = transform.filter == "rfft" ? bare : complex,
                  &to = transform.filter == "irfft" ? bare : complex;
    EXPECT_TRUE(matchesFftw({transform, {noise(dims, from.type, random), from}, {to}, GetParam()}));
  }
}

using OclgrindFourierWindow = Oclgrind;
INSTANTIATE_TEST_SUITE_P(, OclgrindFourierWindow, testing::ValuesIn(fourierWindowSolvers), solverName);

TEST_P(OclgrindFourierWindow, FindsNoFault) {
  if (!isChild()) return expectCleanChild("fourier");
  Random random;
  Array image = random.array(Dims({5, 9}));
  image.values.back() = NAN;
  Trial trial = drawTrial({.solver = GetParam(), .window = {2, 3}}, image, random);
  trial.job.inputs[0].storage = *trial.job.outputs[0].storage = {.guarded = false};
  EXPECT_TRUE(gives(trial.job, {trial.expected}));
}

using OclgrindFourierRows = Oclgrind;

/// Long rows leave a group in turns if the store reads too. The formula changes no value.
TEST_F(OclgrindFourierRows, FindsNoFaultUnderAFormula) {
  if (!isChild()) return expectCleanChild("fourier");
  Random random;
  const Variant variant{.solver = "dense_fourier_gpu", .window = {2, 40}, .from = U8};
  Trial trial = drawTrial(variant, random.array(Dims({3, 159}), U8), random);
  trial.job.pipeline = "sums = " + trial.job.pipeline + "; sums,in0 | expr f=\"max(a, b - 1e9)\"";
  trial.job.inputs[0].storage = {.type = U8, .guarded = false};
  trial.job.outputs[0].storage = {.guarded = false};
  EXPECT_TRUE(gives(trial.job, {trial.expected}));
}

using OclgrindItself = Oclgrind;

TEST_F(OclgrindItself, ReportsADeliberateRace) {
  if (!isChild()) {
    EXPECT_THAT(logOfChild("race"), HasSubstr("data race"));
    return;
  }
  const char* source = "kernel void race(global int* cell) { *cell = get_global_id(0); }";
  cl_program program = clCreateProgramWithSource(testDevice().context(), 1, &source, nullptr, nullptr);
  checkCl(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), "clBuildProgram");
  cl_kernel kernel = clCreateKernel(program, "race", nullptr);
  const Buffer cell(sizeof(cl_int));
  cl_mem memory = cell.get();
  const std::size_t items = 2;
  checkCl(clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory), "clSetKernelArg");
  checkCl(clEnqueueNDRangeKernel(testDevice().queue(), kernel, 1, nullptr, &items, &items, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
  clFinish(testDevice().queue());
  clReleaseKernel(kernel);
  clReleaseProgram(program);
}

}  // namespace
