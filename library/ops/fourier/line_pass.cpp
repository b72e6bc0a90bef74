#include "ops/fourier/line_pass.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numbers>

#include "ops/fourier/lengths.hpp"
#include "ops/fourier/roots.hpp"
#include "ops/traits.hpp"

namespace clf {
namespace {

/// The passes' radices in order. On a round trip the last one also begins the inverse, which has them in reverse.
Factors passRadices(const Problem& problem, const LineSchedule& schedule, const AxisTransform& transform) {
  const std::int64_t left = transform.length / transform.done;
  if (fitsOneKernel(problem, schedule, transform.axis, left)) return {left};
  Factors radices = evenFactors(left, schedule.longest(problem, true));
  for (std::size_t forward = radices.size() - 1; transform.isRoundTrip() && forward > 0; --forward)
    radices.push_back(radices[forward - 1]);
  return radices;
}

bool isPacked(const LineEnd& end) { return end.packing == Packing::Neighbours || end.packing == Packing::Half; }

/// One past the last element that a segment reads or makes.
std::int64_t span(const LinePass& pass, const LineEnd& end) {
  if (end.packing == Packing::Neighbours) return 2 * pass.length;
  if (end.packing == Packing::Segments) return end.step / 2 + pass.length;
  return pass.length + (end.packing == Packing::Half ? 1 : 0);
}

/// As kernels/fourier/fourier_lines.cl names it.
std::string packingCode(Packing packing) {
  switch (packing) {
    case Packing::Complex:
      return "COMPLEX";
    case Packing::Real:
      return "REAL";
    case Packing::Neighbours:
      return "NEIGHBOURS";
    case Packing::Segments:
      return "SEGMENTS";
    case Packing::Half:
      return "HALF";
    case Packing::Hermitian:
      return "HERMITIAN";
  }
  return {};
}

void describeInput(Kernel& kernel, const Dataflow& flow, const LinePass& pass) {
  std::int64_t count = flow[pass.from.node].shape[pass.axis];
  if (pass.from.cosine) count = pass.from.cosine->type == 3 ? pass.points / 2 + 1 : pass.points;
  if (pass.from.chirped) count = std::min(count, pass.points);
  if (pass.from.packing == Packing::Hermitian) count = std::min(count, pass.points / 2 + 1);
  const bool runsOut =
      (pass.segments - 1) * pass.from.step + span(pass, pass.from) > count && !(pass.isFolded && pass.done > 1);
  kernel.defines.insert(kernel.defines.end(), {{"FROM", packingCode(pass.from.packing)},
                                               {"RUNS_OUT", runsOut || pass.from.packing == Packing::Hermitian ? 1 : 0},
                                               {"CHIRP_IN", pass.from.chirped ? 1 : 0}});
  if (pass.drops) addNamedRead(kernel, "LOAD_BOUND", pass.drops->bounds);
  kernel.fields.insert(
      kernel.fields.end(),
      {{"fromStep", pass.from.step}, {"fromCount", count}, {"fromSign", pass.from.conjugated ? -1.0 : 1.0}});
}

void describeOutput(Kernel& kernel, const Dataflow& flow, const LinePass& pass) {
  const std::int64_t made = span(pass, pass.to);
  const bool crops = pass.skip > 0 || pass.to.packing == Packing::Segments || pass.to.step < made ||
                     (!pass.to.cosine && flow[pass.to.node].shape[pass.axis] < pass.segments * made);
  kernel.defines.insert(kernel.defines.end(), {{"TO", packingCode(pass.to.packing)},
                                               {"CROPS", crops ? 1 : 0},
                                               {"SKIPS", pass.skip > 0 ? 1 : 0},
                                               {"CHIRP_OUT", pass.to.chirped ? 1 : 0}});
  kernel.fields.insert(kernel.fields.end(),
                       {{"toStep", pass.to.step},
                        {"skip", pass.skip},
                        {"gain", std::vector{pass.gain, pass.to.conjugated ? -pass.gain : pass.gain}}});
  if (pass.corrects) addNamedRead(kernel, "LOAD_CORRECTION", pass.corrects->corrections);
}

void describeCosines(Kernel& kernel, Dataflow& flow, const LinePass& pass) {
  const Cosine* cosine = pass.formula && pass.formula->cosine ? &*pass.formula->cosine : nullptr;
  for (const auto& [name, end] : {std::pair("COSINE_FROM", &pass.from), std::pair("COSINE_TO", &pass.to)}) {
    if (!end->cosine) continue;
    cosine = &*end->cosine;
    kernel.defines.emplace_back(name, cosine->type);
  }
  if (cosine == nullptr) return;
  kernel.defines.insert(kernel.defines.end(), {{"SINE", cosine->sine ? 1 : 0},
                                               {"HALVED", 2 * pass.points == pass.reals ? 1 : 0},
                                               {"COSINE_FINE_BITS", cosineFineBits(pass.reals)}});
  addNamedRead(kernel, "LOAD_COSINE_ROOT", cosineRootTable(flow, pass.reals, cosine->type));
  const double weight = cosine->orthogonal ? std::numbers::sqrt2 : 1;
  kernel.fields.insert(kernel.fields.end(), {{"reals", pass.reals}, {"endWeights", std::vector{weight, 1 / weight}}});
}

void describeRoundTrip(Kernel& kernel, const Dataflow& flow, const LinePass& pass) {
  kernel.defines.emplace_back("ROUND_TRIP", pass.isRoundTrip() ? 1 : 0);
  if (pass.product) {
    addNamedRead(kernel, "LOAD_SPECTRUM", pass.product->spectrum);
    kernel.fields.insert(kernel.fields.end(), {{"spectrum", flow[pass.product->spectrum].shape.extents},
                                               {"spectrumSign", pass.product->conjugated ? -1.0 : 1.0}});
  }
  if (pass.formula) {
    kernel.formula = pass.formula->nodes;
    kernel.defines.emplace_back("BINS", packingCode(pass.formula->bins));
    kernel.fields.insert(kernel.fields.end(),
                         {{"binGain", pass.formula->gain}, {"width", flow[pass.formula->nodes.given].shape[X]}});
  }
}

bool storesWhereItLoads(const Dataflow& flow, const LinePass& pass) {
  const Node &from = flow[pass.from.node], &to = flow[pass.to.node];
  if (pass.segments > 1 || from.shape != to.shape || mayReadInput(flow, pass.formula, pass.from.node)) return false;
  if (pass.radix == pass.length) return true;
  if (pass.beginsInPlace) return pass.done == 1;
  return pass.done * pass.radix == pass.length && !pass.isRoundTrip() && pass.skip == 0 &&
         to.primitive.is<Temporary>() && pass.to.packing == Packing::Complex && !pass.to.cosine;
}

/// Whether the input is scratch that holds just the transform's values.
bool canOverwriteInput(const Dataflow& flow, const AxisTransform& transform) {
  const Node& input = flow[transform.from.node];
  return transform.segments == 1 && transform.done == 1 && transform.from.packing == Packing::Complex &&
         !transform.from.cosine && input.primitive.is<Temporary>() && input.shape[transform.axis] == transform.length;
}

/// Whether it is the step on the complex side of a folded transform.
bool takesColumns(const LinePass& pass) { return pass.isFolded && pass.beginsInPlace == (pass.done == 1); }

/// Along another axis, an array in scratch may be longer than the one on the other side.
Shape countLines(const Dataflow& flow, const LinePass& pass) {
  Shape lines = flow[pass.to.node].shape;
  for (const Dim dim : allDims) lines[dim] = std::min(lines[dim], flow[pass.from.node].shape[dim]);
  const std::int64_t stride = pass.length / pass.radix;
  lines[pass.axis] = takesColumns(pass) ? stride / 2 + 1 : pass.segments * stride;
  return lines;
}

/// Granlund and Montgomery's division by a product. Counts from 2^30 on have long indices, which are truly divided.
void describeLines(Kernel& kernel, const Shape& lines) {
  PerDim<std::int64_t> inverses{}, shifts{};
  for (const Dim dim : allDims) {
    const auto count = static_cast<std::uint64_t>(std::min<std::int64_t>(lines[dim], 1 << 30));
    shifts[dim] = static_cast<std::int64_t>(std::bit_width(count - 1));
    inverses[dim] = divideUp(std::int64_t{1} << (31 + shifts[dim]), static_cast<std::int64_t>(count));
  }
  kernel.fields.insert(
      kernel.fields.end(),
      {{"lines", lines.elements()}, {"lineCounts", lines.extents}, {"inverses", inverses}, {"shifts", shifts}});
}

Kernel lineKernel(Dataflow& flow, const LineSchedule& schedule, const LinePass& pass) {
  Kernel kernel{.name = schedule.kernel, .reads = {pass.from.node}, .result = pass.to.node};
  const bool packsWithChirp = pass.from.chirped && isPacked(pass.from);
  const std::int64_t points = packsWithChirp ? pass.points / 2 : pass.points;
  kernel.defines = {{"AXIS", pass.axis},
                    {"WHOLE", pass.radix == pass.length ? 1 : 0},
                    {"PACKED_VALUES", packsWithChirp ? std::to_string(points) : "RADIX"}};
  kernel.fields = {{"length", pass.length},
                   {"done", pass.done},
                   {"stride", pass.length / pass.radix},
                   {"points", points},
                   {"fineBits", fineBits(pass.length)}};
  kernel.storesWhereItLoads = storesWhereItLoads(flow, pass);
  if (pass.beginsInPlace) kernel.defines.emplace_back(pass.done == 1 ? "STORES_IN_PLACE" : "LOADS_IN_ORDER", 1);
  if (pass.isFolded) {
    kernel.defines.emplace_back("FOLD", fmt::format("{}_{}", pass.beginsInPlace ? "INVERSE" : "FORWARD",
                                                    takesColumns(pass) ? "COLUMNS" : "ROWS"));
  }
  describeLines(kernel, pass.lines);
  describeInput(kernel, flow, pass);
  describeOutput(kernel, flow, pass);
  describeCosines(kernel, flow, pass);
  if (pass.done > 1) addNamedRead(kernel, "LOAD_SPLIT_ROOT", splitRootTable(flow, pass.length));
  if (pass.from.chirped || pass.to.chirped) addNamedRead(kernel, "LOAD_CHIRP", chirpTable(flow, points));
  if (pass.from.packing == Packing::Half || pass.to.packing == Packing::Half ||
      (pass.formula && pass.formula->bins == Packing::Half)) {
    const std::int64_t values = packsWithChirp ? points : pass.length;
    addNamedRead(kernel, "LOAD_HALF_ROOT", rootTable(flow, 2 * values, values + 1));
  }
  describeRoundTrip(kernel, flow, pass);
  if (const auto arrays = pass.drops ? pass.drops : pass.corrects) {
    defineOutlierFlags(kernel);
    kernel.workspaces.push_back({"flags", arrays->flags});
  }
  return kernel;
}

}  // namespace

bool liesAcross(const Shape& shape, Dim axis) {
  return std::any_of(shape.extents.begin() + axis + 1, shape.extents.end(),
                     [](std::int64_t extent) { return extent > 1; });
}

bool mayReadInput(const Dataflow& flow, const std::optional<BinFormula>& formula, NodeId input) {
  return formula && !flow[input].primitive.is<Temporary>() && countArrays(flow, formula->nodes.result) > 1;
}

bool fitsOneKernel(const Problem& problem, const LineSchedule& schedule, Dim axis, std::int64_t length) {
  return length <= schedule.longest(problem, liesAcross(problem.shape(), axis));
}

bool hasButterflies(const Problem& problem, const LineSchedule& schedule, Dim axis, std::int64_t length) {
  return isSmooth(length, schedule.largestPrime(problem, length, liesAcross(problem.shape(), axis)));
}

bool packsNeighbours(const Problem& problem, const LineSchedule& schedule, Dim axis, std::int64_t reals) {
  return schedule.packsReals && reals % 2 == 0 && hasButterflies(problem, schedule, axis, reals / 2) &&
         fitsOneKernel(problem, schedule, axis, reals / 2);
}

std::int64_t alignedPitch(const Problem& problem, Dim axis, std::int64_t elements) {
  return axis == X && elements > 32 ? roundUp(elements, problem.setting("pitch_step", {8, 4, 16})) : elements;
}

void defineOutlierFlags(Kernel& kernel) {
  kernel.defines.insert(
      kernel.defines.end(),
      {{"ANY_OUTLIERS", anyOutliers}, {"MANY_OUTLIERS", manyOutliers}, {"OUTLIER_COUNT", outlierCount}});
}

void addNamedRead(Kernel& kernel, std::string_view name, NodeId node) {
  kernel.defines.emplace_back(name, fmt::format("load{}", kernel.reads.size()));
  kernel.reads.push_back(node);
}

std::int64_t foldedExtent(const Problem& problem, const LineSchedule& schedule, const AxisTransform& transform) {
  const bool isHalved = transform.from.packing == Packing::Hermitian ||
                        (transform.from.packing == Packing::Real && transform.to.step == transform.length / 2 + 1);
  if (!isHalved || transform.isRoundTrip() || !hasButterflies(problem, schedule, transform.axis, transform.length))
    return 0;
  const Factors radices = passRadices(problem, schedule, transform);
  return radices.size() == 2 ? alignedPitch(problem, transform.axis, transform.length / 2 + radices.front()) : 0;
}

void addTransform(Offer& offer, const Problem& problem, const LineSchedule& schedule, const AxisTransform& transform) {
  Dataflow& flow = problem.flow;
  const Factors radices = passRadices(problem, schedule, transform);
  const std::int64_t folded = foldedExtent(problem, schedule, transform);
  const bool across = liesAcross(problem.shape(), transform.axis);
  // One of two steps must move its lines. If that is the second, the result needs no further array of scratch.
  const bool keepsScratch =
      radices.size() == 2 && transform.to.node == problem.id && across && canOverwriteInput(flow, transform);
  Shape between = flow[keepsScratch ? transform.from.node : transform.to.node].shape;
  between[transform.axis] = folded > 0 ? folded : transform.segments * transform.length;
  LineEnd from = transform.from;
  std::int64_t done = transform.done;
  for (std::size_t index = 0; index < radices.size(); ++index) {
    LinePass pass{transform, radices[index]};
    pass.done = done;
    pass.from = from;
    pass.isFolded = folded > 0;
    pass.beginsInPlace = keepsScratch || (pass.isFolded && transform.from.packing == Packing::Hermitian);
    pass.backwards = goesBackwards(offer);
    if (index > 0) pass.drops.reset();
    if (index != radices.size() / 2) {
      pass.product.reset();
      pass.formula.reset();
    }
    if (index + 1 < radices.size()) {
      from = pass.to = {addTemporary(problem, flow.workingComplex(), between), Packing::Complex, transform.length};
      pass.skip = 0;
      pass.gain = 1;
      pass.corrects.reset();
    }
    done = pass.isRoundTrip() ? pass.radix : done * pass.radix;
    pass.lines = countLines(flow, pass);
    pass.loadsAcross = across || (pass.radix < pass.length && !(pass.beginsInPlace && index == 1));
    pass.storesAcross = across || done > pass.radix || pass.beginsInPlace;

    Kernel kernel = lineKernel(flow, schedule, pass);
    offer.cost += schedule.complete(kernel, problem, pass) * static_cast<double>(pass.lines.elements() * pass.radix) /
                  static_cast<double>(problem.shape().elements());
    offer.kernels.push_back(std::move(kernel));
  }
}

}  // namespace clf
