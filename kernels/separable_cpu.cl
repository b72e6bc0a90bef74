// Filters a strip along its columns, then along x, while its rows are in cache.

#define BLOCK (WIDE == 16 ? 4 : 8)

INLINE void filterRow(const Work* row, const Work* taps, int width, Work* restrict filtered) {
  const int partTerms = TAPS_X <= 65 ? TAPS_X : PART_TERMS;
  for (int i = 0; i < width; i += BLOCK * WIDE) {
    for (int first = 0; first < TAPS_X; first += partTerms) {
      Vector sums[BLOCK];
      UNROLL for (int v = 0; v < BLOCK; ++v) sums[v] = AT(row + i + first * CHANNELS + v * WIDE) * taps[first];
      ROLLED for (int k = first + 1; k < first + partTerms && k < TAPS_X; ++k) {
        UNROLL for (int v = 0; v < BLOCK; ++v) sums[v] += AT(row + i + k * CHANNELS + v * WIDE) * taps[k];
      }
      UNROLL for (int v = 0; v < BLOCK; ++v) {
        AT(filtered + i + v * WIDE) = first == 0 ? sums[v] : AT(filtered + i + v * WIDE) + sums[v];
      }
    }
  }
}

CPU_KERNEL(separable_cpu) {
  OPEN;
  const Strip strip = findStrip(&args, group);
  Work ring[RING_ROWS][PITCH] ALIGNED, halfway[4][PITCH] ALIGNED, finished[STRIP] ALIGNED;
  const Work* rows[RING_ROWS];
  for (int o = 0; o < 4; ++o) {
    for (int j = strip.width + HALO; j < PITCH; ++j) halfway[o][j] = 0;
  }
  for (int row = 0; row < strip.rows; row += 4) {
    advanceRing(io, &strip, row, 0, ring, rows);
    correlateRing(io, &strip, row, 0, rows, args.tapsAlong, 1, strip.width + HALO, halfway);
    ROLLED for (int o = 0; o < min(4, strip.rows - row); ++o) {
      if (TAPS_X > 1) filterRow(halfway[o], args.tapsX, strip.width, finished);
      storeRow(io, &strip, row + o, TAPS_X > 1 ? finished : halfway[o]);
    }
  }
}
