#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "solvers/counting.hpp"
#include "solvers/grids.hpp"

namespace clf {
namespace {

std::int64_t keyBits(const Problem& problem) {
  return QuantileStep::digits(problem.flow[problem.node().operands.front()].type) * QuantileStep::digitBits;
}

const Quantile& quantileOf(const Problem& problem) {
  const auto* step = std::get_if<QuantileStep>(&problem.node().primitive);
  return step != nullptr ? *step : problem.as<Quantile>();
}

std::int64_t countQuantiles(const Problem& problem) { return std::ssize(quantileOf(problem).fractions); }

/// Gives a kernel what kernels/quantile.cl needs.
void addQuantiles(Kernel& kernel, const Problem& problem) {
  const Quantile& quantile = quantileOf(problem);
  const Type type = problem.flow[problem.node().operands.front()].type;
  std::vector<double> words;
  for (const double fraction : quantile.fractions) {
    const auto fixed = static_cast<std::uint64_t>(std::ldexp(fraction, 63));
    words.insert(words.end(), {static_cast<double>(fixed >> 32U), static_cast<double>(fixed & 0xffffffffU)});
  }
  const Shape shape{.extents = {1, 1, 1, std::ssize(words), 1}};
  const Table table{std::make_shared<const std::vector<double>>(std::move(words))};
  kernel.reads = {problem.node().operands[0], problem.node().operands[1],
                  problem.flow.add(table, {}, Type::U32, shape)};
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
  std::int64_t bits = QuantileStep::digitBits, targets = 2;

  [[nodiscard]] std::int64_t bins() const { return (targets << bits) + 1; }
  void define(Kernel& kernel, const char* space) const {
    kernel.defines.insert(kernel.defines.end(), {{"DIGIT_BITS", bits}, {"TARGETS", targets}, {"COUNTS_SPACE", space}});
  }
};

/// Radix selection in passes: all groups count one digit, then a small kernel picks it.
class DigitPasses {
 public:
  explicit DigitPasses(const Problem& problem)
      : problem_(problem),
        teams_(problem, quantileOf(problem)),
        digits_{.targets = 2 * countQuantiles(problem)},
        selections_(addWords(problem, count() * rows() * countQuantiles(problem) * selectionWords)) {}

  [[nodiscard]] std::int64_t count() const { return keyBits(problem_) / digits_.bits; }
  [[nodiscard]] std::int64_t rows() const { return teams_.results().elements(); }
  [[nodiscard]] std::int64_t bins() const { return digits_.bins(); }
  [[nodiscard]] std::int64_t depth() const { return teams_.depth(); }

  [[nodiscard]] CountRows rowsIn(NodeId counts) const {
    return {.counts = counts, .bins = bins(), .rowStrides = denseStrides(teams_.results(), bins())};
  }

  [[nodiscard]] Kernel counting(std::int64_t pass, const CountRows& counts, Suits schedule) const {
    return complete(countingKernel(problem_, quantileOf(problem_), schedule, counts), pass);
  }

  [[nodiscard]] Kernel narrowing(std::int64_t pass, const CountRows& counts) const {
    Shape results = teams_.results();
    results[quantileOf(problem_).along] = countQuantiles(problem_);
    Kernel kernel = teams_.kernel("quantile_narrow", 4);
    kernel.result = pass + 1 == count() ? problem_.id : addTemporary(problem_, problem_.flow.working(), results);
    spreadItems(kernel, problem_.device, rows() * countQuantiles(problem_));
    addCountRows(kernel, counts);
    kernel = complete(std::move(kernel), pass);
    // It needs no data, and so must not hold on to any.
    kernel.reads[0] = kernel.reads[1] = problem_.flow.literal(0);
    return kernel;
  }

 private:
  static constexpr std::int64_t selectionWords = 8;

  [[nodiscard]] Kernel complete(Kernel kernel, std::int64_t pass) const {
    addQuantiles(kernel, problem_);
    addSieve(kernel, {"sieve_digits", "selections"});
    digits_.define(kernel, "global");
    kernel.workspaces.push_back({"selections", selections_});
    kernel.fields.insert(kernel.fields.end(),
                         {{"pass", pass}, {"rows", rows()}, {"rowNumbers", denseStrides(teams_.results())}});
    return kernel;
  }

  const Problem& problem_;
  Teams teams_;
  Digits digits_;
  NodeId selections_;
};

/// For a few results, each from many elements.
Answer selectByPasses(const Problem& problem, Suits schedule) {
  constexpr std::int64_t mostWords = 16 << 20;
  const std::int64_t rows = Teams(problem, quantileOf(problem)).results().elements();
  const Digits digits{.targets = 2 * countQuantiles(problem)};
  if (rows > mostWords / (keyBits(problem) / digits.bits) / digits.bins()) {
    return Declined{fmt::format("the bins of {} results need too much scratch", rows)};
  }
  const DigitPasses passes(problem);
  const std::int64_t passWords = rows * passes.bins();
  if (auto declined = declineCounting(schedule, passes.bins(), passes.count() * passWords)) return *declined;

  CountRows counts = passes.rowsIn(addWords(problem, passes.count() * passWords));
  Offer offer{{clearingKernel(problem, counts.counts)}};
  for (std::int64_t pass = 0; pass < passes.count(); ++pass, counts.first += passWords) {
    offer.kernels.insert(offer.kernels.end(),
                         {passes.counting(pass, counts, schedule), passes.narrowing(pass, counts)});
  }
  const double binsPerElement = static_cast<double>(passes.bins()) / static_cast<double>(passes.depth());
  offer.cost = passCost * static_cast<double>(passes.count()) * (1.2 + 8 * binsPerElement);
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

Answer quantileStepGeneral(const Problem& problem) {
  const DigitPasses passes(problem);
  Offer offer{{}, passCost};
  std::int64_t pass = 0;
  for (const NodeId given : std::span(problem.node().operands).subspan(2)) {
    const NodeId counts = addTemporary(problem, Type::U32, problem.flow[given].shape);
    offer.kernels.push_back(copyingKernel(problem, given, counts));
    offer.kernels.push_back(passes.narrowing(pass++, passes.rowsIn(counts)));
  }
  if (pass == passes.count()) return offer;

  Suits schedule = problem.device.isCpu ? Suits::Cpu : Suits::Gpu;
  if (declineCounting(schedule, passes.bins(), problem.shape().elements())) schedule = Suits::All;
  const NodeId counts = addTemporary(problem, Type::U32, problem.shape());
  offer.kernels.insert(offer.kernels.end(),
                       {clearingKernel(problem, counts), passes.counting(pass, passes.rowsIn(counts), schedule),
                        copyingKernel(problem, counts, problem.id)});
  return offer;
}

Answer quantileGpu(const Problem& problem) { return selectByPasses(problem, Suits::Gpu); }
Answer quantileCpu(const Problem& problem) { return selectByPasses(problem, Suits::Cpu); }

}  // namespace clf
