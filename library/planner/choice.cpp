#include "planner/choice.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "graph/error.hpp"
#include "graph/names.hpp"
#include "graph/scanner.hpp"

namespace clf {
namespace {

struct Bid {
  std::string_view solver;
  Answer answer;

  [[nodiscard]] double cost() const {
    const auto* offer = std::get_if<Offer>(&answer);
    return offer != nullptr ? offer->cost : std::numeric_limits<double>::infinity();
  }
  [[nodiscard]] std::string whyNot(double bestCost) const {
    if (const auto* declined = std::get_if<Declined>(&answer)) return fmt::format("{}: {}", solver, declined->reason);
    return fmt::format("{}: estimated {:.1f} times as slow", solver, cost() / bestCost);
  }
};

std::vector<Bid> collectBids(const Problem& problem, const std::vector<std::string>& forced) {
  const auto applies = [&](const Solver& solver) { return solver.takes(problem.node().primitive); };
  const auto isForced = [&](const Solver& solver) {
    return applies(solver) && std::ranges::find(forced, solver.name) != forced.end();
  };
  const bool anyForced = std::ranges::any_of(solverTable(), isForced);
  const Suits foreign = problem.device.isCpu ? Suits::Gpu : Suits::Cpu;

  std::vector<Bid> bids;
  for (const Solver& solver : solverTable()) {
    if (anyForced ? !isForced(solver) : !applies(solver)) continue;
    if (!anyForced && solver.suits == foreign) {
      bids.push_back({solver.name, Declined{foreign == Suits::Gpu ? "made for GPUs" : "made for CPUs"}});
    } else {
      bids.push_back({solver.name, solver.solve(problem)});
    }
  }
  return bids;
}

}  // namespace

std::vector<Pass> chooseSolver(const Problem& problem, const PlannerOptions& options) {
  std::vector<Bid> bids = collectBids(problem, options.forcedSolvers);
  Bid& best = *std::ranges::min_element(bids, {}, &Bid::cost);
  auto* const offer = std::get_if<Offer>(&best.answer);
  if (offer == nullptr) fail(Status::Unsupported, "the forced solver declines. {}", best.whyNot(0));

  std::vector<Pass> passes;
  for (Kernel& kernel : offer->kernels) passes.push_back({std::move(kernel), std::string(best.solver), {}});
  for (const Bid& bid : bids) {
    if (&bid != &best) passes.front().passedOver.push_back(bid.whyNot(offer->cost));
  }
  return passes;
}

std::vector<std::string> parseSolverList(std::string_view text) {
  if (text == "auto") return {};
  std::vector<std::string> names;
  Scanner scanner(text, Scanner::LineEnds::AreBlank);
  do {
    names.emplace_back(findNamed(solverTable(), "solver", scanner.takeUntil(",")).name);
  } while (scanner.take(","));
  if (!scanner.atEnd()) scanner.expected("a comma between solvers");
  return names;
}

}  // namespace clf
