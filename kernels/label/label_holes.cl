// Takes the forest of a mask's background, and leaves in its words the bits that are not connected to the outside.

#include "label/union_find.cl"

KERNEL label_holes(PARAMETERS) {
  BEGIN;
  const Index item = itemNumber(group);
  for (Index word = item * args.run; word < endOfOwnWords(&args, item); ++word) {
    uint filled = ~0U;
    int rank = 0;
    for (uint rest = io->bits[word]; rest != 0; rest ^= firstRunOf(rest), ++rank) {
      filled ^= flattenRun(io, word, rank) == OUTSIDE_RUN ? firstRunOf(rest) : 0;
    }
    io->bits[word] = filled;
  }
}
