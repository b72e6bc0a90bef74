// How the CPU window kernels divide an array. A group is one work-item. It walks down a strip that is STRIP elements
// wide, along the axis ALONG (y or z; ACROSS is the other). The rows that the window covers wait in a ring that stays
// in cache, padded and converted. Four output rows are made at once, so that they share their reads.

typedef JOIN(WORK, WIDE) Vector;
typedef struct __attribute__((packed, may_alias)) {
  Vector lanes;
} Unaligned;
#define AT(pointer) (((Unaligned*)(pointer))->lanes)
#define ALIGNED __attribute__((aligned(128)))

#define HALO ((TAPS_X - 1) * CHANNELS)
// An odd number of cache lines, so that the rows fall into different cache sets.
#define PITCH (ROUND_UP(STRIP + HALO, 32) + 16)
#define RING_ROWS (TAPS_ALONG + 3)
// Longer sums go in parts of about this many terms, which keeps their rounding error small.
#define PART_TERMS 32

typedef struct {
  Position first;  // of its outputs
  int width, rows;
} Strip;

INLINE Strip findStrip(const Arguments* args, Index group) {
  const Index i = takeDigit(&group, args->tiles) * STRIP;
  const Index across = takeDigit(&group, args->extent.ACROSS);
  const Index b = takeDigit(&group, args->extent.b);
  Strip strip;
  strip.first = positionInRow(b, across, across, i, CHANNELS);
  strip.first.ALONG = group * args->stripRows;
  strip.width = min((Index)STRIP, args->extent.x * CHANNELS - i);
  strip.rows = min(args->stripRows, args->extent.ALONG - strip.first.ALONG);
  return strip;
}

// Row `along` of the strip's padded input, in plane `across` of the window.
INLINE void loadRow(const Io* io, const Strip* strip, Index along, Index across, Sample* restrict row) {
  const Dims extent = io->args->extent, before = io->args->before;
  Position at = strip->first;
  at.ALONG += along - before.ALONG;
  at.ACROSS += across - before.ACROSS;
  const int count = strip->width + HALO;
  // Whole vectors are read; leftovers of the stack could be slow denormals.
  for (int j = count; j < ROUND_UP(count, 2 * WIDE); ++j) row[j] = 0;
  if (isFilled(at.z, extent.z) || isFilled(at.y, extent.y)) {
    for (int j = 0; j < count; ++j) row[j] = FILL;
    return;
  }
  const Index z = borderIndex(at.z, extent.z), y = borderIndex(at.y, extent.y);
  const Index start = at.i - before.x * CHANNELS;
  const int inside = clamp(-start, (Index)0, (Index)count);
  const int outside = clamp(extent.x * CHANNELS - start, (Index)inside, (Index)count);
  VECTORISED for (int j = inside; j < outside; ++j) row[j] = load(io, positionInRow(at.b, z, y, start + j, CHANNELS));
  for (int edge = 0; edge < count - (outside - inside); ++edge) {
    const int j = edge < inside ? edge : edge - inside + outside;
    const Index x = (at.i + j) / CHANNELS - before.x, c = (at.i + j) % CHANNELS;
    row[j] = BORDER == CONSTANT ? FILL : load(io, position(at.b, z, y, borderIndex(x, extent.x), c, CHANNELS));
  }
}

// Brings a ring up to date for the four outputs from `row` on, and lists its rows from the top.
INLINE void advanceRing(const Io* io, const Strip* strip, int row, Index across, Work (*ring)[PITCH],
                        const Work** rows) {
  ROLLED for (int j = row == 0 ? 0 : row + TAPS_ALONG - 1; j < row + RING_ROWS; ++j) {
    loadRow(io, strip, j, across, ring[j % RING_ROWS]);
  }
  for (int j = 0, slot = row % RING_ROWS; j < RING_ROWS; ++j, slot = slot + 1 < RING_ROWS ? slot + 1 : 0) {
    rows[j] = ring[slot];
  }
}

// Adds the ring's row `j` to those of the four outputs whose window holds it.
INLINE void addRow(const Work* row, const Work* weights, const int columns, int j, const bool inAll,
                   Vector (*sums)[2]) {
  for (int kx = 0; kx < columns; ++kx) {
    const Vector left = AT(row + kx * CHANNELS), right = AT(row + kx * CHANNELS + WIDE);
    UNROLL for (int o = 0; o < 4; ++o) {
      if (!inAll && (j < o || j - o >= TAPS_ALONG)) continue;
      const Work weight = weights[(j - o) * columns + kx];
      sums[o][0] += left * weight;
      sums[o][1] += right * weight;
    }
  }
}

INLINE void settle(Vector (*sums)[2], Work (*totals)[PITCH], int i, bool isFirst) {
  UNROLL for (int k = 0; k < 8; ++k) {
    Work* const total = totals[k / 2] + i + k % 2 * WIDE;
    AT(total) = isFirst ? sums[k / 2][k % 2] : AT(total) + sums[k / 2][k % 2];
    sums[k / 2][k % 2] = 0;
  }
}

// Correlates a ring with TAPS_ALONG rows of `columns` weights. Unless `isFirst`, it adds to the totals.
INLINE void correlateRing(const Work** rows, const Work* weights, const int columns, int width, bool isFirst,
                          Work (*totals)[PITCH]) {
  const int rowsPerPart = TAPS_ALONG * columns <= 65 ? RING_ROWS : (PART_TERMS + columns - 1) / columns;
  for (int i = 0; i < width; i += 2 * WIDE) {
    Vector sums[4][2] = {{0, 0}, {0, 0}, {0, 0}, {0, 0}};
    UNROLL for (int j = 0; j < 3; ++j) addRow(rows[j] + i, weights, columns, j, false, sums);
    int j = 3;
    for (; j + rowsPerPart <= TAPS_ALONG; j += rowsPerPart) {
      settle(sums, totals, i, isFirst && j == 3);
      for (int k = j; k < j + rowsPerPart; ++k) addRow(rows[k] + i, weights, columns, k, true, sums);
    }
    for (int k = j; k < TAPS_ALONG; ++k) addRow(rows[k] + i, weights, columns, k, true, sums);
    UNROLL for (int k = TAPS_ALONG > 3 ? TAPS_ALONG : 3; k < RING_ROWS; ++k) {
      addRow(rows[k] + i, weights, columns, k, false, sums);
    }
    settle(sums, totals, i, isFirst && j == 3);
  }
}

INLINE void storeRow(const Io* io, const Strip* strip, int row, const Sample* restrict values) {
  Position at = strip->first;
  at.ALONG += row;
  VECTORISED for (int j = 0; j < strip->width; ++j) {
    store(io, positionInRow(at.b, at.z, at.y, at.i + j, CHANNELS), values[j]);
  }
}
