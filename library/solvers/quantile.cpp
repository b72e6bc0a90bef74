#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "solvers/counting.hpp"
#include "solvers/grids.hpp"

namespace clf {
namespace {

std::int64_t keyBits(const Problem& problem) {
  const Type type = problem.flow[problem.node().operands.front()].type;
  return type == Type::F16 ? 32 : 8 * static_cast<std::int64_t>(traits(type).bytes);
}

std::int64_t countQuantiles(const Problem& problem) { return std::ssize(problem.as<Quantile>().fractions); }

/// Gives a kernel what kernels/quantile.cl needs.
void addQuantiles(Kernel& kernel, const Problem& problem) {
  const auto& quantile = problem.as<Quantile>();
  const Type type = problem.flow[problem.node().operands.front()].type;
  std::vector<double> words;
  for (const double fraction : quantile.fractions) {
    const auto fixed = static_cast<std::uint64_t>(std::ldexp(fraction, 63));
    words.insert(words.end(), {static_cast<double>(fixed >> 32U), static_cast<double>(fixed & 0xffffffffU)});
  }
  const Shape shape{.extents = {1, 1, 1, std::ssize(words), 1}};
  const Table table{std::make_shared<const std::vector<double>>(std::move(words))};
  kernel.reads = problem.node().operands;
  kernel.reads.push_back(problem.flow.add(table, {}, Type::U32, shape));
  kernel.needs.emplace_back("quantile");
  kernel.defines.insert(kernel.defines.end(), {{"KEY_BITS", keyBits(problem)},
                                               {"IS_FLOAT", !isInteger(type)},
                                               {"IS_SIGNED", traits(type).lowest < 0},
                                               {"SKIPS_NAN", quantile.skipsNan}});
  PerDim<std::int64_t> step{};
  step[quantile.along] = 1;
  kernel.fields.push_back({"quantileStep", step});
}

/// As kernels/sieve_digits.cl counts them.
struct Digits {
  std::int64_t bits = 8, targets = 2;

  [[nodiscard]] std::int64_t bins() const { return (targets << bits) + 1; }
  void define(Kernel& kernel, const char* space) const {
    kernel.defines.insert(kernel.defines.end(), {{"DIGIT_BITS", bits}, {"TARGETS", targets}, {"COUNTS_SPACE", space}});
  }
};

/// A few results, each from many elements: all groups count one digit, then a small kernel picks it.
Answer selectByPasses(const Problem& problem, Suits schedule) {
  constexpr std::int64_t mostWords = 16 << 20;
  const auto& quantile = problem.as<Quantile>();
  const Teams teams(problem, quantile);
  const Digits digits{.targets = 2 * countQuantiles(problem)};
  const std::int64_t rows = teams.results().elements(), passes = keyBits(problem) / digits.bits;
  if (rows > mostWords / passes / digits.bins()) {
    return Declined{fmt::format("the bins of {} results need too much scratch", rows)};
  }
  const std::int64_t passWords = rows * digits.bins();
  if (auto declined = declineCounting(schedule, digits.bins(), passes * passWords)) return *declined;

  constexpr std::int64_t selectionWords = 8;
  const NodeId selections = addWords(problem, passes * rows * countQuantiles(problem) * selectionWords);
  CountRows counts{.counts = addWords(problem, passes * passWords),
                   .bins = digits.bins(),
                   .rowStrides = denseStrides(teams.results(), digits.bins())};
  Offer offer{{clearingKernel(problem, counts.counts)}};
  for (std::int64_t pass = 0; pass < passes; ++pass, counts.first += passWords) {
    Kernel counting = countingKernel(problem, quantile, schedule, counts);
    Kernel narrowing = teams.kernel("quantile_narrow", 4);
    narrowing.result = pass + 1 == passes ? problem.id : addTemporary(problem, problem.node().type, problem.shape());
    spreadItems(narrowing, problem.device, rows * countQuantiles(problem));
    addCountRows(narrowing, counts);
    for (Kernel* kernel : {&counting, &narrowing}) {
      addQuantiles(*kernel, problem);
      addSieve(*kernel, {"sieve_digits", "selections"});
      digits.define(*kernel, "global");
      kernel->workspaces.push_back({"selections", selections});
      kernel->fields.insert(kernel->fields.end(),
                            {{"pass", pass}, {"rows", rows}, {"rowNumbers", denseStrides(teams.results())}});
    }
    // It needs no data, and so must not hold on to any.
    narrowing.reads[0] = narrowing.reads[1] = problem.flow.literal(0);
    offer.kernels.insert(offer.kernels.end(), {std::move(counting), std::move(narrowing)});
  }
  const double binsPerElement = static_cast<double>(digits.bins()) / static_cast<double>(teams.depth());
  offer.cost = passCost * static_cast<double>(passes) * (1.2 + 8 * binsPerElement);
  return offer;
}

/// Batcher's merge exchange, which sorts any number of wires.
std::string sortingNetwork(std::int64_t wires) {
  std::string code;
  for (std::int64_t merged = 1; merged < wires; merged *= 2) {
    for (std::int64_t distance = merged; distance > 0; distance /= 2) {
      for (std::int64_t wire = distance % merged; wire + distance < wires; ++wire) {
        const bool leads = (wire - distance % merged) / distance % 2 == 0;
        if (leads && wire / (2 * merged) == (wire + distance) / (2 * merged)) {
          code += fmt::format("ORDER({}, {}) ", wire, wire + distance);
        }
      }
    }
  }
  return code;
}

}  // namespace

Answer quantileGeneral(const Problem& problem) {
  Teams teams(problem, problem.as<Quantile>());
  const std::int64_t slots = localSlots(problem.device) * 9 / 8;
  const Digits wide, narrow{.bits = 4};
  // A team's first member scans the bins alone.
  if (!problem.device.isCpu || teams.depth() > 1 << 16)
    teams.formForGpu(problem, std::min<std::int64_t>(slots / narrow.bins(), 128));
  const Digits& digits = teams.teams() * wide.bins() <= slots && teams.depth() >= 256 ? wide : narrow;

  Kernel kernel = teams.kernel("quantile_general", 8);
  kernel.result = problem.id;
  addQuantiles(kernel, problem);
  addSieve(kernel, {"sieve_digits"});
  digits.define(kernel, "local");
  kernel.defines.emplace_back("MOST_TEAMS", std::min({slots / digits.bins(), kernel.groupSize, std::int64_t{128}}));
  kernel.fields.push_back({"quantiles", countQuantiles(problem)});

  const std::int64_t rounds = countQuantiles(problem) * keyBits(problem) / digits.bits;
  const auto wanted = static_cast<double>(4 * computeUnits(problem));
  const double idleness = std::max(1.0, wanted / static_cast<double>(teams.groups()));
  return Offer{{kernel}, passCost * static_cast<double>(rounds) * (problem.device.isCpu ? 1.5 : 1) * idleness};
}

Answer quantileNetwork(const Problem& problem) {
  constexpr std::int64_t mostWires = 64, mostQuantiles = 8;
  const Teams teams(problem, problem.as<Quantile>());
  const Shape& source = problem.flow[problem.node().operands.front()].shape;
  const Shape rows = teams.results();
  if (teams.depth() > mostWires) return Declined{fmt::format("over {} elements for each result", mostWires)};
  if (countQuantiles(problem) > mostQuantiles) return Declined{fmt::format("over {} quantiles", mostQuantiles)};
  if (std::ranges::count_if(allDims, [&](Dim dim) { return rows[dim] != source[dim]; }) > 1) {
    return Declined{"the elements lie along several axes"};
  }
  const std::int64_t wires = roundUp(teams.depth(), teams.depth() <= 24 ? 4 : 8);
  const std::int64_t width = problem.device.isCpu ? 1024 : 1, pieces = divideUp(rows[X] * rows[Channel], width);

  Kernel kernel = teams.kernel("quantile_network", 4);
  kernel.result = problem.id;
  kernel.groups = pieces * rows[Y] * rows[Z] * rows[Batch];
  if (!problem.device.isCpu) spreadItems(kernel, problem, kernel.groups);
  addQuantiles(kernel, problem);
  kernel.defines.insert(kernel.defines.end(), {{"WIRES", wires},
                                               {"NETWORK", sortingNetwork(wires)},
                                               {"QUANTILES", countQuantiles(problem)},
                                               {"WIDTH", width},
                                               {"KEPT_CHANNELS", rows[Channel]}});
  kernel.fields.insert(kernel.fields.end(), {{"rows", rows.extents}, {"pieces", pieces}, {"length", teams.depth()}});
  return Offer{{kernel}, passCost / 2};
}

Answer quantileGpu(const Problem& problem) { return selectByPasses(problem, Suits::Gpu); }
Answer quantileCpu(const Problem& problem) { return selectByPasses(problem, Suits::Cpu); }

}  // namespace clf
