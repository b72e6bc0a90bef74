// A mask as bits, and a union-find forest over its runs. Each row is padded with zeros to whole words. A run is a
// stretch of set bits within one word, or a single bit where neighbours along x are not connected.
//
//   bits     0 1 1 1 0 0 1 0 1 1 | 1 1 0 0 1 ...     two words of a row
//   rank       0 0 0     1   2 2 | 0 0     1
//
// Runs are numbered by word and rank, so in raster order. No parent has a greater number than its child. The root of an
// object is therefore its first run, in whatever order the unions took place.
//
// Parameters
//   JOINS_X        Neighbours along x are connected.
//   args.mask      The shape of the mask.
//   args.rowWords  The words of a row.
//   args.words     Those of the whole mask.
//   args.run       The words of a work-item.
//   BY_WORD        The parents of a word lie together, in a line of a CPU's cache. Otherwise each rank has an array,
//                  since most words have few runs.
//   args.pitch     From one such array to the next.
//   io->bits       The words.
//   io->parents    The parent of each run.

#include "common/bit_masks.cl"

#define RANK_BITS (JOINS_X ? 4 : 5)
// The root of all that is connected to what lies outside the array. It has no parent.
#define OUTSIDE_RUN 0U

// `x` counts words.
typedef struct {
  Index number, b, z, y, x;
} MaskWord;

INLINE MaskWord maskWordAt(const Arguments* args, Index number) {
  MaskWord word = {number, number, 0, 0, 0};
  word.x = takeDigit(&word.b, args->rowWords);
  word.y = takeDigit(&word.b, args->mask.y);
  word.z = takeDigit(&word.b, args->mask.z);
  return word;
}

INLINE void stepMaskWord(const Arguments* args, MaskWord* word) {
  ++word->number;
  if (++word->x < args->rowWords) return;
  word->x = 0;
  if (++word->y < args->mask.y) return;
  word->y = 0;
  if (++word->z < args->mask.z) return;
  word->z = 0;
  ++word->b;
}

INLINE Index endOfOwnWords(const Arguments* args, Index item) { return min((item + 1) * args->run, args->words); }

#define FOR_OWN_WORDS(word, item)                                                                    \
  for (MaskWord word = maskWordAt(&args, (item)*args.run); word.number < endOfOwnWords(&args, item); \
       stepMaskWord(&args, &word))

INLINE Position positionInWord(const MaskWord* word, Index bit) {
  return position(word->b, word->z, word->y, 32 * word->x + bit, 0, 1);
}

INLINE uint runStarts(uint bits) { return JOINS_X ? bits & ~(bits << 1) : bits; }
INLINE uint firstRunOf(uint bits) { return JOINS_X ? bits & ~(bits + (bits & -bits)) : bits & -bits; }
INLINE int countRuns(uint bits) { return popcount(runStarts(bits)); }
INLINE int rankOfBit(uint bits, int bit) { return popcount(runStarts(bits) << (31 - bit)) - 1; }

INLINE uint runNumber(Index word, int rank) { return ((uint)word << RANK_BITS) + rank + 1; }
INLINE Index wordOfRun(uint run) { return (run - 1) >> RANK_BITS; }
INLINE int rankOfRun(uint run) { return (run - 1) & ((1 << RANK_BITS) - 1); }

#if BY_WORD
INLINE global uint* parentAt(const Io* io, Index word, int rank) {
  return io->parents + ((size_t)word << RANK_BITS) + rank;
}
INLINE global uint* parentOfRun(const Io* io, uint run) { return io->parents + (run - 1); }
#else
INLINE global uint* parentAt(const Io* io, Index word, int rank) { return io->parents + rank * io->args->pitch + word; }
INLINE global uint* parentOfRun(const Io* io, uint run) { return parentAt(io, wordOfRun(run), rankOfRun(run)); }
#endif
