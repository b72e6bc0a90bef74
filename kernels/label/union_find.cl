// Union-find without locks. A root gets a parent only by an exchange that fails if it has one already, and any other
// parent is only ever replaced by an ancestor. So a stale parent is still an ancestor, and no work-item waits for
// another.

#include "common/atomic_access.cl"
#include "label/forest.cl"

// Defines `find`, which halves the path that it walks, and `unite`. `slot(forest, run)` points to a run's parent.
#define DEFINE_UNION_FIND(find, unite, Forest, slot, space, READ, LOWER, EXCHANGE) \
  INLINE uint find(Forest forest, uint run) {                                      \
    uint parent = run == OUTSIDE_RUN ? run : READ(space, slot(forest, run));       \
    while (parent != run && parent != OUTSIDE_RUN) {                               \
      const uint above = READ(space, slot(forest, parent));                        \
      if (above != parent) LOWER(slot(forest, run), above);                        \
      run = parent;                                                                \
      parent = above;                                                              \
    }                                                                              \
    return parent;                                                                 \
  }                                                                                \
  INLINE void unite(Forest forest, uint2 runs) {                                   \
    uint a = runs.x, b = runs.y;                                                   \
    do {                                                                           \
      const uint first = find(forest, a), second = find(forest, b);                \
      const uint later = max(first, second);                                       \
      b = min(first, second);                                                      \
      if (later == b) break;                                                       \
      a = EXCHANGE(slot(forest, later), later, b);                                 \
      if (a == later) break;                                                       \
    } while (true);                                                                \
  }

// Every run of a large object reads its root. A volatile read would send them all past the first cache, to one place.
#if HAS_INLINE_PTX
#define STALE_READ(space, pointer) (*(pointer))
#else
#define STALE_READ ATOMIC_READ
#endif

DEFINE_UNION_FIND(findRoot, uniteRuns, const Io*, parentOfRun, global, STALE_READ, atomic_min, atomic_cmpxchg)

// The outside is its own parent. `any` is a run whose parent may be read instead.
INLINE uint parentOrOutside(const Io* io, uint run, uint any) {
  return STALE_READ(global, parentOfRun(io, run == OUTSIDE_RUN ? any : run)) & -(uint)(run != OUTSIDE_RUN);
}

// Once all unions are made, it makes a run's root its parent, and returns it. That is mostly two steps away at most,
// which it takes without a branch.
INLINE uint flattenRun(const Io* io, Index word, int rank) {
  const uint run = runNumber(word, rank), parent = STALE_READ(global, parentAt(io, word, rank));
  if (parent == run) return run;
  uint root = parentOrOutside(io, parent, run);
  if (parentOrOutside(io, root, run) != root) root = findRoot(io, parent);
  // Others only lower it, and nothing is lower than the root.
  if (ON_CPU || root != parent) ATOMIC_WRITE(global, parentAt(io, word, rank), root);
  return root;
}
