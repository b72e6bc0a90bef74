// A flood lowers the state of each cell to what its neighbours offer, until none changes. A lower state never makes a
// higher offer, so the end is the same in any order. Each batch entry and channel is an entry of the grid, with a halo
// of cells that offer nothing and never change.
//
//    0  1  2     9 10 11    18 19 20     the directions from a cell, in the planes before, at and after its own
//    3  4  5    12  . 14    21 22 23
//    6  7  8    15 16 17    24 25 26
//
// Parameters
//   args.inner      The shape of the grid without its halo. `b` counts the entries.
//   args.halo       1 along the axes that connect, and otherwise 0.
//   args.structure  A bit for each direction that connects.
//   io->states      Of the cells.

#define DIRECTIONS 27
#define NO_DIRECTION 13
#define FOR_EACH_DIRECTION(direction, bits) \
  UNROLL for (int direction = 0; direction < DIRECTIONS; ++direction) if ((bits) >> direction & 1)

// What is left to do in a tile. The order lets a minimum wake it.
#define TILE_FRESH 0U
#define TILE_WOKEN 1U
#define TILE_SETTLED 2U

// Where flood_tickets_gpu counts. The tickets have a line of the cache to themselves, since atomics on one take turns.
#define COUNTER_OF_SETTLED 0  // the visits, less the times that a tile was woken
#define COUNTER_OF_VISITS 1
#define COUNTER_OF_TICKETS 63

INLINE int zOfDirection(int direction) { return direction / 9 - 1; }
INLINE int yOfDirection(int direction) { return direction / 3 % 3 - 1; }
INLINE int xOfDirection(int direction) { return direction % 3 - 1; }
INLINE int oppositeDirection(int direction) { return DIRECTIONS - 1 - direction; }

INLINE Index gridHeight(const Arguments* args) { return args->inner.y + 2 * args->halo.y; }
INLINE Index gridWidth(const Arguments* args) { return args->inner.x + 2 * args->halo.x; }
INLINE Index gridDepth(const Arguments* args) { return args->inner.z + 2 * args->halo.z; }

INLINE Index cellOffset(const Arguments* args, Index z, Index y, Index x) {
  return (z * gridHeight(args) + y) * gridWidth(args) + x;
}

INLINE Index cellNumber(const Arguments* args, Index entry, Index z, Index y, Index x) {
  return cellOffset(args, entry * gridDepth(args) + z + args->halo.z, y + args->halo.y, x + args->halo.x);
}

INLINE Index cellStep(const Arguments* args, int direction) {
  return cellOffset(args, zOfDirection(direction), yOfDirection(direction), xOfDirection(direction));
}
