// Merges in local memory. Each work-item finds by bisection where its run of the merger begins, and makes it in
// registers.

#include "order/line_seats.cl"
#include "order/sort_passes.cl"

// The RUN items after the first `taken` of the merger of two stretches, as FIND_SPLIT has them.
INLINE void mergeOwnRun(local const SortItem* from, int middle, int end, int taken, SortItem* run) {
  FIND_SPLIT(int, from, SEAT_STEP, middle, end, taken)
  int left = split, right = middle + taken - split;
  SortItem a = from[min(left, end - 1) * SEAT_STEP], b = from[min(right, end - 1) * SEAT_STEP];
  UNROLL for (int j = 0; j < RUN; ++j) {
    const bool takesRight = (right < end) & ((left >= middle) | precedes(b, a));
    run[j] = takesRight ? b : a;
    left += !takesRight, right += takesRight;
    const SortItem next = from[min(takesRight ? right : left, end - 1) * SEAT_STEP];
    a = takesRight ? a : next;
    b = takesRight ? next : b;
  }
}

INLINE void shareOwnRun(local SortItem* tile, const SortItem* run) {
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL for (int j = 0; j < RUN; ++j) tile[inOwnRun(j) * SEAT_STEP] = run[j];
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void emitSortedTile(const Io* io, const LinePiece* piece, local const SortItem* tile) {
  UNROLL for (int j = 0; j < RUN; ++j) {
    if (piece->exists && inStripe(j) < piece->count) emitItem(io, piece, inStripe(j), tile[inStripe(j) * SEAT_STEP]);
  }
}
