// The eigenvalues of a small symmetric matrix at each element, as a formula.
#include <limits>
#include <utility>
#include <vector>

#include "frontend/filter.hpp"
#include "ir/formula.hpp"

namespace clf {
namespace {

/// The upper triangle of a symmetric matrix of 3 by 3.
struct Triangle {
  Formula zz, zy, zx, yy, yx, xx;

  [[nodiscard]] Triangle times(const Formula& factor) const {
    return {zz * factor, zy * factor, zx * factor, yy * factor, yx * factor, xx * factor};
  }
  [[nodiscard]] Formula sumOfSquares() const { return zz * zz + yy * yy + xx * xx + 2 * (zy * zy + zx * zx + yx * yx); }
  [[nodiscard]] Formula determinant() const {
    return zz * (yy * xx - yx * yx) + zy * (2 * zx * yx - zy * xx) - zx * zx * yy;
  }
  /// The product of the matrix minus `first` and the matrix minus `second`, each times the identity.
  [[nodiscard]] Triangle shiftedProduct(const Formula& first, const Formula& second) const {
    const Formula both = first + second;
    return {(zz - first) * (zz - second) + zy * zy + zx * zx,
            zy * (zz + yy - both) + zx * yx,
            zx * (zz + xx - both) + zy * yx,
            (yy - first) * (yy - second) + zy * zy + yx * yx,
            yx * (yy + xx - both) + zy * zx,
            (xx - first) * (xx - second) + zx * zx + yx * yx};
  }
};

/// Of t^3 - 3t = d, for d from 0 to 2. The parabola is right to 1e-3, and each of Halley's steps cubes the error.
Formula largestRoot(const Formula& d, int steps) {
  Formula root = 1.7320508 + d * (0.160694 - 0.01336 * d);
  for (; steps > 0; --steps) {
    const Formula excess = root * (root * root - 3) - d, slope = root * root - 1;
    root = root - excess * slope / (3 * slope * slope - excess * root);
  }
  return root;
}

/// The cubic's roots would lose half their digits where two are close, as they are in a tube. So it gives only the
/// eigenvalue that lies apart, and the gap between the others comes from a sum of squares.
std::vector<Formula> descendingOfThree(const Triangle& matrix, bool isDouble) {
  constexpr double third = 1.0 / 3, negligible = 1e-36;
  const double tiny = isDouble ? std::numeric_limits<double>::min() : std::numeric_limits<float>::min();
  const auto& [zz, zy, zx, yy, yx, xx] = matrix;
  const Formula mean = (zz + yy + xx) * third, u = (zz - yy) * third, v = (yy - xx) * third, w = (xx - zz) * third;
  // Without the mean, and scaled twice: so that no square overflows, and then so that the squares add up to 6.
  const Formula size = abs(u) + abs(v) + abs(zy) + abs(zx) + abs(yx) + tiny;
  const Triangle small = Triangle{u - w, zy, zx, v - u, yx, w - v}.times(1 / size);
  const Formula spread = sqrt(small.sumOfSquares() * (third / 2) + negligible);
  const Triangle unit = small.times(1 / spread);

  const Formula determinant = unit.determinant(), root = largestRoot(abs(determinant), isDouble ? 2 : 1);
  const Formula apart = Formula::apply(Operation::CopySign, {root, determinant}), centre = -0.5 * apart;
  const Formula halfGap = sqrt(unit.shiftedProduct(apart, centre).sumOfSquares() / (6 + 3 * root * root));
  const auto unscaled = [&](const Formula& value) { return mean + value * spread * size; };
  const Formula outer = unscaled(apart), upper = unscaled(centre + halfGap), lower = unscaled(centre - halfGap);
  const Formula isFirst = apart > 0;
  return {select(isFirst, outer, upper), select(isFirst, upper, lower), select(isFirst, lower, outer)};
}

std::vector<Formula> descendingOfTwo(const Formula& yy, const Formula& yx, const Formula& xx) {
  const Formula mean = 0.5 * yy + 0.5 * xx, halfGap = hypot(0.5 * yy - 0.5 * xx, yx);
  return {mean + halfGap, mean - halfGap};
}

/// The largest magnitude is at one end of values that descend.
void sortByMagnitude(std::vector<Formula>& values) {
  for (std::size_t last = values.size() - 1; last > 0; --last) {
    const Formula first = values.front(), other = values[last], swaps = abs(first) > abs(other);
    values.front() = select(swaps, other, first);
    values[last] = select(swaps, first, other);
  }
}

NodeId lowerEigenvalues(const Call& call) {
  if (call.inputs.size() != 3 && call.inputs.size() != 6) {
    reject("it takes the 3 or 6 entries of a matrix's upper triangle, not {} inputs", call.inputs.size());
  }
  std::vector<Formula> in;
  for (const NodeId input : call.inputs) {
    if (const Type type = call.flow[input].type; isComplex(type))
      reject("the entries must be real, not {}", traits(type).name);
    in.emplace_back(call.flow, call.flow.real(input));
  }
  std::vector<Formula> values =
      in.size() == 3 ? descendingOfTwo(in[0], in[1], in[2])
                     : descendingOfThree({in[0], in[1], in[2], in[3], in[4], in[5]}, call.flow.working() == Type::F64);
  if (call.parameters.text("order") == "magnitude") sortByMagnitude(values);
  for (const Formula& further : std::span(values).subspan(1)) call.furtherResults.push_back(further.node());
  return values.front().node();
}

}  // namespace

Filter eigenvaluesFilter() {
  return {.name = "eigenvalues",
          .help =
              "The 2 or 3 eigenvalues of a symmetric matrix at each element, such as a Hessian, as separate results. "
              "The inputs are its upper triangle, row by row: yy,yx,xx or zz,zy,zx,yy,yx,xx.",
          .parameters = {{.name = "order",
                          .form = Form::Word,
                          .help = "descending puts the largest first, and magnitude the one nearest to 0.",
                          .fallback = "descending",
                          .words = {"descending", "magnitude"}}},
          .lower = lowerEigenvalues,
          .minInputs = 3,
          .maxInputs = 6};
}

}  // namespace clf
