// Several filters at once, on the schedule of separable/separable_gpu.cl. A work-item keeps its column's window of each
// input in registers. Each array that the step along the columns makes has a tile in local memory, where a work-item
// filters a run of ROWS pixels along x. The results return through the same tiles.
//
//   INPUTS windows --(along)--> ALONG_OUTPUTS tiles --(along x)--> PARTS tiles --> memory
//
// Parameters
//   TAPS_ALONG, TAPS_X     The size of the common window.
//   MAX_STRIP_ROWS         A bound on args.stripRows.
//   ROW_PITCH, LANE_PITCH  From one row to the next in a tile, and from one channel to the next.

#include "common/columns.cl"
#include "common/parts.cl"
#include "common/riders.cl"
#include "separable/local_quads.cl"
#include "separable/weighted_runs.cl"
#include "siblings/further_loads.cl"
#include "siblings/sibling_steps.cl"

#define KEPT_ROWS (TAPS_ALONG - 1)
#define TILE_PITCH (ROWS * (ROW_PITCH + 2) / 4)
#define TILE_COUNT (ALONG_OUTPUTS > PARTS ? ALONG_OUTPUTS : PARTS)

// Up to ROWS rows of each input, which may still be on their way.
typedef struct {
  Loaded first[ROWS];
  Work further[INPUTS * ROWS];
} RequestedRows;

INLINE void requestInputs(const Io* io, const Column* column, local const Index* rows, const int count,
                          RequestedRows* requested) {
  UNROLL for (int j = 0; j < ROWS; ++j) {
    if (j >= count) continue;
    requested->first[j] = request(io, sourceAt(column, rows[j]));
    loadFurther(io, sourceAt(column, rows[j]), requested->further + j, ROWS);
  }
}

// Puts them into the windows, from the place `first` on.
INLINE void receiveInputs(const Io* io, const Column* column, local const Index* rows, const int count,
                          const RequestedRows* requested, const int first, Work (*windows)[KEPT_ROWS + ROWS]) {
  UNROLL for (int j = 0; j < ROWS; ++j) {
    if (j >= count) continue;
    const Work value = receive(io, sourceAt(column, rows[j]), requested->first[j]);
    UNROLL for (int k = 0; k < INPUTS; ++k) {
      windows[k][first + j] = holdsFill(column, rows[j]) ? io->args->fills[k]
                              : k == 0                   ? value
                                                         : requested->further[k * ROWS + j];
    }
  }
}

#if HAS_X_STEP
// The compiler drops the quads that a window does not need, and reads those that several need once.
INLINE void addTileRun(local const Quad* run, const Work* taps, const int skip, const int count, const bool isFirst,
                       Work* sums) {
  Work window[ROUND_UP(ROWS + TAPS_X - 1, 4)];
  readLocalQuads(run, ROWS + TAPS_X - 1, window);
  addRun(window + skip, taps, count, ROWS, isFirst, sums);
}

#define ADD_TILE_RUN(from, to, isFirst, skip, count, start) \
  addTileRun(run + from * TILE_PITCH, args->tapsX + start, skip, count, isFirst, results + to * ROWS);

// Takes each work-item's column of the tiles, and gives back that of the results.
INLINE void stepAlongX(const Arguments* args, const Column* column, local Quad* tiles, const Work* halfway,
                       Work* results) {
  local Work* const own = (local Work*)tiles + column->lane * LANE_PITCH + column->pixel;
  UNROLL for (int i = 0; i < ALONG_OUTPUTS * ROWS; ++i) own[i / ROWS * 4 * TILE_PITCH + i % ROWS * ROW_PITCH] =
      halfway[i];
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint item = get_local_id(0), firstPixel = item / (ROWS * LANES) * ROWS;
  local Quad* const run = tiles + (item % ROWS * ROW_PITCH + item / ROWS % LANES * LANE_PITCH + firstPixel) / 4;
  if (firstPixel < TILE) {
    X_STEP(ADD_TILE_RUN)
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (firstPixel < TILE) {
    UNROLL for (int i = 0; i < PARTS * ROWS; i += 4) {
      run[i / ROWS * TILE_PITCH + i % ROWS / 4] = (Quad)(results[i], results[i + 1], results[i + 2], results[i + 3]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL for (int i = 0; i < PARTS * ROWS; ++i) results[i] = own[i / ROWS * 4 * TILE_PITCH + i % ROWS * ROW_PITCH];
}
#endif

#define ADD_COLUMN_RUN(from, to, isFirst, skip, count, start) \
  addRun(windows[from] + skip, args.tapsAlong + start, count, ROWS, isFirst, halfway + to * ROWS);

KERNEL siblings_gpu(PARAMETERS) {
  local Index rows[MAX_STRIP_ROWS + ROWS + KEPT_ROWS] __attribute__((aligned(16)));
#if HAS_X_STEP
  local Quad tiles[TILE_COUNT * TILE_PITCH];
#endif
  BEGIN;
  const Column column = findColumn(&args, group);
  const int height = min(args.stripRows, args.extent.ALONG - column.firstRow);
  listRows(rows, height + ROWS + KEPT_ROWS, column.firstRow - args.before.ALONG, args.extent.ALONG);
  barrier(CLK_LOCAL_MEM_FENCE);

  Work windows[INPUTS][KEPT_ROWS + ROWS];
  RequestedRows requested;
  UNROLL for (int first = 0; first < KEPT_ROWS; first += ROWS) {
    requestInputs(io, &column, rows + first, KEPT_ROWS - first, &requested);
    receiveInputs(io, &column, rows + first, KEPT_ROWS - first, &requested, first, windows);
  }
  requestInputs(io, &column, rows + KEPT_ROWS, ROWS, &requested);
  ROLLED for (int row = 0; row < height; row += ROWS) {
    receiveInputs(io, &column, rows + KEPT_ROWS + row, ROWS, &requested, KEPT_ROWS, windows);
    Work halfway[ALONG_OUTPUTS * ROWS];
    ALONG_STEP(ADD_COLUMN_RUN)
    UNROLL for (int k = 0; k < INPUTS; ++k) {
      UNROLL for (int j = 0; j < KEPT_ROWS; ++j) windows[k][j] = windows[k][j + ROWS];
    }
    // These loads are in flight during the rest of the step.
    if (row + ROWS < height) requestInputs(io, &column, rows + KEPT_ROWS + row + ROWS, ROWS, &requested);
#if HAS_X_STEP
    Work results[PARTS * ROWS];
    stepAlongX(&args, &column, tiles, halfway, results);
    storeColumn(io, &column, column.firstRow + row, results);
#else
    storeColumn(io, &column, column.firstRow + row, halfway);
#endif
  }
  CLOSE_RIDERS;
}
