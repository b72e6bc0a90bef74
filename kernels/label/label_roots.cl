// Makes each run's parent its root, and counts the roots. The words of a group are a chunk.
//
// Parameters
//   io->roots        For each word, a bit for each rank that is a root, and the roots before the word in its chunk.
//   io->chunkTotals  The roots of each chunk, for bitmap_scan.

#include "label/union_find.cl"

// So many neighbouring work-items add up their counts before the others read them.
#define COUNTING_BLOCK 16

INLINE uint flattenWord(const Io* io, Index word) {
  const int runs = countRuns(io->bits[word]);
  uint roots = 0;
  for (int rank = 0; rank < runs; ++rank) roots |= (uint)(flattenRun(io, word, rank) == runNumber(word, rank)) << rank;
  return roots;
}

KERNEL label_roots(PARAMETERS) {
  local uint counts[GROUP_SIZE], blockCounts[GROUP_SIZE / COUNTING_BLOCK + 1];
  BEGIN;
  const int item = get_local_id(0), block = item / COUNTING_BLOCK;
  if (item % COUNTING_BLOCK == 0) blockCounts[block] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const Index first = itemNumber(group) * args.run, end = endOfOwnWords(&args, itemNumber(group));
  uint count = 0;
  for (Index word = first; word < end; ++word) count += popcount(io->roots[2 * word] = flattenWord(io, word));
  counts[item] = count;
  if (count != 0) atomic_add(blockCounts + block, count);
  barrier(CLK_LOCAL_MEM_FENCE);

  uint before = 0;
  for (int k = 0; k < block; ++k) before += blockCounts[k];
  for (int k = block * COUNTING_BLOCK; k < item; ++k) before += counts[k];
  if (item == GROUP_SIZE - 1) io->chunkTotals[group] = before + count;
  for (Index word = first; word < end; ++word) {
    io->roots[2 * word + 1] = before;
    before += popcount(io->roots[2 * word]);
  }
  // Without it, PoCL 3 sends every work-item down the branch that the first one takes.
  barrier(CLK_LOCAL_MEM_FENCE);
}
