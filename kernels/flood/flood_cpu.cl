// A group is one work-item, and follows Vincent's hybrid algorithm. It sweeps a fresh tile forwards and backwards, and
// then spreads the remaining changes from a queue of cells. A woken tile needs only its outer cells looked at, so a
// long and winding path costs what its cells do.
//
// Parameters
//   STRUCTURE   args.structure, as a constant.
//   TILE_CELLS  The cells of a tile: a power of two, and at most 2^16.

#include "common/bit_masks.cl"
#include "common/loop_hints.cl"
#include "flood/flood_offers.cl"
#include "flood/flood_tiles.cl"

#define EARLIER_ROWS ((1U << (NO_DIRECTION - 1)) - 1)
#define LATER_ROWS (~0U << (NO_DIRECTION + 2))

// The cells that have something to offer, each at most once, by their number in the tile.
typedef struct {
  uint taken, added;
  int xBits, yBits;
  ushort ring[TILE_CELLS];
  uchar holds[TILE_CELLS];
} CellQueue;

INLINE void queueCell(CellQueue* queue, int z, int y, int x) {
  const int number = (((z << queue->yBits) + y) << queue->xBits) + x;
  if (queue->holds[number]) return;
  queue->holds[number] = 1;
  queue->ring[queue->added++ % TILE_CELLS] = number;
}

// Under a mask, most rows can be passed over.
#define DEFINE_ROW_TEST(name, cells, idle)                                         \
  INLINE bool name(const Io* io, Index row, Index length) {                        \
    int any = 0;                                                                   \
    VECTORISED for (Index x = 0; x < length; ++x) any |= cells[row + x] != (idle); \
    return any;                                                                    \
  }
DEFINE_ROW_TEST(takesOffers, io->rules, CLOSED_RULE)
DEFINE_ROW_TEST(makesOffers, io->states, DRY_STATE)

// Where it is inlined, NVIDIA's compiler loses a row of the backward sweep.
#if ON_CPU
#define SWEEPING INLINE
#else
#define SWEEPING static __attribute__((noinline))
#endif

// `step` is 1 to take the offers of the earlier cells, and -1 for the later ones.
SWEEPING void sweepTile(const Io* io, const FloodTile* tile, int step) {
  const Dims size = tile->size;
  const uint otherRows = STRUCTURE & (step > 0 ? EARLIER_ROWS : LATER_ROWS);
  for (Index z = 0; z < size.z; ++z) {
    for (Index y = 0; y < size.y; ++y) {
      const Index row = cellOfTile(io->args, tile, step > 0 ? z : size.z - 1 - z, step > 0 ? y : size.y - 1 - y, 0);
      if (!takesOffers(io, row, size.x)) continue;
      VECTORISED for (Index x = 0; x < size.x; ++x) io->states[row + x] = relaxedState(io, row + x, otherRows);
      if (!(STRUCTURE >> (NO_DIRECTION - 1) & 1)) continue;
      Index cell = step > 0 ? row : row + size.x - 1;
      FloodState state = io->states[cell - step];
      for (Index k = 0; k < size.x; ++k, cell += step) {
        state = lowerState(io->states[cell], offerFrom(NO_DIRECTION - step, state, io->rules[cell]));
        io->states[cell] = state;
      }
    }
  }
}

INLINE FloodState offerTowards(const Io* io, Index cell, int direction) {
  return offerFrom(oppositeDirection(direction), io->states[cell], io->rules[cell + cellStep(io->args, direction)]);
}

INLINE void queueOfferingCells(const Io* io, const FloodTile* tile, CellQueue* queue) {
  uchar offers[TILE_CELLS];
  for (int z = 0; z < tile->size.z; ++z) {
    for (int y = 0; y < tile->size.y; ++y) {
      const Index row = cellOfTile(io->args, tile, z, y, 0);
      if (!makesOffers(io, row, tile->size.x)) continue;
      int anyOffers = 0;
      VECTORISED for (Index x = 0; x < tile->size.x; ++x) {
        int lowers = 0;
        FOR_EACH_DIRECTION(direction, STRUCTURE) {
          lowers |= offerTowards(io, row + x, direction) < io->states[row + x + cellStep(io->args, direction)];
        }
        offers[x] = lowers;
        anyOffers |= lowers;
      }
      for (int x = 0; anyOffers && x < tile->size.x; ++x) {
        if (offers[x]) queueCell(queue, z, y, x);
      }
    }
  }
}

INLINE void relaxOuterCells(const Io* io, const FloodTile* tile, CellQueue* queue) {
  const Dims size = tile->size, halo = io->args->halo;
  for (int z = 0; z < size.z; ++z) {
    for (int y = 0; y < size.y; ++y) {
      const bool isOuter = (halo.z && (z == 0 || z == size.z - 1)) || (halo.y && (y == 0 || y == size.y - 1));
      const Index row = cellOfTile(io->args, tile, z, y, 0);
      for (int x = 0; x < size.x; x += isOuter || size.x == 1 ? 1 : size.x - 1) {
        if (io->rules[row + x] != CLOSED_RULE && relaxCell(io, row + x, STRUCTURE)) queueCell(queue, z, y, x);
      }
    }
  }
}

INLINE uint settleByQueue(const Io* io, const FloodTile* tile, bool isFresh) {
  CellQueue queue;
  queue.taken = queue.added = 0;
  queue.xBits = lowestSetBit(io->args->tile.x);
  queue.yBits = lowestSetBit(io->args->tile.y);
  for (int k = 0; k < TILE_CELLS; ++k) queue.holds[k] = 0;
  if (isFresh) {
    sweepTile(io, tile, 1);
    sweepTile(io, tile, -1);
    queueOfferingCells(io, tile, &queue);
  } else {
    relaxOuterCells(io, tile, &queue);
  }

  uint sides = 0;
  while (queue.taken != queue.added) {
    const int number = queue.ring[queue.taken++ % TILE_CELLS], row = number >> queue.xBits;
    queue.holds[number] = 0;
    const int z = row >> queue.yBits, y = row - (z << queue.yBits), x = number - (row << queue.xBits);
    const Index cell = cellOfTile(io->args, tile, z, y, x);
    uint lowered = 0;
    FOR_EACH_DIRECTION(direction, STRUCTURE) {
      lowered |= (uint)(offerTowards(io, cell, direction) < io->states[cell + cellStep(io->args, direction)])
                 << direction;
    }
    for (; lowered != 0; lowered &= lowered - 1) {
      const int direction = lowestSetBit(lowered);
      const int toZ = z + zOfDirection(direction), toY = y + yOfDirection(direction), toX = x + xOfDirection(direction);
      const int side = sideOfTile(tile, toZ, toY, toX);
      sides |= 1U << side;
      if (side != NO_DIRECTION) continue;
      io->states[cell + cellStep(io->args, direction)] = offerTowards(io, cell, direction);
      queueCell(&queue, toZ, toY, toX);
    }
  }
  return sides;
}

CPU_KERNEL(flood_cpu) {
  OPEN;
  VISIT_TILES(settleByQueue)
}
