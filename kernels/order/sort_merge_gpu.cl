// A group makes pieces of the mergers of sorted stretches. It takes those parts of the two stretches that make a piece,
// and merges them in local memory.
//
// Parameters
//   io->splits  As sort_splits.cl leaves them.

#include "order/sort_stretches.cl"
#include "order/sort_tiles.cl"

KERNEL sort_merge_gpu(PARAMETERS) {
  local SortItem tiles[GROUP_SIZE * RUN];
  BEGIN;
  const LinePiece piece = seatedPiece(&args, group);
  const StretchPair pair = stretchesOf(io, &piece);
  global const long* const splits = io->splits + piece.line * args.pieces + piece.number;
  const Index left = splits[0], right = pair.middle + pair.taken - left;
  const int middle = (pair.taken + piece.count < pair.end ? (Index)splits[1] : pair.middle) - left;
  local SortItem* const tile = tiles + slotStart(SEATS_SPAN);
  UNROLL for (int j = 0; j < RUN; ++j) {
    const Index k = min((Index)inStripe(j), piece.count - 1);
    const SortItem item = pair.items[k < middle ? left + k : right + k - middle];
    tile[inStripe(j) * SEAT_STEP] = inStripe(j) < piece.count ? item : LAST_ITEM;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  SortItem run[RUN];
  mergeOwnRun(tile, middle, SEATS_SPAN, inOwnRun(0), run);
  shareOwnRun(tile, run);
  emitSortedTile(io, &piece, tile);
}
