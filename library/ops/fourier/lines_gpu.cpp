#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "ops/fourier/fourier.hpp"
#include "ops/fourier/gpu_stages.hpp"
#include "ops/fourier/line_cells.hpp"
#include "ops/fourier/round_trip.hpp"
#include "ops/fourier/stages.hpp"

namespace clf {
namespace {

/// Lines that lie across memory go side by side, to fill its sectors.
std::int64_t leastLines(const Problem& problem, bool across) {
  return across ? problem.setting("across_bytes", {64, 32, 128}) / complexBytes(problem) : 1;
}

/// The longest of which a group can transform so many with this much local memory, which takes the real and the
/// imaginary parts in turn if it must.
std::int64_t longestFitting(const Problem& problem, std::int64_t lines, std::size_t localBytes) {
  const std::int64_t byMemory = static_cast<std::int64_t>(localBytes) * 3 / 2 / complexBytes(problem) / lines;
  return std::max<std::int64_t>(
      16, std::min(byMemory, std::max<std::int64_t>(1, mostGroupItems(problem) / lines) * mostHeld(problem)));
}

/// The least that a group needs for a pass.
struct LineRoom {
  std::int64_t lines = 1;
  std::size_t localBytes = 0;
};

/// The fewest lines that fill a sector of memory, if a transform's rows begin at sectors; otherwise as many as ever. A
/// round trip aligns its rows. A cosine transform takes few lines in any case, since two passes would move complex
/// values.
std::int64_t narrowestLines(const Problem& problem, std::int64_t usual) {
  const std::int64_t inSector = 32 / complexBytes(problem);
  const auto isAligned = [&](const Shape& shape) { return shape[X] * shape[Channel] % inSector == 0; };
  const auto* fourier = problem.node().primitive.getIf<Fourier>();
  if (fourier == nullptr) return usual;
  // A chirp's three passes would move five times the bytes, so half a sector is then the lesser evil.
  const auto isChirped = [&](Dim axis) {
    return liesAcross(problem.shape(), axis) && fourier->axes()[axis] &&
           !isSmooth(fourier->lengths[axis], largestPrimeRadix);
  };
  if (std::ranges::any_of(allDims, isChirped)) return std::min(usual, inSector / 2);
  const bool narrows = fourier->cosine || (fourier->lengths[X] > 0 && forwardLeftTo(problem.flow, problem.id)) ||
                       (isAligned(problem.shape()) && isAligned(problem.site().operand().shape));
  return narrows ? std::min(usual, inSector) : usual;
}

/// Few groups fit a compute unit when each takes large local memory, so that is only for lines which need it.
LineRoom roomFor(const Problem& problem, std::int64_t length, bool across) {
  // On an H200, lines across memory gain 4% from the cache that this leaves free.
  constexpr std::size_t mostBytesAcross = 100 << 10;
  const std::size_t declared = problem.device.declaredLocalBytes;
  LineRoom room{leastLines(problem, across), problem.device.localBytes};
  const auto fits = [&] { return length <= longestFitting(problem, room.lines, room.localBytes); };
  if (fits() || declared <= room.localBytes) return room;
  room.localBytes = across ? std::min(declared, mostBytesAcross) : declared;
  for (const std::int64_t narrowest = narrowestLines(problem, room.lines); room.lines > narrowest && !fits();)
    room.lines /= 2;
  return room;
}

/// Real elements fill only half as much of a sector, so twice the lines go side by side where they fit.
LineRoom roomFor(const Problem& problem, const LinePass& pass) {
  if (pass.loadsAcross && pass.from.cosine && pass.to.cosine) {
    const LineRoom wide = roomFor(problem, 2 * pass.radix, true);
    if (2 * pass.radix <= longestFitting(problem, wide.lines, wide.localBytes))
      return {2 * wide.lines, wide.localBytes};
  }
  return roomFor(problem, pass.radix, pass.loadsAcross || pass.storesAcross);
}

/// Whether it is the whole of a real transform, and nothing more.
bool makesHalfSpectrum(const LinePass& pass) {
  return pass.to.packing == Packing::Half && !pass.to.cosine && !pass.isRoundTrip() && !pass.loadsAcross;
}

std::vector<Trait> traitsOfPass(const LinePass& pass) {
  return {{"pass_halves", makesHalfSpectrum(pass) ? 1 : 0},
          {"pass_length", pass.radix},
          {"pass_across", pass.loadsAcross || pass.storesAcross ? 1 : 0},
          {"pass_product", pass.isRoundTrip() ? 1 : 0}};
}

/// How many work-items in a row store neighbouring elements, up to those that fill a line of the cache.
double storedRun(const LinePass& pass, const SharedStages& stages) {
  constexpr std::int64_t fullRun = 16;
  const std::int64_t butterflies = pass.radix / (pass.isRoundTrip() ? stages.radices.front() : stages.radices.back());
  return static_cast<double>(pass.storesAcross ? fullRun : std::min({stages.items, butterflies, fullRun}));
}

/// Ranks the stages of a pass. Short runs store parts of sectors, each work-item must find its line, and more registers
/// or more work-items leave room for fewer groups. The weights suit some 300 schedules that were timed on an H200.
double weightedCost(const LinePass& pass, const SharedStages& stages, std::int64_t wellHeld) {
  constexpr double runCost = 450, itemCost = 128, crowdingItems = 1024;
  const double crowding = std::sqrt(static_cast<double>(std::max(stages.held, wellHeld)));
  const double computing = (pass.isRoundTrip() ? 2 : 1) * stages.cost;
  if (pass.storesAcross) return computing * crowding;
  return (computing + runCost / storedRun(pass, stages) + itemCost / std::min(static_cast<double>(stages.held), 8.0)) *
         crowding * (1 + static_cast<double>(stages.items) / crowdingItems);
}

std::int64_t wellHeld(const Problem& problem, const LinePass& pass) {
  return problem.setting("held", {16, 8, 32}, traitsOfPass(pass));
}

/// The cheapest stages for at most `mostItems` that have the local memory and the registers.
SharedStages chooseStages(const Problem& problem, const LinePass& pass, std::int64_t mostItems,
                          std::size_t localBytes) {
  const std::int64_t held = wellHeld(problem, pass);
  const std::int64_t prime = largestSmallFactor(pass.radix), holdable = std::max(prime, mostHeld(problem));
  const auto demerit = [&](const SharedStages& stages) {
    const std::int64_t leastBytes =
        layOutCells(pass, stages, 1, complexBytes(problem) / 2).pitch * complexBytes(problem) / 2;
    return std::tuple(std::cmp_greater(leastBytes, localBytes), stages.items > mostItems, stages.held > holdable,
                      weightedCost(pass, stages, held));
  };
  const auto fewest = std::ssize(evenFactors(pass.radix, holdable));
  SharedStages best = shareStages(evenFactors(pass.radix, std::max<std::int64_t>(16, prime)), pass.radix,
                                  std::min(mostItems, divideUp(pass.radix, 16)));
  for (const std::int64_t count : {fewest, fewest + 1}) {
    for (const Factors& radices : factorisations(pass.radix, count, holdable)) {
      for (const std::int64_t radix : radices) {
        for (const std::int64_t iterations : {1, 2, 3}) {
          const SharedStages stages = shareStages(radices, pass.radix, divideUp(pass.radix / radix, iterations));
          if (demerit(stages) < demerit(best)) best = stages;
        }
      }
    }
  }
  return best;
}

std::int64_t longestGpuLine(const Problem& problem, bool across) {
  const LineRoom room = roomFor(problem, maxElements, across);
  return longestFitting(problem, room.lines, room.localBytes);
}

/// A work-item holds all of a butterfly in its registers. Along memory, a few must share a line to fill its sectors.
std::int64_t largestGpuPrime(const Problem& problem, std::int64_t length, bool across) {
  const std::int64_t most =
      std::min({2 * mostHeld(problem), longestGpuLine(problem, true), across ? length : length / 4});
  return std::max(most, largestCommonPrime);
}

std::int64_t gpuChirpPeriod(const Problem& problem, std::int64_t least, bool across) {
  const std::int64_t most = nextQuickLength(least), longest = longestGpuLine(problem, across);
  // Several passes take the time of their bytes.
  const auto cost = [&](std::int64_t period) {
    if (least > longest) return static_cast<double>(period);
    LinePass pass{{.product = Product{}}, period};
    pass.loadsAcross = pass.storesAcross = across;
    const LineRoom room = roomFor(problem, pass);
    const SharedStages stages =
        chooseStages(problem, pass, std::max<std::int64_t>(1, mostGroupItems(problem) / room.lines), room.localBytes);
    return weightedCost(pass, stages, wellHeld(problem, pass)) * static_cast<double>(period);
  };
  Factors periods = handyLengths(least);
  std::erase_if(periods, [&](std::int64_t period) { return least <= longest && period > longest; });
  return periods.empty() ? most : std::ranges::min(periods, {}, cost);
}

/// Of a butterfly at one end of a pass, the values that reach the first `count` of a chirp's period.
std::int64_t liveValues(const LinePass& pass, const LineEnd& end, std::int64_t count, std::int64_t radix) {
  return end.chirped ? divideUp(count * radix, pass.length) : radix;
}

/// How many times as long as a copy the pass takes to move its values, as on an H200.
double movingFactor(const Problem& problem, const LinePass& pass, const SharedStages& stages, std::int64_t lines) {
  if (!pass.loadsAcross) return pass.radix > 2 ? std::clamp(6 / storedRun(pass, stages), 1.0, 2.0) : 1;
  const std::int64_t bytes = lines * complexBytes(problem);
  if (roomFor(problem, pass).localBytes > problem.device.localBytes)
    return std::max(1.6, 64 / static_cast<double>(bytes));
  // Few long lines side by side, which fare worse where they straddle sectors.
  if (pass.radix < 512) return 1;
  return pass.lines[X] * pass.lines[Channel] * complexBytes(problem) % 32 == 0 ? 1.1 : 1.4;
}

/// Long rows of reals may leave a group in turns, with up to 16 elements for each work-item.
void addStoringTeam(Kernel& kernel, const LinePass& pass, std::int64_t items, std::int64_t lines) {
  constexpr std::int64_t shortestLine = 100, mostValues = 8;
  if (pass.to.packing != Packing::Neighbours || pass.loadsAcross || pass.storesAcross || lines == 1 ||
      pass.radix < shortestLine) {
    return;
  }
  std::int64_t team = items;
  while (team < lines * items && pass.radix / team >= mostValues) team *= 2;
  kernel.defines.emplace_back("TEAM", team);
}

double completeGpuLines(Kernel& kernel, const Problem& problem, const LinePass& pass) {
  const LineRoom room = roomFor(problem, pass);
  const std::int64_t least = std::min(room.lines, mostGroupItems(problem));
  const SharedStages stages = chooseStages(problem, pass, mostGroupItems(problem) / least, room.localBytes);
  const std::int64_t preferred =
      std::min(problem.setting("line_items", {128, 64, 256, 512}, traitsOfPass(pass)), mostGroupItems(problem));
  const auto localBytes = static_cast<std::int64_t>(room.localBytes);
  const auto bytesFor = [&](std::int64_t lines, std::int64_t each) {
    return lines * each * layOutCells(pass, stages, lines, each).pitch;
  };
  std::int64_t lines = least;
  while (2 * lines * stages.items <= preferred) lines *= 2;
  while (lines > 1 && bytesFor(lines, complexBytes(problem) / 2) > localBytes) lines /= 2;
  const bool splits = bytesFor(lines, complexBytes(problem)) > localBytes;
  const LineCells cells = layOutCells(pass, stages, lines, complexBytes(problem) / (splits ? 2 : 1));
  const bool oneStage = stages.radices.size() == 1;

  addStages(kernel, problem.flow, pass, stages.radices);
  kernel.defines.insert(
      kernel.defines.end(),
      {{"LINES", lines},
       {"ITEMS", stages.items},
       {"HELD", stages.held},
       {"FIRST_RADIX", stages.radices.front()},
       {"LAST_RADIX", stages.radices.back()},
       {"LIVE_INPUTS", liveValues(pass, pass.from, pass.inputs, stages.radices.front())},
       {"LIVE_OUTPUTS",
        liveValues(pass, pass.to, pass.outputs, pass.isRoundTrip() ? stages.radices.front() : stages.radices.back())},
       {"PITCH", cells.pitch},
       {"GAP(radix, done)", cells.gaps},
       {"SPLITS", splits ? 1 : 0},
       {"LOADS_ACROSS", pass.loadsAcross ? 1 : 0},
       {"STORES_ACROSS", (oneStage ? pass.loadsAcross : pass.storesAcross) ? 1 : 0}});
  if (pass.product) {
    const Trait size{"spectrum_elements", problem.flow[pass.product->spectrum].shape.elements()};
    kernel.defines.emplace_back("EARLY", problem.setting("early_spectrum", {0, 1}, {size}));
  }
  if (makesHalfSpectrum(pass) && problem.setting("early_roots", {0, 1}, traitsOfPass(pass)) != 0)
    kernel.defines.emplace_back("TOUCHES_ROOTS", 1);
  if (!splits) addStoringTeam(kernel, pass, stages.items, lines);
  kernel.fields.push_back({"backwards", std::int64_t{pass.backwards ? 1 : 0}});
  kernel.groupSize = lines * stages.items;
  kernel.groups = divideUp(pass.lines.elements(), lines);
  return std::max(movingFactor(problem, pass, stages, lines) * complexPassCost,
                  (pass.isRoundTrip() ? 2 : 1) * stages.cost) *
         static_cast<double>(complexBytes(problem)) / 8;
}

}  // namespace

const LineSchedule gpuLines{"fourier_gpu", longestGpuLine, completeGpuLines, true, largestGpuPrime, gpuChirpPeriod};

}  // namespace clf
