// A group is one work-item. It takes `span` pixels of several rows, in a loop that the compiler vectorises.
KERNEL pointwise_cpu(PARAMETERS) {
  BEGIN;
  Index strip = group;
  const Index firstX = takeDigit(&strip, args.tiles) * args.span;
  const Index endX = min(firstX + args.span, args.extent.x);
  for (Index row = strip * args.stripRows; row < min((strip + 1) * args.stripRows, args.rows); ++row) {
    Index b = row;
    const Index y = takeDigit(&b, args.extent.y);
    const Index z = takeDigit(&b, args.extent.z);
    VECTORISED for (Index i = firstX * CHANNELS; i < endX * CHANNELS; ++i) {
      const Position at = positionInRow(b, z, y, i, CHANNELS);
      store(io, at, load(io, at));
    }
  }
}
