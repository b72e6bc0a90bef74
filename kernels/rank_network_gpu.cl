// A group stages its columns in local memory. Each work-item then runs the network for a block of ROWS outputs,
// BLOCK_COLUMNS wide. The results go back through local memory, so that they too are stored by columns.

#if KEY_BITS < 32
typedef int Wire;
#else
typedef Sample Wire;
#endif
#if FLOATING
#define LESSER fmin
#define GREATER fmax
#else
#define LESSER min
#define GREATER max
#endif

#define BLOCK_ROWS (ROWS / BLOCK_COLUMNS)
#define STAGED_ROWS (ROWS + TAPS_ALONG - 1)
#define ROW_PITCH (LANES * LANE_PITCH)
#define INPUT(plane, row, column) block[((plane)*STAGED_ROWS + (row)) * ROW_PITCH + (column)]
#define OUTPUT(row, column, value) results[(row)*BLOCK_COLUMNS + (column)] = value

KERNEL rank_network_gpu(PARAMETERS) {
  local Index rows[STAGED_ROWS] __attribute__((aligned(16)));
  local Wire tile[PLANES * STAGED_ROWS * ROW_PITCH] __attribute__((aligned(16)));
  BEGIN;
  const Column column = findColumn(&args, group);
  local Wire* const own = tile + column.lane * LANE_PITCH + column.pixel;
  listRows(rows, STAGED_ROWS, column.firstRow - args.before.ALONG, args.extent.ALONG);
  barrier(CLK_LOCAL_MEM_FENCE);
  ROLLED for (int k = 0; k < PLANES; ++k) {
    Column plane = column;
    if (PLANES > 1) {
      const Index across = column.target.ACROSS + k - args.before.ACROSS;
      plane.source.ACROSS = borderIndex(across, args.extent.ACROSS);
      plane.filled |= isFilled(across, args.extent.ACROSS);
    }
    Wire values[STAGED_ROWS];
    UNROLL for (int j = 0; j < STAGED_ROWS; ++j) values[j] = loadColumn(io, &plane, rows[j]);
    UNROLL for (int j = 0; j < STAGED_ROWS; ++j) own[(k * STAGED_ROWS + j) * ROW_PITCH] = values[j];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint item = get_local_id(0), line = item / (PIXELS / BLOCK_COLUMNS);
  const uint firstPixel = item % (PIXELS / BLOCK_COLUMNS) * BLOCK_COLUMNS;
  local Wire* const block = tile + line / LANES * BLOCK_ROWS * ROW_PITCH + line % LANES * LANE_PITCH + firstPixel;
  Wire results[ROWS];
  if (firstPixel < TILE) {
    NETWORK
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL for (int k = 0; k < ROWS; ++k) INPUT(0, k / BLOCK_COLUMNS, k % BLOCK_COLUMNS) = results[k];
  barrier(CLK_LOCAL_MEM_FENCE);

  Sample values[ROWS];
  UNROLL for (int j = 0; j < ROWS; ++j) values[j] = own[j * ROW_PITCH];
  storeColumn(io, &column, column.firstRow, values);
  barrier(CLK_LOCAL_MEM_FENCE);
}
