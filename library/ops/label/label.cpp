#include "ops/label/label.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/error.hpp"
#include "ops/coordinates/bitmap.hpp"
#include "ops/grids.hpp"

namespace clf {
namespace {

constexpr std::int64_t maskWordBits = 32;

std::int64_t powerOfTwoFor(std::int64_t count) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(count)));
}

bool joinsAlongX(const Problem& problem) { return problem.as<Label>().connectivity.has(Connectivity::centre - 1); }

/// How a schedule divides the words of a mask. All are powers of two.
struct WordGrid {
  std::int64_t groupSize = 1;
  std::int64_t run = 1;  ///< The words of a work-item.
  std::int64_t tileWords = 1;
  /// Of a tile. One that is less deep or less high is made wider.
  std::int64_t width = 1, depth = 1;
  bool parentsByWord = false;
};

/// Makes the kernels of kernels/label/, which run in this order: pack, tiles, seams, then either roots, a scan and
/// numbers or else holes, and paint.
class ForestKernels {
 public:
  ForestKernels(const Problem& problem, const WordGrid& grid)
      : problem_(problem),
        label_(problem.as<Label>()),
        mask_(problem.shape()),
        grid_(grid),
        rowWords_(divideUp(mask_[X], maskWordBits)),
        words_(mask_[Batch] * mask_[Z] * mask_[Y] * rowWords_),
        bits_(addWords(problem, words_)),
        parents_(addWords(problem, pitch() * mostRuns())) {
    if (!label_.fitsOnePass(mask_)) {
      fail(Status::Unsupported,
           "the mask ({}) may have more objects than u32 holds: one pass takes under 2^28 words of 32 elements along "
           "x, or 2^27 if those are not connected; run it in tiles, under a memory budget",
           mask_.text());
    }
    fitTile();
  }

  /// With a work-item for each run of words.
  [[nodiscard]] Kernel overWords(std::string_view name) const {
    return {.name = name,
            .result = addWords(problem_, 1),
            .groupSize = grid_.groupSize,
            .groups = divideUp(words_, grid_.groupSize * grid_.run),
            .defines = {{"JOINS_X", joinsAlongX(problem_)}, {"BY_WORD", grid_.parentsByWord}},
            .fields = {{"mask", mask_.extents},
                       {"rowWords", rowWords_},
                       {"words", words_},
                       {"run", grid_.run},
                       {"pitch", pitch()}},
            .workspaces = {{"bits", bits_}, {"parents", parents_}}};
  }

  [[nodiscard]] Kernel pack(std::string_view name) const {
    Kernel kernel = overWords(name);
    kernel.reads = problem_.node().operands;
    kernel.fields.push_back({"inverts", std::int64_t{label_.result != Label::Result::Objects}});
    return kernel;
  }

  [[nodiscard]] Kernel tiles(std::string_view name, std::int64_t tilesOfAGroup) const {
    const PerDim<std::int64_t> counts{1, divideUp(mask_[Batch] * mask_[Z], tile_[Z]), divideUp(mask_[Y], tile_[Y]),
                                      divideUp(rowWords_, tile_[X]), 1};
    PerDim<std::int64_t> open{};
    for (const Dim axis : spatialDims) open[axis] = fills() && label_.connectivity.crosses(axis) ? 1 : 0;
    Kernel kernel = withContacts(name);
    kernel.groups = divideUp(counts[Z] * counts[Y] * counts[X], tilesOfAGroup);
    kernel.fields.insert(kernel.fields.end(), {{"open", open}, {"tiles", counts}});
    return kernel;
  }

  [[nodiscard]] Kernel paint(std::string_view name) const {
    Kernel kernel = overWords(name);
    kernel.result = problem_.id;
    kernel.defines.emplace_back("STORES_BITS", fills());
    return kernel;
  }

  [[nodiscard]] Kernel paintColumns(std::int64_t rows) const {
    Kernel kernel = paint("label_paint");
    rows = mask_[Y] < rows ? 1 : rows;
    kernel.defines.emplace_back("ROWS", rows);
    kernel.groups = divideUp(mask_[Batch] * mask_[Z] * divideUp(mask_[Y], rows) * mask_[X], kernel.groupSize);
    return kernel;
  }

  [[nodiscard]] Offer offer(Kernel packing, Kernel uniting, Kernel painting, double cost) const {
    Offer offer{{std::move(packing), std::move(uniting), withContacts("label_seams")}, cost};
    if (fills()) {
      offer.kernels.push_back(overWords("label_holes"));
    } else {
      addNumbering(offer.kernels);
    }
    offer.kernels.push_back(std::move(painting));
    return offer;
  }

 private:
  [[nodiscard]] bool fills() const { return label_.result == Label::Result::Filled; }
  /// Never a multiple of a large power of two, at which the ranks of a word would share a set of the cache.
  [[nodiscard]] std::int64_t pitch() const { return roundUp(words_, 16) | 16; }
  [[nodiscard]] std::int64_t mostRuns() const {
    return divideUp(grid_.parentsByWord ? maskWordBits : std::min(mask_[X], maskWordBits),
                    joinsAlongX(problem_) ? 2 : 1);
  }

  void fitTile() {
    const std::int64_t depth = label_.connectivity.crosses(Z) ? std::min(powerOfTwoFor(mask_[Z]), grid_.depth) : 1;
    const std::int64_t plane = std::max<std::int64_t>(grid_.tileWords / depth, 1);
    tile_[X] = std::min({powerOfTwoFor(rowWords_), std::max(grid_.width, plane / powerOfTwoFor(mask_[Y])), plane});
    tile_[Y] = std::min(powerOfTwoFor(mask_[Y]), plane / tile_[X]);
    tile_[Z] = grid_.tileWords / tile_[X] / tile_[Y];
  }

  [[nodiscard]] Kernel withContacts(std::string_view name) const {
    Kernel kernel = overWords(name);
    kernel.fields.insert(kernel.fields.end(), {{"structure", std::int64_t{label_.connectivity.bits}}, {"tile", tile_}});
    return kernel;
  }

  void addNumbering(std::vector<Kernel>& kernels) const {
    Kernel counting = overWords("label_roots"), numbering = overWords("label_numbers");
    const NodeId roots = addWords(problem_, 2 * words_), totals = addWords(problem_, counting.groups),
                 starts = addWords(problem_, 1 + counting.groups);
    counting.workspaces.insert(counting.workspaces.end(), {{"roots", roots}, {"chunkTotals", totals}});
    numbering.workspaces.insert(numbering.workspaces.end(), {{"roots", roots}, {"starts", starts}});
    kernels.insert(kernels.end(), {counting, scanOfChunks(problem_, counting, totals, starts), numbering});
  }

  const Problem& problem_;
  const Label& label_;
  const Shape& mask_;
  WordGrid grid_;
  std::int64_t rowWords_, words_;
  NodeId bits_, parents_;
  PerDim<std::int64_t> tile_{1, 1, 1, 1, 1};
};

}  // namespace

bool Label::fitsOnePass(const Shape& mask) const {
  const std::int64_t runsOfAWord = connectivity.has(Connectivity::centre - 1) ? maskWordBits / 2 : maskWordBits;
  return mask[Batch] * mask[Z] * mask[Y] * divideUp(mask[X], maskWordBits) < (std::int64_t{1} << 32) / runsOfAWord;
}

/// Each word is a tile, so the seams make all unions.
Answer labelGeneral(const Problem& problem) {
  const WordGrid grid{.groupSize = fittingGroup(problem.device, 64)};
  const ForestKernels forest(problem, grid);
  return forest.offer(forest.pack("label_pack_general"), forest.tiles("label_tiles", grid.groupSize),
                      forest.paintColumns(1), 20 * passCost);
}

Answer labelGpu(const Problem& problem) {
  // For the flags and the place of a word, or for its parents and its number.
  const std::int64_t localBytesOfAWord = joinsAlongX(problem) ? 84 : 132;
  std::int64_t groupSize = fittingGroup(problem.device, tunedGroupSize(problem));
  while (std::cmp_greater(groupSize * localBytesOfAWord, problem.device.localBytes * 3 / 4)) groupSize /= 2;
  if (groupSize < maskWordBits) return Declined{"groups of 32 work-items do not fit"};

  const bool isDeep = problem.shape()[Z] > 1;
  const ForestKernels forest(problem, {.groupSize = groupSize,
                                       .tileWords = groupSize,
                                       .width = problem.setting("tile_words", {4, 2, 8}) * (isDeep ? 1 : 2),
                                       .depth = isDeep ? problem.setting("tile_planes", {8, 4}) : 1});
  Kernel pack = forest.pack("label_pack_gpu");
  pack.defines.emplace_back("RUN", problem.setting("run", {16, 8}));
  return forest.offer(std::move(pack), forest.tiles("label_tiles_gpu", 1),
                      forest.paintColumns(problem.setting("rows", {8, 4, 16})), 3 * passCost);
}

Answer labelCpu(const Problem& problem) {
  // A run makes a group worth its call. The words of a tile and their first parents stay in the second-level cache.
  const bool fillsWords = problem.shape()[X] >= maskWordBits;
  const ForestKernels forest(
      problem, {.run = 2048, .tileWords = 1 << 14, .width = 256, .depth = 16, .parentsByWord = fillsWords});
  return forest.offer(forest.pack("label_pack_cpu"), forest.tiles("label_tiles", 1), forest.paint("label_paint_cpu"),
                      3 * passCost);
}

}  // namespace clf
