#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <map>
#include <set>

#include "codegen/border_code.hpp"
#include "ops/chain/chain_code.hpp"
#include "ops/chain/chain_cost.hpp"
#include "ops/chain/wavefront.hpp"
#include "ops/grids.hpp"

namespace clf {
namespace {

/// What a word of local memory, and a load or store with its address, cost in instructions; and finding a column.
constexpr double sharedWordInstructions = 2.5, accessInstructions = 6, setUpInstructions = 100;
/// Beside the held values, a work-item needs so many registers for addresses and for the terms of a step.
constexpr std::int64_t spareRegisters = 32;
constexpr std::int64_t registersOfAGroup = 1 << 16, mostRegisters = 168;

/// What one step reads of one array.
struct ColumnUse {
  Halo halo;
  /// The offsets along the walk between which the taps beside the work-item's own column lie.
  std::int64_t firstShared = std::numeric_limits<std::int64_t>::max(), lastShared = -firstShared;
  /// Those other columns, by their offsets across the walk and along x.
  std::set<std::array<std::int64_t, 2>> beside{};
};

/// Writes the macros of kernels/chain/chain_gpu.cl, and counts what they need.
class ColumnCode {
 public:
  ColumnCode(const Chain& chain, const Wavefront& front, std::int64_t rows)
      : chain_(chain), front_(front), rows_(rows) {
    for (const Wavefront::Array& array : front.arrays) starts_.push_back(starts_.back() + array.kept + rows);
    // A step writes where the one before the last has read, so one barrier for each is enough.
    for (std::size_t step = 0, turn = 0; step < chain.steps.size(); ++step) {
      std::int64_t packs = 0;
      for (const auto& [array, use] : usesOf(step)) packs += packsOf(use);
      if (packs > 0) packs_.at(turn % 2) = std::max(packs_.at(turn % 2), packs);
      turns_.push_back(packs > 0 ? turn++ % 2 : 0);
    }
    for (std::size_t step = 0; step < chain.steps.size(); ++step) writeStep(step);
  }

  [[nodiscard]] std::int64_t packRows() const { return rows_ > 1 ? 4 : 1; }
  /// Of local memory, for each work-item.
  [[nodiscard]] std::int64_t sharedPacks() const { return std::max<std::int64_t>(packs_[0] + packs_[1], 1); }
  /// That a work-item writes and reads for each of its elements.
  [[nodiscard]] double sharedWords() const { return static_cast<double>(movedWords_) / static_cast<double>(rows_); }

  /// The most that are alive at once.
  [[nodiscard]] std::int64_t liveValues() const {
    std::vector<std::size_t> made(front_.arrays.size()), lastRead(made.size());
    for (std::size_t step = 0; step < chain_.steps.size(); ++step) {
      std::fill(made.begin() + static_cast<std::ptrdiff_t>(front_.steps[step].firstLink), made.end(), step);
      for (const auto& [array, use] : usesOf(step)) lastRead[array] = step;
    }
    for (const std::size_t result : chain_.results) lastRead[result] = chain_.steps.size();
    std::int64_t most = 0;
    for (std::size_t step = 0; step < chain_.steps.size(); ++step) {
      std::int64_t live = 0;
      for (std::size_t array = 0; array < made.size(); ++array)
        live += front_.arrays[array].kept + (made[array] <= step && step <= lastRead[array] ? rows_ : 0);
      most = std::max(most, live);
    }
    return most;
  }

  [[nodiscard]] std::vector<Define> defines() const {
    std::vector<std::string> operands, arrays, results;
    for (std::size_t array = 0; array < front_.arrays.size(); ++array) {
      if (array < chain_.operands)
        operands.push_back(fmt::format("DO({}, {}, {})", array, loadName(array), placeOf(array, 0)));
      arrays.push_back(fmt::format("DO({}, {})", starts_[array], front_.arrays[array].kept));
    }
    for (const std::size_t result : chain_.results)
      results.push_back(fmt::format("held[{} + j]", placeOf(result, front_.storeLag)));
    return {{"ROWS", rows_},
            {"LONGEST_REACH", longestReach_},
            {"PACK_ROWS", packRows()},
            {"SHARED_PACKS", sharedPacks()},
            {"HELD", starts_.back()},
            {"OPERANDS", std::ssize(operands)},
            {"EACH_OPERAND(DO)", macroCode(operands)},
            {"EACH_ARRAY(DO)", macroCode(arrays)},
            {"STEPS", macroCode(statements_)},
            {"RESULT", resultCode(results)}};
  }

 private:
  [[nodiscard]] std::array<std::int64_t, 2> columnOf(const Chain::Tap& tap) const {
    return {tap.offset[across(front_.along)], tap.offset[X]};
  }

  [[nodiscard]] std::map<std::size_t, ColumnUse> usesOf(std::size_t step) const {
    std::map<std::size_t, ColumnUse> uses;
    for (const Chain::Tap& tap : chain_.steps[step].taps()) {
      ColumnUse& use = uses[tap.array];
      const std::int64_t offset = tap.offset[front_.along];
      use.halo.cover(haloOfTap(offset, chain_.steps[step].border.mode[front_.along]));
      if (columnOf(tap) == std::array<std::int64_t, 2>{}) continue;
      use.beside.insert(columnOf(tap));
      use.firstShared = std::min(use.firstShared, offset);
      use.lastShared = std::max(use.lastShared, offset);
    }
    return uses;
  }

  [[nodiscard]] std::int64_t sharedRows(const ColumnUse& use) const {
    return use.beside.empty() ? 0 : rows_ + use.lastShared - use.firstShared;
  }
  [[nodiscard]] std::int64_t packsOf(const ColumnUse& use) const { return divideUp(sharedRows(use), packRows()); }

  /// Where in `held` an array has the slice that is so far behind the front.
  [[nodiscard]] std::int64_t placeOf(std::size_t array, std::int64_t lag) const {
    return starts_[array] + front_.arrays[array].kept + front_.arrays[array].lag - lag;
  }

  void writeStep(std::size_t index) {
    const Chain::Step& step = chain_.steps[index];
    const std::int64_t lag = front_.steps[index].lag;
    const BorderModes& mode = step.border.mode;
    const std::map<std::size_t, ColumnUse> uses = usesOf(index);
    statements_.push_back(fmt::format("{{ const Sample fill = args.fills[{}];", index));

    std::vector<std::string> gathers;
    std::int64_t pack = turns_[index] == 0 ? 0 : packs_[0];
    for (const auto& [array, use] : uses) {
      longestReach_ = std::max({longestReach_, use.halo.before, use.halo.after});
      const std::int64_t oldest = lag + use.halo.before;
      statements_.push_back(fmt::format("PAD_COLUMN(own{}, {}, {}, {}, {}, {})", array, placeOf(array, oldest), oldest,
                                        borderCode(mode[front_.along]), use.halo.before, use.halo.after));
      if (use.beside.empty()) continue;
      statements_.push_back(fmt::format("SHARE_COLUMN(own{} + {}, {}, {})", array, use.halo.before + use.firstShared,
                                        sharedRows(use), pack));
      for (std::size_t number = 0; const auto& [line, x] : use.beside) {
        gathers.push_back(fmt::format("GATHER_COLUMN(beside{}_{}, {}, {}, {}, {}, {}, {})", array, number++,
                                      sharedRows(use), pack, borderCode(mode[across(front_.along)]), line,
                                      borderCode(mode[X]), x));
      }
      pack += packsOf(use);
      movedWords_ += (sharedRows(use) + (sharedRows(use) % 4 == 3 ? 1 : 0)) * (1 + std::ssize(use.beside));
    }
    if (!gathers.empty()) statements_.emplace_back("barrier(CLK_LOCAL_MEM_FENCE);");
    statements_.insert(statements_.end(), gathers.begin(), gathers.end());

    std::vector<std::string> arguments;
    for (const Chain::Tap& tap : step.taps()) arguments.push_back(tapCode(tap, uses.at(tap.array)));
    for (std::size_t link = 0; link < step.links.size(); ++link)
      arguments.push_back(fmt::format("&held[{} + j]", placeOf(front_.steps[index].firstLink + link, lag)));
    statements_.push_back(fmt::format("EACH_ROW function{}(io, {}); }}", index, fmt::join(arguments, ", ")));
  }

  [[nodiscard]] std::string tapCode(const Chain::Tap& tap, const ColumnUse& use) const {
    const std::int64_t offset = tap.offset[front_.along];
    const auto column = use.beside.find(columnOf(tap));
    if (column == use.beside.end()) return fmt::format("own{}[{} + j]", tap.array, use.halo.before + offset);
    return fmt::format("beside{}_{}[{} + j]", tap.array, std::distance(use.beside.begin(), column),
                       offset - use.firstShared);
  }

  const Chain& chain_;
  const Wavefront& front_;
  std::int64_t rows_;
  std::vector<std::int64_t> starts_{0};  ///< Of each array in `held`, and the end of the last.
  std::array<std::int64_t, 2> packs_{};  ///< The two parts of local memory.
  std::vector<std::size_t> turns_;       ///< Which of them each step takes.
  std::int64_t movedWords_ = 0, longestReach_ = 0;
  std::vector<std::string> statements_;
};

/// The work-items of a group, as they lie in a slice.
struct Footing {
  std::int64_t lines = 1, width = 0;
};

Footing chooseFooting(const Problem& problem, bool hasLines) {
  const auto most = static_cast<std::int64_t>(std::bit_floor(problem.device.maxGroupSize));
  if (!hasLines) return {1, std::min(problem.setting("line_items", {256, 128, 512}), most)};
  const std::int64_t items = std::min(problem.setting("plane_items", {512, 256, 1024}), most);
  const std::int64_t width = std::min(problem.setting("plane_width", {32, 64}), items);
  return {items / width, width};
}

/// Deep tiles compute few slices twice, but the device needs several groups for each of its units.
std::int64_t chooseDepth(const Problem& problem, const Wavefront& front, ChainTile tile, std::int64_t rows) {
  const std::int64_t length = problem.shape()[front.along], halo = front.halo[front.along].before + front.storeLag;
  tile.depth = problem.setting("strip_rows", {128, 64, 256, 32});
  while (tile.depth > std::max(2 * halo, rows) &&
         countTiles(problem.shape(), front.along, tile) < 4 * computeUnits(problem))
    tile.depth /= 2;
  return roundUp(divideUp(length, divideUp(length, tile.depth)) + halo, rows) - halo;
}

}  // namespace

Answer chainGpu(const Problem& problem) {
  const auto& chain = problem.as<Chain>();
  const Shape& shape = problem.shape();
  if (std::string why = whyNoWavefront(chain, shape); !why.empty()) return Declined{std::move(why)};
  const Wavefront front(chain);
  const Dim along = front.along;

  const Footing footing = chooseFooting(problem, front.halo[across(along)].size() > 0);
  const std::int64_t items = footing.lines * footing.width;
  ChainTile tile{.lines = footing.lines - front.halo[across(along)].size(),
                 .width = footing.width - front.halo[X].size() * shape[Channel]};
  if (footing.lines == 1) tile.width -= tile.width % 8;  // Aligned rows are then stored in whole memory sectors.
  if (tile.lines <= 0 || tile.width <= 0) return Declined{"the halo outgrows a group"};

  const auto bytes = static_cast<std::int64_t>(traits(chain.sample).bytes);
  const bool ahead = problem.setting("prefetch", {0, 1}) == 1;
  const std::int64_t mostRows = problem.setting("rows", {8, 4, 16});
  for (std::int64_t rows = shape[along] == 1 ? 1 : mostRows; rows >= 4 || rows == 1; rows /= 2) {
    const ColumnCode code(chain, front, rows);
    const std::int64_t values = code.liveValues() + (ahead ? rows * static_cast<std::int64_t>(chain.operands) : 0);
    // With two groups on a unit, one calculates while the other waits for memory.
    const std::int64_t groupsOnAUnit = rows > 4 && items <= 512 ? 2 : 1;
    if (values * divideUp(bytes, 4) + spareRegisters >
            std::min(registersOfAGroup / groupsOnAUnit / items, mostRegisters) ||
        code.sharedPacks() * code.packRows() * bytes * items > static_cast<std::int64_t>(problem.device.localBytes)) {
      continue;
    }
    tile.depth = chooseDepth(problem, front, tile, rows);
    Kernel kernel = wavefrontKernel("chain_gpu", problem, front, tile);
    kernel.groupSize = items;
    kernel.defines.insert(
        kernel.defines.end(),
        {{"LINE_ITEMS", footing.width}, {"LOADS_AHEAD", ahead}, {"AHEAD", problem.setting("ahead", {0, 1})}});
    std::ranges::copy(code.defines(), std::back_inserter(kernel.defines));

    const auto walked = static_cast<double>(tile.depth + front.halo[along].before + front.storeLag);
    const double yield = static_cast<double>(shape.elements()) / (static_cast<double>(kernel.groups * items) * walked);
    const double overhead = sharedWordInstructions * code.sharedWords() + setUpInstructions / walked +
                            accessInstructions * static_cast<double>(chain.operands + chain.results.size());
    return Offer{{std::move(kernel)}, chainCost(problem.site(), problem.device, overhead, yield)};
  }
  return Declined{"its arrays outgrow the registers or the local memory"};
}

}  // namespace clf
