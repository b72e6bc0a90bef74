// A work-item sorts one short piece.
//
// Parameters
//   RUN  The length of a piece.

#include "order/sort_passes.cl"

KERNEL sort_general(PARAMETERS) {
  BEGIN;
  const LinePiece piece = nthLinePiece(&args, itemNumber(group));
  if (!piece.exists) return;
  SortItem items[RUN];
  UNROLL for (int k = 0; k < RUN; ++k) LOAD_ITEM(items[k], &piece, k)
      SORT_FEW(items, RUN) for (int k = 0; k < piece.count; ++k) emitItem(io, &piece, k, items[k]);
}
