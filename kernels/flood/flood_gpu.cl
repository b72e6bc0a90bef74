// A group floods the woken tiles of one share in local memory. In the last launch it takes them from the queue.

#include "flood/held_tiles.cl"

// As takeFloodTile. So many of the group's tiles have been `passed`.
INLINE Index takeNextTile(const Io* io, Index group, ulong visits, const local uint* unsettled, int* passed) {
  uint mark;
  if (io->args->finishes) return takeFloodTile(io, group, visits, &mark);
  while (*passed < io->args->shareTiles && !unsettled[*passed]) ++*passed;
  if (*passed == io->args->shareTiles) return -1;
  return takeFloodTile(io, nthOfShare(io->args, group, (*passed)++), 0, &mark);
}

KERNEL flood_gpu(PARAMETERS) {
  local HeldTile held;
  local uint unsettled[32];
  local Index taken;
  BEGIN;
  const int item = get_local_id(0);
  queueUnsettledTiles(io, group, item);
  if (!args.finishes && item < args.shareTiles) {
    unsettled[item] = unsettledTile(io, args.colour, nthOfShare(&args, group, item)) >= 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  int passed = 0;
  for (ulong visits = 0;; ++visits) {
    if (item == 0) taken = takeNextTile(io, group, visits, unsettled, &passed);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (taken < 0) break;

    const FloodTile tile = floodTileAt(&args, taken);
    settleHeldTile(io, &tile, &held, false);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int side = item; side < DIRECTIONS; side += GROUP_SIZE) {
      if (held.wakes[side]) wakeTile(io, &tile, side);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}
