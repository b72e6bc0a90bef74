// Filters along all three axes in one launch. A group takes a tile of TILE_Y by TILE_X, and walks through the planes.
// It puts each padded plane in local memory and filters its rows there, in runs of RUN. Then a work-item filters ROWS
// neighbours of one column, and adds them to the sums of all the planes whose window holds them.

typedef JOIN(WORK, 4) Quad;

#define PADDED_X (TILE_X + TAPS_X - 1)
#define PADDED_Y (TILE_Y + TAPS_Y - 1)
// So many rows are loaded at once, in so many turns.
#define LOADED_ROWS (GROUP_SIZE / PADDED_X)
#define TURNS ((PADDED_Y + LOADED_ROWS - 1) / LOADED_ROWS)

// What a work-item loads of each plane.
typedef struct {
  Index b, x, y[TURNS];
  bool filled[TURNS];
} Share;

INLINE Position inPlane(const Io* io, const Share* share, Index z, int turn) {
  return position(share->b, borderIndex(z, io->args->extent.z), share->y[turn], share->x, 0, 1);
}

INLINE void filterRows(const Arguments* args, local const Quad* padded, local Quad* filtered) {
  UNROLL for (uint first = 0; first < PADDED_Y * (TILE_X / RUN); first += GROUP_SIZE) {
    // Neighbours take different rows, whose odd pitches lead to different banks.
    const uint run = first + (uint)get_local_id(0), row = run % PADDED_Y, quad = run / PADDED_Y * (RUN / 4);
    if (quad >= TILE_X / 4) continue;
    Work values[ROUND_UP(RUN + TAPS_X - 1, 4)], sums[RUN];
    UNROLL for (int j = 0; j < RUN + TAPS_X - 1; j += 4) {
      const Quad read = padded[row * PADDED_QUADS + quad + j / 4];
      values[j] = read.x, values[j + 1] = read.y, values[j + 2] = read.z, values[j + 3] = read.w;
    }
    weighRun(values, args->tapsX, TAPS_X, RUN, sums);
    UNROLL for (int j = 0; j < RUN; j += 4) {
      filtered[row * FILTERED_QUADS + quad + j / 4] = (Quad)(sums[j], sums[j + 1], sums[j + 2], sums[j + 3]);
    }
  }
}

// Each sum moves up one place as it takes the plane, and the first is then complete.
INLINE void addPlane(const Arguments* args, local const Work* column, Work (*sums)[ROWS]) {
  Work values[ROWS + TAPS_Y - 1], plane[ROWS];
  UNROLL for (int j = 0; j < ROWS + TAPS_Y - 1; ++j) values[j] = column[j * FILTERED_QUADS * 4];
  weighRun(values, args->tapsY, TAPS_Y, ROWS, plane);
  UNROLL for (int k = 0; k < TAPS_Z; ++k) {
    UNROLL for (int i = 0; i < ROWS; ++i) {
      const Work weight = args->tapsZ[TAPS_Z - 1 - k];
      sums[k][i] = k + 1 < TAPS_Z ? fma(plane[i], weight, sums[k + 1][i]) : plane[i] * weight;
    }
  }
}

KERNEL separable_volume_gpu(PARAMETERS) {
  local Quad padded[TURNS * LOADED_ROWS * PADDED_QUADS], filtered[PADDED_Y * FILTERED_QUADS];
  BEGIN;
  Index rest = group;
  const Index tileX = takeDigit(&rest, args.grid.x) * TILE_X, tileY = takeDigit(&rest, args.grid.y) * TILE_Y;
  const Index firstZ = takeDigit(&rest, args.grid.z) * args.depth, endZ = min(firstZ + args.depth, args.extent.z);
  const uint item = get_local_id(0);
  const bool loads = item / PADDED_X < LOADED_ROWS;

  const Index sourceX = tileX + (int)(item % PADDED_X) - args.before.x;
  Share share = {rest, borderIndex(sourceX, args.extent.x)};
  UNROLL for (int turn = 0; turn < TURNS; ++turn) {
    const Index y = tileY + min((int)(item / PADDED_X) + turn * LOADED_ROWS, PADDED_Y - 1) - args.before.y;
    share.y[turn] = borderIndex(y, args.extent.y);
    share.filled[turn] = isFilled(y, args.extent.y) || isFilled(sourceX, args.extent.x);
  }
  local Work* const own = (local Work*)padded + item / PADDED_X * PADDED_QUADS * 4 + item % PADDED_X;
  local const Work* const column =
      (local const Work*)filtered + item / TILE_X * ROWS * FILTERED_QUADS * 4 + item % TILE_X;
  const Index x = tileX + (int)(item % TILE_X), y = tileY + (int)(item / TILE_X) * ROWS;

  Work sums[TAPS_Z][ROWS];
  UNROLL for (int j = 0; j < TAPS_Z * ROWS; ++j) sums[j / ROWS][j % ROWS] = 0;
  Loaded loaded[TURNS];
  UNROLL for (int turn = 0; turn < TURNS; ++turn) loaded[turn] =
      request(io, inPlane(io, &share, firstZ - args.before.z, turn));
  // `z` is the plane that this step completes.
  ROLLED for (Index z = firstZ - (TAPS_Z - 1); z < endZ; ++z) {
    const Index sourceZ = z + TAPS_Z - 1 - args.before.z;
    UNROLL for (int turn = 0; turn < TURNS; ++turn) {
      const Work value = receive(io, inPlane(io, &share, sourceZ, turn), loaded[turn]);
      if (loads)
        own[turn * LOADED_ROWS * PADDED_QUADS * 4] =
            share.filled[turn] || isFilled(sourceZ, args.extent.z) ? FILL : value;
    }
    UNROLL for (int turn = 0; turn < TURNS; ++turn) loaded[turn] = request(io, inPlane(io, &share, sourceZ + 1, turn));
    // One plane in flight does not keep memory busy, so the group asks the cache for its own tile of a later one.
    if (AHEAD > 0) {
      const Index later = clamp(sourceZ + AHEAD, (Index)0, args.extent.z - 1), row = y + (int)(item % ROWS);
      expectLoad(io, position(share.b, later, min(row, args.extent.y - 1), min(x, args.extent.x - 1), 0, 1));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    filterRows(&args, padded, filtered);
    barrier(CLK_LOCAL_MEM_FENCE);
    addPlane(&args, column, sums);
    UNROLL for (int i = 0; i < ROWS; ++i) {
      if (z >= firstZ && x < args.extent.x && y + i < args.extent.y)
        store(io, position(share.b, z, y + i, x, 0, 1), sums[0][i]);
    }
#if ON_CPU
    // PoCL 3 needs all work-items to meet at the end.
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
  }
}
