#include <algorithm>
#include <cmath>

#include "ops/resample/axis_map.hpp"
#include "ops/resample/resample.hpp"
#include "ops/solver.hpp"
#include "ops/traits.hpp"

namespace clf {

Answer resampleGeneral(const Problem& problem);
Answer resampleGpu(const Problem& problem);
Answer resampleCpu(const Problem& problem);
Answer resampleMatrixGpu(const Problem& problem);

const std::vector<Solver>& Resample::solvers() {
  static const std::vector<Solver> all{
      {"resample_general", Suits::All, resampleGeneral},
      {"resample_gpu", Suits::Gpu, resampleGpu},
      {"resample_cpu", Suits::Cpu, resampleCpu},
      {"resample_matrix_gpu", Suits::MatrixUnits, resampleMatrixGpu},
  };
  return all;
}

Bounds Resample::bounds(const Site& site, const IndexBox& box) const {
  Bounds bounds = elementwiseBounds(site, box);
  Bounds::Operand& input = bounds.operands.front();
  for (const Dim axis : spatialDims) {
    const AxisMap map(*this, site.operand().shape[axis], site.node.shape[axis]);
    if (map.isIdentity()) continue;
    bounds.placed[axis] = true;
    input.aligned[axis] = false;
    input.box[axis] = {};
    for (const Interval& each : box[axis].intervals())
      input.box[axis].add({map.first(each.begin), map.end(each.end - 1)});
  }
  return bounds;
}

std::vector<Trait> Resample::tuningTraits(const Site& site) const {
  const Shape &from = site.operand().shape, &to = site.node.shape;
  Window window;
  for (const Dim axis : spatialDims) {
    const double scale = std::max(1.0, static_cast<double>(from[axis]) / static_cast<double>(to[axis]));
    if (from[axis] != to[axis] && curve != nullptr) window.size[axis] = std::llround(2 * support * scale);
  }
  return windowTraits(window, {{"results", to.elements()}});
}

Shrunk Resample::shrink(const Site& site, std::int64_t elements) { return halveAxes(site, elements); }

}  // namespace clf
