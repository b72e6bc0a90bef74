// A group is one work-item, which makes its tile in stages. Few processors gather quickly, so it never does.
//
//   1. It lists the taps and phases of all pixels, in vectors.
//   2. It copies the box that holds those taps, with the border resolved. If that is large, it reads them directly.
//   3. It sums each pixel's taps in short vectors. Those hold its channels, or else its taps along x.
//   4. In the latter case it then sums along x, for many pixels at once.
//
// Parameters
//   BOX_PIXELS  The room for a box.

#include "common/row_stores.cl"
#include "common/vectors.cl"
#include "warp/warp_tiles.cl"

// The pixels that go through stages 3 and 4 together.
#define WARP_BATCH 64
// The elements of a row that are copied at once. A loop of unknown length would end in scalar code.
#define COPIED_TOGETHER 16

// In the order of the tile's pixels, without gaps.
typedef struct {
  int first[3][WARP_TILE_PIXELS + WARP_BATCH];
  Work phase[3][WARP_TILE_PIXELS + WARP_BATCH];
  int isFill[WARP_TILE_PIXELS + WARP_BATCH];
} Supports;

typedef struct {
  int first[3], size[3];
} CachedBox;

// Then the tile's planes need no list.
#define IS_ONE_PLANE(axis) ((axis) == 0 && ENDS_Z == UNWARPED && TILE_Z == 1)

// Pads the list to whole batches, with fill.
INLINE int listSupports(const Io* io, const Mapping* mapping, Position tile, Position last,
                        Supports* restrict supports) {
  const int width = last.x - tile.x + 1;
#if IS_AFFINE
  Fixed terms[WARPED_AXES][TILE_TERMS];
  LIST_TERMS(terms, io->args, mapping, tile, 0, 1);
#endif
  int count = 0;
  for (Index z = tile.z; z <= last.z; ++z) {
    for (Index y = tile.y; y <= last.y; ++y, count += width) {
      LOOP_HINT("clang loop vectorize(assume_safety) interleave_count(1)") for (int i = 0; i < width; ++i) {
        Support support;
        const Position pixel = position(tile.b, z, y, tile.x + i, tile.c, CHANNELS);
#if IS_AFFINE
        PixelTerms picked;
        PICK_TERMS(picked, terms, 0, z - tile.z);
        PICK_TERMS(picked, terms, 1, y - tile.y);
        PICK_TERMS(picked, terms, 2, i);
        Coordinate coordinates[3];
        coordinatesOfTerms(&picked, coordinates);
        placeSupport(io->args, pixel, coordinates, mapsToHuge(io->args, mapping, pixel), &support);
#else
        findSupport(io, mapping, pixel, &support);
#endif
        supports->isFill[count + i] = support.isFill;
        EACH_AXIS(axis) {
          if (!IS_ONE_PLANE(axis)) supports->first[axis][count + i] = support.first[axis];
          if (ORDER > 0 && isWarped(axis)) supports->phase[axis][count + i] = support.phase[axis];
        }
      }
    }
  }
  for (int n = count; n < ROUND_UP(count, WARP_BATCH); ++n) {
    supports->isFill[n] = true;
    EACH_AXIS(axis) supports->first[axis][n] = supports->phase[axis][n] = 0;
  }
  return count;
}

// Returns its pixels, or more than there is room for. It is empty if the whole tile is fill.
INLINE long findCachedBox(const Supports* supports, int count, Position tile, CachedBox* box) {
  long pixels = 1;
  EACH_AXIS(axis) {
    int lowest = IS_ONE_PLANE(axis) ? tile.z : INT_MAX, highest = IS_ONE_PLANE(axis) ? tile.z : INT_MIN;
    for (int n = 0; !IS_ONE_PLANE(axis) && n < ROUND_UP(count, WARP_BATCH); ++n) {
      const int first = supports->first[axis][n];
      const int low = supports->isFill[n] ? INT_MAX : first, high = supports->isFill[n] ? INT_MIN : first;
      lowest = low < lowest ? low : lowest;
      highest = high > highest ? high : highest;
    }
    box->first[axis] = lowest;
    box->size[axis] = lowest > highest ? 0 : min((long)highest - lowest, (long)BOX_PIXELS) + TAPS_FOR(endsOf(axis));
    pixels *= box->size[axis];
  }
  return pixels;
}

INLINE void copyCachedBox(const Io* io, Position tile, const CachedBox* box, Sample* restrict row) {
  // These pixels of each row lie side by side in the input.
  const int left = box->first[2], width = box->size[2];
  int begin = clamp(-left, 0, width), end = clamp((int)io->args->source.x - left, begin, width);
  const int skipped = begin < end ? begin - keptPlace(io, 2, left + begin) : 0;
  const bool isRun = CHANNELS == LANES && (end - begin) * LANES >= COPIED_TOGETHER &&
                     keptPlace(io, 2, left + end - 1) == end - 1 - skipped;
  if (!isRun) begin = end = 0;

  for (int plane = 0; plane < box->size[0]; ++plane) {
    const int z = placeOfTap(io, 0, box->first[0] + plane);
    for (int line = 0; line < box->size[1]; ++line, row += width * LANES) {
      const int y = placeOfTap(io, 1, box->first[1] + line);
      const int run = (z | y) < 0 ? 0 : end - begin;
      ROLLED for (int next = 0; next < run * LANES; next += COPIED_TOGETHER) {
        const int from = begin * LANES + min(next, run * LANES - COPIED_TOGETHER);
        VECTORISED for (int j = 0; j < COPIED_TOGETHER; ++j) {
          row[from + j] = load(io, positionInRow(tile.b, z, y, (Index)from - skipped * LANES + j, CHANNELS));
        }
      }
      ROLLED for (int other = 0; other < width - run; ++other) {
        const int i = other < begin ? other : other + run, x = placeOfTap(io, 2, left + i);
        EACH_LANE(lane) row[i * LANES + lane] = loadTap(io, tile, z, y, x, lane);
      }
    }
  }
}

#if ORDER > 0
typedef struct {
  Work along[3][SPLINE_TAPS][WARP_BATCH];
} BatchWeights;

INLINE Work batchWeight(const BatchWeights* weights, const int axis, const int k, int i) {
  return isWarped(axis) ? weights->along[axis][k][i] : 1;
}

// For pixel i of a batch, of the vectors that begin at its first tap in each row.
INLINE Vector sumOverRows(const CachedBox* box, const Work* first, const BatchWeights* weights, int i) {
  const long pitch = box->size[2] * LANES, planePitch = box->size[1] * pitch;
  Vector sum;
  UNROLL for (int kz = 0; kz < TAPS_FOR(ENDS_Z); ++kz) {
    const Work* taps = first + kz * planePitch;
    Vector plane = batchWeight(weights, 1, 0, i) * AT(taps);
    UNROLL for (int ky = 1; ky < TAPS_FOR(ENDS_Y); ++ky) plane +=
        batchWeight(weights, 1, ky, i) * AT(taps + ky * pitch);
    sum = kz == 0 ? batchWeight(weights, 0, 0, i) * plane : sum + batchWeight(weights, 0, kz, i) * plane;
  }
  return sum;
}
#endif

#define PIXEL_BY_PIXEL LOOP_HINT("clang loop vectorize(disable) unroll_count(2)")

// It may write one vector past the batch.
INLINE void interpolateBatch(const CachedBox* box, const Sample* restrict copy, const Supports* restrict supports,
                             int start, Sample fill, Sample* restrict values) {
  const int* isFill = supports->isFill + start;
  uint offsets[WARP_BATCH];
  VECTORISED for (int i = 0; i < WARP_BATCH; ++i) {
    // What belongs to fill may wrap.
    uint offset = 0;
    EACH_AXIS(axis) {
      if (!IS_ONE_PLANE(axis)) offset = offset * box->size[axis] + supports->first[axis][start + i] - box->first[axis];
    }
    offsets[i] = isFill[i] ? 0 : offset * LANES;
  }
#if ORDER == 0
  PIXEL_BY_PIXEL for (int i = 0; i < WARP_BATCH; ++i) {
    EACH_LANE(lane) values[i * LANES + lane] = isFill[i] ? fill : copy[offsets[i] + lane];
  }
#else
  BatchWeights weights;
  EACH_AXIS(axis) {
    if (!isWarped(axis)) continue;
    VECTORISED for (int i = 0; i < WARP_BATCH; ++i) {
      Work own[SPLINE_TAPS];
      splineWeights(supports->phase[axis][start + i], own);
      UNROLL for (int k = 0; k < SPLINE_TAPS; ++k) weights.along[axis][k][i] = own[k];
    }
  }
#if LANES == 1
  Work rows[WARP_BATCH * WIDE];
  PIXEL_BY_PIXEL for (int i = 0; i < WARP_BATCH; ++i) AT(rows + i * WIDE) =
      sumOverRows(box, copy + offsets[i], &weights, i);
  VECTORISED for (int i = 0; i < WARP_BATCH; ++i) {
    Work sum = batchWeight(&weights, 2, 0, i) * rows[i * WIDE];
    UNROLL for (int k = 1; k < TAPS_FOR(ENDS_X); ++k) sum += batchWeight(&weights, 2, k, i) * rows[i * WIDE + k];
    values[i] = isFill[i] ? fill : sum;
  }
#else
  PIXEL_BY_PIXEL for (int i = 0; i < WARP_BATCH; ++i) {
    const Work* taps = copy + offsets[i];
    Vector sum = batchWeight(&weights, 2, 0, i) * sumOverRows(box, taps, &weights, i);
    UNROLL for (int k = 1; k < TAPS_FOR(ENDS_X); ++k) {
      sum += batchWeight(&weights, 2, k, i) * sumOverRows(box, taps + k * LANES, &weights, i);
    }
    AT(values + i * LANES) = isFill[i] ? (Vector)fill : sum;
  }
#endif
#endif
}

// A box's rows are too short for the processor to foresee. The next tile's box lies about as its first pixel does.
INLINE CachedBox guessNextBox(const Io* io, const Mapping* mapping, Position tile, const Supports* supports,
                              CachedBox box) {
  Support next;
  tile.x = min(tile.x + TILE_X, io->args->extent.x - 1);
  findSupport(io, mapping, position(tile.b, tile.z, tile.y, tile.x, tile.c, CHANNELS), &next);
  EACH_AXIS(axis) {
    if (IS_ONE_PLANE(axis)) continue;
    const long first = (long)box.first[axis] + next.first[axis] - supports->first[axis][0];
    const long length = OF_AXIS(axis, io->args->source);
    box.size[axis] = clamp(first + box.size[axis], 0L, length) - clamp(first, 0L, length);
    box.first[axis] = clamp(first, 0L, length);
  }
  return box;
}

// Asks the cache for some rows of a box.
INLINE void prefetchBoxRows(const Io* io, Position tile, const CachedBox* box, int firstRow, int rows) {
  const Index left = (Index)keptPlace(io, 2, box->first[2]) * CHANNELS;
  ROLLED for (int row = firstRow; row < min(firstRow + rows, box->size[0] * box->size[1]); ++row) {
    const int plane = IS_ONE_PLANE(0) ? 0 : row / box->size[1];
    const int z = keptPlace(io, 0, box->first[0] + plane),
              y = keptPlace(io, 1, box->first[1] + row - plane * box->size[1]);
    ROLLED for (int j = 0; j < box->size[2] * LANES + COPIED_TOGETHER - 1; j += COPIED_TOGETHER) {
      prefetchLoad(io, positionInRow(tile.b, z, y, left + j, CHANNELS));
    }
  }
}

INLINE void prefetchBatchStores(const Io* io, Position tile, int start) {
  UNROLL for (int j = 0; j < WARP_BATCH * LANES; j += COPIED_TOGETHER) {
    const Position pixel = movedInTile(tile, start + j / LANES);
    if (isInResult(io->args, pixel)) prefetchStore(io, pixel);
  }
}

CPU_KERNEL(warp_cpu) {
  OPEN;
  const Position tile = findWarpTile(&args, group), last = lastOfTile(&args, tile);
  Mapping mapping;
  loadMapping(io, tile, &mapping);
  Supports supports;
  const int count = listSupports(io, &mapping, tile, last, &supports);
  CachedBox box;
  const long pixels = findCachedBox(&supports, count, tile, &box);
  // Copying an element costs about an eighth of reading a tap directly.
  const long taps = count * TAPS_FOR(ENDS_Z) * TAPS_FOR(ENDS_Y) * TAPS_FOR(ENDS_X);
  const bool copies = pixels <= min(8 * taps, (long)BOX_PIXELS);

  Sample copy[BOX_PIXELS * LANES + WIDE], values[(WARP_TILE_PIXELS + WARP_BATCH) * LANES + WIDE];
  const Sample fill = loadFill(io);
  if (pixels == 0) {
    for (int j = 0; j < count * LANES; ++j) values[j] = fill;
  } else if (copies) {
    copyCachedBox(io, tile, &box, copy);
    // The last vector reads on, and leftovers of the stack could be slow denormals.
    for (int j = 0; j < WIDE; ++j) copy[pixels * LANES + j] = 0;
    const CachedBox next = guessNextBox(io, &mapping, tile, &supports, box);
    const int rowsEach = next.size[0] * next.size[1] / ((count + WARP_BATCH - 1) / WARP_BATCH) + 1;
    ROLLED for (int start = 0; start < count; start += WARP_BATCH) {
      prefetchBoxRows(io, tile, &next, start / WARP_BATCH * rowsEach, rowsEach);
      prefetchBatchStores(io, tile, start);
      interpolateBatch(&box, copy, &supports, start, fill, values + start * LANES);
    }
  } else {
    ROLLED for (int n = 0; n < count; ++n) {
      Support support;
      EACH_AXIS(axis) {
        support.first[axis] = IS_ONE_PLANE(axis) ? tile.z : supports.first[axis][n];
        support.phase[axis] = ORDER > 0 && isWarped(axis) ? supports.phase[axis][n] : 0;
      }
      EACH_LANE(lane) values[n * LANES + lane] = fill;
      if (!supports.isFill[n]) interpolateDirectly(io, tile, &support, values + n * LANES);
    }
  }

  const int width = last.x - tile.x + 1;
  const Sample* row = values;
  for (Index z = tile.z; z <= last.z; ++z) {
    for (Index y = tile.y; y <= last.y; ++y, row += width * LANES) {
#if CHANNELS == LANES
      storeInRow(io, position(tile.b, z, y, tile.x, 0, CHANNELS), width * LANES, row);
#else
      ROLLED for (int i = 0; i < width; ++i) {
        storeLanes(io, position(tile.b, z, y, tile.x + i, tile.c, CHANNELS), row + i * LANES);
      }
#endif
    }
  }
}
