// A work-item unites the runs of a tile in raster order. No other touches their parents, so it needs no atomics.

#include "label/planting.cl"

#define PLAIN_READ(space, pointer) (*(pointer))
#define PLAIN_LOWER(pointer, value) (*(pointer) = (value))
#define PLAIN_EXCHANGE(pointer, old, value) (*(pointer) = (value), (old))
DEFINE_UNION_FIND(findOwnRoot, uniteOwnRuns, const Io*, parentOfRun, global, PLAIN_READ, PLAIN_LOWER, PLAIN_EXCHANGE)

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
