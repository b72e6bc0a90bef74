// A group stages its rows in local memory. A work-item then sums ROWS outputs of its column, one column of weights at
// a time, so that each value it reads serves up to ROWS of them. A tall or deep window goes in slabs of SLAB rows.

#define WEIGHT_PITCH ROUND_UP(SLAB, 4)
#define SLABS_PER_PLANE ((TAPS_Y + SLAB - 1) / SLAB)

// Up to this many weights make one unrolled sum. More are summed a column at a time, to keep the rounding error small.
#define IS_SMALL (SLAB * TAPS_X <= 49)

INLINE void addColumn(local const Work* column, local const Work* weights, const int tapRows, const bool isFirst,
                      Work* sums) {
  Work weight[SLAB];
  UNROLL for (int k = 0; k < tapRows; ++k) weight[k] = weights[k];
  UNROLL for (int j = 0; j < ROWS + tapRows - 1; ++j) {
    const Work value = column[j * GROUP_SIZE];
    UNROLL for (int i = 0; i < ROWS; ++i) {
      if (j < i || j - i >= tapRows) continue;
      sums[i] = isFirst && j == i ? value * weight[0] : fma(value, weight[j - i], sums[i]);
    }
  }
}

INLINE void sumSlab(local const Work* tile, local const Work* weights, const int tapRows, Work* sums) {
#if IS_SMALL
  UNROLL for (int kx = 0; kx < TAPS_X; ++kx)
      addColumn(tile + kx * LANES, weights + kx * WEIGHT_PITCH, tapRows, kx == 0, sums);
#else
  UNROLL for (int i = 0; i < ROWS; ++i) sums[i] = 0;
  ROLLED for (int kx = 0; kx < TAPS_X; ++kx) {
    Work parts[ROWS];
    addColumn(tile + kx * LANES, weights + kx * WEIGHT_PITCH, tapRows, true, parts);
    UNROLL for (int i = 0; i < ROWS; ++i) sums[i] += parts[i];
  }
#endif
}

KERNEL dense_gpu(PARAMETERS) {
  local Index rows[ROWS + TAPS_Y + SLAB] __attribute__((aligned(16)));
  local Work tile[(ROWS + SLAB - 1) * GROUP_SIZE];
  local Work weights[TAPS_X * WEIGHT_PITCH] __attribute__((aligned(16)));
  BEGIN;
  const Column column = findColumn(&args, group);
  const int item = get_local_id(0);
  listRows(rows, ROWS + TAPS_Y + SLAB, column.firstRow - args.before.y, args.extent.y);
  barrier(CLK_LOCAL_MEM_FENCE);

  Work totals[ROWS];
  UNROLL for (int i = 0; i < ROWS; ++i) totals[i] = 0;
  ROLLED for (int slab = 0; slab < TAPS_Z * SLABS_PER_PLANE; ++slab) {
    const int kz = slab / SLABS_PER_PLANE, ky = slab % SLABS_PER_PLANE * SLAB;
    Column plane = column;
    if (TAPS_Z > 1) {
      const Index z = column.target.z + kz - args.before.z;
      plane.source.z = borderIndex(z, args.extent.z);
      plane.filled |= isFilled(z, args.extent.z);
    }
    Work values[ROWS + SLAB - 1];
    UNROLL for (int j = 0; j < ROWS + SLAB - 1; ++j) values[j] = loadColumn(io, &plane, rows[ky + j]);
    ROLLED for (int k = item; k < SLAB * TAPS_X; k += GROUP_SIZE) {
      weights[k % TAPS_X * WEIGHT_PITCH + k / TAPS_X] = weightAt(io, kz, min(ky + k / TAPS_X, TAPS_Y - 1), k % TAPS_X);
    }
    UNROLL for (int j = 0; j < ROWS + SLAB - 1; ++j) tile[j * GROUP_SIZE + item] = values[j];
    barrier(CLK_LOCAL_MEM_FENCE);

    // Work-items that store nothing sum too: PoCL 3 miscompiles a branch on `stores` on both sides of a barrier.
    local const Work* const own = tile + min(item, TILE * LANES - 1);
    Work sums[ROWS];
    if (TAPS_Y % SLAB == 0 || ky + SLAB <= TAPS_Y) {
      sumSlab(own, weights, SLAB, sums);
    } else {
      sumSlab(own, weights, (TAPS_Y - 1) % SLAB + 1, sums);
    }
    UNROLL for (int i = 0; i < ROWS; ++i) totals[i] = slab == 0 ? sums[i] : totals[i] + sums[i];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  storeColumn(io, &column, column.firstRow, totals);
  // Without it, PoCL 3 sends every work-item down the branch of the store that the first one takes.
  barrier(CLK_LOCAL_MEM_FENCE);
}
