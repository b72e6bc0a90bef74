// Every schedule of a warp against the reference, on random layouts and under Oclgrind.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "geometry/geometry_solvers.hpp"
#include "geometry/splines.hpp"
#include "ops/trials.hpp"
#include "support/accuracy.hpp"
#include "support/oclgrind.hpp"

namespace clf::test {
namespace {

using reference::Array;
using reference::Dims;
using reference::Spline;

enum class Given { Parameter, MatrixInput, Coordinates, Displacements };

/// What a warp's kernel depends on.
struct WarpVariant {
  Spline spline;
  std::size_t rank = 2;
  Given given = Given::Parameter;
  std::int64_t channels = 1;
  reference::Type type = reference::F32;
  bool packedRows = true;
};

/// Its entries fit a float. Most keep the result near the input, and some shrink it so far that no box fits.
std::vector<double> randomMatrix(const Dims& from, const Dims& to, const Spline& spline, Random& random) {
  const double scale = random.pick({0.3, 0.8, 0.8, 1.2, 9.0});
  std::vector<double> matrix;
  for (const std::size_t row : spline.dims) {
    double offset = static_cast<double>(from.lengths[row]) * random.real(0.2, 0.8);
    for (const std::size_t column : spline.dims) {
      matrix.push_back(static_cast<float>(random.real(-scale, scale)));
      offset -= matrix.back() * static_cast<double>(to.lengths[column]) / 2;
    }
    matrix.push_back(static_cast<float>(offset));
  }
  return matrix;
}

Trial drawWarp(const WarpVariant& variant, const std::string& solver, std::int64_t longest, Random& random) {
  const Spline& spline = variant.spline;
  const std::int64_t axes = std::ssize(spline.dims), batch = random.integer(1, 2);
  // Shorter axes would fold the prefilter, and so need kernels of their own.
  const std::int64_t shortest = spline.prefilter && spline.order > 1 && rounds() == 1 ? longest / 2 : 2;
  std::vector<std::int64_t> lengths(variant.rank), sizes;
  for (std::int64_t& length : lengths) length = random.integer(shortest, longest);
  const Dims from(lengths, variant.channels, batch);
  Dims to = from;
  for (const std::size_t dim : spline.dims) {
    if (variant.given != Given::Displacements) to.lengths[dim] = random.integer(2, longest);
    sizes.push_back(to.lengths[dim]);
  }
  const Array input = random.array(from, variant.type);
  std::vector<std::vector<double>> matrices{randomMatrix(from, to, spline, random)};
  matrices.push_back(variant.given == Given::Parameter ? matrices.front() : randomMatrix(from, to, spline, random));
  reference::CoordinateMap map = [&](const reference::Index& index) {
    return reference::affineMap(matrices[static_cast<std::size_t>(index[0])], spline.dims)(index);
  };
  Job job{"", {{input, random.storage(variant.type, variant.packedRows)}}, {{}}, solver + ",separable_general"};
  if (variant.given == Given::Parameter) {
    job.pipeline =
        fmt::format("affine matrix={} size={} {}", commaList(matrices.front()), commaList(sizes), spline.text());
  } else if (variant.given == Given::MatrixInput) {
    job.pipeline = fmt::format("in0,in1 | affine size={} {}", commaList(sizes), spline.text());
    job.inputs.push_back({tabulate(Dims({axes, axes + 1}, 1, batch), [&](const reference::Index& at) {
      return matrices[static_cast<std::size_t>(at[0])][static_cast<std::size_t>(at[2] * (axes + 1) + at[3])];
    })});
  } else {
    const bool isRelative = variant.given == Given::Displacements;
    job.pipeline = fmt::format("in0,in1 | remap relative={:d} {}", isRelative, spline.text());
    Array coordinates = tabulate(Dims(to.axes(), axes, batch), [&](const reference::Index& at) -> double {
      return static_cast<float>(map(at)[static_cast<std::size_t>(at[4])] + random.real(-1, 1));
    });
    for (const double wild : {std::nan(""), HUGE_VAL, -0x1p100, 0x1p31, -0x1p28})
      coordinates.values[static_cast<std::size_t>(random.integer(0, std::ssize(coordinates.values) - 1))] = wild;
    job.inputs.push_back({coordinates, random.storage(reference::F32, true)});
    map = [&spline, coordinates, isRelative](reference::Index at) {
      std::vector<double> point;
      for (const std::size_t dim : spline.dims) {
        at[4] = std::ssize(point);
        point.push_back(coordinates[at] + static_cast<double>(isRelative ? at[dim] : 0));
      }
      return point;
    };
  }
  return {job, reference::warped(input, spline, to, map)};
}

WarpVariant randomWarpVariant(const std::string& solver, Random& random) {
  const bool needsBox = solver == "warp_local_gpu";
  WarpVariant variant{
      .spline = {static_cast<int>(random.integer(needsBox ? 1 : 0, 5)),
                 random.pick({"cutoff", "constant", "wrap_overlap", "wrap", "nearest", "reflect", "mirror"}), 7,
                 random.oneIn(3)},
      .rank = static_cast<std::size_t>(random.integer(1, 3)),
      .given = static_cast<Given>(random.integer(0, needsBox ? 1 : 3)),
      .channels = random.pick({1, 1, 2, 3, 5}),
      .type = random.pick({reference::U8, reference::I16, reference::F16, reference::F32, reference::F64}),
      .packedRows = random.oneIn(2)};
  if (variant.type == reference::F64 && !testDevice().hasDouble()) variant.type = reference::F32;
  while (variant.spline.dims.empty()) {
    for (std::size_t dim = 4 - variant.rank; dim < 4; ++dim) {
      if (!random.oneIn(4)) variant.spline.dims.push_back(dim);
    }
  }
  return variant;
}

/// Between them the solvers meet every way to give coordinates, and most borders.
std::vector<WarpVariant> warpVariantsOf(const std::string& solver) {
  if (solver == "warp_general") return {{{5, "wrap_overlap", 7, false, {1, 3}}, 3, Given::Coordinates}};
  if (solver == "warp_gpu") {
    return {{{1, "reflect", 7, true, {2, 3}}, 2, Given::Displacements, 5, reference::U8, false},
            {{1, "cutoff", 7, true, {1, 2, 3}}, 3}};
  }
  return {{{3, "cutoff", 7, true, {2, 3}}, 2, Given::Parameter, solver == "warp_cpu" ? 3 : 1},
          {{1, "constant", 7, true, {1, 2, 3}}, 3, Given::MatrixInput, 1, reference::I16}};
}

class WarpSolver : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, WarpSolver, testing::ValuesIn(warpSolvers), solverName);

TEST_P(WarpSolver, MatchesTheReferenceOnRandomLayouts) {
  Random random(std::string_view(GetParam()).size());
  std::vector<WarpVariant> variants = warpVariantsOf(GetParam());
  for (int more = 0; more < 8 * (rounds() - 1); ++more) variants.push_back(randomWarpVariant(GetParam(), random));
  for (const WarpVariant& variant : variants) {
    for (int repeat = 0; repeat < 4; ++repeat) {
      // The last has room for tiles that meet no edge.
      const int longest = std::array{200, 72, 18}.at(variant.rank - 1) * (repeat == 3 ? 3 : 1);
      const Trial trial = drawWarp(variant, GetParam(), longest, random);
      ASSERT_TRUE(gives(trial.job, {trial.expected}));
    }
  }
}

using OclgrindWarp = Oclgrind;
INSTANTIATE_TEST_SUITE_P(, OclgrindWarp, testing::ValuesIn(warpSolvers), solverName);

TEST_P(OclgrindWarp, FindsNoFault) {
  if (!isChild()) return expectCleanChild("warp");
  Random random;
  std::vector<WarpVariant> variants = warpVariantsOf(GetParam());
  variants.resize(rounds() == 1 ? 1 : variants.size());
  for (WarpVariant& variant : variants) {
    variant.spline.prefilter = false;
    for (int repeat = 0; repeat < rounds(); ++repeat) {
      Trial trial = drawWarp(variant, GetParam(), variant.rank == 3 ? 5 : 12, random);
      for (JobInput& input : trial.job.inputs) input.storage.guarded = false;
      EXPECT_TRUE(gives(trial.job, {trial.expected}));
    }
  }
}

}  // namespace
}  // namespace clf::test
