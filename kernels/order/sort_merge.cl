// A work-item makes one piece of the merger of two sorted stretches.

#include "order/sort_passes.cl"
#include "order/sort_stretches.cl"

KERNEL sort_merge(PARAMETERS) {
  BEGIN;
  const LinePiece piece = nthLinePiece(&args, itemNumber(group));
  if (!piece.exists) return;
  const StretchPair pair = stretchesOf(io, &piece);
  Index left = splitOfStretches(&pair, pair.taken), right = pair.middle + pair.taken - left, k = 0;
  for (; k < piece.count && left < pair.middle && right < pair.end; ++k) {
    const SortItem a = pair.items[left], b = pair.items[right];
    const bool takesRight = precedes(b, a);
    emitItem(io, &piece, k, takesRight ? b : a);
    left += !takesRight, right += takesRight;
  }
  for (Index rest = left < pair.middle ? left : right; k < piece.count; ++k)
    emitItem(io, &piece, k, pair.items[rest++]);
}
