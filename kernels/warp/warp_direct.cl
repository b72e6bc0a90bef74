// Each work-item reads the taps of its pixels itself, and leaves it to the cache to share them.

#include "warp/warp_tiles.cl"

KERNEL warp_direct(PARAMETERS) {
  BEGIN;
  warpTileDirectly(io, findWarpTile(&args, group), get_local_id(0));
}
