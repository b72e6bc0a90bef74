#include "ops/fourier/line_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace clf {

LineCells layOutCells(const LinePass& pass, const SharedStages& stages, std::int64_t lines, std::int64_t cellBytes) {
  const std::int64_t banks = bankRowBytes / cellBytes, banksOfLine = banks / std::min(lines, banks);
  std::vector<Factors> directions{stages.radices};
  if (pass.isRoundTrip()) directions.emplace_back(stages.radices.rbegin(), stages.radices.rend());
  LineCells cells{pass.radix, ""};
  for (const Factors& radices : directions) {
    std::int64_t done = 1;
    for (std::size_t stage = 0; stage + 1 < radices.size(); done *= radices[stage++]) {
      const std::int64_t gap = gapAfter(radices[stage], done, pass.storesAcross ? banksOfLine : banks);
      // A wide gap would cost more local memory than it is worth.
      if (gap == 0 || (done > 1 && 8 * gap > radices[stage] * done)) continue;
      cells.gaps += fmt::format("radix == {} && done == {} ? {} : ", radices[stage], done, gap);
      cells.pitch = std::max(cells.pitch, pass.radix + pass.radix / (radices[stage] * done) * gap);
    }
  }
  cells.gaps = fmt::format("({}0)", cells.gaps);
  // Lines across memory take turns in the banks. Along it, each goes on where the work-items of the one before end.
  const bool across = pass.loadsAcross || pass.storesAcross;
  const std::int64_t period = across ? 2 * banksOfLine : banks, offset = across ? banksOfLine : stages.items % banks;
  cells.pitch = roundUp(cells.pitch + period - offset, period) - period + offset;
  return cells;
}

}  // namespace clf
