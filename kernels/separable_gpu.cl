// Filters along the columns, then along x, in one launch. A group walks down a strip ROWS rows at a time. Each
// work-item keeps its column's window in registers, so an element is loaded once. The x pass goes through local memory,
// where a work-item filters a run of ROWS pixels of one row and channel.

typedef JOIN(WORK, 4) Work4;

INLINE void loadRows(const Io* io, const Column* column, local const Index* rows, const int count, Work* values) {
  UNROLL for (int j = 0; j < count; ++j) values[j] = loadColumn(io, column, rows[j]);
}

INLINE void filterColumn(const Arguments* args, const Work* window, Work* sums) {
  UNROLL for (int i = 0; i < ROWS; ++i) sums[i] = window[i] * args->tapsAlong[0];
  UNROLL for (int k = 1; k < TAPS_ALONG; ++k) {
    UNROLL for (int i = 0; i < ROWS; ++i) sums[i] = fma(window[i + k], args->tapsAlong[k], sums[i]);
  }
}

INLINE void filterRun(const Arguments* args, local const Work4* run, Work* sums) {
  UNROLL for (int q = 0; q < (ROWS + TAPS_X + 2) / 4; ++q) {
    const Work4 quad = run[q];
    const Work values[4] = {quad.x, quad.y, quad.z, quad.w};
    UNROLL for (int j = 4 * q; j < 4 * q + 4; ++j) {
      UNROLL for (int i = 0; i < ROWS; ++i) {
        if (j == i) sums[i] = values[j % 4] * args->tapsX[0];
        if (j > i && j - i < TAPS_X) sums[i] = fma(values[j % 4], args->tapsX[j - i], sums[i]);
      }
    }
  }
}

// Takes each work-item's column of the tile, and gives it back filtered along x.
INLINE void filterRows(const Arguments* args, const Column* column, local Work4* tile, Work* values) {
  local Work* const own = (local Work*)tile + column->lane * LANE_PITCH + column->pixel;
  UNROLL for (int i = 0; i < ROWS; ++i) own[i * ROW_PITCH] = values[i];
  barrier(CLK_LOCAL_MEM_FENCE);

  const int item = get_local_id(0), firstPixel = item / (ROWS * LANES) * ROWS;
  local Work4* const run = tile + (item % ROWS * ROW_PITCH + item / ROWS % LANES * LANE_PITCH + firstPixel) / 4;
  if (firstPixel < TILE) filterRun(args, run, values);
  barrier(CLK_LOCAL_MEM_FENCE);

  UNROLL for (int i = 0; i < ROWS; i += 4) run[i / 4] = (Work4)(values[i], values[i + 1], values[i + 2], values[i + 3]);
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL for (int i = 0; i < ROWS; ++i) values[i] = own[i * ROW_PITCH];
}

KERNEL separable_gpu(PARAMETERS) {
  local Index rows[MAX_STRIP_ROWS + ROWS + TAPS_ALONG - 1] __attribute__((aligned(16)));
  local Work4 tile[TAPS_X > 1 ? ROWS * (ROW_PITCH + 2) / 4 : 1];
  BEGIN;
  const Column column = findColumn(&args, group);
  const int stripRows = min(args.stripRows, args.extent.ALONG - column.firstRow);
  listRows(rows, stripRows + ROWS + TAPS_ALONG - 1, column.firstRow - args.before.ALONG, args.extent.ALONG);
  barrier(CLK_LOCAL_MEM_FENCE);

  Work window[TAPS_ALONG - 1 + ROWS];
  Work* const fresh = window + TAPS_ALONG - 1;
  loadRows(io, &column, rows, TAPS_ALONG - 1 + (PREFETCH ? ROWS : 0), window);
  ROLLED for (int row = 0; row < stripRows; row += ROWS) {
    if (!PREFETCH) loadRows(io, &column, rows + row + TAPS_ALONG - 1, ROWS, fresh);
    Work sums[ROWS];
    filterColumn(&args, window, sums);
    UNROLL for (int j = 0; j < TAPS_ALONG - 1; ++j) window[j] = window[j + ROWS];
    // These loads are in flight during the x pass.
    if (PREFETCH && row + ROWS < stripRows) loadRows(io, &column, rows + row + ROWS + TAPS_ALONG - 1, ROWS, fresh);
    if (TAPS_X > 1) filterRows(&args, &column, tile, sums);
    storeColumn(io, &column, column.firstRow + row, sums);
  }
}
