// A work-item makes one piece of the merger of two sorted stretches, two vectors at a time. It lays the next items of
// one stretch against those of the other in reverse. The lesser of each two are the next of the merger, as a bitonic
// sequence. The items are no pairs.

#include "order/sort_lanes.cl"
#include "order/sort_stretches.cl"

INLINE void fetchItemLanes(const StretchPair* pair, Index first, Index end, ItemLanes* lanes) {
  if (first + SORT_LANES <= end) {
    *lanes = ITEMS_AT(global const, pair->items + first);
    return;
  }
  SortItem padded[SORT_LANES];
  ROLLED for (int j = 0; j < SORT_LANES; ++j) padded[j] = first + j < end ? pair->items[first + j] : LAST_ITEM;
  *lanes = ITEMS_AT(private, padded);
}

// Counts in each lane whether it keeps its item.
INLINE void keepLesser(ItemLanes* items, const ItemLanes* others, ItemLanes* kept) {
  const ItemLanes own = *items, other = others->sfedcba9876543210;
  *items = other < own ? other : own;
  *kept += *items == own ? (ItemLanes)1 : (ItemLanes)0;
}

// The perfect shuffle of sets of four lanes, and that within each two such sets. Both are quicker than a whole one.
INLINE void zipFours(ItemLanes* items) {
  const ItemLanes a = items[0], b = items[1];
  items[0] = (ItemLanes)(a.s0123, b.s0123, a.s4567, b.s4567);
  items[1] = (ItemLanes)(a.s89ab, b.s89ab, a.scdef, b.scdef);
}

INLINE void zipWithinFours(ItemLanes* items) {
  const ItemLanes a = items[0], b = items[1];
  items[0] =
      (ItemLanes)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5, a.s8, b.s8, a.s9, b.s9, a.sc, b.sc, a.sd, b.sd);
  items[1] =
      (ItemLanes)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7, a.sa, b.sa, a.sb, b.sb, a.se, b.se, a.sf, b.sf);
}

// With items of 64 bits that shuffle is slow. These two exchange the second half of each set of four, or of two, in one
// vector with the first half in the other.
INLINE void swapTwos(ItemLanes* items) {
  const ItemLanes a = items[0], b = items[1];
  items[0] = (ItemLanes)(a.s01, b.s01, a.s45, b.s45, a.s89, b.s89, a.scd, b.scd);
  items[1] = (ItemLanes)(a.s23, b.s23, a.s67, b.s67, a.sab, b.sab, a.sef, b.sef);
}

INLINE void swapOnes(ItemLanes* items) {
  const ItemLanes a = items[0], b = items[1];
  items[0] =
      (ItemLanes)(a.s0, b.s0, a.s2, b.s2, a.s4, b.s4, a.s6, b.s6, a.s8, b.s8, a.sa, b.sa, a.sc, b.sc, a.se, b.se);
  items[1] =
      (ItemLanes)(a.s1, b.s1, a.s3, b.s3, a.s5, b.s5, a.s7, b.s7, a.s9, b.s9, a.sb, b.sb, a.sd, b.sd, a.sf, b.sf);
}

// Stone's form of the bitonic merge, in which each level is followed by a shuffle.
INLINE void sortBitonicLanes(ItemLanes* items) {
  UNROLL for (int level = 0; level < 5; ++level) {
    ORDER_VECTORS(ItemLanes, items[0], items[1]);
    if (sizeof(SortItem) == 4 && level >= 2) zipWithinFours(items);
    if (sizeof(SortItem) == 8 && level >= 3) swapOnes(items);
    if (sizeof(SortItem) == 8 && (level == 2 || level == 4)) swapTwos(items);
    if (level < 2 || level == 4) zipFours(items);
  }
}

CPU_KERNEL(sort_merge_cpu) {
  OPEN;
  const LinePiece piece = nthLinePiece(&args, group);
  const StretchPair pair = stretchesOf(io, &piece);
  Index left = splitOfStretches(&pair, pair.taken), right = pair.middle + pair.taken - left;
  for (Index k = 0; k < piece.count; k += 2 * SORT_LANES) {
    ItemLanes items[2], others[2];
    UNROLL for (int j = 0; j < 2; ++j) {
      fetchItemLanes(&pair, left + j * SORT_LANES, pair.middle, &items[j]);
      fetchItemLanes(&pair, right + j * SORT_LANES, pair.end, &others[1 - j]);
    }
    ItemLanes kept = 0;
    UNROLL for (int j = 0; j < 2; ++j) keepLesser(&items[j], &others[j], &kept);
    kept.lo += kept.hi, kept.lo.lo += kept.lo.hi, kept.s01 += kept.s23;
    const Index fromLeft = kept.s0 + kept.s1;
    left += fromLeft, right += 2 * SORT_LANES - fromLeft;
    sortBitonicLanes(items);
    UNROLL for (int j = 0; j < 2; ++j) {
      SortItem merged[SORT_LANES];
      ITEMS_AT(private, merged) = items[j];
      emitItemLanes(io, &piece, k + j * SORT_LANES, merged);
    }
  }
}
