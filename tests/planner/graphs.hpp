#pragma once

#include <array>
#include <string>

#include "base/device_facts.hpp"
#include "frontend/graph.hpp"

// For tests that plan without the C interface.
namespace clf::test {

[[nodiscard]] constexpr Shape imageShape(std::int64_t height, std::int64_t width, std::int64_t channels = 1) {
  return {.rank = 2, .extents = {1, 1, height, width, channels}};
}

/// One input, and the result in its natural layout.
[[nodiscard]] Graph graphOf(const std::string& pipeline, const Shape& shape, Type input = Type::F32);

/// The test device's facts, lowered to those of a GPU without double precision.
[[nodiscard]] DeviceFacts smallGpu(std::size_t groupSize, std::size_t localBytes);

struct Workload {
  const char* pipeline;
  Type type = Type::F32;
  std::int64_t channels = 1;
  std::int64_t depth = 1;
};

[[nodiscard]] Graph graphOf(const Workload& workload, std::int64_t height, std::int64_t width);

/// Between them they reach every solver that has settings, on a CPU or on a GPU.
inline constexpr std::array workloads{
    Workload{"expr f=\"a * a\""},
    Workload{"grayscale", Type::U8, 3},
    Workload{"expr f=\"255 - a\"", Type::U8},
    Workload{"stencil f=\"a(-1,0) + a(1,0) + a(0,-1) + a(0,1) - 4 * a\""},
    Workload{"stencil f=\"a(-1,0) + a(0,1)\" | stencil f=\"a(1,0) * a(0,-1)\""},
    Workload{"gaussian sigma=2"},
    Workload{"gaussian sigma=1", Type::F32, 1, 40},
    Workload{"gradient_magnitude sigma=0.5", Type::F32, 1, 40},
    Workload{"gaussian sigma=2", Type::U8},
    Workload{"gaussian sigma=8", Type::U8, 4},
    Workload{"gaussian sigma=30 method=direct"},
    Workload{"gaussian sigma=30 method=fft"},
    Workload{"dilate size=15", Type::U8},
    Workload{"maximum size=3", Type::F32, 1, 40},
    Workload{"box size=151"},
    Workload{"convolve weights=1,2,3,-4,5,6,7,8,10 shape=3,3 border=constant fill=-1"},
    Workload{"w = crop start=0 size=19; in0,w | convolve method=direct"},
    Workload{"w = crop start=0 size=19; in0,w | convolve method=fft"},
    Workload{"fft axes=x", Type::C64},
    Workload{"rfft"},
    Workload{"fft", Type::C64, 1, 512},
    Workload{"crop start=0 size=24,20 | fft | expr f=a*kx | ifft"},
    Workload{"median size=3", Type::U8, 3},
    Workload{"median size=5"},
    Workload{"median size=15", Type::U8},
    Workload{"dilate radius=7", Type::U16},
    Workload{"resize scale=0.5", Type::U8, 4},
    Workload{"resize scale=1.3", Type::U16},
    Workload{"rotate angle=30 order=1 reshape=0"},
    Workload{"backproject size=40"},
    Workload{"project count=8"},
    Workload{"reduce op=sum"},
    Workload{"reduce op=max axes=y", Type::I16},
    Workload{"histogram bins=100"},
    Workload{"histogram", Type::U8},
    Workload{"quantile q=0.3", Type::U16},
    Workload{"sort"},
    Workload{"cumsum"},
    Workload{"cumsum axis=x", Type::U8},
    Workload{"coordinates", Type::U8},
    Workload{"label", Type::U8},
    Workload{"measure columns=count capacity=300", Type::U8},
    Workload{"in0,in0 | watershed"},
    Workload{"distance", Type::U8},
    Workload{"threshold", Type::U8},
    Workload{"motion_blur sigma=3 angle=20"},
    Workload{"rotational_blur angle=5"},
    Workload{"despeckle"},
    Workload{"transpose"},
    Workload{"transpose", Type::U8, 3},
};

}  // namespace clf::test
