// A work-item owns one column of the tile and its halo. It holds that column of every array in registers, and advances
// ROWS slices at a time. A step finds the taps in its own column there, and those beside it in local memory, which has
// each column in fours. Where a neighbouring column lies is worked out once, with its border.
//
//   held   | kept | ROWS new | kept | ROWS new | ...       own column --pad--> share --barrier--> gather --> function
//            the operand       the first link
//
// Parameters
//   LINE_ITEMS     The work-items along x. The group's others lie across the walk.
//   ROWS           The slices of one advance.
//   LONGEST_REACH  The furthest that a step reads along the walk.
//   HELD           The values of a work-item.
//   PACK_ROWS      The rows that go to local memory together: 4, or 1 if there is no other.
//   SHARED_PACKS   The packs of local memory for each work-item.
//   LOADS_AHEAD    The operands of the next advance are in flight during the steps.
//   AHEAD          The cache is asked for those of the first advance that is not yet in flight.
//   OPERANDS       How many there are.
//   EACH_OPERAND   Calls DO(number, load, place in `held`) for each.
//   EACH_ARRAY     Calls DO(place in `held`, kept) for each array.
//   STEPS          The steps, in the macros below.
//   RESULT         What to store in row `j`.

#include "chain/wavefront.cl"
#include "common/riders.cl"

#define EACH_ROW UNROLL for (int j = 0; j < ROWS; ++j)
// The constant bound lets the loop unroll before its function is inlined.
#define EACH_OF_COLUMN(step) UNROLL for (int k = 0; k < ROWS + 2 * LONGEST_REACH; k += step) if (k < count)

#if PACK_ROWS == 4
typedef JOIN(SAMPLE, 4) ColumnPack;
#else
typedef Sample ColumnPack;
#endif
typedef JOIN(SAMPLE, 2) RowPair;
typedef JOIN(SAMPLE, 4) RowQuad;

// `packs` has room for a pack of each work-item. Packs of one or two rows lie closer together, which takes fewer
// cycles.
INLINE void writePack(const Sample* rows, const int count, local ColumnPack* packs, int item) {
  if (count == 1) ((local Sample*)packs)[item] = rows[0];
  if (count == 2) ((local RowPair*)packs)[item] = (RowPair)(rows[0], rows[1]);
  if (count > 2) ((local RowQuad*)packs)[item] = (RowQuad)(rows[0], rows[1], rows[2], rows[count > 3 ? 3 : 0]);
}

INLINE void readPack(local const ColumnPack* packs, int item, const int count, Sample* rows) {
  if (count == 1) {
    rows[0] = ((local const Sample*)packs)[item];
  } else if (count == 2) {
    const RowPair pair = ((local const RowPair*)packs)[item];
    rows[0] = pair.x, rows[1] = pair.y;
  } else {
    const RowQuad quad = ((local const RowQuad*)packs)[item];
    rows[0] = quad.x, rows[1] = quad.y, rows[2] = quad.z, rows[3] = quad.w;
  }
}

// Copies the rows from `first` on, and puts the border in the place of those that lie up to `reach` outside.
INLINE void padColumn(const Sample* rows, const int count, Index first, Index length, const int mode, const int reach,
                      Sample fill, Sample* padded) {
  EACH_OF_COLUMN(1) padded[k] = rows[k];
  if (mode == WRAP || reach == 0 || (first >= 0 && first + count <= length)) return;
  EACH_OF_COLUMN(1) {
    UNROLL for (int outside = 1; outside <= LONGEST_REACH; ++outside) {
      if (outside > reach) continue;
      const int later = k + foldDistance(mode, outside), earlier = k - foldDistance(mode, outside);
      if (later < count && first + k == -outside) padded[k] = mode == CONSTANT ? fill : rows[later];
      if (earlier >= 0 && first + k == length - 1 + outside) padded[k] = mode == CONSTANT ? fill : rows[earlier];
    }
  }
}

#define ROWS_OF_PACK (count - k < PACK_ROWS ? count - k : PACK_ROWS)

INLINE void shareColumn(const Sample* rows, const int count, local ColumnPack* packs, int item) {
  EACH_OF_COLUMN(PACK_ROWS) writePack(rows + k, ROWS_OF_PACK, packs + k / PACK_ROWS * GROUP_SIZE, item);
}

INLINE void gatherColumn(local const ColumnPack* packs, int item, const int count, bool filled, Sample fill,
                         Sample* rows) {
  EACH_OF_COLUMN(PACK_ROWS) readPack(packs + k / PACK_ROWS * GROUP_SIZE, item, ROWS_OF_PACK, rows + k);
  EACH_OF_COLUMN(1) rows[k] = filled ? fill : rows[k];
}

// The work-item that owns a column beside this one. In the halo's outer part, any will do.
INLINE int itemBeside(const Arguments* args, Position own, const int modeAcross, const int lines, const int modeX,
                      const int pixels) {
  const int item = (int)get_local_id(0) +
                   foldedOffset(modeAcross, own.ACROSS, lines, args->extent.ACROSS) * LINE_ITEMS +
                   foldedOffset(modeX, own.x, pixels, args->extent.x) * CHANNELS;
  return clamp(item, 0, GROUP_SIZE - 1);
}

#define PAD_COLUMN(name, place, lag, mode, before, after)                              \
  Sample name[before + ROWS + after];                                                  \
  padColumn(held + place, before + ROWS + after, front - lag, args.extent.ALONG, mode, \
            before > after ? before : after, fill, name);
#define SHARE_COLUMN(rows, count, pack) shareColumn(rows, count, packs + pack * GROUP_SIZE, item);
#define GATHER_COLUMN(name, count, pack, modeAcross, lines, modeX, pixels)                                         \
  Sample name[ROUND_UP(count, PACK_ROWS)];                                                                         \
  gatherColumn(                                                                                                    \
      packs + pack * GROUP_SIZE, itemBeside(&args, own, modeAcross, lines, modeX, pixels), count,                  \
      tapsFill(modeAcross, own.ACROSS, lines, args.extent.ACROSS) | tapsFill(modeX, own.x, pixels, args.extent.x), \
      fill, name);

// `next` counts the slices that are loaded. Where the walk wraps, it stays inside the array.
INLINE void loadAdvance(const Io* io, Position at, Index* next, Sample* loaded) {
  const Index length = io->args->extent.ALONG;
  EACH_ROW {
    at.ALONG = WRAPS_ALONG ? *next : clamp(*next, (Index)0, length - 1);
    *next = WRAPS_ALONG && *next + 1 == length ? 0 : *next + 1;
#define LOAD_SLICE(number, load, place) loaded[number * ROWS + j] = load(io, at);
    EACH_OPERAND(LOAD_SLICE)
  }
}

// Between them, the work-items of a line ask the cache for ROWS slices, which takes no registers.
INLINE void prefetchAdvance(const Io* io, Position at, Index first, Index end) {
  at.ALONG = first + (int)((uint)get_local_id(0) % ROWS);
  if (at.ALONG >= 0 && at.ALONG < min(end, io->args->extent.ALONG)) prefetchArrays(io, at);
}

#define TAKE_SLICES(number, load, place) EACH_ROW held[place + j] = loaded[number * ROWS + j];
#define KEEP_SLICES(place, kept) UNROLL for (int k = 0; k < kept; ++k) held[place + k] = held[place + ROWS + k];

KERNEL chain_gpu(PARAMETERS) {
  local ColumnPack packs[SHARED_PACKS * GROUP_SIZE];
  BEGIN;
  const ChainTile tile = findChainTile(&args, group);
  const int item = get_local_id(0);
  const int line = (LINE_ITEMS == GROUP_SIZE ? 0 : item / LINE_ITEMS) - HALO_ACROSS,
            inLine = item % LINE_ITEMS - HALO_X;
  const Position own = placeInWalk(tile.b, 0, loadedIndex(WRAPS_ACROSS, tile.across + line, args.extent.ACROSS),
                                   loadedIndex(WRAPS_X, tile.i + inLine, lineLength(&args)));
  const uint storedSlices = isOutside(line, tile.lines) || isOutside(inLine, tile.width) ? 0 : tile.depth;
  const Index first = tile.along - HALO_ALONG, end = tile.along + tile.depth + STORE_LAG;

  Sample held[HELD], loaded[OPERANDS * ROWS];
  UNROLL for (int k = 0; k < HELD; ++k) held[k] = 0;
  Index next = WRAPS_ALONG ? floorMod(first, args.extent.ALONG) : first;
  if (LOADS_AHEAD) loadAdvance(io, own, &next, loaded);
  ROLLED for (Index front = first; front < end; front += ROWS) {
    if (!LOADS_AHEAD) loadAdvance(io, own, &next, loaded);
    EACH_OPERAND(TAKE_SLICES)
    if (LOADS_AHEAD && front + ROWS < end) loadAdvance(io, own, &next, loaded);
    if (AHEAD) prefetchAdvance(io, own, front + (LOADS_AHEAD + 1) * ROWS, end);
    STEPS
    EACH_ROW {
      Position at = own;
      at.ALONG = front - STORE_LAG + j;
      const Result result = RESULT;
      // Before the first slice it wraps round, and exceeds any count.
      if ((uint)(at.ALONG - tile.along) < storedSlices) store(io, at, result);
    }
    EACH_ARRAY(KEEP_SLICES)
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  CLOSE_RIDERS;
}
