// A work-item sorts 16 pieces at once, one in each lane of its vectors, by a bitonic network. Each pass over the
// rows takes eight of them through three of its levels, in registers.
//
// Parameters
//   LONGEST_PIECE  The room for a piece, a multiple of 16.
//   WIRE_LANES     The items that fill a register, or 2 for pairs.
//   CROSSES_ROWS   AXIS is b, z or y.

#include "order/sort_lanes.cl"

// The rows of a line lie too far apart for the processor to foresee.
#define SORT_ROWS_AHEAD 12

#define SORT_WIRES 8
#define EACH_WIRE(wire) UNROLL for (int wire = 0; wire < SORT_WIRES; ++wire)

#if IS_PAIR
typedef long4 __attribute__((may_alias)) SortWire;

INLINE void orderWires(SortWire* first, SortWire* second) {
  const SortWire a = *first, b = *second, less = b < a, equal = b == a;
  const SortWire swaps = less.xxzz | (equal.xxzz & less.yyww);
  *first = swaps ? b : a;
  *second = swaps ? a : b;
}
#else
typedef JOIN(SORT_ITEM, WIRE_LANES) __attribute__((may_alias)) SortWire;

INLINE void orderWires(SortWire* first, SortWire* second){ORDER_VECTORS(SortWire, *first, *second)}

// The perfect shuffle: a0 b0 a1 b1 and so on.
INLINE void zipItemLanes(ItemLanes* first, ItemLanes* second) {
  const ItemLanes a = *first, b = *second;
  *first = (ItemLanes)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7);
  *second = (ItemLanes)(a.s8, b.s8, a.s9, b.s9, a.sa, b.sa, a.sb, b.sb, a.sc, b.sc, a.sd, b.sd, a.se, b.se, a.sf, b.sf);
}
#endif

// Swaps the rows and lanes of a square block.
INLINE void transposeItems(SortItem* block) {
#if IS_PAIR
  for (int row = 1; row < SORT_LANES; ++row) {
    for (int lane = 0; lane < row; ++lane) {
      const SortItem item = block[row * SORT_LANES + lane];
      block[row * SORT_LANES + lane] = block[lane * SORT_LANES + row];
      block[lane * SORT_LANES + row] = item;
    }
  }
#else
  ItemLanes rows[SORT_LANES];
  UNROLL for (int row = 0; row < SORT_LANES; ++row) rows[row] = ITEMS_AT(private, block + row * SORT_LANES);
  UNROLL for (int gap = SORT_LANES / 2; gap > 0; gap /= 2) {
    UNROLL for (int row = 0; row < SORT_LANES; ++row) {
      if ((row & gap) == 0) zipItemLanes(&rows[row], &rows[row + gap]);
    }
  }
  UNROLL for (int row = 0; row < SORT_LANES; ++row) ITEMS_AT(private, block + row * SORT_LANES) = rows[row];
#endif
}

INLINE void loadItemLanes(const Io* io, const LinePiece* piece, int first, SortItem* items) {
  if (first + SORT_LANES <= piece->count) {
    EACH_SORT_LANE(j) items[j] = sortItemOf(load(io, inPiece(piece, (Index)first + j)), piece->first + first + j);
  } else {
    ROLLED for (int j = 0; j < SORT_LANES; ++j) LOAD_ITEM(items[j], piece, first + j)
  }
}

// Sorts each set of `size` wires that is bitonic, or else whose two halves are sorted.
INLINE void mergeWires(SortWire* wires, const int size, const bool hasSortedHalves) {
  UNROLL for (int gap = SORT_WIRES / 2; gap > 0; gap /= 2) {
    EACH_WIRE(wire) {
      const int other = wire ^ (hasSortedHalves && 2 * gap == size ? size - 1 : gap);
      if (gap < size && wire < other) orderWires(&wires[wire], &wires[other]);
    }
  }
}

typedef enum { SORTS_EIGHT, BEGINS_MERGE, CONTINUES_MERGE } SortPass;

// Takes rows that lie `gap` apart, from `first` to `end`. Row `count` is the last of all, and stands for all later
// ones.
INLINE void passOverRows(SortItem* rows, Index first, Index end, Index gap, Index count, const SortPass pass) {
  ROLLED for (Index row = first; row < end; ++row, row += (row & gap) * (SORT_WIRES - 1)) {
    SortWire* at[SORT_WIRES];
    EACH_WIRE(wire) {
      const Index own = (pass == BEGINS_MERGE && wire >= SORT_WIRES / 2 ? row ^ (gap - 1) : row) + wire * gap;
      at[wire] = (SortWire*)(rows + (own < count ? own : count) * SORT_LANES);
    }
    LOOP_HINT("clang loop vectorize(disable) unroll_count(2)")
    for (int part = 0; part < SORT_LANES / WIRE_LANES; ++part) {
      SortWire wires[SORT_WIRES];
      EACH_WIRE(wire) wires[wire] = at[wire][part];
      if (pass == SORTS_EIGHT) mergeWires(wires, 2, true), mergeWires(wires, 4, true);
      mergeWires(wires, SORT_WIRES, pass != CONTINUES_MERGE);
      EACH_WIRE(wire) at[wire][part] = wires[wire];
    }
  }
}

// Each merge comes as early as it can, while its rows are still in the cache. Its last pass may repeat levels.
INLINE void sortInLanes(SortItem* rows, Index count) {
  EACH_SORT_LANE(lane) rows[count * SORT_LANES + lane] = LAST_ITEM;
  passOverRows(rows, 0, count, 1, count, SORTS_EIGHT);
  for (Index done = 2 * SORT_WIRES; done < count + 2 * SORT_WIRES; done += 2 * SORT_WIRES) {
    for (Index stretch = SORT_WIRES; done >= count ? stretch < count : (done & (2 * stretch - 1)) == 0; stretch *= 2) {
      const Index end = done < count ? done : count, first = (end - 1) & -(2 * stretch);
      if (end - first <= stretch) continue;
      Index gap = 2 * stretch / SORT_WIRES;
      passOverRows(rows, first, end, gap, count, BEGINS_MERGE);
      while (gap > 1) {
        gap = (gap + SORT_WIRES - 1) / SORT_WIRES;
        passOverRows(rows, first, end, gap, count, CONTINUES_MERGE);
      }
    }
  }
}

CPU_KERNEL(sort_cpu) {
  OPEN;
  SortItem rows[(LONGEST_PIECE + 1) * SORT_LANES] __attribute__((aligned(128)));
  LinePiece pieces[SORT_LANES];
  ROLLED for (int lane = 0; lane < SORT_LANES; ++lane) {
    pieces[lane] = nthLinePiece(&args, group * SORT_LANES + lane);
  }
  const LinePiece lead = pieces[0];
  const int count = lead.count;
  const bool sideBySide = CROSSES_ROWS && lead.start.i + SORT_LANES <= args.extent.x * CHANNELS;

  for (int k = 0; sideBySide && k < count; ++k) {
    const Position at = inPiece(&lead, k), ahead = inPiece(&lead, min(k + SORT_ROWS_AHEAD, count - 1));
    prefetchLoad(io, inLaterLine(ahead, SORT_LANES - 1));
    prefetchLoad(io, ahead);
    EACH_SORT_LANE(lane) { rows[k * SORT_LANES + lane] = sortItemOf(load(io, inLaterLine(at, lane)), lead.first + k); }
  }
  for (int k = 0; !sideBySide && k < count; k += SORT_LANES) {
    ROLLED for (int lane = 0; lane < SORT_LANES; ++lane)
        loadItemLanes(io, &pieces[lane], k, rows + (k + lane) * SORT_LANES);
    transposeItems(rows + k * SORT_LANES);
  }

  sortInLanes(rows, count);

  const bool storesRows = IS_LAST_PASS && sideBySide;
  for (int k = 0; storesRows && k < count; ++k) {
    const Position at = inPiece(&lead, k), ahead = inPiece(&lead, min(k + SORT_ROWS_AHEAD, count - 1));
    prefetchStore(io, inLaterLine(ahead, SORT_LANES - 1));
    prefetchStore(io, ahead);
    EACH_SORT_LANE(lane) { store(io, inLaterLine(at, lane), resultOfItem(rows[k * SORT_LANES + lane])); }
  }
  for (int k = 0; !storesRows && k < count; k += SORT_LANES) {
    transposeItems(rows + k * SORT_LANES);
    ROLLED for (int lane = 0; lane < SORT_LANES && pieces[lane].exists; ++lane) {
      emitItemLanes(io, &pieces[lane], k, rows + (k + lane) * SORT_LANES);
    }
  }
}
