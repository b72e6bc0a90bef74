// What lies outside an array. BORDER is one of these.
#define REFLECT 0
#define MIRROR 1
#define NEAREST 2
#define WRAP 3
#define CONSTANT 4

// The type in which a window kernel holds elements.
#ifndef SAMPLE
#define SAMPLE Result
#endif
typedef SAMPLE Sample;
#define FILL ((Sample)io->args->fill)

INLINE Index floorMod(Index i, Index period) {
  const Index rest = i % period;
  return rest < 0 ? rest + period : rest;
}

// The index to read in place of `i`, however far outside an axis of `length` it is. Always a valid one.
INLINE Index borderIndex(Index i, Index length) {
#if BORDER == NEAREST || BORDER == CONSTANT
  return i < 0 ? 0 : i >= length ? length - 1 : i;
#else
  if (i >= 0 && i < length) return i;
#if BORDER == WRAP
  return floorMod(i, length);
#elif BORDER == REFLECT
  i = floorMod(i, 2 * length);
  return i < length ? i : 2 * length - 1 - i;
#else
  i = length == 1 ? 0 : floorMod(i, 2 * length - 2);
  return i < length ? i : 2 * length - 2 - i;
#endif
#endif
}

// The fill stands in for what was read at borderIndex(i, length).
INLINE bool isFilled(Index i, Index length) { return BORDER == CONSTANT && (i < 0 || i >= length); }

// Element (kz, ky, kx) of the window of the output `at`.
INLINE Sample loadPadded(const Io* io, Position at, Index kz, Index ky, Index kx) {
  const Dims extent = io->args->extent, before = io->args->before;
  const Index z = at.z + kz - before.z, y = at.y + ky - before.y, x = at.x + kx - before.x;
  if (isFilled(z, extent.z) || isFilled(y, extent.y) || isFilled(x, extent.x)) return FILL;
  return load(
      io, position(at.b, borderIndex(z, extent.z), borderIndex(y, extent.y), borderIndex(x, extent.x), at.c, CHANNELS));
}
