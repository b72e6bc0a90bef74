#include "ops/reduce/reduce.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>
#include <utility>

#include "base/error.hpp"
#include "codegen/type_code.hpp"
#include "ops/reduce/item_groups.hpp"

namespace clf {
namespace {

constexpr std::int64_t anyNumber = std::numeric_limits<std::int64_t>::max();

/// As kernels/reduce/accumulator.cl names it, and how it combines elements.
std::pair<std::string, std::string> statisticCode(Statistic statistic) {
  switch (statistic) {
    case Statistic::Sum:
      return {"STATISTIC_SUM", "COMBINE_SUM"};
    case Statistic::Mean:
      return {"STATISTIC_MEAN", "COMBINE_SUM"};
    case Statistic::Min:
      return {"STATISTIC_EXTREME", "COMBINE_MIN"};
    case Statistic::Max:
      return {"STATISTIC_EXTREME", "COMBINE_MAX"};
    case Statistic::Deviation:
      return {"STATISTIC_DEVIATION", "COMBINE_SUM"};
  }
  return {};
}

double neutralOf(Statistic statistic) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  return statistic == Statistic::Sum ? 0 : statistic == Statistic::Min ? infinity : -infinity;
}

/// Whether the elements of a row compete as the keys of argmin do, which a routine puts together from two halves.
bool seeksLeastKey(const Problem& problem) {
  const Reduce& reduce = problem.as<Reduce>();
  const Node& keys = problem.site().operand();
  return reduce.statistic == Statistic::Min && reduce.axes[X] && keys.shape[Channel] == 1 &&
         keys.primitive.is<Routine>() && (keys.type == Type::I64 || keys.type == Type::I128);
}

/// Makes the kernels of one problem, which must agree on the accumulator of kernels/reduce/accumulator.cl.
class Accumulators {
 public:
  explicit Accumulators(const Problem& problem) : problem_(problem), reduce_(problem.as<Reduce>()) {}

  [[nodiscard]] ItemGroups itemGroups() const { return {problem_, reduce_}; }

  /// Over the operand. If `first` splits it, the second pass takes the parts with the item groups that `form` arranges.
  template <typename Form>
  [[nodiscard]] std::vector<Kernel> passes(const ItemGroups& first, Kernel kernel, std::string_view mergerName,
                                           Form form) const {
    kernel.reads = problem_.node().operands;
    if (first.parts() == first.results()) return {complete(std::move(kernel), Parts::None)};

    ItemGroups second(first.parts(), reduce_.axes);
    form(second);
    std::vector kernels{complete(std::move(kernel), Parts::Writes),
                        complete(second.kernel(mergerName, 4), Parts::Reads)};
    kernels.front().result = addTemporary(problem_, problem_.node().type, first.parts());
    const NodeId parts = addWords(problem_, first.parts().elements() * bytes() / 4);
    for (Kernel& pass : kernels) {
      pass.workspaces = {{"parts", parts}};
      pass.fields.push_back({"partStrides", denseStrides(first.parts())});
    }
    return kernels;
  }

 private:
  enum class Parts { None, Writes, Reads };

  [[nodiscard]] std::int64_t bytes() const {
    return accumulatorBytes(isLongInteger(problem_.node().type) ? Type::F64 : problem_.flow.working());
  }

  [[nodiscard]] Kernel complete(Kernel kernel, Parts parts) const {
    const bool longCount = itemGroups().depth() > std::numeric_limits<std::uint32_t>::max();
    const auto [statistic, combine] = statisticCode(reduce_.statistic);
    const Type type = problem_.node().type;
    kernel.result = problem_.id;
    if (isInteger(type))
      kernel.defines.emplace_back("INTEGER_NEUTRAL", literalCode(type, neutralOf(reduce_.statistic)));
    if (type == Type::I128) kernel.defines.emplace_back("IN_128_BITS", 1);
    if (reduce_.riddenElements > 0)
      kernel.fields.push_back({"riddenElements", static_cast<double>(reduce_.riddenElements)});
    kernel.defines.insert(kernel.defines.end(), {{"STATISTIC", statistic},
                                                 {"COMBINE", combine},
                                                 {"SAMPLE", isInteger(type) ? "Result" : "Work"},
                                                 {"ACCUMULATOR_BYTES", bytes()},
                                                 {"IS_COMPLEX", isComplex(type)},
                                                 {"SKIPS_NAN", reduce_.skipsNan},
                                                 {"COUNT_TYPE", longCount ? "ulong" : "uint"},
                                                 {"READS_RIDERS", reduce_.riddenElements > 0},
                                                 {"WRITES_PARTS", parts == Parts::Writes},
                                                 {"READS_PARTS", parts == Parts::Reads}});
    return kernel;
  }

  const Problem& problem_;
  const Reduce& reduce_;
};

}  // namespace

Answer reduceGeneral(const Problem& problem) {
  const Accumulators accumulators(problem);
  ItemGroups itemGroups = accumulators.itemGroups();
  itemGroups.formSingles(problem.device);
  return Offer{accumulators.passes(itemGroups, itemGroups.kernel("reduce_general", 4), "", [](ItemGroups&) {}),
               4 * passCost};
}

Answer reduceGpu(const Problem& problem) {
  const Accumulators accumulators(problem);
  // The parts are few, so the second pass is quickest with as many loads at once as possible.
  const auto form = [&](ItemGroups& second) { second.formForGpu(problem, anyNumber, 2); };
  ItemGroups itemGroups = accumulators.itemGroups();
  itemGroups.formForGpu(problem, anyNumber);
  itemGroups.split(problem.setting("groups_per_unit", {2, 4, 8, 16, 32}) * computeUnits(problem), 32);
  return Offer{accumulators.passes(itemGroups, itemGroups.kernel("reduce_gpu", problem.setting("run", {16, 32, 64})),
                                   "reduce_gpu", form),
               passCost};
}

Answer reduceCpu(const Problem& problem) {
  if (problem.as<Reduce>().riddenElements > 0) return Declined{"its lanes take no parts of a riding sum"};
  // The processor fetches ahead best along whole rows, but rows that are kept must also feed all cores.
  const std::int64_t lanes = problem.as<Reduce>().axes[X] ? problem.setting("lanes", {4096, 1024}) : 1024;
  const Accumulators accumulators(problem);
  const Shape& source = problem.flow[problem.node().operands.front()].shape;
  if (source[Channel] > lanes) return Declined{fmt::format("over {} channels", lanes)};

  // Along a reduced row, lanes must be merged in the end, so each should have had many elements.
  ItemGroups itemGroups = accumulators.itemGroups();
  const auto worthwhile =
      static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(itemGroups.depth() / 128)));
  const std::int64_t pixels = std::min(
      lanes / source[Channel], problem.as<Reduce>().axes[X] ? std::clamp<std::int64_t>(worthwhile, 32, lanes) : lanes);
  itemGroups.formRow(pixels);
  itemGroups.split(problem.setting("groups_per_unit", {4, 16, 64}) * computeUnits(problem), 256);
  Kernel kernel = itemGroups.kernel("reduce_cpu", 8);
  const std::int64_t ahead = problem.as<Reduce>().axes[X] ? problem.setting("ahead", {0, 256}) : 0;
  kernel.defines.insert(kernel.defines.end(), {{"LANES", lanes}, {"AHEAD", ahead}});
  if (seeksLeastKey(problem)) kernel.defines.emplace_back("SCREENS", 1);

  const auto width = static_cast<double>(std::min(pixels, source[X]) * source[Channel]);
  const double overhead = 8 / width + 128 / (width * static_cast<double>(itemGroups.steps()));
  const bool sharesWork = itemGroups.groups() > itemGroups.results().elements();
  return Offer{accumulators.passes(itemGroups, std::move(kernel), "reduce_general",
                                   [&](ItemGroups& second) { second.formSingles(problem.device); }),
               passCost * (sharesWork ? 1 : 1 + overhead)};
}

}  // namespace clf
