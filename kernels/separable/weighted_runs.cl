// Adds to `count` neighbouring weighted sums of values in registers, each of which is needed only briefly. `isFirst`
// says that the sums hold nothing yet.
INLINE void addRun(const Work* values, const Work* weights, const int taps, const int count, const bool isFirst,
                   Work* sums) {
  UNROLL for (int j = 0; j < count + taps - 1; ++j) {
    UNROLL for (int i = 0; i < count; ++i) {
      if (j == i) sums[i] = isFirst ? values[j] * weights[0] : fma(values[j], weights[0], sums[i]);
      if (j > i && j - i < taps) sums[i] = fma(values[j], weights[j - i], sums[i]);
    }
  }
}

INLINE void weighRun(const Work* values, const Work* weights, const int taps, const int count, Work* sums) {
  addRun(values, weights, taps, count, true, sums);
}
