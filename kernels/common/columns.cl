// How the GPU window kernels divide an array. Each work-item owns one column of elements, so that neighbouring
// work-items touch neighbouring addresses whatever the type and alignment.
//
// Rows are padded by the window's width, and the rows at one height of all planes are laid end to end as one line. A
// group takes PIXELS pixels of that line, with LANES channels each, and stores the first TILE of them. So narrow
// planes fill groups as well as wide ones do. Columns run along the axis ALONG (y or z); ACROSS is the other.
//
//   the line   | plane 0, padded    | plane 1, padded    | ...
//   group 0    [== TILE ==|halo]
//   group 1               [== TILE ==|halo]                      each walks down args.stripRows rows
//   group 2                          [== TILE ==|halo]
//
// Parameters
//   ALONG, ACROSS     The axis of the columns, y or z, and the other one.
//   LANES             The channels of a pixel that one group takes.
//   TILE              The pixels of a row that a group stores.
//   ROWS              The outputs that a work-item holds at once.
//   args.tiles        The groups along the line.
//   args.stripRows    The rows that one group stores.
//   args.paddedWidth  The pixels that one plane takes of the line.

#include "common/border.cl"
#include "common/parts.cl"

#define PIXELS (GROUP_SIZE / LANES)
#define LANE_SETS ((CHANNELS + LANES - 1) / LANES)

typedef struct {
  Position source, target;  // the coordinate ALONG is still to be set
  Index firstRow;
  int pixel, lane;
  bool filled, stores;
} Column;

INLINE Column findColumn(const Arguments* args, Index group) {
  Column column;
  column.pixel = (int)get_local_id(0) / LANES;
  column.lane = (int)get_local_id(0) % LANES;
  Index plane = takeDigit(&group, args->tiles) * TILE + column.pixel;
  column.firstRow = group * args->stripRows;

  const Index x = takeDigit(&plane, args->paddedWidth);
  const Index c = takeDigit(&plane, LANE_SETS) * LANES + column.lane;
  const Index across = takeDigit(&plane, args->extent.ACROSS);
  column.stores = column.pixel < TILE && x < args->extent.x && c < CHANNELS && plane < args->extent.b;

  const Index b = min(plane, args->extent.b - 1), sourceX = x - args->before.x;
  column.target = position(b, across, across, x, c, CHANNELS);
  column.source = position(b, across, across, indexInside(BORDER_X, sourceX, args->extent.x),
                           min(c, (Index)CHANNELS - 1), CHANNELS);
  column.filled = isFilled(BORDER_X, sourceX, args->extent.x);
  return column;
}

// The group resolves the border once for `count` rows from `first` on; -1 marks a row of fill. A barrier must follow.
INLINE void listRows(local Index* rows, int count, Index first, Index length) {
  ROLLED for (int j = get_local_id(0); j < count; j += GROUP_SIZE) {
    rows[j] = isFilled(BORDER_OF(ALONG), first + j, length) ? -1 : indexInside(BORDER_OF(ALONG), first + j, length);
  }
}

INLINE Position sourceAt(const Column* column, Index row) {
  Position at = column->source;
  at.ALONG = BORDER_OF(ALONG) == CONSTANT ? max(row, (Index)0) : row;
  return at;
}

// A load in two halves, so that a kernel can work between asking for rows and touching them.
INLINE void requestRows(const Io* io, const Column* column, local const Index* rows, const int count, Loaded* loaded) {
  UNROLL for (int j = 0; j < count; ++j) loaded[j] = request(io, sourceAt(column, rows[j]));
}

// Between them, the group's work-items ask the cache for ROWS rows. It takes no registers, as `requestRows` does.
INLINE void prefetchColumnRows(const Io* io, const Column* column, Index first) {
  Position at = column->source;
  at.ALONG = clamp(first + (int)((uint)get_local_id(0) % ROWS), (Index)0, io->args->extent.ALONG - 1);
  prefetchLoad(io, at);
}

INLINE bool holdsFill(const Column* column, Index row) {
  return HAS_FILL && (column->filled || (BORDER_OF(ALONG) == CONSTANT && row < 0));
}

INLINE Sample receiveRow(const Io* io, const Column* column, Index row, Loaded loaded) {
  const Sample value = receive(io, sourceAt(column, row), loaded);
  return holdsFill(column, row) ? FILL : value;
}

// `values` has ROWS of each part.
INLINE void storeColumn(const Io* io, const Column* column, Index firstRow, const Sample* values) {
  if (!column->stores) return;
  Position at = column->target;
  const Index rowsLeft = io->args->extent.ALONG - firstRow;
  if (rowsLeft >= ROWS) {
    UNROLL for (int i = 0; i < ROWS; ++i) {
      at.ALONG = firstRow + i;
      store(io, at, resultAt(values + i, ROWS));
    }
    return;
  }
#if STORE_READS || ON_CPU || PART_COUNT > 1
  // Unrolled, this rare case would cost registers in every step, and PoCL 5 would miscompile it.
  Sample rest[PART_COUNT * ROWS];
  UNROLL for (int i = 0; i < PART_COUNT * ROWS; ++i) rest[i] = values[i];
  ROLLED for (at.ALONG = firstRow; at.ALONG < io->args->extent.ALONG; ++at.ALONG) {
    store(io, at, resultAt(rest, ROWS));
    UNROLL for (int i = 0; i + 1 < PART_COUNT * ROWS; ++i) rest[i] = rest[i + 1];
  }
#else
  UNROLL for (int i = 0; i < ROWS - 1; ++i) {
    at.ALONG = firstRow + i;
    if (i < rowsLeft) store(io, at, resultAt(values + i, ROWS));
  }
#endif
}
