// A group unites the runs of a tile in local memory, with a work-item for each word. It leaves each run with the root
// that it has within the tile, so the paths that later kernels walk have a step for each tile, not for each row.
//
//   0 1 2 3      the work-item of each word, in a tile of 3 rows and 4 words
//   4 5 6 7
//   8 9 a b

#include "label/planting.cl"

INLINE local uint* parentInTile(local uint* parents, uint run) {
  return parents + rankOfRun(run) * GROUP_SIZE + wordOfRun(run);
}

DEFINE_UNION_FIND(findInTile, uniteInTile, local uint*, parentInTile, local, ATOMIC_READ, atomic_min, atomic_cmpxchg)

KERNEL label_tiles_gpu(PARAMETERS) {
  local uint parents[GROUP_SIZE << RANK_BITS];
  local uint wordNumbers[GROUP_SIZE];
  BEGIN;
  const int item = get_local_id(0);
  const int xBits = lowestSetBit(args.tile.x), yBits = lowestSetBit(args.tile.y);
  const MaskWord word =
      wordInTile(&args, group, item >> (xBits + yBits), item >> xBits & (args.tile.y - 1), item & (args.tile.x - 1));
  const uint bits = word.number < 0 ? 0 : io->bits[word.number];
  wordNumbers[item] = word.number;
  PLANT_RUNS(parentInTile, parents, &word, bits, item)
  Contacts above = contactsAbove(io, &word, bits, true);
  for (Contacts firsts = takeFirstContacts(&args, &word, bits, &above); firsts.bits != 0;
       firsts.bits &= firsts.bits - 1) {
    const uint2 runs = touchingRuns(io, &firsts, bits, item, item - args.tile.x);
    *parentInTile(parents, runs.x) = runs.y;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_EACH_CONTACT(contacts, &word, bits, true, above) {
    const Index other = item + (contacts.dz * args.tile.y + contacts.dy) * args.tile.x;
    uniteInTile(parents, touchingRuns(io, &contacts, bits, item, other));
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int rank = 0; rank < countRuns(bits); ++rank) {
    const uint root = findInTile(parents, runNumber(item, rank));
    *parentAt(io, word.number, rank) =
        root == OUTSIDE_RUN ? root : runNumber(wordNumbers[wordOfRun(root)], rankOfRun(root));
  }
  // Without it, PoCL 3 sends every work-item down the branch that the first one takes.
  barrier(CLK_LOCAL_MEM_FENCE);
}
