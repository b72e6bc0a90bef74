// For the kernels that give a flood its first states.
//
// Parameters
//   args.allTiles  The tiles of all entries.
//   io->rules      Of the cells, as flood/flood_offers.cl has them.
//   io->marks      As flood/flood_tiles.cl has them.
//   io->counters   Likewise.

#include "flood/flood_cells.cl"

// There are at least as many cells as tiles or entries.
INLINE void resetMarks(const Io* io, Index cell) {
  if (cell < io->args->allTiles) io->marks[cell] = TILE_FRESH;
  if (cell < io->args->inner.b) io->marks[io->args->allTiles + cell] = 0;
  if (cell > 0) return;
  io->counters[COUNTER_OF_SETTLED] = io->counters[COUNTER_OF_VISITS] = io->counters[COUNTER_OF_TICKETS] = 0;
}
