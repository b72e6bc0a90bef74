// What the kernels share that begin a forest, tile by tile.
//
// Parameters
//   args.open   1 for each axis at whose ends a run is connected to the outside.
//   args.tiles  How many lie along z, y and x.

#include "label/contacts.cl"
#include "label/union_find.cl"

// The word at these offsets in a tile. Its number is -1 if it lies outside the mask.
INLINE MaskWord wordInTile(const Arguments* args, Index tile, Index z, Index y, Index x) {
  MaskWord word;
  word.x = takeDigit(&tile, args->tiles.x) * args->tile.x + x;
  word.y = takeDigit(&tile, args->tiles.y) * args->tile.y + y;
  word.b = tile * args->tile.z + z;
  const bool isInside = word.x < args->rowWords && word.y < args->mask.y && word.b < args->mask.b * args->mask.z;
  word.number = isInside ? (word.b * args->mask.y + word.y) * args->rowWords + word.x : -1;
  word.z = takeDigit(&word.b, args->mask.z);
  return word;
}

INLINE bool isAtEnd(Index index, Index length) { return index == 0 || index == length - 1; }

// The bits of a word that touch the outside.
INLINE uint openBits(const Arguments* args, const MaskWord* word) {
  if ((args->open.z && isAtEnd(word->z, args->mask.z)) || (args->open.y && isAtEnd(word->y, args->mask.y))) return ~0U;
  if (!args->open.x) return 0;
  return (word->x == 0 ? 1U : 0) | (word->x == args->rowWords - 1 ? 1U << (uint)((args->mask.x - 1) % 32) : 0);
}

// Makes each run of a word a root, unless it touches the outside. The word has the number `own` in this forest.
#define PLANT_RUNS(slot, forest, word, wordBits, own)                          \
  {                                                                            \
    const uint open = openBits(&args, word);                                   \
    uint run = runNumber(own, 0);                                              \
    for (uint rest = wordBits; rest != 0; rest ^= firstRunOf(rest), ++run) {   \
      *slot(forest, run) = (firstRunOf(rest) & open) != 0 ? OUTSIDE_RUN : run; \
    }                                                                          \
  }

// Takes each run's first contact out of those above it. A run that is still a root needs no search for that union.
INLINE Contacts takeFirstContacts(const Arguments* args, const MaskWord* word, uint bits, Contacts* above) {
  Contacts firsts = *above;
  // A carry goes from the start of each run to its first contact.
  if (JOINS_X) firsts.bits &= (bits & ~above->bits) + runStarts(bits);
  if (openBits(args, word) != 0) firsts.bits = 0;
  above->bits ^= firsts.bits;
  return firsts;
}
