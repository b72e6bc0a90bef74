// A work-item unites the runs of a tile in raster order. No other touches their parents, so it needs no atomics.

#include "label/planting.cl"

// Rem's algorithm climbs from both runs, and hangs each step of the higher path under the lower one. It has a single
// branch, which matters where the picture makes branches unpredictable.
INLINE void uniteOwnRuns(const Io* io, uint2 runs) {
  uint a = runs.x, b = runs.y, aboveA = *parentOfRun(io, a), aboveB = *parentOfRun(io, b);
  while (aboveA != aboveB) {
    const uint swap = (a ^ b) & -(uint)(aboveA < aboveB), higher = a ^ swap;
    b ^= swap;
    a = max(aboveA, aboveB);
    aboveB = min(aboveA, aboveB);
    *parentOfRun(io, higher) = aboveB;
    aboveA = *parentOfRun(io, a);
  }
}

KERNEL label_tiles(PARAMETERS) {
  BEGIN;
  const Index tile = itemNumber(group);
  if (tile >= args.tiles.z * args.tiles.y * args.tiles.x) return;
  for (Index z = 0; z < args.tile.z; ++z) {
    MaskWord row = wordInTile(&args, tile, z, 0, 0);
    if (row.number < 0) return;
    const Index endY = min(row.y + args.tile.y, args.mask.y), endX = min(row.x + args.tile.x, args.rowWords);
    for (; row.y < endY; ++row.y, row.number += args.rowWords) {
      for (MaskWord word = row; word.x < endX; ++word.x, ++word.number) {
        const uint bits = io->bits[word.number];
        if (bits == 0) continue;
        PLANT_RUNS(parentOfRun, io, &word, bits, word.number)
        Contacts above = contactsAbove(io, &word, bits, true);
        for (Contacts firsts = takeFirstContacts(&args, &word, bits, &above); firsts.bits != 0;
             firsts.bits &= firsts.bits - 1) {
          const uint2 runs = touchingRuns(io, &firsts, bits, word.number, firsts.word);
          *parentOfRun(io, runs.x) = *parentOfRun(io, runs.y);
        }
        FOR_EACH_CONTACT(contacts, &word, bits, true, above) {
          uniteOwnRuns(io, touchingRuns(io, &contacts, bits, word.number, contacts.word));
        }
      }
    }
  }
}
