// A group is one work-item, which counts in private memory and then adds to `io->counts`. Successive elements go to
// different copies of the bins, so that equal ones need not wait for each other. A spare bin takes the elements
// that have none, which is cheaper than a branch.
CPU_KERNEL(count_cpu) {
  OPEN;
  const Walk walk = findWalk(&args, group);
  const Sieve sieve = openSieve(io, walk.place);
  uint slots[SLOTS + COPIES];
  for (int slot = 0; slot < (args.bins + 1) * COPIES; ++slot) slots[slot] = 0;
#if TYPE_VALUES > 0
  // The compiler can then see when no element needs it.
  const uint spare = TYPE_VALUES;
#else
  const uint spare = args.bins;
#endif
#define COUNT_IN(bin, k) ++slots[(size_t)LESSER((uint)(bin), spare) * COPIES + (k) % COPIES]
  FOR_EACH_STRETCH(walk, SIFT)

  global uint* const row = io->counts + args.firstCount + offsetOf(walk.place, &args.rowStrides);
  for (int bin = 0; bin < args.bins; ++bin) {
    uint count = 0;
    for (int copy = 0; copy < COPIES; ++copy) count += slots[bin * COPIES + copy];
    if (count > 0) atomic_add(row + bin * args.binStride, count);
  }
}
