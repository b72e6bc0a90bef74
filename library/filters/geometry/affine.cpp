// The warps by a matrix.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "filters/axes.hpp"
#include "filters/geometry/warping.hpp"
#include "ir/formula.hpp"

namespace clf {
namespace {

using MatrixRows = std::vector<Numbers>;

MatrixRows diagonalMatrix(const Numbers& factors, const Numbers& offsets) {
  MatrixRows rows(offsets.size(), Numbers(offsets.size() + 1));
  for (std::size_t k = 0; k < rows.size(); ++k) {
    rows[k][k] = factors[k];
    rows[k].back() = offsets[k];
  }
  return rows;
}

ParameterSpec resultSizeParameter(std::string_view help) {
  return {.name = "size",
          .form = Form::PerAxis,
          .help = help,
          .integer = true,
          .lowest = 1,
          .highest = static_cast<double>(Warp::longestAxis)};
}

/// The input's shape with other lengths along these axes.
Shape withLengths(const Call& call, const std::vector<Dim>& axes, const Numbers& lengths) {
  Shape shape = call.shape();
  for (std::size_t k = 0; k < axes.size(); ++k) {
    if (lengths[k] < 1 || lengths[k] > static_cast<double>(Warp::longestAxis)) {
      reject("the result would be {} long in {}; it must be from 1 to {}", lengths[k], dimName(axes[k]),
             Warp::longestAxis);
    }
    shape[axes[k]] = static_cast<std::int64_t>(lengths[k]);
  }
  return shape;
}

/// Whether the parameter is given. If not, the second input must stand for it.
bool isParameterRatherThanInput(const Call& call, std::string_view name) {
  if (call.parameters.has(name) == (call.inputs.size() > 1))
    reject("give the {} either as a parameter or as a second input", name);
  return call.parameters.has(name);
}

/// The result has the batch of the matrices, and their planes if z is not warped.
NodeId warpByInput(const Call& call, Warp warp, Shape shape, NodeId matrices) {
  Shape each = call.flow[matrices].shape;
  const bool warpsZ = warp.ends[Z] != Warp::Ends::Unwarped;
  if (each[Channel] > 1 || (warpsZ && each[Z] > 1)) {
    reject("the second input ({}) must have one channel{}", call.flow[call.inputs[1]].shape.text(),
           warpsZ ? ", and one plane since z is among the axes" : "");
  }
  shape = broadcast(shape, {each[Z] > 1 ? 3 : 1, {each[Batch], each[Z], 1, 1, 1}});
  each[Batch] = shape[Batch];
  if (!warpsZ) each[Z] = shape[Z];
  each.rank = 3;
  warp.mapping = Warp::Mapping::InputMatrix;
  return warpInput(call, warp, shape, {call.flow.broadcastTo(matrices, each)});
}

void refuseSecondOffset(const Call& call) {
  if (call.parameters.has("offset")) reject("the matrix has the offset as its last column; leave out offset");
}

MatrixRows readMatrix(const Call& call, std::size_t axes) {
  const Numbers& given = call.parameters.numbers("matrix");
  const Numbers offsets = readForEachAxis(call, "offset", axes);
  if (given.size() == axes) return diagonalMatrix(given, offsets);
  const std::size_t width = given.size() == axes * axes ? axes : axes + 1;
  if (given.size() != axes * width && given.size() != width * width) {
    reject("for {0} axes, matrix takes {0} numbers for a diagonal, or {0}x{0}, {0}x{1} or {1}x{1}, not {2}", axes,
           axes + 1, given.size());
  }
  if (width > axes) refuseSecondOffset(call);
  for (std::size_t k = axes * width; k < given.size(); ++k) {
    if (given[k] != (k + 1 == given.size() ? 1 : 0)) reject("the last row of the matrix must be zeros and then 1");
  }
  MatrixRows rows;
  for (std::size_t k = 0; k < axes; ++k) {
    const auto row = std::span(given).subspan(k * width, width);
    rows.emplace_back(row.begin(), row.end()).resize(axes + 1, offsets[k]);
  }
  return rows;
}

/// With the offset as their last column.
NodeId inputMatrices(const Call& call, std::int64_t axes) {
  Dataflow& flow = call.flow;
  const NodeId given = flow.real(call.inputs[1]);
  Shape shape = flow[given].shape;
  if (shape[Y] < axes || shape[Y] > shape[X] || shape[X] > axes + 1) {
    reject("for {0} axes, the matrix must be {0}x{0}, {0}x{1} or {1}x{1}, not ({2})", axes, axes + 1, shape.text());
  }
  if (shape[X] > axes) {
    refuseSecondOffset(call);
    return given;
  }
  const NodeId offsets =
      flow.table(readForEachAxis(call, "offset", static_cast<std::size_t>(axes)), {2, {1, 1, axes, 1, 1}});
  shape[X] = 1;
  const NodeId column = flow.broadcastTo(offsets, shape);
  shape[X] = axes + 1;
  return flow.add(Concatenate{X}, {given, column}, flow.working(), shape);
}

NodeId lowerAffine(const Call& call) {
  const std::vector<Dim> axes = readWarpedAxes(call);
  Warp warp = readSpline(call, axes);
  const Shape shape =
      call.parameters.has("size") ? withLengths(call, axes, readForEachAxis(call, "size", axes.size())) : call.shape();
  if (!isParameterRatherThanInput(call, "matrix"))
    return warpByInput(call, warp, shape, inputMatrices(call, std::ssize(axes)));
  warp.matrix = readMatrix(call, axes.size());
  return warpInput(call, warp, shape);
}

/// For each list of shifts along x, the matrix that makes them.
NodeId shiftingMatrices(const Call& call, std::int64_t axes) {
  Dataflow& flow = call.flow;
  const NodeId given = flow.real(call.inputs[1]);
  Shape shape = flow[given].shape;
  if (shape[Y] > 1 || shape[X] != axes) {
    reject("the second input ({}) must be one row with a shift for each of the {} axes", shape.text(), axes);
  }
  shape.rank = 3;
  std::swap(shape[Y], shape[X]);
  const Formula shifts(flow, flow.add(Reshape{}, {given}, flow.working(), shape));
  const Shape matrix{2, {1, 1, axes, axes + 1, 1}};
  const Formula row(flow, flow.coordinate(Y, matrix)), column(flow, flow.coordinate(X, matrix));
  return select(column == static_cast<double>(axes), -shifts, row == column).node();
}

NodeId lowerShift(const Call& call) {
  const std::vector<Dim> axes = readWarpedAxes(call);
  Warp warp = readSpline(call, axes);
  if (!isParameterRatherThanInput(call, "shift"))
    return warpByInput(call, warp, call.shape(), shiftingMatrices(call, std::ssize(axes)));
  Numbers offsets = readForEachAxis(call, "shift", axes.size());
  for (double& offset : offsets) offset = -offset;
  warp.matrix = diagonalMatrix(Numbers(axes.size(), 1), offsets);
  return warpInput(call, warp, call.shape());
}

Shape zoomedShape(const Call& call, const std::vector<Dim>& axes) {
  const bool bySize = call.parameters.has("size");
  const bool byInput = call.inputs.size() > 1;
  if (byInput ? bySize || call.parameters.has("zoom") : bySize == call.parameters.has("zoom"))
    reject("give either zoom or size, as in zoom=1.5 or size=480,640, or a second input of that size");
  Numbers lengths;
  if (byInput) {
    for (const Dim axis : axes) lengths.push_back(static_cast<double>(call.flow[call.inputs[1]].shape[axis]));
    return withLengths(call, axes, lengths);
  }
  lengths = readForEachAxis(call, bySize ? "size" : "zoom", axes.size());
  for (std::size_t k = 0; k < axes.size() && !bySize; ++k) {
    // Halves go to the even length, as in Python.
    const double exact = lengths[k] * static_cast<double>(call.shape()[axes[k]]);
    lengths[k] = exact - std::remainder(exact, 1.0);
  }
  return withLengths(call, axes, lengths);
}

NodeId lowerZoom(const Call& call) {
  const std::vector<Dim> axes = readWarpedAxes(call);
  Warp warp = readSpline(call, axes);
  const Shape shape = zoomedShape(call, axes);
  const bool alignsEdges = call.parameters.number("grid_mode") != 0;
  Numbers factors;
  for (const Dim axis : axes) {
    const std::int64_t from = call.shape()[axis] - (alignsEdges ? 0 : 1), to = shape[axis] - (alignsEdges ? 0 : 1);
    factors.push_back(to == 0 ? 1 : static_cast<double>(from) / static_cast<double>(to));
    // Only rounding could take the last output past the end.
    if (!alignsEdges) warp.ends[axis] = Warp::Ends::Open;
  }
  warp.pivot = alignsEdges ? 0.5 : 0;
  warp.matrix = diagonalMatrix(factors, Numbers(axes.size(), -warp.pivot));
  return warpInput(call, warp, shape);
}

/// Exact at right angles.
double sineOfDegrees(double degrees, int furtherQuarters = 0) {
  int quarters = 0;
  const double radians = std::remquo(std::fmod(degrees, 360), 90, &quarters) * (std::numbers::pi / 180);
  const std::array sines{std::sin(radians), std::cos(radians), -std::sin(radians), -std::cos(radians)};
  return sines.at(static_cast<std::size_t>(floorMod(quarters + furtherQuarters, 4)));
}

NodeId lowerRotate(const Call& call) {
  if (call.shape().rank < 2) reject("the input ({}) has no plane to turn", call.shape().text());
  const std::vector<Dim> axes = call.parameters.has("axes") ? readWarpedAxes(call) : std::vector{Y, X};
  if (axes.size() != 2) reject("axes must name the 2 axes of a plane, not {}", axes.size());
  const double angle = call.parameters.number("angle"), sine = sineOfDegrees(angle), cosine = sineOfDegrees(angle, 1);
  Warp warp = readSpline(call, axes);
  warp.matrix = {{cosine, sine}, {-sine, cosine}};

  const Numbers from{static_cast<double>(call.shape()[axes[0]]), static_cast<double>(call.shape()[axes[1]])};
  Numbers to = from;
  for (std::size_t k = 0; k < 2 && call.parameters.number("reshape") != 0; ++k)
    to[k] = std::floor(std::abs(warp.matrix[k][0]) * from[0] + std::abs(warp.matrix[k][1]) * from[1] + 0.5);
  for (std::size_t k = 0; k < 2; ++k) {
    Numbers& row = warp.matrix[k];
    row.push_back((from[k] - 1) / 2 - (row[0] * ((to[0] - 1) / 2) + row[1] * ((to[1] - 1) / 2)));
  }
  return warpInput(call, warp, withLengths(call, axes, to));
}

}  // namespace

Filter affineFilter() {
  return {.name = "affine",
          .help =
              "Gives each output the input's spline at matrix * index + offset, as scipy.ndimage.affine_transform "
              "does. A second input may stand for the matrix, with one for each batch entry. Order 0 is exact in the "
              "input's type; the others weight colour by alpha.",
          .parameters = warpParameters({{.name = "matrix",
                                         .form = Form::List,
                                         .help = "Row by row. For n axes it is a diagonal of n, or n x n, or has the "
                                                 "offset as a further column, or is homogeneous."},
                                        {.name = "offset",
                                         .form = Form::PerAxis,
                                         .help = "Where the first output comes from.",
                                         .fallback = Numbers{0}},
                                        resultSizeParameter("The result's length. Without it: the input's."),
                                        warpedAxesParameter()}),
          .lower = lowerAffine,
          .maxInputs = 2};
}

Filter shiftFilter() {
  return {.name = "shift",
          .help =
              "Moves the array by any fraction of an element, as scipy.ndimage.shift does. A second input may stand "
              "for the shift, with a row for each batch entry. It interpolates as affine does.",
          .parameters = warpParameters(
              {{.name = "shift", .form = Form::PerAxis, .help = "How far the elements move towards higher indices."},
               warpedAxesParameter()}),
          .lower = lowerShift,
          .maxInputs = 2};
}

Filter zoomFilter() {
  return {
      .name = "zoom",
      .help =
          "Stretches each axis to a new length, as scipy.ndimage.zoom does. It interpolates as affine does, so "
          "unlike resize it does not smooth what it shrinks. A second input may lend its lengths as the size.",
      .parameters = warpParameters(
          {{.name = "zoom", .form = Form::PerAxis, .help = "A factor for the length, which is rounded.", .lowest = 0},
           resultSizeParameter("In place of zoom: the new length."),
           switchParameter("grid_mode",
                           "0 fixes the centres of the first and last elements. 1 fixes the array's outer edges, "
                           "and then wants another border than cutoff.",
                           0),
           warpedAxesParameter()}),
      .lower = lowerZoom,
      .maxInputs = 2};
}

Filter rotateFilter() {
  return {.name = "rotate",
          .help = "Turns each plane about its centre, as scipy.ndimage.rotate does. It interpolates as affine does.",
          .parameters = warpParameters(
              {{.name = "angle", .help = "In degrees, anticlockwise where the first row is on top.", .required = true},
               switchParameter("reshape", "1 makes the result large enough to hold the input. 0 keeps its shape.", 1),
               axesParameter("The plane: yx, zx or zy. Without it: yx.")}),
          .lower = lowerRotate};
}

}  // namespace clf
