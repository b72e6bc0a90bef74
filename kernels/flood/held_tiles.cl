// A group holds its tile and the cells around it in local memory. A work-item owns ROWS cells of one column. In each
// iteration they take the offers of their neighbours, and pass them down and up the column in registers.
//
//   . . . . . .
//   . 0 1 2 3 .     the work-item of each cell, with ROWS = 2
//   . 0 1 2 3 .
//   . 4 5 6 7 .
//   . 4 5 6 7 .
//   . . . . . .
//
// Parameters
//   STRUCTURE                 args.structure, as a constant.
//   TILE_Z, TILE_Y, TILE_X    args.tile, likewise.
//   HALO_Z, HALO_Y, HALO_X    args.halo, likewise.
//   ROWS                      The cells of a work-item.
//   args.ofColour             The tiles of a colour, counting those past the edge.
//   args.shareTiles           Those of a share, at most 32. A group looks at all their marks at once.

#include "common/atomic_access.cl"
#include "common/bit_masks.cl"
#include "flood/flood_offers.cl"
#include "flood/flood_tiles.cl"

#define HELD_WIDTH (TILE_X + 2 * HALO_X)
#define HELD_HEIGHT (TILE_Y + 2 * HALO_Y)
#define HELD_CELLS ((TILE_Z + 2 * HALO_Z) * HELD_HEIGHT * HELD_WIDTH)
// The cells that a work-item loads before it stores the first.
#define HELD_LOADS 5
#define CELL_BELOW (NO_DIRECTION + 3)

typedef struct {
  FloodState states[HELD_CELLS];
  uint wakes[DIRECTIONS], lastChange;
} HeldTile;

INLINE int heldOffset(int z, int y, int x) { return (z * HELD_HEIGHT + y) * HELD_WIDTH + x; }

// It reads no tile that does not touch this one, since that may have the same colour.
INLINE void holdTile(const Io* io, const FloodTile* tile, local FloodState* held, int item) {
  const volatile global FloodState* states = io->states + cellOfTile(io->args, tile, 0, 0, 0);
  const uint readable = io->args->touching | 1U << NO_DIRECTION;
  ROLLED for (int first = item; first < HELD_CELLS; first += HELD_LOADS * GROUP_SIZE) {
    FloodState loaded[HELD_LOADS];
    UNROLL for (int n = 0; n < HELD_LOADS; ++n) {
      const uint k = first + n * GROUP_SIZE;
      const int x = k % HELD_WIDTH - HALO_X, y = k / HELD_WIDTH % HELD_HEIGHT - HALO_Y;
      const int z = k / (HELD_WIDTH * HELD_HEIGHT) - HALO_Z;
      const bool exists = z < tile->size.z + HALO_Z && y < tile->size.y + HALO_Y && x < tile->size.x + HALO_X;
      loaded[n] =
          exists && readable >> sideOfTile(tile, z, y, x) & 1 ? states[cellOffset(io->args, z, y, x)] : DRY_STATE;
    }
    UNROLL for (int n = 0; n < HELD_LOADS; ++n) {
      if (first + n * GROUP_SIZE < HELD_CELLS) held[first + n * GROUP_SIZE] = loaded[n];
    }
  }
}

// Returns a bit for each row that is now lower than in local memory.
INLINE uint relaxColumn(const local FloodState* column, const FloodRule* rules, FloodState* states) {
  UNROLL for (int k = 0; k < ROWS; ++k) {
    FloodState source = DRY_STATE;
    FOR_EACH_DIRECTION(direction, STRUCTURE) {
      const int row = k + yOfDirection(direction), z = zOfDirection(direction), x = xOfDirection(direction);
      const bool isOwn = z == 0 && x == 0 && row >= 0 && row < ROWS;
      const FloodState neighbour = isOwn ? states[row] : column[heldOffset(z, row, x)];
      source = lowerSource(source, direction, neighbour, rules[k]);
    }
    states[k] = lowerState(states[k], offerOf(source, rules[k]));
  }
  uint changed = 0;
  UNROLL for (int k = ROWS - 1; k >= 0; --k) {
    if (k + 1 < ROWS && STRUCTURE >> CELL_BELOW & 1) {
      states[k] = lowerState(states[k], offerFrom(CELL_BELOW, states[k + 1], rules[k]));
    }
    changed |= (uint)(states[k] != column[k * HELD_WIDTH]) << k;
  }
  return changed;
}

// A bit for each direction in which a tile may touch this cell. The factors combine the steps along the three axes.
INLINE uint sidesAtCell(int z, int y, int x) {
  return ((z == 0) + (1U << 9) + ((z == TILE_Z - 1) << 18)) * ((y == 0) + (1U << 3) + ((y == TILE_Y - 1) << 6)) *
         ((x == 0) + (1U << 1) + ((x == TILE_X - 1) << 2));
}

INLINE Index sharesOfColour(const Arguments* args) {
  return (args->ofColour + args->shareTiles - 1) / args->shareTiles;
}

// The tiles of a share lie far apart, so that several groups share a front. The number is one for `colouredTile`.
INLINE Index nthOfShare(const Arguments* args, Index share, int n) { return share + n * sharesOfColour(args); }

// The number of that tile, or -1 if it has settled or does not exist.
INLINE Index unsettledTile(const Io* io, Index colour, Index coloured) {
  const Index number = coloured < io->args->ofColour ? colouredTile(io->args, colour, coloured) : -1;
  return number >= 0 && ((volatile global uint*)io->marks)[number] != TILE_SETTLED ? number : -1;
}

INLINE void lowerCell(volatile global FloodState* cell, FloodState state, const bool isShared) {
#if HAS_INLINE_PTX
  if (isShared && sizeof(FloodState) == 8) {
    __asm__ volatile("red.global.min.u64 [%0], %1;" ::"l"(cell), "l"((ulong)state) : "memory");
  } else if (isShared) {
    atomic_min((volatile global uint*)cell, (uint)state);
  }
  if (isShared) return;
#endif
  *cell = state;
}

// Floods a tile until it has settled, and notes which tiles to wake. The group must pass a barrier before it reads
// that. With `isShared`, other groups may be flooding the same tile.
INLINE void settleHeldTile(const Io* io, const FloodTile* tile, local HeldTile* held, const bool isShared) {
  const int item = get_local_id(0);
  const int x = item % TILE_X, y = item / TILE_X % (TILE_Y / ROWS) * ROWS, z = item / (TILE_X * TILE_Y / ROWS);
  local FloodState* const column = held->states + heldOffset(z + HALO_Z, y + HALO_Y, x + HALO_X);
  const int ownRows = z < tile->size.z && x < tile->size.x ? tile->size.y - y : 0;
  const Index first = ownRows > 0 ? cellOfTile(io->args, tile, z, y, x) : 0;
  FloodRule rules[ROWS];
  UNROLL for (int k = 0; k < ROWS; ++k) rules[k] =
      k < ownRows ? io->rules[first + k * gridWidth(io->args)] : CLOSED_RULE;
  holdTile(io, tile, held->states, item);
  for (int side = item; side < DIRECTIONS; side += GROUP_SIZE) held->wakes[side] = 0;
  if (item == 0) held->lastChange = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  FloodState states[ROWS];
  UNROLL for (int k = 0; k < ROWS; ++k) states[k] = column[k * HELD_WIDTH];
  uint everChanged = 0, iteration = 0;
  do {
    ++iteration;
    const uint changed = relaxColumn(column, rules, states);
    everChanged |= changed;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (changed != 0) {
      UNROLL for (int k = 0; k < ROWS; ++k) column[k * HELD_WIDTH] = states[k];
      ATOMIC_WRITE(local, &held->lastChange, iteration);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (held->lastChange == iteration);

  uint sides = 0;
  UNROLL for (int k = 0; k < ROWS; ++k) {
    if (!(everChanged >> k & 1)) continue;
    lowerCell(io->states + first + k * gridWidth(io->args), states[k], isShared);
    sides |= sidesAtCell(z, y + k, x);
  }
  for (sides &= io->args->touching; sides != 0; sides &= sides - 1) {
    ATOMIC_WRITE(local, held->wakes + lowestSetBit(sides), 1U);
  }
}
