INLINE uchar markAt(const Io* io, Position at) {
#if FROM_VALUES
  const Work value = load(io, at);
  return value != value ? HOLDS_NAN : isWild(value) ? HOLDS_HUGE : TAME;
#else
  return load(io, at);
#endif
}

// The worst mark of each window along AXIS, whose input is `taps - 1` longer. A work-item walks along runs of outputs,
// and remembers where it last saw each mark. The grid is small, since it seldom has work.
KERNEL wild_marks(PARAMETERS) {
  BEGIN;
  if (!io->alarm[0]) return;
  for (Index run = itemNumber(group); run < args.runs; run += args.items) {
    Position at = nthPosition(run, &args.runCounts);
    const Index first = at.AXIS * args.runLength, end = min(first + args.runLength, args.extent.AXIS);
    Index lastHuge = -1, lastNan = -1;
    for (Index i = first; i < end + args.taps - 1; ++i) {
      at.AXIS = i;
      const uchar mark = markAt(io, position(at.b, at.z, at.y, at.x, at.c, CHANNELS));
      if (mark == HOLDS_HUGE) lastHuge = i;
      if (mark == HOLDS_NAN) lastNan = i;
      at.AXIS = i - (args.taps - 1);
      if (at.AXIS < first) continue;
      store(io, position(at.b, at.z, at.y, at.x, at.c, CHANNELS),
            lastNan >= at.AXIS    ? HOLDS_NAN
            : lastHuge >= at.AXIS ? HOLDS_HUGE
                                  : TAME);
    }
  }
}
