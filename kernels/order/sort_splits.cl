// A work-item finds where one piece of a merger begins in the first of its two stretches. Each step of that search
// waits for memory, which would leave a whole group of sort_merge_gpu idle.
//
// Parameters
//   io->splits  Those places, line after line.

#include "order/sort_stretches.cl"

KERNEL sort_splits(PARAMETERS) {
  BEGIN;
  const LinePiece piece = nthLinePiece(&args, itemNumber(group));
  if (!piece.exists) return;
  const StretchPair pair = stretchesOf(io, &piece);
  io->splits[piece.line * args.pieces + piece.number] = splitOfStretches(&pair, pair.taken);
}
