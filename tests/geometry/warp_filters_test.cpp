// What the warping filters mean, what they refuse, and how they run in tiles.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <clfilter/tiled.hpp>
#include <cmath>

#include "filters/catalogue.hpp"
#include "frontend/pipeline.hpp"
#include "geometry/splines.hpp"
#include "planner/planner.hpp"
#include "runtime/device.hpp"
#include "support/accuracy.hpp"
#include "support/host_harness.hpp"
#include "support/random.hpp"
#include "tiling/region.hpp"

namespace clf::test {
namespace {

using reference::Array;
using reference::Dims;
using testing::ElementsAre;
using testing::HasSubstr;

/// These compile quickest.
Job generalJob(const std::string& pipeline, std::vector<JobInput> inputs) {
  return {pipeline, std::move(inputs), {{}}, "warp_general,separable_general"};
}

std::vector<double> valuesBy(const std::string& pipeline, const Array& input) {
  return run(generalJob(pipeline, {{input}})).outputs.front().values;
}

Graph warpingGraph(const std::string& pipeline, const Shape& shape, Type type = Type::F32) {
  Graph graph(catalogue());
  const ValueId input = graph.addInput({.type = type, .shape = shape});
  graph.addOutput(addPipeline(graph, pipeline, {&input, 1}), {});
  return graph;
}

constexpr Shape largePlane{2, {1, 1, 4000, 6000, 1}};

TEST(Warps, RotateShiftAndZoomPlaceElementsAsSciPyDoes) {
  const Array image(Dims({2, 3}), {1, 2, 3, 4, 5, 6});
  EXPECT_THAT(valuesBy("rotate angle=90 order=1", image), ElementsAre(3, 6, 2, 5, 1, 4));
  EXPECT_THAT(valuesBy("rotate angle=-540 order=1", image), ElementsAre(6, 5, 4, 3, 2, 1));
  EXPECT_THAT(valuesBy("rotate angle=90 order=1 reshape=0 fill=9", image), ElementsAre(9, 4, 9, 9, 3, 9));
  EXPECT_THAT(valuesBy("shift shift=0,0.5 order=1 fill=9", image), ElementsAre(9, 1.5, 2.5, 9, 4.5, 5.5));
  EXPECT_THAT(valuesBy("zoom size=2,2 grid_mode=1 order=1", image), ElementsAre(1.25, 2.75, 4.25, 5.75));
  EXPECT_THAT(valuesBy("affine matrix=0,1,1,0 size=3,2 order=1", image), ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_THAT(valuesBy("affine matrix=1,-1 offset=0,2 order=1", image), ElementsAre(3, 2, 1, 6, 5, 4));
  EXPECT_THAT(valuesBy("k = 1; affine matrix=1,0,0,0,1,k,0,0,1 order=1", image), ElementsAre(2, 3, 0, 5, 6, 0));
  // The lengths 2.5 and 7.5 go to the even ones.
  EXPECT_EQ(warpingGraph("zoom zoom=1.25,2.5", {2, {1, 1, 2, 3, 1}}).outputLayout(0).shape.text(), "2x8");
  EXPECT_EQ(warpingGraph("rotate angle=30 axes=zx", {3, {1, 40, 7, 60, 1}}).outputLayout(0).shape.text(), "65x7x72");
}

TEST(Warps, OrderZeroKeepsLabelsAndBreaksTiesAsSciPyDoes) {
  const double big = 0x1p32 - 9;
  const Array labels = reference::row({big + 1, big + 2, big + 3});
  const Outcome outcome =
      run(generalJob("affine matrix=1 offset=-4.5 size=11 order=0 border=mirror", {{labels, {reference::U32}}}));
  EXPECT_EQ(outcome.outputs[0].type, reference::U32);
  EXPECT_THAT(mapped(outcome.outputs[0], [&](double label) { return label - big; }).values,
              ElementsAre(2, 2, 3, 3, 2, 2, 3, 2, 2, 2, 3));
}

TEST(Warps, CoordinatesStayFineOnALongAxis) {
  // A zigzag shows an error of the coordinate in full.
  const Array zigzag = tabulate(Dims({2, 1 << 16}), [](const auto& at) { return static_cast<double>(at[3] % 2); });
  const reference::Spline linear{1, "cutoff", 0, true, {2, 3}};
  const std::vector<double> matrix{1, 0, 0, 0.1, 0.99987654321, 0.123};
  const reference::Result expected = warped(zigzag, linear, zigzag.dims, reference::affineMap(matrix, linear.dims));
  // The second solver adds up its coordinates step by step.
  for (const char* solver : {"warp_general", "warp_gpu"}) {
    const auto job = [&](const std::string& parameters, const Array& input) {
      return Job{"affine order=1 " + parameters, {{input}}, {{}}, solver};
    };
    const auto ofFives = [&](const std::string& parameters) {
      return run(job(parameters, Array(Dims({2, 2}), 5))).outputs[0].values;
    };
    EXPECT_TRUE(gives(job("matrix=" + commaList(matrix), zigzag), {expected}));
    // 65535 * (1 / 65535) must not pass the last element, nor the first on the way back.
    EXPECT_NEAR(ofFives("matrix=1,1/65535 size=1,65536").back(), 5, 1e-6);
    EXPECT_NEAR(ofFives("matrix=-1/65535,1 offset=1,0 size=65536,2").back(), 5, 1e-6);
    EXPECT_THAT(ofFives("matrix=1,1e30 fill=9"), ElementsAre(testing::_, 9, testing::_, 9));
  }
}

TEST(Warps, EachFrameMovesByItsOwnShift) {
  const Array frames(Dims({3}, 1, 3), {1, 2, 4, 1, 2, 4, 1, 2, 4}), shifts(Dims({1}, 1, 3), {0.5, -1, std::nan("")});
  EXPECT_THAT(run(generalJob("in0,in1 | shift order=1 border=nearest fill=9", {{frames}, {shifts}})).outputs[0].values,
              ElementsAre(1, 1.5, 3, 2, 4, 4, 9, 9, 9));
}

TEST(Warps, ANanReachesAsFarAsThePrefilter) {
  Random random;
  Array line = random.array(Dims({100}));
  const Array coefficients = splineCoefficients(line, {3, "mirror", 0, true, {3}});
  EXPECT_TRUE(gives(generalJob("spline_filter", {{line}}), {{coefficients, absolute(coefficients), 1}}));
  line.values[50] = std::nan("");
  EXPECT_EQ(std::ranges::count_if(valuesBy("spline_filter", line), [](double x) { return std::isnan(x); }), 27);
}

TEST(Warps, FormulasFuseAndANewMatrixCompilesNothing) {
  const auto sourcesOf = [](const std::string& pipeline) {
    std::vector<std::string> sources;
    for (const Launch& launch :
         makeSchedule(warpingGraph(pipeline, largePlane), deviceFacts(testDevice().id()), {}).launches)
      sources.push_back(launch.source);
    return sources;
  };
  EXPECT_EQ(sourcesOf("v, u = expr f='y + sin(x), x * 0.9'; in0,v,u | remap order=1 | expr f='2 * a'").size(), 1U);
  EXPECT_TRUE(sourcesOf("rotate angle=0") == sourcesOf("affine matrix=7,-2,0.1,3 offset=5 size=900,3000"));
}

TEST(Warps, RefuseWhatTheyCannotMean) {
  for (const auto& [pipeline, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"affine", "either as a parameter or as a second input"},
           {"affine matrix=1,2,3", "takes 2 numbers for a diagonal"},
           {"affine matrix=1,0,0,0,1,0,0,1,1", "last row"},
           {"affine matrix=1,0,0,0,1,0 offset=1", "leave out offset"},
           {"in0,in0 | affine", "the matrix must be 2x2, 2x3 or 3x3"},
           {"in0,in0 | shift", "one row with a shift for each"},
           {"in0,in0 | remap", "for each of the 2 axes"},
           {"shift shift=1 axes=xy", "in that order"},
           {"shift shift=1,2,3", "one for each of the 2 axes"},
           {"shift shift=1 order=0 fill=0.5", "whole number from 0 to 255"},
           {"zoom zoom=1e-9", "would be 0 long"},
           {"zoom zoom=1e300", "it must be from 1 to"},
           {"rotate angle=1 axes=x", "2 axes of a plane"}}) {
    const std::string& text = pipeline;
    EXPECT_THAT([&] { warpingGraph(text, largePlane, Type::U8); }, testing::ThrowsMessage<Error>(HasSubstr(cause)));
  }
}

/// The shape that a tile reads.
std::string readByTile(const std::string& pipeline, Interval rows, Interval columns) {
  const std::vector<Phase> phases = splitIntoPhases(warpingGraph(pipeline, largePlane), {true, true, true, true});
  Block block = allOf(phases.front().domain);
  block[Y] = rows;
  block[X] = columns;
  return Region(phases.front(), block).inputs().front().layout.shape.text();
}

TEST(WarpTiles, ReadOnlyTheBoxThatTheyNeed) {
  EXPECT_EQ(readByTile("shift shift=500.5,-700.5 order=1", {1000, 1100}, {0, 200}), "101x201");
  EXPECT_EQ(readByTile("shift shift=500.5,-700.5 order=3", {1000, 1100}, {0, 200}), "129x229");
  EXPECT_EQ(readByTile("shift shift=50.5 order=1 border=wrap", {0, 100}, {0, 200}), "101x201");
  EXPECT_EQ(readByTile("rotate angle=90 order=0", {1000, 1100}, {0, 200}), "200x100");
  EXPECT_EQ(readByTile("rotate angle=45 order=1", {0, 100}, {0, 100}), "2x142");
}

Outcome withinMemory(const Job& job, std::size_t memory) {
  return runOnHost(job, [&](clfilter::Plan& plan, auto& inputs, auto& outputs) {
    clfilter::runTiled(plan, {inputs[0]}, {outputs[0]}, {nullptr, memory});
  });
}

TEST(WarpTiles, GiveTheWholeResult) {
  Random random;
  const Array image = random.array(Dims({120, 150}));
  // No point falls on an end, where rounding would decide for the reference.
  const std::vector<double> matrix{0.8, 0.61, -40.303, -0.59, 0.83, 30.207};
  std::vector<std::pair<reference::Spline, std::string>> cases{{{1, "wrap", 0, true, {2, 3}}, "auto"}};
  for (const char* border : {"cutoff", "constant", "wrap_overlap", "nearest", "reflect", "mirror"}) {
    const int order = static_cast<int>(cases.size()) % 5 + 1;
    if (rounds() > 1) cases.push_back({{order, border, 7, true, {2, 3}}, order % 2 == 0 ? "warp_local_gpu" : "auto"});
  }
  for (const auto& [spline, solver] : cases) {
    const Job job{fmt::format("affine matrix={} {}", commaList(matrix), spline.text()), {{image}}, {{}}, solver};
    EXPECT_TRUE(isAccurate(withinMemory(job, spline.order > 1 ? 130000 : 40000).outputs[0],
                           warped(image, spline, image.dims, reference::affineMap(matrix, spline.dims))))
        << job.text();
  }
}

TEST(WarpTiles, WhatCannotBeBoundedIsRefusedWithItsBytes) {
  const Job job{"in0,in0,in0 | remap order=1", {{Array(Dims({300, 400}))}}};
  EXPECT_THAT([&] { withinMemory(job, 100000); },
              testing::ThrowsMessage<clfilter::Error>(testing::AllOf(HasSubstr("bytes even in its smallest tiles"),
                                                                     HasSubstr("reads (300x400) of input 0"))));
}

}  // namespace
}  // namespace clf::test
