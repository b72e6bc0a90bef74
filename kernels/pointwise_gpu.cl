// A work-item takes RUN elements that lie `step` apart, and loads them all before it stores the first.

INLINE Position stepped(Position at, const Arguments* args, int steps) {
  return position(at.b, at.z, at.y + steps * args->step.y, at.x + steps * args->step.x, at.c, CHANNELS);
}

INLINE bool isInside(Position at, const Arguments* args) { return at.y < args->extent.y && at.x < args->extent.x; }

KERNEL pointwise_gpu(PARAMETERS) {
  BEGIN;
  Position first = nthPosition(itemNumber(group), &args.firsts);
  if (first.b >= args.extent.b) return;
  if (args.step.y != 0) first.y *= RUN;

  if (isInside(stepped(first, &args, RUN - 1), &args)) {
    Result values[RUN];
    Loaded loaded[RUN];
    UNROLL for (int k = 0; k < RUN; ++k) loaded[k] = request(io, stepped(first, &args, k));
    UNROLL for (int k = 0; k < RUN; ++k) values[k] = receive(io, stepped(first, &args, k), loaded[k]);
    UNROLL for (int k = 0; k < RUN; ++k) store(io, stepped(first, &args, k), values[k]);
  } else {
    ROLLED for (Position at = first; isInside(at, &args); at = stepped(at, &args, 1)) store(io, at, load(io, at));
  }
}
