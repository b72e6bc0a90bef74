#include "ops/order/line_pieces.hpp"

#include <algorithm>
#include <bit>

namespace clf {
namespace {

std::int64_t powerOfTwoFrom(std::int64_t count) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(count)));
}

}  // namespace

LinePieces::LinePieces(const Shape& shape, Dim along)
    : axis(along), length(shape[along]), lines(shape.elements() / length), pieceLength(length) {
  for (const Dim dim : allDims) interleaved *= dim > along ? shape[dim] : 1;
}

Kernel LinePieces::kernel(std::string_view name) const {
  return {.name = name,
          .defines = {{"AXIS", axis}},
          .fields = {{"lines", lines}, {"pieces", pieces()}, {"pieceLength", pieceLength}}};
}

void LineSeats::setGrid(Kernel& kernel, const LinePieces& pieces) const {
  kernel.groupSize = lines * seats;
  kernel.groups = divideUp(pieces.lines, lines) * pieces.pieces();
  kernel.defines.insert(kernel.defines.end(),
                        {{"LINES", lines}, {"INTERLEAVED", pieces.interleaved > 1}, {"RUN", run}});
  kernel.shufflesInPlace = true;
}

std::optional<LineSeats> chooseSeats(const DeviceFacts& device, const LinePieces& pieces, const SeatLimits& limits) {
  constexpr std::int64_t usualGroup = 256, driversBytes = 64;
  const auto localBytes = static_cast<std::int64_t>(std::max(device.localBytes, device.declaredLocalBytes));
  const std::int64_t room = std::max<std::int64_t>(localBytes - driversBytes, 0);
  const std::int64_t fitting = std::min({limits.groupSize, static_cast<std::int64_t>(device.maxGroupSize),
                                         room / (limits.run * limits.bytesPerElement + limits.bytesPerSeat)});
  if (fitting == 0) return {};
  const std::int64_t largest = powerOfTwoFrom(fitting + 1) / 2;
  const std::int64_t neighbours = std::min({powerOfTwoFrom(pieces.interleaved), limits.interleaved, largest});

  // Whole lines save a pass, which is worth halving the neighbours.
  const std::int64_t whole = powerOfTwoFrom(divideUp(pieces.length, limits.run));
  const bool takesWhole = whole <= largest / divideUp(neighbours, 2);
  const std::int64_t seats = takesWhole ? whole : largest / neighbours;
  return LineSeats{.lines = std::max(std::min(neighbours, largest / seats), std::min(usualGroup, largest) / seats),
                   .seats = seats,
                   .run = takesWhole ? divideUp(pieces.length, seats) | 1 : limits.run};
}

}  // namespace clf
