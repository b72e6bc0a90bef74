// Memory serves a GPU's narrow elements faster four at a time. A row is cut into `quads` sets of four elements, and a
// position's `i` numbers the set. Only an enqueue shows whether QUADS_ARE_ALIGNED: then a set is four neighbours.
// Otherwise its elements lie a quarter of the row apart, and neighbouring sets hold neighbours.
// For a kernel that includes this file, the host writes loadQuad, the halves of storeQuad, their types and the macros
// QUAD*. QUADS_STORE_WIDE says that storeQuad may be called and writes four at a time, however the input lies.
//
//   aligned     0 0 0 0 1 1 1 1 2 2 2 2     the set of each element in a row of 12
//   otherwise   0 1 2 0 1 2 0 1 2 0 1 2

INLINE Position inRow(Position at, Index i) { return positionInRow(at.b, at.z, at.y, i, QUAD_CHANNELS); }

// A kernel that calls the halves itself can have the reads of several quads' fused stages in flight together.
INLINE void storeQuad(const Io* io, Position at, const Result* results) {
  storeQuadWith(io, at, results, requestQuadsForStore(io, at));
}

INLINE void loadFour(const Io* io, Position at, Index quads, const bool aligned, QuadPart* values) {
  if (aligned) loadQuad(io, inRow(at, 4 * at.i), values);
  UNROLL for (int k = 0; k < (aligned ? 0 : 4); ++k) values[k] = load(io, inRow(at, at.i + k * quads));
}

INLINE void storeFour(const Io* io, Position at, Index quads, const bool aligned, const Result* results) {
  if (aligned) storeQuad(io, inRow(at, 4 * at.i), results);
  UNROLL for (int k = 0; k < (aligned ? 0 : 4); ++k) store(io, inRow(at, at.i + k * quads), results[k]);
}
