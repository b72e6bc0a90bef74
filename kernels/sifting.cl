// Sorts the elements of a walk into bins. An earlier file defines Sample, Sieve and binOf, which is negative for no
// bin.

INLINE void siftStretch(const Io* io, const Sieve* sieve, Position at, Dims step, const int size, int present,
                        int* bins) {
  Sample samples[RUN];
  bool counts[RUN];
  EACH_OF(size) {
    const Position element = along(at, step, LESSER(k, present - 1));
    samples[k] = load(io, element);
    counts[k] = (k < present) & (load1(io, element) != 0);
  }
  EACH_OF(size) bins[k] = counts[k] ? binOf(io, sieve, samples[k]) : -1;
}

// For FOR_EACH_STRETCH. It uses `sieve`, and calls COUNT_IN(bin, k) for each element, k being its number.
#define SIFT(at, step, size, present)                       \
  {                                                         \
    int bins[RUN];                                          \
    siftStretch(io, &sieve, at, step, size, present, bins); \
    EACH_OF(size) { COUNT_IN(bins[k], k); }                 \
  }
