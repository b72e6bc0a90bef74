#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "ops/rank/ranking.hpp"

namespace clf {
namespace {

constexpr std::int64_t wordCells = 32, tileStrips = 32;
/// What a work-item can spare for the candidates of its block, and for one plane's words.
constexpr std::int64_t bitRegisters = 168;

/// As kernels/rank/rank_bits_gpu.cl describes.
struct BitTiling {
  PerDim<std::int64_t> taps{};
  std::int64_t planes = 0;
  std::int64_t blockRows = 1, blockColumns = 1, tileRows = 0;

  [[nodiscard]] std::int64_t outputs() const { return blockRows * blockColumns; }
  /// The strips under a block's windows, and the words of each.
  [[nodiscard]] std::int64_t strips() const { return divideUp(taps[X] + blockColumns - 1, blockColumns); }
  [[nodiscard]] std::int64_t stripWords(std::int64_t rows) const {
    return divideUp((taps[Y] + rows - 1) * blockColumns, wordCells);
  }
  [[nodiscard]] std::int64_t words() const { return taps[Z] * strips() * stripWords(blockRows); }
  [[nodiscard]] std::int64_t tileWords() const {
    return taps[Z] * (tileStrips + strips() - 1) * (stripWords(tileRows) + 1);
  }
  [[nodiscard]] std::int64_t localBytes() const {
    return 4 * planes * tileWords() + 8 * (tileRows + taps[Y] + wordCells) + 64;
  }

  /// Logical instructions issue at half the rate of multiply-adds, and counts of bits at an eighth.
  [[nodiscard]] double cost(const Shape& shape) const {
    const auto real = [](std::int64_t number) { return static_cast<double>(number); };
    const double selecting = real(planes) * (real(words()) * (6.5 + 3 / real(outputs())) + 8);
    const double staging =
        real(tileWords() * wordCells * (8 + planes / 2)) / real(tileRows * tileStrips * blockColumns);
    const double idleness = real(roundUp(shape[X], tileStrips * blockColumns)) / real(shape[X]);
    return passCost + idleness * (selecting + staging * real(std::max<std::int64_t>(tileRows / shape[Y], 1)));
  }
};

std::optional<BitTiling> cheapestBitTiling(const Problem& problem) {
  const std::int64_t planes = 8 * sampleBytes(problem) + (isInteger(problem.node().type) ? 0 : 1);
  const std::int64_t mostOutputs = problem.setting("outputs", {4, 2, 8}),
                     mostRows = problem.setting("tile_rows", {64, 32, 128});
  std::optional<BitTiling> best;
  for (const std::int64_t columns : {1, 2, 4}) {
    for (std::int64_t rows = 1; rows * columns <= mostOutputs; rows *= 2) {
      BitTiling tiling{problem.as<Rank>().window.size, planes, rows, columns, mostRows};
      if (tiling.words() * (tiling.outputs() + 1) > bitRegisters) continue;
      const auto fits = [&] { return std::cmp_less_equal(tiling.localBytes(), problem.device.localBytes); };
      while (!fits() && tiling.tileRows > 16) tiling.tileRows /= 2;
      // The array's shape has no say, so that a new size compiles nothing.
      const Shape large{.extents = {1, 1, 1 << 12, 1 << 12, 1}};
      if (fits() && (!best || tiling.cost(large) < best->cost(large))) best = tiling;
    }
  }
  return best;
}

/// For each output of a block, the cells of its window among the block's words.
std::vector<std::int64_t> listWindowBits(const Rank& rank, const BitTiling& tiling) {
  std::vector<std::uint32_t> words(static_cast<std::size_t>(tiling.outputs() * tiling.words()));
  const std::int64_t columns = tiling.blockColumns;
  for (const auto& [first, length] : footprintRuns(rank, X)) {
    for (std::int64_t output = 0; output < tiling.outputs(); ++output) {
      const std::int64_t y = first[Y] + output / columns, left = first[X] + output % columns;
      for (std::int64_t x = left; x < left + length; ++x) {
        const std::int64_t strip = (output * tiling.taps[Z] + first[Z]) * tiling.strips() + x / columns;
        const std::int64_t cell = y * columns + x % columns;
        words.begin()[strip * tiling.stripWords(tiling.blockRows) + cell / wordCells] |= 1U << (cell % wordCells);
      }
    }
  }
  std::vector<std::int64_t> listed(words.size());
  std::ranges::transform(words, listed.begin(), [](std::uint32_t word) { return static_cast<std::int32_t>(word); });
  return listed;
}

}  // namespace

Answer rankBitsGpu(const Problem& problem) {
  const auto& rank = problem.as<Rank>();
  if (sampleBytes(problem) > 4) return Declined{"it takes at most 32 bits"};
  if (rank.averagesMiddle) return Declined{"it finds one value, and not the middle two"};
  const std::optional<BitTiling> tiling = cheapestBitTiling(problem);
  if (!tiling) return Declined{"the window outgrows the registers, or the device's groups"};

  Shape tiles = problem.shape();
  tiles[Y] = divideUp(tiles[Y], tiling->tileRows);
  tiles[X] = divideUp(tiles[X], tileStrips * tiling->blockColumns);
  // On NVIDIA's GPUs an adder for every fifth word gives the counting and the logical units equal work.
  const std::int64_t wordsPerAdder = problem.setting("words_per_adder", {5, 3, 8, 64});
  Kernel kernel = rankKernel(problem, "rank_bits_gpu");
  addRankTables(kernel, problem, listWindowBits(rank, *tiling));
  kernel.groupSize =
      std::min(problem.setting("tile_items", {128, 256, 64}), static_cast<std::int64_t>(problem.device.maxGroupSize));
  kernel.groups = tiles.elements();
  kernel.defines.insert(kernel.defines.end(), {{"TAPS_Z", tiling->taps[Z]},
                                               {"BLOCK_ROWS", tiling->blockRows},
                                               {"BLOCK_COLUMNS", tiling->blockColumns},
                                               {"BLOCK_STRIPS", tiling->strips()},
                                               {"BLOCK_DEPTH", tiling->stripWords(tiling->blockRows)},
                                               {"TILE_ROWS", tiling->tileRows},
                                               {"TILE_STRIPS", tileStrips},
                                               {"TILE_DEPTH", tiling->stripWords(tiling->tileRows)},
                                               {"ADDERS", tiling->words() / wordsPerAdder}});
  kernel.fields.push_back({"tiles", tiles.extents});
  return Offer{{kernel}, tiling->cost(problem.shape())};
}

}  // namespace clf
