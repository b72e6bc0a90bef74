// The same value of each line.
typedef union {
  Complex all;
  Work parts[2][LANES];
} Row;

INLINE Pair inLane(const Row* row, int lane) { return (Pair)(row->parts[0][lane], row->parts[1][lane]); }

INLINE void setLane(Row* row, int lane, Pair value) {
  row->parts[0][lane] = value.x;
  row->parts[1][lane] = value.y;
}

INLINE void runStage(const Io* io, const Row* restrict from, Row* restrict to, const int radix, const int done,
                     const bool back) {
  ROLLED for (int j = 0; j < RADIX / radix; ++j) {
    Complex v[13];
    UNROLL for (int q = 0; q < radix; ++q) {
      v[q] = from[j + q * (RADIX / radix)].all;
      if (done > 1 && q > 0) v[q] = turned(v[q], stageRoot(io, back, done, j, q));
    }
    butterfly(radix, v);
    UNROLL for (int q = 0; q < radix; ++q) to[firstResult(j, radix, done) + q * done].all = v[q];
  }
}

#define STAGE(radix, done, next) runStage(io, rows[side], rows[1 - side], radix, done, back), side = 1 - side

// Visits every value of every line, in runs that stay within the cache whichever way the lines lie.
#define FOR_RUNS(index, count, across, lanes)                  \
  for (int start = 0; start < count; start += across ? 8 : 64) \
  ROLLED for (int lane = 0; lane < lanes; ++lane)              \
      ROLLED for (int index = start; index < min(start + (across ? 8 : 64), count); ++index)

// The processor cannot foresee lines that lie across memory. The outer two lanes ask for the values so far ahead.
#define AHEAD 16
#define LOOKS_AHEAD(across, index, count) (across && lane % (LANES - 1) == 0 && index + AHEAD < count)

#ifdef LOAD_SPLIT_ROOT
INLINE Complex product(Complex a, Complex b) {
  const Complex result = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  return result;
}

INLINE Complex turnsOf(const Io* io, const Line* lines, int r) {
  Row turns;
  ROLLED for (int lane = 0; lane < LANES; ++lane) setLane(&turns, lane, turnOf(io, lines + lane, r));
  return turns.all;
}

// Looks up few turns lane by lane, and multiplies them in vectors.
INLINE void turnRows(const Io* io, const Line* lines, Row* rows) {
  Complex fine[32], coarse;
  ROLLED for (int r = 0; r < RADIX; ++r) {
    if (r < 32) fine[r] = turnsOf(io, lines, r);
    if (r % 32 == 0) coarse = turnsOf(io, lines, r);
    rows[r].all = product(rows[r].all, product(coarse, fine[r % 32]));
  }
}
#endif

// A group is one work-item, which transforms LANES lines at once between two buffers.
KERNEL fourier_cpu(PARAMETERS) {
  BEGIN;
  Line lines[LANES];
  ROLLED for (int lane = 0; lane < LANES; ++lane) lines[lane] = findLine(io, group * LANES + lane);
  Row rows[2][RADIX];
  int side = 0;
  bool wild = false, back = false;
  FOR_RUNS(r, RADIX, LOADS_ACROSS, LANES) {
    const Line* const line = lines + lane;
    if (LOOKS_AHEAD(LOADS_ACROSS, r, RADIX)) expectLoad(io, sourcePosition(io, line, r + AHEAD, 0));
    setLane(&rows[side][r], lane, makeValue(io, line, r, readValue(io, line, r), &wild));
  }
  raiseAlarm(io, wild);
#ifdef LOAD_SPLIT_ROOT
  turnRows(io, lines, rows[side]);
#endif
  STAGES_THERE;
#ifdef LOAD_SPECTRUM
  FOR_RUNS(k, RADIX, LOADS_ACROSS, LANES) {
    setLane(&rows[side][k], lane, withFactor(io, inLane(&rows[side][k], lane), factorOf(io, lines + lane, k)));
  }
  back = true;
  STAGES_BACK;
#endif
  const bool alarmed = IS_ALARMED;
  const int existing = min((Index)LANES, args.lines - group * LANES);
  FOR_RUNS(k, OUTPUTS, STORES_ACROSS, existing) {
    if (LOOKS_AHEAD(STORES_ACROSS, k, OUTPUTS)) expectStore(io, findTarget(io, lines + lane, k + AHEAD, 0).at);
    writeOutput(io, lines + lane, k, inLane(&rows[side][OWN_VALUE(k)], lane),
                inLane(&rows[side][MIRROR_VALUE(k)], lane), alarmed);
  }
}
