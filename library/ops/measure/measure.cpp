#include "ops/measure/measure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "codegen/type_code.hpp"
#include "ops/coordinates/bitmap.hpp"
#include "ops/grids.hpp"
#include "ops/sort_keys.hpp"

namespace clf {
namespace {

constexpr std::int64_t noMinimum = std::numeric_limits<std::uint32_t>::max();

int bitsFor(std::int64_t count) { return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count))); }

/// With what kernels/measure/totals.cl needs.
Kernel kernelOnTotals(const Problem& problem, std::string_view name, const Totalling& totalling, NodeId result) {
  const Type working = problem.flow.working();
  const Shape& whole = totalling.whole;
  // A digit is an int, and those of all elements must fit a long.
  const int digitBits = std::min(31, 63 - bitsFor(whole[Z] * whole[Y] * whole[X]));
  Kernel kernel{.name = name,
                .reads = problem.node().operands,
                .result = result,
                .defines = {{"RANK", whole.rank},
                            {"DIGITS", Totalling::digits(working)},
                            {"RANGE_AT", totalling.range ? 0 : -1},
                            {"BOX_AT", totalling.box ? totalling.boxAt() : -1},
                            {"SUM_AT", totalling.sum ? 1 : -1},
                            {"PLACES_AT", totalling.places ? totalling.placesAt(working) : -1},
                            {"MOMENTS_AT", totalling.moments ? totalling.momentsAt(working) : -1},
                            {"EXTREME_WORDS", problem.site().operand(2).shape[Channel]},
                            {"SUM_WORDS", problem.site().operand(3).shape[Channel]},
                            {"HAS_LOW_WORDS", totalling.lowWords}},
                .fields = {{"radix", std::ldexp(1.0, digitBits)},
                           {"whole", whole.extents},
                           {"placeScale", std::ldexp(1.0, -bitsFor(std::max({whole[Z], whole[Y], whole[X]})))}},
                .longIndex = std::ranges::max(whole.extents) >= std::int64_t{1} << 30};
  addSortKeys(kernel, totalling.number, 8 * static_cast<std::int64_t>(traits(totalling.number).bytes),
              KeyVariables::Words);
  return kernel;
}

const Shape& labelsShape(const Problem& problem) { return problem.site().operand().shape; }

/// It stores nothing, and has the shape of the labels.
Kernel accumulatingKernel(const Problem& problem, std::string_view name) {
  constexpr std::array passNames{"PASS_EXTREMES", "PASS_SUMS", "PASS_LOW_WORDS", "PASS_POSITIONS", "PASS_DEVIATIONS"};
  const auto& measure = problem.as<Measure>();
  PerDim<std::int64_t> origin{};
  for (const auto& [dim, cut] : problem.node().cuts) origin[dim] = cut.operand.kept.hull().begin;

  Kernel kernel =
      kernelOnTotals(problem, name, measure.totalling, addTemporary(problem, Type::U8, labelsShape(problem)));
  kernel.defines.insert(kernel.defines.end(), {{"PASS", passNames.at(static_cast<std::size_t>(measure.pass))},
                                               {"WORDS", problem.shape()[Channel]},
                                               {"LABEL", std::string(variableCode(problem.site().operand().type))}});
  kernel.fields.insert(kernel.fields.end(), {{"keep", measure.keptBits},
                                             {"first", std::int64_t{measure.skipsBackground}},
                                             {"rows", problem.shape()[X]},
                                             {"origin", origin}});
  kernel.workspaces = {{"totals", problem.id}};
  return kernel;
}

Offer clearAndAccumulate(const Problem& problem, Kernel accumulating, double cost) {
  const Constant start{problem.as<Measure>().takesSums() ? 0 : static_cast<double>(noMinimum), true};
  Kernel clearing{.name = "measure_clear",
                  .reads = {problem.flow.add(start, {}, problem.node().type, {})},
                  .result = addWords(problem, 1),
                  .fields = {{"totals", problem.shape().elements()}},
                  .workspaces = {{"table", problem.id}}};
  const std::int64_t run = problem.device.isCpu ? 1 << 16 : 8;
  clearing.groupSize = problem.device.isCpu ? 1 : fittingGroup(problem.device, 256);
  clearing.groups = divideUp(problem.shape().elements(), run * clearing.groupSize);
  clearing.fields.push_back({"run", run});
  return {{std::move(clearing), std::move(accumulating)}, cost};
}

}  // namespace

Answer measureGeneral(const Problem& problem) {
  Kernel kernel = accumulatingKernel(problem, "measure_general");
  setItemGrid(kernel, problem.device, labelsShape(problem).elements());
  return clearAndAccumulate(problem, std::move(kernel), 20 * passCost);
}

Answer measureGpu(const Problem& problem) {
  if (problem.shape()[Batch] * problem.shape()[X] >= noMinimum) return Declined{"more rows than 32 bits count"};
  const Shape& labels = labelsShape(problem);
  // The capacity is all that tells how small the objects may be.
  const std::vector<Trait> spacing{{"label_elements", labels.elements() / labels[Batch] / problem.shape()[X]}};
  const auto slotBytes = static_cast<std::size_t>(4 + (problem.shape()[Channel] | 1) * problem.elementBytes());
  const auto slots =
      std::min(problem.setting("slots", {512, 256, 1024}, spacing),
               static_cast<std::int64_t>(std::bit_floor(problem.device.localBytes * 15 / 16 / slotBytes)));
  if (slots < 2) return Declined{"too little local memory"};

  const std::int64_t run = problem.setting("run", {4, 2, 8});
  const auto items = [&](std::int64_t rows) { return labels.elements() / labels[Y] * divideUp(labels[Y], rows); };
  constexpr std::int64_t itemsOfAFullUnit = 2048;
  const std::int64_t copies = std::min(slots, problem.setting("copies", {4, 2, 1}, spacing));
  std::int64_t stripRows = problem.setting("strip_rows", {64, 32, 16, 4}, spacing);
  while (stripRows > run && items(stripRows) < itemsOfAFullUnit * computeUnits(problem)) stripRows /= 2;

  Kernel kernel = accumulatingKernel(problem, "measure_gpu");
  setItemGrid(kernel, problem, items(stripRows));
  kernel.defines.insert(kernel.defines.end(), {{"SLOTS", slots}, {"RUN", run}});
  kernel.fields.insert(kernel.fields.end(), {{"stripRows", stripRows}, {"copies", copies}});
  return clearAndAccumulate(problem, std::move(kernel), passCost);
}

Answer measureCpu(const Problem& problem) {
  // The largest cache takes 400 KiB of the stack. A group must have enough elements to repay emptying it.
  constexpr std::int64_t slots = 2048, fewestElements = 1 << 15;
  const std::int64_t elements = labelsShape(problem).elements();
  const std::int64_t groupElements = std::max(divideUp(elements, wantedStrips(problem)), fewestElements);
  Kernel kernel = accumulatingKernel(problem, "measure_cpu");
  kernel.groups = divideUp(elements, groupElements);
  kernel.defines.emplace_back("SLOTS", slots);
  kernel.fields.push_back({"groupElements", groupElements});
  kernel.longIndex = true;
  return clearAndAccumulate(problem, std::move(kernel), passCost);
}

Answer measureTableGeneral(const Problem& problem) {
  const auto& table = problem.as<MeasureTable>();
  std::vector<std::string> columns;
  for (const MeasureTable::Column& column : table.columns) {
    std::string name(column.property);
    for (char& letter : name) letter = letter == '_' ? letter : static_cast<char>(letter - 'a' + 'A');
    columns.push_back(fmt::format("COLUMN_{} + {}", name, column.axis));
  }
  Kernel kernel = kernelOnTotals(problem, "measure_table", table.totalling, problem.id);
  kernel.defines.insert(kernel.defines.end(), {{"COLUMNS", fmt::format("{}", fmt::join(columns, ", "))},
                                               {"IS_WHOLE", isInteger(problem.node().type)}});
  const auto rowBytes = static_cast<std::size_t>(std::ssize(columns) * problem.elementBytes());
  const auto fittingRows = static_cast<std::int64_t>(std::bit_floor(problem.device.localBytes / 2 / rowBytes));
  kernel.groupSize = fittingGroup(problem.device, std::clamp<std::int64_t>(fittingRows, 1, 256));
  kernel.groups = divideUp(problem.shape()[Batch] * problem.shape()[X], kernel.groupSize);
  return Offer{{kernel}, passCost};
}

}  // namespace clf
