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
#define FOR_RUNS(index, count, run, lanes)         \
  for (int start = 0; start < count; start += run) \
  ROLLED for (int lane = 0; lane < lanes; ++lane)  \
      ROLLED for (int index = start; index < min(start + run, count); ++index)

// A group is one work-item, which transforms LANES lines at once between two buffers.
CPU_KERNEL(fourier_cpu) {
  OPEN;
  Line lines[LANES];
  ROLLED for (int lane = 0; lane < LANES; ++lane) lines[lane] = findLine(io, group * LANES + lane);
  Row rows[2][RADIX];
  int side = 0;
  bool wild = false, back = false;
  FOR_RUNS(r, RADIX, LOAD_RUN, LANES) {
    const Line* const line = lines + lane;
    Pair value = makeValue(io, line, r, readValue(io, line, r), &wild);
#ifdef LOAD_SPLIT_ROOT
    value = times(value, turnOf(io, line, r));
#endif
    setLane(&rows[side][r], lane, value);
  }
  raiseAlarm(io, wild);
  STAGES_THERE;
#ifdef LOAD_SPECTRUM
  FOR_RUNS(k, RADIX, LOAD_RUN, LANES) {
    setLane(&rows[side][k], lane, conjugate(times(inLane(&rows[side][k], lane), factorOf(io, lines + lane, k))));
  }
  back = true;
  STAGES_BACK;
#endif
  const bool alarmed = isAlarmed(io);
  const int existing = min((Index)LANES, args.lines - group * LANES);
  FOR_RUNS(k, OUTPUTS, STORE_RUN, existing) {
    writeOutput(io, lines + lane, k, inLane(&rows[side][OWN_VALUE(k)], lane),
                inLane(&rows[side][MIRROR_VALUE(k)], lane), alarmed);
  }
}
