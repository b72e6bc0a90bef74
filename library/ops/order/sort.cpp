#include <algorithm>
#include <bit>
#include <limits>
#include <string>
#include <utility>

#include "codegen/type_code.hpp"
#include "ops/grids.hpp"
#include "ops/order/line_pieces.hpp"
#include "ops/order/order.hpp"
#include "ops/sort_keys.hpp"

namespace clf {
namespace {

LinePieces linesToSort(const Problem& problem) { return {problem.shape(), problem.as<Sort>().axis}; }

std::int64_t sortKeyBits(const Problem& problem) { return traits(problem.site().operand().type).bytes == 8 ? 64 : 32; }

/// That of kernels/order/sort_items.cl.
Type sortItemType(const Problem& problem) {
  const bool hasLongKeys = sortKeyBits(problem) == 64;
  if (!problem.as<Sort>().givesIndices) return hasLongKeys ? Type::I64 : Type::U32;
  return hasLongKeys || linesToSort(problem).length > std::numeric_limits<std::uint32_t>::max() ? Type::I128
                                                                                                : Type::I64;
}

std::int64_t sortItemBytes(const Problem& problem) {
  return static_cast<std::int64_t>(traits(sortItemType(problem)).bytes);
}

/// `first` sorts each piece. Rounds of launches like `merging` follow until a line is one stretch.
Offer sortAndMerge(const Problem& problem, const LinePieces& pieces, Kernel first, const std::vector<Kernel>& merging,
                   double cost) {
  first.reads = problem.node().operands;
  first.storesWhereItLoads = pieces.pieces() == 1;
  std::vector<Kernel> kernels{std::move(first)};
  const Type item = sortItemType(problem);
  for (std::int64_t stretch = pieces.pieceLength; stretch < pieces.length; stretch *= 2) {
    const NodeId items = addTemporary(problem, item, {.extents = {1, 1, 1, problem.shape().elements(), 1}});
    kernels.back().workspaces.push_back({"sorted", items});
    for (Kernel kernel : merging) {
      kernel.workspaces.push_back({"stretches", items});
      kernel.fields.push_back({"stretch", stretch});
      kernels.push_back(std::move(kernel));
    }
  }
  for (Kernel& kernel : kernels) {
    const bool isLast = &kernel == &kernels.back();
    kernel.result = isLast ? problem.id : addTemporary(problem, problem.node().type, problem.shape());
    addSortKeys(kernel, problem.site().operand().type, sortKeyBits(problem), KeyVariables::Words);
    kernel.defines.insert(kernel.defines.end(), {{"SORT_ITEM", std::string(variableCode(item))},
                                                 {"IS_PAIR", item == Type::I128},
                                                 {"GIVES_INDICES", problem.as<Sort>().givesIndices},
                                                 {"IS_LAST_PASS", isLast}});
  }
  return {std::move(kernels), cost};
}

}  // namespace

Answer sortGeneral(const Problem& problem) {
  LinePieces pieces = linesToSort(problem);
  pieces.pieceLength = 8;
  Kernel first = pieces.kernel("sort_general"), merge = pieces.kernel("sort_merge");
  first.defines.emplace_back("RUN", pieces.pieceLength);
  for (Kernel* kernel : {&first, &merge}) setItemGrid(*kernel, problem.device, pieces.allPieces());
  return sortAndMerge(problem, pieces, std::move(first), {merge}, 40 * passCost);
}

Answer sortGpu(const Problem& problem) {
  LinePieces pieces = linesToSort(problem);
  const std::int64_t bytes = sortItemBytes(problem), run = problem.setting("run", {15, 11, 7, 23});
  const auto seats = chooseSeats(problem.device, pieces,
                                 {.groupSize = problem.setting("group_limit", {512, 256, 1024}),
                                  .run = bytes > 8 ? (run / 2) | 1 : run,
                                  .interleaved = problem.setting("lines", {4, 8, 2}),
                                  .bytesPerElement = bytes,
                                  .bytesPerSeat = 16});
  if (!seats) return Declined{"too little local memory"};
  pieces.pieceLength = seats->span();
  Kernel first = pieces.kernel("sort_gpu"), merge = pieces.kernel("sort_merge_gpu");
  for (Kernel* kernel : {&first, &merge}) seats->setGrid(*kernel, pieces);
  Kernel splits = pieces.kernel("sort_splits");
  setItemGrid(splits, problem.device, pieces.allPieces());
  merge.workspaces = {{"splits", addTemporary(problem, Type::I64, {.extents = {1, 1, 1, pieces.allPieces(), 1}})}};
  splits.workspaces = merge.workspaces;
  return sortAndMerge(problem, pieces, std::move(first), {splits, merge}, 4 * passCost);
}

Answer sortCpu(const Problem& problem) {
  constexpr std::int64_t lanes = 16;
  LinePieces pieces = linesToSort(problem);
  const std::int64_t longest = (problem.setting("pieces_kib", {512, 128, 32}) << 10) / lanes / sortItemBytes(problem);
  pieces.pieceLength = divideUp(pieces.length, divideUp(pieces.length, longest));
  Kernel first = pieces.kernel("sort_cpu");
  Kernel merge = pieces.kernel(sortItemType(problem) == Type::I128 ? "sort_merge" : "sort_merge_cpu");
  const auto inRegister =
      static_cast<std::int64_t>(std::bit_floor(problem.device.vectorBytes)) / sortItemBytes(problem);
  const std::int64_t wireLanes =
      sortItemType(problem) == Type::I128 ? 2 : std::clamp<std::int64_t>(inRegister, 2, lanes);
  first.defines.insert(first.defines.end(),
                       {{"LONGEST_PIECE", longest}, {"WIRE_LANES", wireLanes}, {"CROSSES_ROWS", pieces.axis < X}});
  first.groups = divideUp(pieces.allPieces(), lanes);
  merge.groups = pieces.allPieces();
  first.longIndex = merge.longIndex = true;
  return sortAndMerge(problem, pieces, std::move(first), {merge}, 4 * passCost);
}

}  // namespace clf
