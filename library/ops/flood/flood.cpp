#include "ops/flood/flood.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "codegen/type_code.hpp"
#include "ops/flood/flood_grid.hpp"
#include "ops/grids.hpp"
#include "ops/sort_keys.hpp"

namespace clf {
namespace {

/// The steps from a marker are counted in 32 bits, whose highest values mean that there is none.
constexpr std::int64_t mostFloodedElements = std::numeric_limits<std::uint32_t>::max() - 2;

/// The room for the COUNTER_ words of kernels/flood/flood_grid.cl.
constexpr std::int64_t floodCounters = 64;

/// What sets a solver apart.
struct FloodSchedule {
  std::string_view kernel;
  PerDim<std::int64_t> tile;
  std::int64_t mostLaunches = 0;  ///< Of one flood, before the one that finishes it.
  std::int64_t groupSize = 1;
  std::vector<Define> defines{};
  std::optional<std::int64_t> wantedShares{};  ///< Of a colour, for a kernel whose groups can take several tiles.
  std::int64_t ticketGroups = 0;               ///< If there are any, they do all of a flood in one launch.
};

bool isWatershed(const Problem& problem) { return problem.as<Flood>().result == Flood::Result::Watershed; }

Type levelType(const Problem& problem) {
  return traits(problem.site().operand().type).bytes == 8 ? Type::U64 : Type::U32;
}

FloodGrid gridOf(const Problem& problem) { return {problem.shape(), problem.as<Flood>().connectivity}; }

/// Makes the kernels of kernels/flood/. A reconstruction is one flood of levels, and a watershed adds one of basins.
class FloodKernels {
 public:
  FloodKernels(const Problem& problem, FloodSchedule schedule)
      : problem_(problem),
        schedule_(std::move(schedule)),
        grid_(gridOf(problem)),
        tiles_(grid_, schedule_.tile),
        ring_(static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(tiles_.ofAnEntry())))),
        marks_(addWords(problem, entries() * (tiles_.ofAnEntry() + 1))),
        counters_(addWords(problem, floodCounters)),
        queues_(addWords(problem, entries() * ring_)) {
    if (problem.shape().elements() / entries() > mostFloodedElements) {
      fail(Status::Unsupported, "the array ({}) is too large to flood: one image or volume may have {} elements",
           problem.shape().text(), mostFloodedElements);
    }
  }

  [[nodiscard]] std::vector<Kernel> all() const { return isWatershed(problem_) ? watershed() : reconstruction(); }

 private:
  struct Cells {
    NodeId states, rules;
    bool ofBasins = false;
  };

  [[nodiscard]] std::int64_t entries() const { return grid_.inner[Batch]; }

  [[nodiscard]] NodeId addCells(Type type) const {
    return addTemporary(problem_, type, {.extents = {1, 1, 1, grid_.paddedCells(grid_.inner), 1}});
  }

  [[nodiscard]] Cells addLevels() const { return {addCells(levelType(problem_)), addCells(levelType(problem_))}; }

  [[nodiscard]] std::vector<Kernel> reconstruction() const {
    const Cells levels = addLevels();
    std::vector<Kernel> kernels{withLevels(start("reconstruct_start", levels, problem_.node().operands))};
    addFlood(kernels, levels);
    kernels.push_back(withLevels(overCells("reconstruct_store", levels, problem_.id)));
    return kernels;
  }

  [[nodiscard]] std::vector<Kernel> watershed() const {
    const std::vector<NodeId>& operands = problem_.node().operands;
    const Cells levels = addLevels(), basins{addCells(Type::U64), addCells(Type::U32), true};
    std::vector<Kernel> kernels{withLevels(start("watershed_start", levels, operands))};
    addFlood(kernels, levels);
    kernels.push_back(withLabels(start("watershed_inlets", basins, {operands[1], operands[2]})));
    kernels.back().workspaces.push_back({"levels", levels.states});
    if (schedule_.wantedShares) kernels.back().defines.emplace_back("STRUCTURE", grid_.structure.bits);
    addFlood(kernels, basins);
    kernels.push_back(withLabels(overCells("watershed_store", basins, problem_.id)));
    return kernels;
  }

  [[nodiscard]] Kernel withLevels(Kernel kernel) const {
    const auto bits = static_cast<std::int64_t>(8 * traits(levelType(problem_)).bytes);
    addSortKeys(kernel, problem_.site().operand().type, bits, KeyVariables::Words);
    kernel.defines.emplace_back("DILATES", problem_.as<Flood>().result == Flood::Result::Dilation);
    return kernel;
  }

  [[nodiscard]] Kernel withLabels(Kernel kernel) const {
    kernel.defines.emplace_back("SIGNED_LABELS", traits(problem_.node().type).lowest < 0);
    return kernel;
  }

  [[nodiscard]] Kernel onGrid(std::string_view name, const Cells& cells, NodeId result) const {
    return {.name = name,
            .result = result,
            .fields = {{"inner", grid_.inner}, {"halo", grid_.halo}, {"structure", std::int64_t{grid_.structure.bits}}},
            .workspaces = {{"states", cells.states}}};
  }

  [[nodiscard]] Kernel overCells(std::string_view name, const Cells& cells, NodeId result) const {
    // A run spares most of the divisions that find each cell.
    const std::int64_t run = problem_.device.isCpu ? 256 : 4, width = grid_.inner[X] + 2 * grid_.halo[X];
    Kernel kernel = onGrid(name, cells, result);
    kernel.fields.insert(kernel.fields.end(), {{"run", run}, {"channels", problem_.shape()[Channel]}});
    setItemGrid(kernel, problem_.device, grid_.paddedCells(grid_.inner) / width * divideUp(width, run));
    return kernel;
  }

  [[nodiscard]] Kernel start(std::string_view name, const Cells& cells, std::vector<NodeId> reads) const {
    Kernel kernel = overCells(name, cells, addWords(problem_, 1));
    kernel.reads = std::move(reads);
    kernel.fields.push_back({"allTiles", entries() * tiles_.ofAnEntry()});
    kernel.workspaces.insert(kernel.workspaces.end(),
                             {{"rules", cells.rules}, {"marks", marks_}, {"counters", counters_}});
    return kernel;
  }

  /// Without a colour, it is the launch that finishes.
  [[nodiscard]] Kernel overTiles(const Cells& cells, std::optional<std::int64_t> colour) const {
    const auto typeCode = [&](NodeId id) { return std::string(variableCode(problem_.flow[id].type)); };
    Kernel kernel = onGrid(schedule_.kernel, cells, addWords(problem_, 1));
    kernel.groupSize = schedule_.groupSize;
    kernel.groups = colour ? tiles_.ofAColour() : entries();
    kernel.longIndex = schedule_.groupSize == 1;
    kernel.defines = schedule_.defines;
    kernel.defines.insert(
        kernel.defines.end(),
        {{"STATE", typeCode(cells.states)}, {"RULE", typeCode(cells.rules)}, {"OF_BASINS", cells.ofBasins}});
    kernel.fields.insert(kernel.fields.end(), {{"tile", tiles_.tile},
                                               {"tiles", tiles_.counts},
                                               {"touching", std::int64_t{tiles_.touching}},
                                               {"period", tiles_.period},
                                               {"colour", colour.value_or(0)},
                                               {"staggers", std::int64_t{tiles_.staggers}},
                                               {"finishes", std::int64_t{!colour}},
                                               {"ring", ring_}});
    kernel.workspaces.insert(kernel.workspaces.end(),
                             {{"rules", cells.rules}, {"marks", marks_}, {"counters", counters_}, {"queues", queues_}});
    if (schedule_.wantedShares) {
      const std::int64_t shareTiles = std::clamp<std::int64_t>(tiles_.ofAColour() / *schedule_.wantedShares, 1, 32);
      kernel.fields.insert(kernel.fields.end(), {{"ofColour", tiles_.ofAColour()}, {"shareTiles", shareTiles}});
      if (colour) kernel.groups = divideUp(tiles_.ofAColour(), shareTiles);
    }
    return kernel;
  }

  void addFlood(std::vector<Kernel>& kernels, const Cells& cells) const {
    if (schedule_.ticketGroups > 0) {
      kernels.push_back(overTiles(cells, 0));
      kernels.back().groups = std::min(schedule_.ticketGroups, entries() * tiles_.ofAnEntry());
      return;
    }
    // A round of all colours carries a value two tiles further, so these leave room for paths of twice the diameter.
    const std::int64_t wanted = tiles_.ofAnEntry() == 1 ? 0 : std::max<std::int64_t>(tiles_.diameter, 1);
    for (std::int64_t round = 0; round < std::min(wanted, schedule_.mostLaunches / tiles_.colours()); ++round) {
      for (std::int64_t colour = 0; colour < tiles_.colours(); ++colour) kernels.push_back(overTiles(cells, colour));
    }
    kernels.push_back(overTiles(cells, {}));
  }

  const Problem& problem_;
  FloodSchedule schedule_;
  FloodGrid grid_;
  FloodTiles tiles_;
  std::int64_t ring_;
  NodeId marks_, counters_, queues_;
};

/// For kernels/flood/held_tiles.cl. Empty if the device is too small.
std::optional<FloodSchedule> heldSchedule(const Problem& problem, std::string_view kernel) {
  const FloodGrid grid = gridOf(problem);
  const std::int64_t rows = grid.halo[Y] != 0 ? problem.setting("rows", {8, 4}) : 1;
  const std::int64_t stateBytes = isWatershed(problem) || levelType(problem) == Type::U64 ? 8 : 4;
  const auto fits = [&](std::int64_t items) {
    return std::cmp_less_equal(items, problem.device.maxGroupSize) &&
           std::cmp_less_equal(grid.paddedCells(grid.tileOf(items * rows)) * stateBytes,
                               problem.device.localBytes * 7 / 8);
  };
  std::int64_t items = problem.setting("tile_items", {256, 128, 512});
  while (items >= 32 && !fits(items)) items /= 2;
  if (items < 32) return {};

  const PerDim<std::int64_t> tile = grid.tileOf(items * rows);
  return FloodSchedule{.kernel = kernel,
                       .tile = tile,
                       .groupSize = items,
                       .defines = {{"STRUCTURE", grid.structure.bits},
                                   {"TILE_Z", tile[Z]},
                                   {"TILE_Y", tile[Y]},
                                   {"TILE_X", tile[X]},
                                   {"HALO_Z", grid.halo[Z]},
                                   {"HALO_Y", grid.halo[Y]},
                                   {"HALO_X", grid.halo[X]},
                                   {"ROWS", rows}},
                       .wantedShares = problem.setting("groups_per_unit", {16, 8, 32}) * computeUnits(problem)};
}

}  // namespace

Answer floodGeneral(const Problem& problem) {
  return Offer{FloodKernels(problem, {"flood_general", gridOf(problem).tileOf(256), 8}).all(), 200 * passCost};
}

Answer floodGpu(const Problem& problem) {
  std::optional<FloodSchedule> schedule = heldSchedule(problem, "flood_gpu");
  if (!schedule) return Declined{"groups of 32 work-items do not fit"};
  schedule->mostLaunches = problem.setting("launches", {128, 64, 256, 512});
  return Offer{FloodKernels(problem, *schedule).all(), 20 * passCost};
}

/// Without PTX it has one group, which lets any device check it.
Answer floodTicketsGpu(const Problem& problem) {
  std::optional<FloodSchedule> schedule = heldSchedule(problem, "flood_tickets_gpu");
  if (!schedule) return Declined{"groups of 32 work-items do not fit"};
  const bool hasFence = problem.device.hasInlinePtx;
  // About as many as run at once. Any further groups find the flood over.
  constexpr std::int64_t itemsOfAUnit = 1024;
  schedule->ticketGroups = hasFence ? itemsOfAUnit / schedule->groupSize * computeUnits(problem) : 1;
  return Offer{FloodKernels(problem, *schedule).all(), (hasFence ? 15 : 1000) * passCost};
}

Answer floodCpu(const Problem& problem) {
  // Their states and rules stay in the second-level cache.
  constexpr std::int64_t cells = 1 << 15;
  const FloodGrid grid = gridOf(problem);
  const FloodSchedule schedule{.kernel = "flood_cpu",
                               .tile = grid.tileOf(cells),
                               .mostLaunches = 32,
                               .defines = {{"STRUCTURE", grid.structure.bits}, {"TILE_CELLS", cells}}};
  return Offer{FloodKernels(problem, schedule).all(), 20 * passCost};
}

}  // namespace clf
