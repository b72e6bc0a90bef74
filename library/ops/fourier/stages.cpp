#include "ops/fourier/stages.hpp"

#include <fmt/format.h>

#include "ops/fourier/butterfly_code.hpp"
#include "ops/fourier/roots.hpp"

namespace clf {

std::string stageList(const Factors& radices) {
  std::string text;
  std::int64_t done = 1;
  for (std::size_t stage = 0; stage < radices.size(); done *= radices[stage++]) {
    text +=
        fmt::format("STAGE({}, {}, {}); ", radices[stage], done, stage + 1 < radices.size() ? radices[stage + 1] : 0);
  }
  return text;
}

void addStages(Kernel& kernel, Dataflow& flow, const LinePass& pass, const Factors& radices) {
  kernel.defines.insert(kernel.defines.end(), {{"RADIX", pass.radix},
                                               {"BUTTERFLIES", butterflyCode(radices, flow.working())},
                                               {"FORWARD_STAGES(STAGE)", stageList(radices)}});
  addNamedRead(kernel, "LOAD_FORWARD_ROOT", stageRootTable(flow, {radices}));
  if (!pass.isRoundTrip()) return;
  const Factors reversed(radices.rbegin(), radices.rend());
  kernel.defines.emplace_back("INVERSE_STAGES(STAGE)", stageList(reversed));
  addNamedRead(kernel, "LOAD_INVERSE_ROOT", stageRootTable(flow, {reversed}));
}

}  // namespace clf
