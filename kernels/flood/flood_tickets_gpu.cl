// A whole flood in one launch. Groups draw tickets, which go round and round the shares of all colours, and flood the
// woken tiles of each. OpenCL 1.2 has no fence among groups, so without PTX there is only one group.
//
// Groups may flood tiles that touch, or the same one, at the same time. That is harmless: states are only ever lowered
// atomically, a tile counts as settled before it is read, and it is woken after its neighbour is written.
//
// A group leaves when all tiles have settled, or when no visit has ended during many of its tickets. By then each tile
// that it woke has had its turn. So the flood ends however few groups run at once, and none depends on another.
// The count of settled tiles lags behind a wake, so others may leave too early. The waker then stays and finishes.

#include "flood/held_tiles.cl"

// They outlast the longest visit.
#define IDLE_TICKETS 4096

INLINE void fenceAmongGroups(void) {
#if HAS_INLINE_PTX
  __asm__ volatile("membar.gl;" ::: "memory");
#endif
}

typedef struct {
  HeldTile held;
  Index numbers[32];
  uint ticket, isOver, visits, unsettledOfShare, isTaken, woken;
} TicketHolder;

// It does nothing if another group was first.
INLINE void visitTile(const Io* io, local TicketHolder* own, Index number) {
  const int item = get_local_id(0);
  if (item == 0) {
    own->isTaken = atomic_xchg(io->marks + number, TILE_SETTLED) != TILE_SETTLED;
    own->woken = 0;
    fenceAmongGroups();
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  const bool isTaken = own->isTaken;
  if (isTaken) {
    const FloodTile tile = floodTileAt(io->args, number);
    settleHeldTile(io, &tile, &own->held, true);
    fenceAmongGroups();
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (item < DIRECTIONS && own->held.wakes[item] && wakeTile(io, &tile, item)) atomic_inc(&own->woken);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (item == 0 && isTaken) {
    atomic_add(io->counters + COUNTER_OF_SETTLED, 1 - own->woken);
    atomic_inc(io->counters + COUNTER_OF_VISITS);
  }
}

KERNEL flood_tickets_gpu(PARAMETERS) {
  local TicketHolder own;
  BEGIN;
  const int item = get_local_id(0);
  const uint shares = sharesOfColour(&args), cycle = shares * args.period.z * args.period.y * args.period.x;
  uint visits = 0;
  for (uint idle = 0; idle < 2 * cycle + IDLE_TICKETS; ++idle) {
    if (item == 0) {
      const uint ticket = atomic_inc(io->counters + COUNTER_OF_TICKETS);
      const uint settled = ATOMIC_READ(global, io->counters + COUNTER_OF_SETTLED);
      own.visits = ATOMIC_READ(global, io->counters + COUNTER_OF_VISITS);
      own.ticket = ticket % cycle;
      own.isOver = settled == (uint)(args.inner.b * tilesOfEntry(&args));
      own.unsettledOfShare = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own.isOver) break;

    if (own.visits != visits) idle = 0;
    visits = own.visits;
    if (item < args.shareTiles) {
      own.numbers[item] = unsettledTile(io, own.ticket / shares, nthOfShare(&args, own.ticket % shares, item));
      if (own.numbers[item] >= 0) atomic_add(&own.unsettledOfShare, 1U << item);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint left = own.unsettledOfShare;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left != 0) idle = 0;
    for (; left != 0; left &= left - 1) visitTile(io, &own, own.numbers[lowestSetBit(left)]);
  }
}
