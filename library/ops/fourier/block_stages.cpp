#include "ops/fourier/block_stages.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <utility>

namespace clf {
namespace {

constexpr std::array blockDims{Batch, Z, Y, X};
constexpr BlockBox allOnes{1, 1, 1, 1, 1};

std::int64_t volumeOf(const BlockBox& box) { return Shape{.extents = box}.elements(); }

/// Divides each stage's radix among the axes. The first and the last stage take what they can from the slowest, which
/// leaves neighbouring work-items with neighbouring elements.
std::vector<BlockStage> spreadOverAxes(const Factors& radices, BlockBox left) {
  std::vector<BlockStage> stages(radices.size(), {allOnes});
  for (std::size_t count = 0; count < radices.size(); ++count) {
    const std::size_t stage = count == 0 ? 0 : radices.size() - count;
    for (const Dim dim : blockDims) {
      std::int64_t& radix = stages[stage].radices[dim];
      radix = std::gcd(radices[stage] / volumeOf(stages[stage].radices), left[dim]);
      left[dim] /= radix;
    }
  }
  BlockBox done = allOnes;
  for (BlockStage& stage : stages) {
    stage.done = done;
    for (const Dim dim : blockDims) done[dim] *= stage.radices[dim];
  }
  return stages;
}

/// How many work-items in a row take neighbouring elements.
std::int64_t runOf(const BlockBox& block, const BlockBox& radices) {
  std::int64_t run = 1;
  for (const Dim dim : {X, Y, Z, Batch}) {
    run *= block[dim] / radices[dim];
    if (radices[dim] > 1) break;
  }
  return run;
}

/// Adds a stage that only moves values at each end where the accesses would not fill sectors.
Factors withMovingStages(Factors radices, const BlockBox& block, const BlockBox& lengths, std::int64_t leastRun) {
  const auto runAt = [&](std::size_t stage) { return runOf(block, spreadOverAxes(radices, lengths)[stage].radices); };
  if (radices.size() == 1 || runAt(radices.size() - 1) < leastRun) radices.push_back(1);
  if (runAt(0) < leastRun) radices.insert(radices.begin(), 1);
  return radices;
}

/// The most of the first work-items that meet in one bank, if they take their values so far apart.
std::int64_t bankConflicts(const BlockBox& block, const CellLayout& layout, const BlockBox& radices,
                           const BlockBox& apart, std::int64_t banks) {
  std::vector<std::int64_t> hits(banks);
  std::int64_t most = 1;
  for (std::int64_t item = 0; item < std::min(4 * banks, volumeOf(block) / volumeOf(radices)); ++item) {
    if (item % banks == 0) std::ranges::fill(hits, 0);
    std::int64_t cell = 0, rest = item;
    for (const Dim dim : {X, Y, Z, Batch}) {
      const std::int64_t count = block[dim] / radices[dim], j = rest % count;
      const std::int64_t index = j / apart[dim] * apart[dim] * radices[dim] + j % apart[dim];
      cell += index * layout.pitches[dim] + (dim == X ? index / layout.span * layout.gap : 0);
      rest /= count;
    }
    most = std::max(most, ++hits[cell % banks]);
  }
  return most;
}

CellLayout paddedLayout(const BlockBox& block, std::int64_t span, std::int64_t gap, Dim padded, std::int64_t padding) {
  CellLayout layout{allOnes, span, gap, block[X] + block[X] / span * gap};
  for (const Dim dim : {Y, Z, Batch}) {
    layout.pitches[dim] = layout.cells + (dim == padded ? padding : 0);
    layout.cells = layout.pitches[dim] * block[dim];
  }
  return layout;
}

/// The smallest of those with the fewest conflicts.
CellLayout chooseLayout(const BlockBox& block, const BlockStage& stage, const BlockBox& next, std::int64_t banks,
                        std::int64_t mostCells) {
  BlockBox apart = allOnes;
  for (const Dim dim : blockDims) apart[dim] = block[dim] / next[dim];
  const auto demerit = [&](const CellLayout& layout) {
    return std::pair(bankConflicts(block, layout, stage.radices, stage.done, banks) +
                         bankConflicts(block, layout, next, apart, banks),
                     layout.cells);
  };
  std::vector<CellLayout> layouts;
  // The kernel adds the cells of a butterfly and of its value, so a gap must not fall within either.
  const std::int64_t span = stage.done[X] * stage.radices[X];
  for (const std::int64_t gap : std::set{std::int64_t{0}, gapAfter(stage.radices[X], stage.done[X], banks)}) {
    for (const Dim padded : {Y, Z, Batch}) {
      for (std::int64_t padding = 0; padding < banks; ++padding)
        layouts.push_back(paddedLayout(block, span, gap, padded, padding));
    }
  }
  std::erase_if(layouts, [&](const CellLayout& layout) { return layout.cells > mostCells; });
  return std::ranges::min(layouts, {}, demerit);
}

}  // namespace

std::optional<BlockStages> chooseBlockStages(const Problem& problem, const BlockBox& block, const BlockBox& lengths,
                                             std::int64_t mostCells, std::int64_t wellHeld) {
  constexpr std::int64_t sectorBytes = 32, warp = 32;
  const std::int64_t points = volumeOf(lengths), values = volumeOf(block);
  const std::int64_t holdable = std::max(largestSmallFactor(points), mostHeld(problem));
  const std::int64_t leastRun =
      sectorBytes / static_cast<std::int64_t>(
                        std::min(traits(problem.node().type).bytes, traits(problem.site().operand().type).bytes));
  std::optional<BlockStages> best;
  double leastDemerit = 0;
  const auto consider = [&](const Factors& radices) {
    const std::vector<BlockStage> stages = spreadOverAxes(radices, lengths);
    const auto run =
        static_cast<double>(std::min(runOf(block, stages.front().radices), runOf(block, stages.back().radices)));
    for (const std::int64_t radix : radices) {
      const std::int64_t items =
          std::min(roundUp(divideUp(values, std::max(radix, wellHeld / radix * radix)), warp), mostGroupItems(problem));
      const SharedStages shared = shareStages(radices, values, items);
      // Longer runs take fewer requests.
      const double demerit = (shared.cost + warp / run) * static_cast<double>(std::max(shared.held, wellHeld));
      if (shared.held > holdable || (best && demerit >= leastDemerit)) continue;
      best = {stages, shared};
      leastDemerit = demerit;
    }
  };
  const auto fewest = std::ssize(evenFactors(points, holdable));
  for (const std::int64_t count : {fewest, fewest + 1}) {
    for (Factors radices : factorisations(points, count, holdable)) {
      do {
        consider(withMovingStages(radices, block, lengths, leastRun));
      } while (std::ranges::prev_permutation(radices).found);
    }
  }
  for (std::size_t stage = 0; best && stage + 1 < best->stages.size(); ++stage) {
    best->stages[stage].results = chooseLayout(block, best->stages[stage], best->stages[stage + 1].radices,
                                               bankRowBytes / complexBytes(problem), mostCells);
  }
  return best;
}

}  // namespace clf
