// What `sort` and `argsort` order: a key, which for `argsort` has the element's index below it. Items that are equal
// cannot be told apart, so any method is stable.
//
// Parameters
//   SORT_ITEM      uint, long or ulong2. Words of 64 bits compare with a sign, as only then AVX2 has an instruction.
//   IS_PAIR        It is ulong2: the key, and the index.
//   GIVES_INDICES  The result is the index.
//   IS_LAST_PASS   This launch stores the result.

#include "common/sort_keys.cl"
#include "order/line_pieces.cl"

typedef SORT_ITEM SortItem;
#define LAST_ITEM (SortItem)(sizeof(SortItem) == 4 ? UINT_MAX : LONG_MAX)
#define LONG_SIGN (1UL << 63)

// So many keys lie beyond each infinity. Subtracting them takes the negative NaNs round to the top.
#define NAN_KEYS (IS_FLOAT ? ((Key)1 << (KEY_BITS == 64 ? 52 : 23)) - 1 : 0)

INLINE SortItem sortItemOf(Number number, Index index) {
  Key key = keyOf(number) - NAN_KEYS;
#if GIVES_INDICES && IS_FLOAT
  // All NaNs are equal, and so are the two zeros.
  const Key firstNan = HIGHEST_KEY - 2 * NAN_KEYS + 1, negativeZero = TOP_BIT - 1 - NAN_KEYS;
  key = key > firstNan ? firstNan : key + (key == negativeZero);
#endif
#if IS_PAIR
  return (SortItem)((ulong)key ^ LONG_SIGN, (ulong)index);
#elif GIVES_INDICES
  return ((ulong)key << 32 | (uint)index) ^ LONG_SIGN;
#else
  return key ^ (Key)LONG_SIGN;
#endif
}

INLINE Result resultOfItem(SortItem item) {
#if IS_PAIR
  return item.y;
#elif GIVES_INDICES
  return (uint)item;
#else
  return numberOf(((Key)item ^ (Key)LONG_SIGN) + NAN_KEYS);
#endif
}

INLINE bool precedes(SortItem a, SortItem b) {
#if IS_PAIR
  return ((long)a.x < (long)b.x) | ((a.x == b.x) & (a.y < b.y));
#else
  return a < b;
#endif
}

INLINE void orderItems(SortItem* first, SortItem* second) {
  const SortItem a = *first, b = *second;
  const bool swaps = precedes(b, a);
  *first = swaps ? b : a;
  *second = swaps ? a : b;
}

// Odd-even transposition, whose indices are all constants.
#define SORT_FEW(items, count)                                          \
  UNROLL for (int sweep = 0; sweep < (count); ++sweep) {                \
    UNROLL for (int j = 0; j + 1 < (count); ++j) {                      \
      if (j % 2 == sweep % 2) orderItems(&(items)[j], &(items)[j + 1]); \
    }                                                                   \
  }

// Past the end of the piece it is the last of all items.
#define LOAD_ITEM(item, piece, k)                                                        \
  {                                                                                      \
    const Number loaded = load(io, inPiece(piece, min((Index)(k), (piece)->count - 1))); \
    item = (k) < (piece)->count ? sortItemOf(loaded, (piece)->first + (k)) : LAST_ITEM;  \
  }

// Two sorted stretches lie one after the other, `middle` and `end` items from `items` on. This declares `split`: how
// many of the first `taken` items of their merger come from the first.
#define FIND_SPLIT(Count, items, step, middle, end, taken)                                                   \
  Count split = max((Count)0, (taken) - ((end) - (middle)));                                                 \
  for (Count above = min(taken, middle); split < above;) {                                                   \
    const Count probe = split + ((above - split) >> 1);                                                      \
    const bool isPast = precedes((items)[((middle) + (taken)-1 - probe) * (step)], (items)[probe * (step)]); \
    above = isPast ? probe : above;                                                                          \
    split = isPast ? split : probe + 1;                                                                      \
  }
