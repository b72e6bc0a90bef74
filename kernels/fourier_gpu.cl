// A group transforms LINES lines, each by ITEMS work-items. They hold its values in registers, and exchange them
// through local memory between stages. That takes the real and the imaginary parts in turn if it SPLITS.

#if SPLITS
typedef Work Cell;
#else
typedef Pair Cell;
#endif

// A work-item's place. Neighbours take neighbouring lines if those lie across memory.
typedef struct {
  int line, item;
} Seat;

INLINE Seat findSeat(const bool across) {
  const uint id = get_local_id(0);
  const Seat seat = {across ? id % LINES : id / ITEMS, across ? id / LINES : id % ITEMS};
  return seat;
}

// A work-item takes every ITEMS-th of `count` things. In the last turn some have none, and repeat the last.
#define FOR_TURNS(count) UNROLL for (int turn = 0; turn < ((count) + ITEMS - 1) / ITEMS; ++turn)
#define HAS_TURN(seat, count) ((turn + 1) * ITEMS <= (count) || (seat).item + turn * ITEMS < (count))
#define TAKEN(seat, count) (HAS_TURN(seat, count) ? (seat).item + turn * ITEMS : (count)-1)
#define FOR_VALUES(radix) FOR_TURNS(RADIX / (radix)) UNROLL for (int q = 0; q < (radix); ++q)
#define OWN(radix) v[turn * (radix) + q]
#define OWN_INDEX(seat, radix) (TAKEN(seat, RADIX / (radix)) + q * (RADIX / (radix)))

INLINE Pair asPair(Complex a) { return (Pair)(a.re, a.im); }

INLINE Complex asComplex(Pair a) {
  const Complex value = {a.x, a.y};
  return value;
}

INLINE Cell partOf(Complex a, const int part) {
#if SPLITS
  return part ? a.im : a.re;
#else
  return asPair(a);
#endif
}

INLINE void setPart(Complex* a, const int part, Cell cell) {
#if SPLITS
  if (part == 0) a->re = cell;
  if (part == 1) a->im = cell;
#else
  *a = asComplex(cell);
#endif
}

// Roots that are products of two others cost less than reading them all.
INLINE void runStage(const Io* io, Complex* v, Seat seat, const int radix, const int done, const bool back) {
  FOR_TURNS(RADIX / radix) {
    const int j = TAKEN(seat, RADIX / radix);
    UNROLL for (int q = 1; q < (done > 1 ? radix : 0); ++q) {
      const int fine = q % 4;
      Pair root = stageRoot(io, back, done, j, q == fine ? q : q - fine);
      if (q != fine && fine != 0) root = times(root, stageRoot(io, back, done, j, fine));
      OWN(radix) = turned(OWN(radix), root);
    }
    butterfly(radix, v + turn * radix);
  }
}

// A first stage of even radix leaves a gap after each butterfly, or all its work-items would meet in one bank.
#define GAPPED(index) ((index) + (done == 1 && radix % 2 == 0 ? (uint)(index) / radix : 0))

INLINE void shareResults(local Cell* cells, const Complex* v, Seat seat, const int radix, const int done,
                         const int part) {
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_VALUES(radix) {
    const int first = GAPPED(firstResult(seat.item + turn * ITEMS, radix, done));
    if (HAS_TURN(seat, RADIX / radix)) cells[seat.line * PITCH + first + q * done] = partOf(OWN(radix), part);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void exchange(local Cell* cells, Complex* v, Seat from, Seat to, const int radix, const int done,
                     const int next) {
  UNROLL for (int part = 0; part <= SPLITS; ++part) {
    shareResults(cells, v, from, radix, done, part);
    FOR_VALUES(next) {
      setPart(&OWN(next), part, cells[to.line * PITCH + GAPPED(TAKEN(to, RADIX / next)) + q * GAPPED(RADIX / next)]);
    }
  }
}

#define STAGE(radix, done, next)            \
  runStage(io, v, seat, radix, done, back); \
  if (next) exchange(cells, v, seat, storing, radix, done, next ? next : 1), seat = storing

INLINE void readLine(const Io* io, const Line* line, Complex* v, Seat seat) {
  Reads reads[HELD];
  FOR_VALUES(FIRST_RADIX) reads[turn * FIRST_RADIX + q] = readValue(io, line, OWN_INDEX(seat, FIRST_RADIX));
  bool wild = false;
  FOR_VALUES(FIRST_RADIX) {
    Pair value = makeValue(io, line, OWN_INDEX(seat, FIRST_RADIX), reads[turn * FIRST_RADIX + q], &wild);
#ifdef LOAD_SPLIT_ROOT
    const int fine = q % 4, step = RADIX / FIRST_RADIX;
    Pair root = turnOf(io, line, TAKEN(seat, step));
    if (q != fine) root = times(root, turnOf(io, line, (q - fine) * step));
    value = times(value, fine ? times(root, turnOf(io, line, fine * step)) : root);
#endif
    OWN(FIRST_RADIX) = asComplex(value);
  }
  raiseAlarm(io, wild);
}

// `radix` is that of the last stage.
INLINE void writeLine(const Io* io, const Line* line, local Cell* cells, const Complex* v, Seat seat, const int radix) {
  const bool alarmed = isAlarmed(io);
#if TO == NEIGHBOURS || TO == HALF
  // These outputs need other work-items' values.
  const int done = RADIX / radix;
  Complex own[(OUTPUTS + ITEMS - 1) / ITEMS], mirror[(OUTPUTS + ITEMS - 1) / ITEMS];
  UNROLL for (int part = 0; part <= SPLITS; ++part) {
    shareResults(cells, v, seat, radix, done, part);
    FOR_TURNS(OUTPUTS) {
      const int k = TAKEN(seat, OUTPUTS);
      setPart(own + turn, part, cells[seat.line * PITCH + OWN_VALUE(k)]);
      setPart(mirror + turn, part, cells[seat.line * PITCH + MIRROR_VALUE(k)]);
    }
  }
  if (line->exists) FOR_TURNS(OUTPUTS) {
      if (HAS_TURN(seat, OUTPUTS))
        writeOutput(io, line, TAKEN(seat, OUTPUTS), asPair(own[turn]), asPair(mirror[turn]), alarmed);
    }
#else
  if (line->exists) FOR_VALUES(radix) {
      if (HAS_TURN(seat, RADIX / radix)) writeOutput(io, line, OWN_INDEX(seat, radix), asPair(OWN(radix)), 0, alarmed);
    }
#endif
}

KERNEL fourier_gpu(PARAMETERS) {
  BEGIN;
  local Cell cells[LINES * PITCH];
  const Seat storing = findSeat(STORES_ACROSS);
  Seat seat = findSeat(LOADS_ACROSS);
  Line line = findLine(io, group * LINES + seat.line);
  Complex v[HELD];
  readLine(io, &line, v, seat);
  bool back = false;
  STAGES_THERE;
  if (LOADS_ACROSS != STORES_ACROSS) line = findLine(io, group * LINES + seat.line);
#ifdef LOAD_SPECTRUM
  FOR_VALUES(LAST_RADIX) {
    OWN(LAST_RADIX) =
        asComplex(conjugate(times(asPair(OWN(LAST_RADIX)), factorOf(io, &line, OWN_INDEX(seat, LAST_RADIX)))));
  }
  back = true;
  STAGES_BACK;
#endif
  writeLine(io, &line, cells, v, seat, back ? FIRST_RADIX : LAST_RADIX);
#if ON_CPU
  // PoCL 3 needs all work-items to meet at the end.
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}
