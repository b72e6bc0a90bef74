#include "ops/fourier/line_pass.hpp"
#include "ops/fourier/roots.hpp"
#include "ops/grids.hpp"

namespace clf {
namespace {

constexpr std::int64_t longestGeneralLine = 16;

double completeGeneralLines(Kernel& kernel, const Problem& problem, const LinePass& pass) {
  kernel.defines.insert(kernel.defines.end(),
                        {{"RADIX", std::string("io->args->radix")}, {"LONGEST", longestGeneralLine}});
  kernel.fields.push_back({"radix", pass.radix});
  addNamedRead(kernel, "LOAD_ROOT", rootTable(problem.flow, pass.radix, pass.radix));
  setItemGrid(kernel, problem.device, pass.lines.elements());
  return 8 * passCost + 4 * loadedTermCost * static_cast<double>(pass.isRoundTrip() ? 2 * pass.radix : pass.radix);
}

}  // namespace

const LineSchedule generalLines{"fourier_general", [](const Problem&, bool) { return longestGeneralLine; },
                                completeGeneralLines, false};

}  // namespace clf
