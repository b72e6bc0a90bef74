// A group is one work-item, which transforms LANES lines at once between two buffers, one batch after the other.
//
// Parameters
//   LARGEST_RADIX  That of any stage.

#include "fourier/fourier_lanes.cl"

#define COUNT_STAGE(radix, done, next) ++count
INLINE int countStages(void) {
  int count = 0;
  FORWARD_STAGES(COUNT_STAGE);
  return count;
}

// Memory would be idle during the stages. So each forward butterfly asks for a share of this group's targets,
// and of the next group's sources, which `lines` lists second.
INLINE void prefetchShare(const Io* io, const Line* lines, const int stage, int first, const int count) {
  UNROLL for (int lane = 0; lane < LANES; ++lane) {
    if (lane * countStages() / LANES != stage) continue;
    UNROLL for (int q = 0; q < count; q += 64 / sizeof(Pair)) {
      if (!LOADS_ACROSS) prefetchRead(io, lines + LANES + lane, first + q);
      if (!STORES_ACROSS) prefetchWrite(io, lines + lane, first + q);
    }
  }
}

// The first stage takes the rows as they were read, unless `twiddleRows` has, and the last leaves them to be written.
#ifdef LOAD_SPLIT_ROOT
#define UNZIPS_IN_STAGE false
#else
#define UNZIPS_IN_STAGE true
#endif

INLINE void runLaneStage(const Io* io, const Line* lines, const Row* restrict from, Row* restrict to, const int stage,
                         const int radix, const int done) {
  const bool inverse = stage >= countStages(), isLast = stage + 1 == (1 + ROUND_TRIP) * countStages();
  ROLLED for (int j = 0; j < RADIX / radix; ++j) {
    prefetchShare(io, lines, stage, j * radix, radix);
    Complex v[LARGEST_RADIX];
    UNROLL for (int q = 0; q < radix; ++q) {
      const int r = j + q * (RADIX / radix);
      v[q] = stage == 0 && UNZIPS_IN_STAGE ? valuesOf(io, from, r) : from[r].all;
      if (done > 1 && q > 0) v[q] = twiddled(v[q], stageRoot(io, inverse, done, j, q));
    }
    butterfly(radix, v);
    UNROLL for (int q = 0; q < radix; ++q) {
      Row* row = to + firstResult(j, radix, done) + q * done;
      if (isLast && !SPLITS_BINS) {
        zip(v[q], gainOfRows(io), row);
      } else {
        row->all = v[q];
      }
    }
  }
}

#define LANE_STAGE(radix, done, next) \
  runLaneStage(io, lines, rows[stage % 2], rows[1 - stage % 2], stage, radix, done), ++stage

#ifdef LOAD_SPLIT_ROOT
INLINE Complex twiddlesOf(const Io* io, const Line* lines, int r) {
  Row twiddles;
  ROLLED for (int lane = 0; lane < LANES; ++lane) twiddles.pairs[lane] = twiddleOf(io, lines + lane, r);
  return unzipped(&twiddles);
}

// Looks up few twiddle factors lane by lane, and multiplies them in vectors.
INLINE void twiddleRows(const Io* io, const Line* lines, Row* rows) {
  Complex fine[32], coarse;
  ROLLED for (int r = 0; r < RADIX; ++r) {
    if (r < 32) fine[r] = twiddlesOf(io, lines, r);
    if (r % 32 == 0) coarse = twiddlesOf(io, lines, r);
    rows[r].all = product(valuesOf(io, rows, r), product(coarse, fine[r % 32]));
  }
}
#endif

#ifdef LOAD_SPECTRUM
// Leaves the products ready for the inverse transform.
INLINE void multiplyRows(const Io* io, const Line* lines, Row* rows) {
  ROLLED for (int k = 0; k < RADIX; ++k) {
    Row row;
    UNROLL for (int lane = 0; lane < LANES; ++lane) row.pairs[lane] = factorOf(io, lines + lane, k);
    Complex factor = unzipped(&row);
    factor.im *= io->args->spectrumSign;
    Complex value = product(rows[k].all, factor);
    value.im = -value.im;
    rows[k].all = value;
  }
}
#endif

#ifdef BINS
INLINE Pair inLane(const Row* row, int lane) { return (Pair)(row->planes[0][lane], row->planes[1][lane]); }
INLINE void putInLane(Row* row, int lane, Pair value) {
  row->planes[0][lane] = value.x, row->planes[1][lane] = value.y;
}

// There are RADIX + 1 rows.
INLINE void filterLanes(const Io* io, const Line* lines, Row* rows) {
  FOR_RUNS(k, (BINS == HALF ? RADIX / 2 + 1 : RADIX), LOADS_ACROSS, LANES) {
    if (!isInSpectrum(io, lines + lane)) continue;
    Pair value = inLane(rows + k, lane);
#if BINS == HALF
    Pair mirror = inLane(rows + (k == 0 ? 0 : RADIX - k), lane);
    filterMirrored(io, lines + lane, k, &value, &mirror);
    putInLane(rows + RADIX - k, lane, mirror);
#else
    value = filterValue(io, lines + lane, k, value);
#endif
    putInLane(rows + k, lane, value);
  }
}
#endif

// The stages leave the result in `rows[0]` or, if their number is odd, in `rows[1]`.
INLINE void transformBatch(const Io* io, const Line* lines, Row* const rows[2]) {
  int stage = 0;
#ifdef LOAD_SPLIT_ROOT
  twiddleRows(io, lines, rows[0]);
#endif
  FORWARD_STAGES(LANE_STAGE);
#ifdef LOAD_SPECTRUM
  multiplyRows(io, lines, rows[stage % 2]);
#elif ROUND_TRIP
  filterLanes(io, lines, rows[stage % 2]);
#endif
#if ROUND_TRIP
  INVERSE_STAGES(LANE_STAGE);
#endif
#if SPLITS_BINS
  splitRows(io, rows[stage % 2]);
#endif
}

CPU_KERNEL(fourier_cpu) {
  OPEN;
  const Index count = args.batches * LANES, first = group * count;
  Line lines[(BATCHES + 1) * LANES];
  ROLLED for (int lane = 0; lane < (LOADS_ACROSS ? count : 2 * LANES); ++lane) lines[lane] = findLine(io, first + lane);
  // The first buffer is spare. Where results end in the spare one, each batch moves down by a buffer.
  Rows buffers[1 + BATCHES];
  const bool movesDown = !ROUND_TRIP && countStages() % 2 == 1;
  readLines(io, lines, buffers + 1);
  FOR_BATCHES {
    Row* const rows[2] = {buffers[1 + batch], buffers[movesDown ? batch : 0]};
    transformBatch(io, lines + batch * LANES, rows);
  }
  writeLines(io, lines, min(count, args.lines - first), buffers + !movesDown);
}
