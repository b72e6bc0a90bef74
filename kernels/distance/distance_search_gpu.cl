// The points are solved by bisection, each between the candidates of two that are known. So a level looks at every
// candidate about once, whatever the picture.
//
//   point   0 1 2 3 4 5 6 7 8 9
//   step    1 2 1 4 1 2 1 8 1 2     the level with the largest step comes first
//
// A group holds whole lines in local memory, and the work-items of a line share the points of each level. One point may
// have most of a line's candidates. So each level begins with a work-item for each chunk of candidates, which finds the
// chunk's cheapest if all of it belongs to one point. The point then looks only at those, and at its two ends.
//
//   candidates   . . . . | . . . . | . . . . | . . . . | . . . .     chunks of 4
//   a point's        ^ ^     ^           ^     ^ ^ ^
//
// Parameters
//   CELLS            The elements that local memory holds.
//   CHUNK            The candidates of a chunk.
//   ALONG_ROWS       AXIS is x, so neighbouring work-items take one line. Otherwise they take neighbouring lines.
//   args.groupLines  The lines of a group: a power of two.
//   args.firstStep   The largest power of two within the length of a line.

#include "distance/candidates.cl"

typedef struct {
  local Cost* costs;
  local ushort *nearest, *ofChunks;
  int length;
} HeldLine;

typedef struct {
  Cost cost;
  int along;
} Cheapest;

INLINE Cheapest noCandidate(void) {
  const Cheapest none = {~(Cost)0, 0};
  return none;
}

// Candidates must come in their order.
INLINE void weighCandidate(Cheapest* cheapest, const Arguments* args, int point, int along, Cost cost) {
  const Cost total = withOffset(cost, args->ownWeight, along - point);
  cheapest->along = total < cheapest->cost ? along : cheapest->along;
  cheapest->cost = min(total, cheapest->cost);
}

INLINE int lastCandidate(const HeldLine* line, int point, int step) {
  return point + step < line->length ? line->nearest[point + step] : line->length - 1;
}

INLINE void searchChunk(const Arguments* args, const HeldLine* line, int chunk, int step) {
  const int first = chunk * CHUNK;
  // The last known point whose candidate lies before the chunk.
  int known = -1;
  for (int stride = args->firstStep; stride > step; stride /= 2) {
    known += known + stride < line->length && line->nearest[known + stride] < first ? stride : 0;
  }
  const int point = known + step;
  if (point >= line->length || line->costs[point] == 0 || lastCandidate(line, point, step) < first + CHUNK) return;
  Cheapest cheapest = noCandidate();
  UNROLL for (int k = 0; k < CHUNK; ++k) weighCandidate(&cheapest, args, point, first + k, line->costs[first + k]);
  line->ofChunks[chunk] = cheapest.along;
}

INLINE int searchPoint(const Arguments* args, const HeldLine* line, int point, int step) {
  if (line->costs[point] == 0) return point;
  int along = point >= step ? line->nearest[point - step] : 0;
  const int last = lastCandidate(line, point, step);
  Cheapest cheapest = noCandidate();
  if (last - along >= 2 * CHUNK) {
    const int firstChunk = along / CHUNK + 1, endChunk = last / CHUNK;
    for (; along < firstChunk * CHUNK; ++along) weighCandidate(&cheapest, args, point, along, line->costs[along]);
    _Pragma("unroll 4") for (int chunk = firstChunk; chunk < endChunk; ++chunk) {
      weighCandidate(&cheapest, args, point, line->ofChunks[chunk], line->costs[line->ofChunks[chunk]]);
    }
    along = endChunk * CHUNK;
  }
  _Pragma("unroll 2") for (; along <= last; ++along) weighCandidate(&cheapest, args, point, along, line->costs[along]);
  return cheapest.along;
}

KERNEL distance_search_gpu(PARAMETERS) {
  local Cost costs[CELLS];
  local ushort nearest[CELLS], ofChunks[CELLS / CHUNK];
  BEGIN;
  const int item = get_local_id(0), lines = args.groupLines, lanes = GROUP_SIZE / lines;
  const int own = ALONG_ROWS ? item / lanes : item % lines, lane = ALONG_ROWS ? item % lanes : item / lines;
  const Index number = group * lines + own;
  const LineSpan span = lineSpanAt(&args, min(number, args.spans - 1));
  const int pitch = span.length | 1;
  const HeldLine line = {costs + own * pitch, nearest + own * pitch, ofChunks + own * (span.length / CHUNK),
                         number < args.spans ? span.length : 0};

  _Pragma("unroll 8") for (int along = lane; along < line.length; along += lanes) {
    line.costs[along] = costOfCandidate(&args, load(io, placeInSpan(&span, 0, along)));
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int step = args.firstStep; step > 0; step /= 2) {
    for (int chunk = lane; chunk < line.length / CHUNK; chunk += lanes) searchChunk(&args, &line, chunk, step);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int point = (2 * lane + 1) * step - 1; point < line.length; point += 2 * lanes * step) {
      line.nearest[point] = searchPoint(&args, &line, point, step);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  _Pragma("unroll 4") for (int point = lane; point < line.length; point += lanes) {
    const int along = line.nearest[point];
    store(io, placeInSpan(&span, 0, point), withOwnField(&args, load(io, placeInSpan(&span, 0, along)), along - point));
  }
  // Without it, PoCL 3 sends every work-item down the branch that the first one takes.
  barrier(CLK_LOCAL_MEM_FENCE);
}
