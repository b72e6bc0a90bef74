// A work-item takes spans one after the other, each through its own part of the workspaces. An element of the
// background is its own nearest, and hides all that lie beyond it. So only the runs between such elements are searched,
// each by the lower envelope of its candidates, as in Meijster's algorithm.
//
//   candidate   0 . 2 . . 5 . . 8
//   nearest     0 0 2 2 2 2 8 8 8     three pieces; 5 was the last one until 8 won its first point
//
// Parameters
//   args.run     The spans of a work-item.
//   io->costs    Those of the candidates, with the lines of a span side by side.
//   io->nearest  The same for each point's offsets.
//   io->pieces   The envelope of one line, in two words for each piece.

#include "distance/candidates.cl"

// The points from `first` on take this candidate.
typedef struct {
  int along, first;
} EnvelopePiece;

// Where a later candidate begins to win. It loses at the piece's first point, and wins somewhere.
INLINE int firstPointWon(const Arguments* args, EnvelopePiece piece, Cost held, int along, Cost cost) {
  const Cost weight = args->ownWeight;
  if (METRIC == CHESSBOARD) {
    const int pastMiddle = (piece.along + along) / 2 + 1;
    return cost < held ? min(along - (int)((held - 1) / weight), pastMiddle)
                       : max(piece.along + (int)(cost / weight) + 1, pastMiddle);
  }
  // From here on its lag shrinks evenly.
  const int from = METRIC == EUCLIDEAN ? piece.first : max(piece.first, piece.along);
  const Cost lag = withOffset(cost, weight, along - from) - withOffset(held, weight, piece.along - from);
  return from + (int)(lag / (2 * weight * (METRIC == EUCLIDEAN ? along - piece.along : 1))) + 1;
}

// For the points from `first` up to `end` of one line. Returns how many pieces there are.
INLINE int findEnvelope(const Arguments* args, const global Cost* costs, global EnvelopePiece* pieces, int first,
                        int end) {
  int count = 0;
  Cost leastAtEnd = COST_WITHOUT_BACKGROUND;
  ROLLED for (int along = max(first - 1, 0); along <= min(end, (int)args->extent.AXIS - 1); ++along) {
    const Cost cost = costs[(Index)along * SPAN], atEnd = withOffset(cost, args->ownWeight, along - (end - 1));
    if (atEnd >= leastAtEnd) continue;
    leastAtEnd = atEnd;
    EnvelopePiece next = {along, first};
    for (; count > 0; --count) {
      const EnvelopePiece last = pieces[count - 1];
      const Cost held = costs[(Index)last.along * SPAN];
      if (withOffset(cost, args->ownWeight, along - last.first) >=
          withOffset(held, args->ownWeight, last.along - last.first)) {
        next.first = firstPointWon(args, last, held, along, cost);
        break;
      }
    }
    pieces[count++] = next;
  }
  return count;
}

INLINE void searchLine(const Io* io, const LineSpan* span, int line, const global Cost* costs, global Result* nearest,
                       global EnvelopePiece* pieces) {
  for (int end = 0; end < span->length;) {
    while (end < span->length && costs[(Index)end * SPAN] == 0) ++end;
    const int first = end;
    while (end < span->length && costs[(Index)end * SPAN] != 0) ++end;
    if (first == end) break;
    for (int k = findEnvelope(io->args, costs, pieces, first, end) - 1, point = end - 1; k >= 0; --k) {
      const EnvelopePiece piece = pieces[k];
      const Result packed = load(io, placeInSpan(span, line, piece.along));
      ROLLED for (; point >= piece.first; --point) {
        nearest[(Index)point * SPAN] = withOwnField(io->args, packed, piece.along - point);
      }
    }
  }
}

KERNEL distance_search(PARAMETERS) {
  BEGIN;
  const Index item = itemNumber(group), end = min((item + 1) * args.run, args.spans);
  for (Index number = item * args.run; number < end; ++number) {
    const LineSpan span = lineSpanAt(&args, number);
    global Cost* const costs = io->costs + (size_t)item * span.length * SPAN;
    global Result* const nearest = io->nearest + (size_t)item * span.length * SPAN;
    global EnvelopePiece* const pieces = (global EnvelopePiece*)io->pieces + (size_t)item * span.length;
    FOR_SPAN_ELEMENTS(span, line, along) {
      const Result packed = load(io, placeInSpan(&span, line, along));
      costs[(Index)along * SPAN + line] = costOfCandidate(&args, packed);
      nearest[(Index)along * SPAN + line] = withOwnField(&args, packed, 0);
    }
    for (int line = 0; line < span.width; ++line) searchLine(io, &span, line, costs + line, nearest + line, pieces);
    FOR_SPAN_ELEMENTS(span, line, along) {
      store(io, placeInSpan(&span, line, along), nearest[(Index)along * SPAN + line]);
    }
  }
}
