// Starts the flood of basins. The inlets of a cell are the neighbours that the water reaches at the lowest level, and
// its label comes through one of them. It loads the markers.
//
// Parameters
//   SIGNED_LABELS  Their type has a sign.
//   [STRUCTURE]    args.structure, as a constant.
//   io->levels     The states at which the first flood ended.
//   load1          The mask.

#include "flood/basins.cl"
#include "flood/flood_start.cl"

#ifdef STRUCTURE
#define INLET_DIRECTIONS(args) STRUCTURE
#else
#define INLET_DIRECTIONS(args) (args)->structure
#endif

INLINE uint inletsOf(const Io* io, Index cell) {
  ulong lowest = ~0UL;
  uint inlets = 0;
  FOR_EACH_DIRECTION(direction, INLET_DIRECTIONS(io->args)) {
    const ulong level = io->levels[cell + cellStep(io->args, direction)];
    inlets = (level < lowest ? 0 : inlets) | (level <= lowest ? 1U << direction : 0);
    lowest = min(lowest, level);
  }
  return inlets;
}

KERNEL watershed_inlets(PARAMETERS) {
  BEGIN;
  FOR_OWN_CELLS(cell) {
    const bool floods = isInnerCell(&args, &cell) && load1(io, cell.at) != 0;
    const uint label = floods ? load(io, cell.at) : 0;
    io->states[cell.number] = label != 0 ? basinOfLabel(label, SIGNED_LABELS) : NO_BASIN;
    io->rules[cell.number] = floods && label == 0 ? inletsOf(io, cell.number) : 0;
    resetMarks(io, cell.number);
  }
}
