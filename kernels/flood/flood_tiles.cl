// A group floods a tile until it has settled, and wakes the tiles beside the cells that changed. A launch takes the
// tiles of one colour. Those never touch, so no group reads what another writes.
//
//   0 1 0 1     the colours where cells connect       0 1 0 1     and where they connect
//   1 0 1 0     by their faces only                   2 3 2 3     by their corners too
//
// The last launch has a group for each entry, which takes tiles from a queue until all have settled.
// flood_tickets_gpu has other means.
//
// Parameters
//   args.tile      The cells of a tile along each axis.
//   args.tiles     The tiles along each axis.
//   args.touching  A bit for each direction in which a tile touches another.
//   args.period    After how many tiles a colour repeats.
//   args.colour    That of this launch, counted in raster order.
//   args.staggers  Each row of tiles is shifted by one, as on a chessboard.
//   args.finishes  This is the last launch.
//   args.ring      The room in a queue: a power of two that holds all tiles of an entry.
//   io->marks      What is left to do in each tile. After them, how many tiles each entry has queued.
//   io->counters   Those of flood_tickets_gpu.
//   io->queues     A ring for each entry.

#include "flood/flood_grid.cl"

// `first` and `size` count cells.
typedef struct {
  Dims place, first, size;
} FloodTile;

INLINE Index tilesOfEntry(const Arguments* args) { return args->tiles.z * args->tiles.y * args->tiles.x; }

// -1 if there is no such tile.
INLINE Index floodTileNumber(const Arguments* args, Index entry, Index z, Index y, Index x) {
  const Dims tiles = args->tiles;
  if (z < 0 || z >= tiles.z || y < 0 || y >= tiles.y || x < 0 || x >= tiles.x) return -1;
  return ((entry * tiles.z + z) * tiles.y + y) * tiles.x + x;
}

INLINE FloodTile floodTileAt(const Arguments* args, Index number) {
  const Index x = takeDigit(&number, args->tiles.x), y = takeDigit(&number, args->tiles.y);
  const Index z = takeDigit(&number, args->tiles.z);
  const Dims whole = args->tile, first = {number, z * whole.z, y * whole.y, x * whole.x, 0};
  const FloodTile tile = {{number, z, y, x, 0},
                          first,
                          {1, min(whole.z, args->inner.z - first.z), min(whole.y, args->inner.y - first.y),
                           min(whole.x, args->inner.x - first.x), 1}};
  return tile;
}

INLINE Index cellOfTile(const Arguments* args, const FloodTile* tile, Index z, Index y, Index x) {
  return cellNumber(args, tile->first.b, tile->first.z + z, tile->first.y + y, tile->first.x + x);
}

// The direction from a tile to the one that holds this place, which counts from the former's first cell.
INLINE int sideOfTile(const FloodTile* tile, int z, int y, int x) {
  return 9 * ((z >= 0) + (z >= tile->size.z)) + 3 * ((y >= 0) + (y >= tile->size.y)) + (x >= 0) + (x >= tile->size.x);
}

INLINE global uint* queueEnd(const Io* io, Index entry) {
  return io->marks + io->args->inner.b * tilesOfEntry(io->args) + entry;
}

INLINE volatile global uint* queueSlot(const Io* io, Index entry, uint count) {
  return io->queues + entry * io->args->ring + (count & (io->args->ring - 1));
}

INLINE void queueTile(const Io* io, Index entry, Index number) {
  *queueSlot(io, entry, atomic_inc(queueEnd(io, entry))) = number - entry * tilesOfEntry(io->args);
}

// Every work-item calls it first.
INLINE void queueUnsettledTiles(const Io* io, Index group, int item) {
  const Index count = io->args->finishes ? tilesOfEntry(io->args) : 0;
  for (Index number = group * count + item; number < (group + 1) * count; number += GROUP_SIZE) {
    if (io->marks[number] != TILE_SETTLED) queueTile(io, group, number);
  }
}

INLINE Index colouredTile(const Arguments* args, Index colour, Index group) {
  const Dims period = args->period;
  // A period is 1 or 2.
  const Index firstX = colour & (period.x - 1), plane = colour >> (period.x - 1);
  const Index firstY = plane & (period.y - 1), firstZ = plane >> (period.y - 1);
  const Index column = takeDigit(&group, (args->tiles.x + period.x - 1) / period.x);
  const Index y = takeDigit(&group, (args->tiles.y + period.y - 1) / period.y) * period.y + firstY;
  const Index z = takeDigit(&group, (args->tiles.z + period.z - 1) / period.z) * period.z + firstZ;
  return floodTileNumber(args, group, z, y, column * period.x + ((firstX + args->staggers * (y + z)) & 1));
}

// The number of a group's next tile after so many visits, or -1. It counts as settled from now on, and `mark` is what
// it was before. One work-item calls it.
INLINE Index takeFloodTile(const Io* io, Index group, ulong visits, uint* mark) {
  Index number = -1;
  if (!io->args->finishes) {
    if (visits == 0) number = colouredTile(io->args, io->args->colour, group);
  } else if ((uint)visits != atomic_add(queueEnd(io, group), 0U)) {
    number = group * tilesOfEntry(io->args) + *queueSlot(io, group, visits);
  }
  *mark = number < 0 ? TILE_SETTLED : atomic_xchg(io->marks + number, TILE_SETTLED);
  return *mark == TILE_SETTLED ? -1 : number;
}

// Says whether that tile had settled.
INLINE bool wakeTile(const Io* io, const FloodTile* from, int direction) {
  if (!(io->args->touching >> direction & 1)) return false;
  const Dims place = from->place;
  const Index number = floodTileNumber(io->args, place.b, place.z + zOfDirection(direction),
                                       place.y + yOfDirection(direction), place.x + xOfDirection(direction));
  if (number < 0 || atomic_min(io->marks + number, TILE_WOKEN) != TILE_SETTLED) return false;
  if (io->args->finishes) queueTile(io, place.b, number);
  return true;
}

// For a group of one work-item. `settle(io, tile, isFresh)` returns a bit for each direction in which to wake a tile.
#define VISIT_TILES(settle)                                                                                \
  queueUnsettledTiles(io, group, 0);                                                                       \
  for (ulong visits = 0;; ++visits) {                                                                      \
    uint mark;                                                                                             \
    const Index number = takeFloodTile(io, group, visits, &mark);                                          \
    if (number < 0) break;                                                                                 \
    const FloodTile tile = floodTileAt(&args, number);                                                     \
    const uint sides = settle(io, &tile, mark == TILE_FRESH);                                              \
    ROLLED for (int side = 0; side < DIRECTIONS; ++side) if (sides >> side & 1) wakeTile(io, &tile, side); \
  }
