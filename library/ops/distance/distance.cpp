#include "ops/distance/distance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <string>

#include "ops/coordinates/bitmap.hpp"
#include "ops/grids.hpp"

namespace clf {
namespace {

constexpr double generalDistanceCost = 20 * passCost, tunedDistanceCost = 3 * passCost;

/// Makes the kernels of kernels/distance/ for one pass.
class DistancePass {
 public:
  /// A work-item takes `span` neighbouring lines at once, if a row has that many.
  DistancePass(const Problem& problem, std::int64_t span)
      : problem_(problem),
        distance_(problem.as<Distance>()),
        lines_(problem.shape()),
        length_(lines_[distance_.along()]) {
    lines_[distance_.along()] = 1;
    const std::int64_t rowLines = lines_[X] * lines_[Channel];
    span_ = distance_.along() == X || rowLines < std::min(span, fewestLinesOfASpan) ? 1 : span;
    spans_ = lines_.elements() / rowLines * divideUp(rowLines, span_);
  }

  /// The kernels of the first pass.
  [[nodiscard]] std::vector<Kernel> throughBits(std::int64_t groupSize) const {
    const std::int64_t words = divideUp(length_, 32);
    const auto addArray = [&](Type type) { return addCells(type, words * lines_.elements()); };
    const Workspace zeros{"zeros", addArray(Type::U32)};

    Kernel pack = overLines("distance_pack", groupSize, words * spans_);
    pack.reads = problem_.node().operands;
    pack.result = addTemporary(problem_, Type::U8, problem_.shape());
    pack.workspaces = {zeros};

    Kernel scan = overLines("distance_scan", groupSize, spans_);
    scan.result = addTemporary(problem_, Type::U8, problem_.shape());
    scan.workspaces = {zeros, {"lastBefore", addArray(Type::I32)}, {"firstAfter", addArray(Type::I32)}};

    Kernel paint = overLines("distance_paint", groupSize, words * spans_);
    paint.fields.push_back({"offsetBits", distance_.axes.back().bits});
    paint.workspaces = scan.workspaces;
    return {pack, scan, paint};
  }

  /// A later pass, by at most so many work-items.
  [[nodiscard]] Kernel throughWorkspace(std::int64_t groupSize, std::int64_t mostItems) const {
    const std::int64_t run = divideUp(spans_, mostItems), items = divideUp(spans_, run);
    Kernel kernel = withCosts(overLines("distance_search", groupSize, items));
    kernel.fields.push_back({"run", run});
    kernel.workspaces = {{"costs", addCells(costType(), items * span_ * length_)},
                         {"nearest", addCells(problem_.node().type, items * span_ * length_)},
                         {"pieces", addCells(Type::I32, 2 * items * length_)}};
    return kernel;
  }

  /// A later pass, with whole lines in local memory.
  [[nodiscard]] Answer throughLocalMemory() const {
    const DeviceFacts& device = problem_.device;
    // Odd lengths keep the chunks of a line, and the lines, in different banks.
    const std::int64_t chunk = problem_.setting("chunk", {31, 15}), pitch = length_ | 1;
    const std::int64_t chunkBytes = chunk * (static_cast<std::int64_t>(traits(costType()).bytes) + 2) + 2;
    const auto room = static_cast<std::int64_t>(std::max(device.localBytes, device.declaredLocalBytes));
    const std::int64_t mostCells =
        std::min<std::int64_t>((room - 256) / chunkBytes * chunk, std::numeric_limits<std::uint16_t>::max());
    if (pitch > mostCells) return Declined{fmt::format("a line of {} elements does not fit local memory", length_)};

    const std::int64_t wanted = problem_.setting("cells", {7680, 3840, 15360});
    const std::int64_t cells = std::min(pitch <= wanted ? wanted : roundUp(pitch, 1024), mostCells);
    const std::int64_t groupSize = fittingGroup(device, tunedGroupSize(problem_));
    const std::int64_t lines = std::min(powerOfTwoWithin(cells / pitch), groupSize);
    Kernel kernel = withCosts(overLines("distance_search_gpu", groupSize, spans_ * (groupSize / lines)));
    kernel.defines.insert(kernel.defines.end(),
                          {{"CELLS", cells}, {"CHUNK", chunk}, {"ALONG_ROWS", distance_.along() == X}});
    kernel.fields.insert(kernel.fields.end(), {{"groupLines", lines}, {"firstStep", powerOfTwoWithin(length_)}});
    return Offer{{kernel}, tunedDistanceCost};
  }

 private:
  static constexpr std::int64_t fewestLinesOfASpan = 32;

  [[nodiscard]] static std::int64_t powerOfTwoWithin(std::int64_t count) {
    return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(count)));
  }

  [[nodiscard]] NodeId addCells(Type type, std::int64_t count) const {
    return addTemporary(problem_, type, {.extents = {1, 1, 1, count, 1}});
  }

  [[nodiscard]] Kernel overLines(std::string_view name, std::int64_t groupSize, std::int64_t items) const {
    return {.name = name,
            .result = problem_.id,
            .groupSize = groupSize,
            .groups = divideUp(items, groupSize),
            .defines = {{"AXIS", distance_.along()}, {"SPAN", span_}},
            .fields = {{"lines", lines_.extents}, {"spans", spans_}}};
  }

  /// Its highest bit stays free, for lines without background.
  [[nodiscard]] Type costType() const {
    double highest = 0;
    for (const Distance::Axis& axis : distance_.axes) {
      highest += static_cast<double>(axis.weight) * distance_.highestCost(axis);
    }
    return highest < 0x1p31 ? Type::U32 : Type::U64;
  }

  [[nodiscard]] Kernel withCosts(Kernel kernel) const {
    constexpr std::array metrics{"EUCLIDEAN", "TAXICAB", "CHESSBOARD"};
    const std::vector<Distance::Axis>& axes = distance_.axes;
    kernel.reads = problem_.node().operands;
    kernel.defines.insert(kernel.defines.end(),
                          {{"METRIC", std::string(metrics.at(static_cast<std::size_t>(distance_.metric)))},
                           {"COST", std::string(costType() == Type::U32 ? "uint" : "ulong")},
                           {"EARLIER_AXES", std::ssize(axes) - 1}});
    kernel.fields.insert(kernel.fields.end(), {{"firstBits", axes[0].bits},
                                               {"secondBits", axes[1].bits},
                                               {"ownBits", axes.back().bits},
                                               {"firstWeight", LongWord{axes[0].weight}},
                                               {"secondWeight", LongWord{axes[1].weight}},
                                               {"ownWeight", LongWord{axes.back().weight}}});
    return kernel;
  }

  const Problem& problem_;
  const Distance& distance_;
  Shape lines_;
  std::int64_t length_, span_ = 1, spans_ = 1;
};

bool readsMask(const Problem& problem) { return problem.as<Distance>().axes.size() == 1; }

}  // namespace

Answer distanceGeneral(const Problem& problem) {
  const DistancePass pass(problem, 1);
  const std::int64_t groupSize = fittingGroup(problem.device, 64);
  if (readsMask(problem)) return Offer{pass.throughBits(groupSize), generalDistanceCost};
  return Offer{{pass.throughWorkspace(groupSize, 4 * groupSize * computeUnits(problem))}, generalDistanceCost};
}

Answer distanceGpu(const Problem& problem) {
  const DistancePass pass(problem, 1);
  if (!readsMask(problem)) return pass.throughLocalMemory();
  return Offer{pass.throughBits(fittingGroup(problem.device, tunedGroupSize(problem))), tunedDistanceCost};
}

Answer distanceCpu(const Problem& problem) {
  // The first pass streams long pieces of rows. A later one keeps its lines in the second-level cache.
  if (readsMask(problem)) return Offer{DistancePass(problem, 1024).throughBits(1), tunedDistanceCost};
  const DistancePass pass(problem, problem.setting("lines", {16, 32, 8}));
  return Offer{{pass.throughWorkspace(1, wantedStrips(problem))}, tunedDistanceCost};
}

}  // namespace clf
