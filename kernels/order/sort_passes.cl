// The first launch sorts each piece. Later ones merge pairs of sorted stretches, and the last stores the result.
//
// Parameters
//   [io->sorted]  Given unless IS_LAST_PASS: the items, line after line.

#include "order/sort_items.cl"

INLINE void emitItem(const Io* io, const LinePiece* piece, Index k, SortItem item) {
#if IS_LAST_PASS
  store(io, inPiece(piece, k), resultOfItem(item));
#else
  io->sorted[piece->line * io->args->extent.AXIS + piece->first + k] = item;
#endif
}
