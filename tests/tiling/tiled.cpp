#include "tiling/tiled.hpp"

#include <fmt/format.h>

#include <map>

#include "api/boundary.hpp"
#include "filters/catalogue.hpp"
#include "support/accuracy.hpp"
#include "support/random.hpp"

namespace clf::test {
namespace {

struct Usage {
  std::string parameters{};
  int inexactStages = 1;
  std::vector<std::int64_t> secondInput{};
  std::string before{};
};

/// A filter that is not listed runs with its defaults. The borders vary, since each is handled in one place.
Usage usageOf(const std::string& filter) {
  static const std::map<std::string, Usage> usages{
      {"gaussian", {"sigma=1.5 border=wrap"}},
      {"box", {"size=4,5 border=mirror,valid"}},
      {"separable", {"y=1,2,3 x=3,1,2,4 border=wrap,constant fill=7"}},
      {"convolve", {"border=wrap", 1, {4, 3}}},
      {"correlate", {"weights=1,2,3,4,5,7 shape=3,2 origin=1,0"}},
      {"median", {"size=3", 0}},
      {"rank", {"size=3 percentile=30 origin=1,-1 border=valid", 0}},
      {"minimum", {"size=4,3 border=constant fill=9", 0}},
      {"maximum", {"size=4,3 border=constant fill=9", 0}},
      {"erode", {"size=5 border=constant", 0}},
      {"dilate", {"size=2,6 border=constant", 0}},
      {"open", {"size=3,4 border=valid,constant", 0}},
      {"close", {"structure=0,3,1,-2,5,0.5 shape=3,2 border=wrap,nearest", 0}},
      {"result", {"index=0", 0}},
      {"convert", {"type=f32", 0}},
      {"expr", {R"(f="a + 1000 * x + y * b - batch")", 1, {1, 80}}},
      {"custom", {R"(source="T apply(T a, T b) { return a - b; }")", 1, {70, 1}}},
      {"stencil", {R"x(f="a(-2,1) - 3 * b(0,5) + a(1,0) + x" border=wrap)x", 0, {1, 80}}},
      {"custom_window", {R"(source="T apply(T* w, int n) { return w[0] - w[n - 1]; }" size=2,3)", 0}},
      {"crop", {"start=9,20 size=55,51", 0}},
      {"pad", {"before=90,3 after=7,40 border=mirror,constant fill=3", 0}},
      {"transpose", {"", 0}},
      {"flip", {"axes=byc", 0}},
      {"roll", {"shift=17,-5", 0}},
      {"fftshift", {"", 0}},
      {"ifftshift", {"axes=y", 0}},
      {"slice", {"start=-3,4 step=-2,3", 0}},
      {"concatenate", {"axis=y", 0, {}, "in0,in0 |"}},
      {"reshape", {"shape=50,-1", 0}},
      {"take", {"axis=y mode=wrap", 0, {45}}},
      {"resize", {"size=33,131"}},
      {"affine", {"matrix=0.9,0.3,-0.4,1.1 offset=-5,20 size=61,90 order=1 border=wrap"}},
      {"remap", {"axes=x order=0 border=mirror", 0, {70, 45}}},
      {"rotate", {"angle=25 order=1 border=wrap"}},
      {"shift", {"shift=7.5,-30.25 order=1 border=wrap"}},
      {"zoom", {"zoom=1.3,0.6 order=1 border=wrap"}},
      {"backproject", {"center=38.5"}},
      {"project", {"count=50"}},
      {"sobel", {"axis=x", 2, {}, "fft axes=x |"}},
      {"gradient_magnitude", {"sigma=1"}},
      {"laplacian_of_gaussian", {"sigma=1"}},
      {"eigenvalues", {"", 1, {}, "u = flip axes=x; in0,u,u |"}},
      {"reduce", {"op=std axes=yx"}},
      {"histogram", {"bins=10", 0}},
      {"quantile", {"q=0.1,0.5"}},
      {"peak", {"axes=x", 1, {}, "take axis=c indices=1 |"}},
      {"sort", {"axis=x", 0}},
      {"argsort", {"axis=x | convert type=i32", 0}},
      {"cumsum", {"axis=x", 1, {}, "convert type=f32 |"}},
      {"coordinates", {"capacity=50", 0, {}, R"(expr f="a > 254" |)"}},
      {"label", {"", 0, {}, R"(expr f="a > 99" |)"}},
      {"fill_holes", {"", 0, {}, R"(expr f="a > 99" |)"}},
      {"measure", {"columns=centroid capacity=256", 0, {}, R"(expr f="a[1]" |)"}},
      {"reconstruct", {"", 0, {1, 80}}},
      {"watershed", {"", 0, {}, R"(seeds = expr f="(a > 250) * a"; in0,seeds |)"}},
      {"distance", {"", 0, {}, R"(expr f="a > 2" |)"}},
      {"modulate", {"hue=30"}},
      {"function", {"kind=polynomial parameters=1,0,0"}},
      {"composite", {"operator=over y=20 x=-9", 1, {30, 50}}},
      {"contrast_stretch", {"low=0.1 high=0.2"}},
      {"motion_blur", {"sigma=2 angle=200"}},
      {"rotational_blur", {"angle=12"}},
      {"local_contrast", {"radius=30"}},
      {"wavelet_denoise", {"threshold=0.2"}},
      {"fft", {"axes=x"}},
      {"ifft", {"axes=x"}},
      {"rfft", {"axes=x"}},
      {"irfft", {"axes=x", 2, {}, "rfft axes=x |"}},
      {"dct", {"axes=x"}},
      {"idct", {"axes=x", 2, {}, "dct axes=x |"}},
      {"dst", {"axes=x type=4"}},
      {"idst", {"axes=x type=4"}},
      {"richardson_lucy", {"iterations=2", 4, {3, 4}}},
  };
  return usages.contains(filter) ? usages.at(filter) : Usage{};
}

}  // namespace

TileDevice tileDevice(bool staged) {
  TileDevice device(testDevice().context(), testDevice().id());
  device.staged = staged;
  device.lanes = 3;
  return device;
}

HostCall inTiles(const TileLengths& lengths, const std::vector<TileDevice>& devices,
                 std::optional<std::int64_t> roundLength) {
  return [=](clfilter::Plan& plan, const std::vector<void*>& inputs, const std::vector<void*>& outputs) {
    const std::shared_ptr<Plan> live = livePlan(plan.get());
    const Graph& graph = live->recipe().graph;
    HostRun run{.recipe = live->recipe(), .devices = devices, .tileLengths = lengths, .roundLength = roundLength};
    for (void* input : inputs) {
      run.inputs.push_back({graph.valueLayout(graph.inputs()[run.inputs.size()]), static_cast<std::byte*>(input)});
    }
    for (void* output : outputs) {
      run.outputs.push_back({graph.outputLayout(run.outputs.size()), static_cast<std::byte*>(output)});
    }
    clf::runOnHost(std::move(run));
  };
}

testing::AssertionResult equalsWhole(const Job& job, const HostCall& call, int inexactStages) {
  const Outcome whole = run(job), tiled = runOnHost(job, call);
  for (std::size_t output = 0; output < whole.outputs.size(); ++output) {
    const reference::Array& right = whole.outputs[output];
    testing::AssertionResult verdict = isAccurate(tiled.outputs[output], {right, absolute(right), inexactStages});
    if (!verdict) return verdict << "\nin output " << output << " of " << job.text();
  }
  return testing::AssertionSuccess();
}

std::vector<FilterTrial> trialOfEveryFilter() {
  Random random;
  const auto input = [&](const reference::Dims& dims) {
    return JobInput{random.array(dims, reference::U8), {reference::U8}};
  };
  std::vector<FilterTrial> trials;
  for (const Filter& filter : catalogue()) {
    const std::string name(filter.name);
    const Usage usage = usageOf(name);
    Job job{fmt::format("{} {} {}", usage.before, name, usage.parameters), {input(reference::Dims({70, 80}, 3, 2))}};
    if (!usage.secondInput.empty()) {
      job.pipeline = "in0,in1 |" + job.pipeline;
      job.inputs.push_back(input(reference::Dims(usage.secondInput)));
    }
    // These compile quickest, and serve many filters with one kernel.
    if (rounds() == 1)
      job.solver =
          "pointwise_general,separable_general,box_general,dense_general,rank_general,"
          "warp_general,backproject_general,project_general,"
          "gather_general,hull_general,reduce_general,histogram_general";
    trials.push_back({std::move(job), usage.inexactStages});
  }
  return trials;
}

}  // namespace clf::test
