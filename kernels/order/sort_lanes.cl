// A CPU's vectors of items. Pairs have none.

#include "common/loop_hints.cl"
#include "order/sort_passes.cl"

#define SORT_LANES 16
#define EACH_SORT_LANE(lane) VECTORISED for (int lane = 0; lane < SORT_LANES; ++lane)

#if !IS_PAIR

typedef JOIN(SORT_ITEM, SORT_LANES) ItemLanes;
typedef struct __attribute__((packed, may_alias)) {
  ItemLanes lanes;
} UnalignedItems;
#define ITEMS_AT(space, pointer) (((space UnalignedItems*)(pointer))->lanes)

// AVX2 has no maximum of 64 bits, and compilers would compare a second time for it.
#define ORDER_VECTORS(Type, first, second)                          \
  {                                                                 \
    const Type a = first, b = second;                               \
    first = b < a ? b : a;                                          \
    second = sizeof(SortItem) == 8 ? a ^ b ^ first : b < a ? a : b; \
  }

#endif

// Items `first` and on of a piece, as far as it has them.
INLINE void emitItemLanes(const Io* io, const LinePiece* piece, Index first, const SortItem* items) {
  if (first + SORT_LANES <= piece->count) {
    EACH_SORT_LANE(j) emitItem(io, piece, first + j, items[j]);
  } else {
    ROLLED for (int j = 0; first + j < piece->count; ++j) emitItem(io, piece, first + j, items[j]);
  }
}
