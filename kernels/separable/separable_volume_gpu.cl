// Filters along all three axes in one launch. A group takes a tile of TILE_Y by TILE_X, and walks through the planes,
// PLANES at a step. A work-item first filters one column of one padded plane, from memory into local memory. Then it
// filters QUADS quads of each plane along x, and adds them to the sums of all the planes whose window holds them.
//
// The work is cut into blocks, each of which also asks for some of what later blocks need. NVIDIA's compiler would
// gather those requests into bursts that leave the arithmetic idle. So each block compares its number with
// `blockLimit`, which none reaches: the compiler moves little across a branch.
//
//   memory --(along y)--> local memory --(along x)--> a quad --(along z)--> TAPS_Z running sums --> memory
//
// Siblings take the same way together. Then each arrow is a step that makes several arrays from those before it.
//
// Parameters
//   TAPS_Z, TAPS_Y, TAPS_X  The size of the window.
//   Y_STEP, X_STEP, Z_STEP  The lists of correlations, as siblings/sibling_steps.cl describes them.
//   Y_OUTPUTS, X_OUTPUTS, Z_OUTPUTS
//                           The arrays that each makes.
//   args.tapsZ, args.tapsY, args.tapsX
//                           The taps.
//   [COMBINE]               Given for a box, which ignores them.
//   READS_BITS              `load` gives unsigned integers, whose bits serve as subnormal floats. Nothing is filled.
//   BEFORE_Y                args.before.y, as a constant.
//   TILE_Y, TILE_X          The outputs of a group in each plane.
//   ROW_ITEMS               The work-items along a row of the tile. Those past TILE_X store nothing.
//   IS_TALL                 The array is at least as tall as a tile.
//   PLANES                  The planes of a step.
//   QUADS                   The quads of a work-item in each plane.
//   COLUMN_BLOCK            The outputs of a block along y. It divides TILE_Y.
//   QUAD_BLOCKS             The quads of each plane are a block too.
//   BUFFERS                 With 2, the steps take turns between two parts of local memory, which saves a barrier.
//   AHEAD                   The planes so many steps ahead are prefetched, unless it is 0.
//   args.tilesY, args.tilesX
//                           The tiles of a plane.
//   args.wholeTiles         So many groups come first, and each takes all planes of its tile.
//   args.splitTiles         The other tiles, which several groups share.
//   args.depth              The planes that each of those stores.
//   args.blockLimit         More than the number of any block.

#include "common/border.cl"
#include "common/parts.cl"
#include "common/quads.cl"
#include "common/riders.cl"
#include "separable/local_quads.cl"
#include "separable/weighted_runs.cl"
#ifdef COMBINE
#include "box/box.cl"
#endif

#ifdef COMBINE
#define TAKE_RUN(values, weights, taps, count, isFirst, sums) combineRun(values, taps, count, sums)
#define FIRST_ALONG_Z(value, weight) (value)
#define NEXT_ALONG_Z(value, weight, sum) combine(sum, value)
#else
#define TAKE_RUN addRun
#define FIRST_ALONG_Z(value, weight) ((value) * (weight))
#define NEXT_ALONG_Z fma
#endif

#if READS_BITS
typedef uint Requested;

// The empty statement keeps the compiler from holding 16 bits, which it would have to widen again.
INLINE Requested requestSample(const Io* io, Position at) {
  uint bits = load(io, at);
  __asm__("" : "+r"(bits));
  return bits;
}

#define RECEIVE_SAMPLE(io, at, bits) as_float(bits)
#else
typedef Loaded Requested;
#define requestSample request
#define RECEIVE_SAMPLE receive
#endif

#define PADDED_X (TILE_X + TAPS_X - 1)
#define PADDED_Y (TILE_Y + TAPS_Y - 1)
#define ROW_QUADS ((PADDED_X + 3) / 4)
// A work-item's quads lie so many rows apart.
#define QUAD_STEP (TILE_Y / QUADS)
#define QUAD_WINDOW ROUND_UP(TAPS_X + 3, 4)
// Local memory holds the outputs of the step along y one after another.
#define OUTPUT_QUADS (PLANES * TILE_Y * ROW_QUADS)
#define BUFFER_QUADS (Y_OUTPUTS * OUTPUT_QUADS)

typedef struct {
  Index b, plane, firstY, x;  // `plane` counts within a step.
  local const Index* rows;    // Of the padded tile, with the border resolved.
  local Sample* results;
  bool filled, isSpare;
} PlaneColumn;

// Such rows need neither the list nor a product to be found.
INLINE bool isInTile(const int j) { return IS_TALL && j >= BEFORE_Y && j < BEFORE_Y + TILE_Y; }

INLINE Position inColumn(const PlaneColumn* column, Index plane, const int j) {
  return position(column->b, plane, isInTile(j) ? column->firstY + (j - BEFORE_Y) : column->rows[j], column->x, 0, 1);
}

INLINE Index planeOf(const Io* io, const PlaneColumn* column, Index firstOfStep) {
  return indexInside(BORDER_Z, firstOfStep + column->plane, io->args->extent.z);
}

INLINE void requestPlaneRows(const Io* io, const PlaneColumn* column, Index plane, const int first, const int end,
                             Requested* loaded) {
  UNROLL for (int j = 0; j < PADDED_Y; ++j) {
    if (j >= first && j < end) loaded[j] = requestSample(io, inColumn(column, plane, j));
  }
}

#define ADD_ALONG_Y(from, to, isFirst, skip, count, start) \
  TAKE_RUN(values + first + skip, io->args->tapsY + start, count, COLUMN_BLOCK, isFirst, sums[to]);

// The first TILE_Y of `loaded` are asked for again, from the next step's plane.
INLINE void filterColumn(const Io* io, const PlaneColumn* column, Index firstOfStep, Index nextPlane,
                         Requested* loaded) {
  const Dims extent = io->args->extent;
  const bool filled = column->filled || isFilled(BORDER_Z, firstOfStep + column->plane, extent.z);
  Sample values[PADDED_Y];
  UNROLL for (int first = 0; first < TILE_Y; first += COLUMN_BLOCK) {
    if (first > 0 && first >= io->args->blockLimit) return;
    UNROLL for (int j = 0; j < PADDED_Y; ++j) {
      if (j >= first + COLUMN_BLOCK + TAPS_Y - 1 || (first > 0 && j < first + TAPS_Y - 1)) continue;
      const Sample value = RECEIVE_SAMPLE(io, inColumn(column, planeOf(io, column, firstOfStep), j), loaded[j]);
      values[j] =
          filled || (!isInTile(j) && isFilled(BORDER_Y, column->firstY + j - BEFORE_Y, extent.y)) ? FILL : value;
    }
    Sample sums[Y_OUTPUTS][COLUMN_BLOCK];
    Y_STEP(ADD_ALONG_Y)
    requestPlaneRows(io, column, nextPlane, first, first + COLUMN_BLOCK, loaded);
    UNROLL for (int j = 0; j < Y_OUTPUTS * COLUMN_BLOCK; ++j) {
      const int k = j / COLUMN_BLOCK, i = j % COLUMN_BLOCK;
      if (!column->isSpare) column->results[(k * OUTPUT_QUADS + (first + i) * ROW_QUADS) * 4] = sums[k][i];
    }
  }
}

// Of the work-item's quad with this number in the step.
INLINE void readWindows(local const SampleQuad* first, const int number, Sample (*windows)[QUAD_WINDOW]) {
  UNROLL for (int k = 0; k < Y_OUTPUTS; ++k) {
    readLocalQuads(first + k * OUTPUT_QUADS + number * QUAD_STEP * ROW_QUADS, QUAD_WINDOW, windows[k]);
  }
}

#define ADD_ALONG_X(from, to, isFirst, skip, count, start) \
  TAKE_RUN(windows[from] + skip, args.tapsX + start, count, 4, isFirst, quads[to]);

// Each sum moves up one place as it takes its first quad, and after its last the first sum is complete.
INLINE void addQuad(const Sample* quad, const Work* taps, const int skip, const int count, const bool isFirst,
                    Sample (*sums)[4]) {
  UNROLL for (int k = 0; k < TAPS_Z; ++k) {
    const int tap = TAPS_Z - 1 - k - skip;
    const bool begins = isFirst && k + 1 == TAPS_Z;
    UNROLL for (int i = 0; i < 4; ++i) {
      const Sample sum = begins ? 0 : sums[isFirst ? k + 1 : k][i];
      sums[k][i] = tap < 0 || tap >= count ? sum
                   : begins                ? FIRST_ALONG_Z(quad[i], taps[tap])
                                           : NEXT_ALONG_Z(quad[i], taps[tap], sum);
    }
  }
}

#define ADD_ALONG_Z(from, to, isFirst, skip, count, start) \
  addQuad(quads[from], args.tapsZ + start, skip, count, isFirst, sums[q][to]);

// These take the running sums of a quad, and store those that are complete.
INLINE void storeTogether(const Io* io, Position at, const Sample* sums) {
  Result results[4];
  UNROLL for (int i = 0; i < 4; ++i) results[i] = resultAt(sums + i, 4 * TAPS_Z);
  storeQuad(io, at, results);
}

INLINE void storeSingly(const Io* io, Position at, const Sample* sums) {
  UNROLL for (int i = 0; i < 4; ++i) {
    if (at.x + i < io->args->extent.x)
      store(io, position(at.b, at.z, at.y, at.x + i, 0, 1), resultAt(sums + i, 4 * TAPS_Z));
  }
}

KERNEL separable_volume_gpu(PARAMETERS) {
  local SampleQuad filtered[BUFFERS * BUFFER_QUADS + ROW_ITEMS - TILE_X / 4];
  local Index rows[PADDED_Y] __attribute__((aligned(16)));
  BEGIN;
  const bool isWhole = group < args.wholeTiles;
  Index part = isWhole ? 0 : group - args.wholeTiles;
  Index b = takeDigit(&part, args.splitTiles) + (isWhole ? group : args.wholeTiles);
  const Index tileX = takeDigit(&b, args.tilesX) * TILE_X, ownY = takeDigit(&b, args.tilesY) * TILE_Y;
  const Index firstZ = part * args.depth, endZ = isWhole ? args.extent.z : min(firstZ + args.depth, args.extent.z);
  // The last tile overlaps its neighbour, so that only halos meet the border.
  const Index tileY = IS_TALL ? min(ownY, args.extent.y - TILE_Y) : 0;
  const uint item = get_local_id(0);
  if (item < PADDED_Y) rows[item] = indexInside(BORDER_Y, tileY + (int)item - BEFORE_Y, args.extent.y);
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint number = min(item, (uint)(PLANES * PADDED_X - 1));
  const int plane = number / PADDED_X, inRow = number % PADDED_X;
  const Index sourceX = tileX + inRow - args.before.x;
  PlaneColumn column = {.b = b,
                        .plane = plane,
                        .firstY = tileY,
                        .x = indexInside(BORDER_X, sourceX, args.extent.x),
                        .rows = rows,
                        .results = (local Sample*)(filtered + plane * TILE_Y * ROW_QUADS) + inRow,
                        .filled = isFilled(BORDER_X, sourceX, args.extent.x),
                        .isSpare = item > number};

  local const SampleQuad* firstQuad = filtered + item / ROW_ITEMS * ROW_QUADS + item % ROW_ITEMS;
  const Index x = tileX + (int)(item % ROW_ITEMS) * 4, y = tileY + (int)(item / ROW_ITEMS);
  const bool storesWhole = QUADS_ARE_ALIGNED && min(tileX + TILE_X, args.extent.x) % 4 == 0;
  // In how many planes each quad is stored, and in how many whole.
  uint stored[QUADS], whole[QUADS];
  UNROLL for (int q = 0; q < QUADS; ++q) {
    const bool isOwn = y + q * QUAD_STEP >= ownY && y + q * QUAD_STEP < args.extent.y && x < args.extent.x &&
                       item % ROW_ITEMS < TILE_X / 4;
    stored[q] = isOwn ? endZ - firstZ : 0;
    whole[q] = storesWhole ? stored[q] : 0;
  }

  Sample sums[QUADS][Z_OUTPUTS][TAPS_Z][4];
  UNROLL for (int k = 0; k < QUADS * Z_OUTPUTS; ++k) {
    UNROLL for (int j = 0; j < TAPS_Z * 4; ++j) sums[k / Z_OUTPUTS][k % Z_OUTPUTS][j / 4][j % 4] = 0;
  }
  Requested loaded[PADDED_Y];
  requestPlaneRows(io, &column, planeOf(io, &column, firstZ - args.before.z), 0, PADDED_Y, loaded);
  int toOtherBuffer = BUFFER_QUADS;
  // `z` is the first plane that this step completes.
  ROLLED for (Index z = firstZ - (TAPS_Z - 1); z < endZ; z += PLANES) {
    const Index sourceZ = z + TAPS_Z - 1 - args.before.z, nextPlane = planeOf(io, &column, sourceZ + PLANES);
    filterColumn(io, &column, sourceZ, nextPlane, loaded);
    barrier(CLK_LOCAL_MEM_FENCE);
    Sample windows[Y_OUTPUTS][QUAD_WINDOW];
    readWindows(firstQuad, 0, windows);
    requestPlaneRows(io, &column, nextPlane, TILE_Y, PADDED_Y, loaded);
    // One step is too soon over to keep memory busy, so the cache is asked for a later one.
    if (AHEAD > 0) {
      const Index later = clamp(sourceZ + AHEAD * PLANES + plane, (Index)0, args.extent.z - 1);
      prefetchLoad(io, position(b, later, min(tileY + (int)(item % TILE_Y), args.extent.y - 1), column.x, 0, 1));
    }
    UNROLL for (int p = 0; p < PLANES; ++p) {
      // Before the first plane it wraps round, and exceeds any count.
      const uint done = z + p - firstZ;
      UNROLL for (int q = 0; q < QUADS; ++q) {
        if (QUAD_BLOCKS && p >= args.blockLimit) continue;
        Sample quads[X_OUTPUTS][4];
        X_STEP(ADD_ALONG_X)
        if (p * QUADS + q + 1 < PLANES * QUADS) readWindows(firstQuad, p * QUADS + q + 1, windows);
        Z_STEP(ADD_ALONG_Z)
        if (done < whole[q]) storeTogether(io, position(b, z + p, y + q * QUAD_STEP, x, 0, 1), sums[q][0][0]);
      }
      if (storesWhole) continue;
      UNROLL for (int q = 0; q < QUADS; ++q) {
        if (done < stored[q]) storeSingly(io, position(b, z + p, y + q * QUAD_STEP, x, 0, 1), sums[q][0][0]);
      }
    }
    if (BUFFERS == 2) firstQuad += toOtherBuffer, column.results += 4 * toOtherBuffer, toOtherBuffer = -toOtherBuffer;
    // PoCL needs a loop with barriers to end with one.
    if (BUFFERS == 1 || ON_CPU) barrier(CLK_LOCAL_MEM_FENCE);
  }
  CLOSE_RIDERS;
}
