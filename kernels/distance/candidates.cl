// A later pass of a distance transform. Each element of a line is a candidate, whose cost is that of its offsets along
// the earlier axes. Each is also a point, which takes the candidate whose cost is least with the way along the line
// added, and the first of equals. A later point never takes an earlier candidate.
//
// Parameters
//   METRIC                                                  One of the three below.
//   COST                                                    uint or ulong. No sum of costs reaches its highest bit.
//   EARLIER_AXES                                            1 or 2.
//   args.firstBits, args.secondBits, args.ownBits           Those of the fields of the earlier axes, and of this one.
//   args.firstWeight, args.secondWeight, args.ownWeight     What an offset of 1 costs along them.

#include "distance/line_spans.cl"
#include "distance/packed_offsets.cl"

#define EUCLIDEAN 0
#define TAXICAB 1
#define CHESSBOARD 2

typedef COST Cost;
#define COST_WITHOUT_BACKGROUND ((Cost)1 << (8 * sizeof(Cost) - 1))

INLINE Cost withOffset(Cost cost, Cost weight, int offset) {
  const Cost term = METRIC == EUCLIDEAN ? weight * (Cost)offset * (Cost)offset : weight * (Cost)max(offset, -offset);
  return METRIC == CHESSBOARD ? max(cost, term) : cost + term;
}

INLINE Cost costOfCandidate(const Arguments* args, Result packed) {
  Cost cost = withOffset(0, args->firstWeight, unpackedOffset((uint)packed, 0, args->firstBits));
  if (EARLIER_AXES == 2) {
    cost = withOffset(cost, args->secondWeight, unpackedOffset(packed, args->firstBits, args->secondBits));
  }
  return packed != 0 ? cost : COST_WITHOUT_BACKGROUND;
}

// The offsets of a point whose candidate has `packed`, and lies at this offset along the line.
INLINE Result withOwnField(const Arguments* args, Result packed, int offset) {
  const int shift = args->firstBits + (EARLIER_AXES == 2 ? args->secondBits : 0);
  return packed != 0 ? packed | (Result)offsetField(offset, args->ownBits) << shift : 0;
}
