// Filters along the columns, then along x, in one launch. A group walks down a strip ROWS rows at a time. Each
// work-item keeps its column's window in registers, so an element is loaded once. The x pass goes through local memory,
// where a work-item filters a run of ROWS pixels of one row and channel.
//
//   column pass   0 1 2 3     x pass   0 0 2 2     the work-item of each element, with ROWS = 2
//                 0 1 2 3              1 1 3 3
//
// Parameters
//   TAPS_ALONG, TAPS_X            The size of the window.
//   [args.tapsAlong, args.tapsX]  The taps of a weighted filter.
//   [COMBINE]                     Given for a box, which has none.
//   SAMPLE                        The type in which registers hold elements.
//   MAX_STRIP_ROWS                A bound on args.stripRows.
//   REQUESTS_EARLY                The rows of the next step are in flight during the x pass.
//   AHEAD                         The rows so many steps ahead are prefetched, unless it is 0.
//   ROW_PITCH, LANE_PITCH         From one row to the next in local memory, and from one channel to the next.

#include "common/columns.cl"
#include "common/riders.cl"
#include "separable/local_quads.cl"
#include "separable/weighted_runs.cl"
#ifdef COMBINE
#include "box/box.cl"
#endif

#ifdef COMBINE
#define FILTER_RUN(values, weights, taps, results) combineRun(values, taps, ROWS, results)
#else
#define FILTER_RUN(values, weights, taps, results) weighRun(values, weights, taps, ROWS, results)
#endif

// Takes each work-item's column of the tile, and gives it back filtered along x.
INLINE void filterRows(const Arguments* args, const Column* column, local SampleQuad* tile, int step, Sample* values) {
  local Sample* const own = (local Sample*)tile + column->lane * LANE_PITCH + column->pixel;
  UNROLL for (int i = 0; i < ROWS; ++i) own[i * ROW_PITCH] = values[i];
  barrier(CLK_LOCAL_MEM_FENCE);

  // The work-items without a run change from step to step, which evens out the load of a large group's schedulers.
  // Unsigned, because PoCL 5 miscompiles the signed divisions here.
  const uint item = ((uint)get_local_id(0) + (GROUP_SIZE >= 512 ? step % 2 * 64 : 0)) % GROUP_SIZE;
  const uint firstPixel = item / (ROWS * LANES) * ROWS;
  local SampleQuad* const run = tile + (item % ROWS * ROW_PITCH + item / ROWS % LANES * LANE_PITCH + firstPixel) / 4;
  if (firstPixel < TILE) {
    Sample read[ROUND_UP(ROWS + TAPS_X - 1, 4)];
    UNROLL for (int j = 0; j < ROWS + TAPS_X - 1; j += 4) {
      const SampleQuad quad = run[j / 4];
      read[j] = quad.x, read[j + 1] = quad.y, read[j + 2] = quad.z, read[j + 3] = quad.w;
    }
    FILTER_RUN(read, args->tapsX, TAPS_X, values);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (firstPixel < TILE) {
    UNROLL for (int i = 0; i < ROWS; i += 4) run[i / 4] =
        (SampleQuad)(values[i], values[i + 1], values[i + 2], values[i + 3]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL for (int i = 0; i < ROWS; ++i) values[i] = own[i * ROW_PITCH];
}

KERNEL separable_gpu(PARAMETERS) {
  local Index rows[MAX_STRIP_ROWS + ROWS + TAPS_ALONG - 1] __attribute__((aligned(16)));
  local SampleQuad tile[TAPS_X > 1 ? ROWS * (ROW_PITCH + 2) / 4 : 1];
  BEGIN;
  const Column column = findColumn(&args, group);
  const int stripRows = min(args.stripRows, args.extent.ALONG - column.firstRow);
  listRows(rows, stripRows + ROWS + TAPS_ALONG - 1, column.firstRow - args.before.ALONG, args.extent.ALONG);
  barrier(CLK_LOCAL_MEM_FENCE);

  Sample window[TAPS_ALONG - 1 + ROWS];
  Loaded loaded[ROWS];
  UNROLL for (int first = 0; first < TAPS_ALONG - 1; first += ROWS) {
    const int count = TAPS_ALONG - 1 - first < ROWS ? TAPS_ALONG - 1 - first : ROWS;
    requestRows(io, &column, rows + first, count, loaded);
    UNROLL for (int j = 0; j < count; ++j) window[first + j] = receiveRow(io, &column, rows[first + j], loaded[j]);
  }
  if (REQUESTS_EARLY) requestRows(io, &column, rows + TAPS_ALONG - 1, ROWS, loaded);
  ROLLED for (int row = 0; row < stripRows; row += ROWS) {
    local const Index* const fresh = rows + row + TAPS_ALONG - 1;
    if (AHEAD > 0 && row + AHEAD * ROWS < stripRows) {
      prefetchColumnRows(io, &column, column.firstRow - args.before.ALONG + row + TAPS_ALONG - 1 + AHEAD * ROWS);
    }
    if (!REQUESTS_EARLY) requestRows(io, &column, fresh, ROWS, loaded);
    UNROLL for (int j = 0; j < ROWS; ++j) window[TAPS_ALONG - 1 + j] = receiveRow(io, &column, fresh[j], loaded[j]);
    Sample results[ROWS];
    FILTER_RUN(window, args.tapsAlong, TAPS_ALONG, results);
    UNROLL for (int j = 0; j < TAPS_ALONG - 1; ++j) window[j] = window[j + ROWS];
    // These loads are in flight during the x pass.
    if (REQUESTS_EARLY && row + ROWS < stripRows) requestRows(io, &column, fresh + ROWS, ROWS, loaded);
    if (TAPS_X > 1) filterRows(&args, &column, tile, row / ROWS, results);
    storeColumn(io, &column, column.firstRow + row, results);
  }
  CLOSE_RIDERS;
}
