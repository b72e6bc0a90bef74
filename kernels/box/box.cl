// How a box combines many elements. No sum is ever subtracted from, so a huge value, an infinity or a NaN reaches only
// the windows that hold it.

#include "common/combine.cl"

// For long chains. `compensation` starts at 0 and carries a sum's rounding error to its next term.
INLINE Sample accumulate(Sample total, Sample* compensation, Sample value) {
#if COMBINE == COMBINE_SUM
  const Sample term = value + *compensation, next = total + term, error = term - (next - total);
  *compensation = error - error == 0 ? error : 0;
  return next;
#else
  return combine(total, value);
#endif
}

// `count` neighbouring windows from what they all share, the count - 1 elements before that and the count - 1 after it.
INLINE void combineEnds(const Sample* head, Sample shared, const Sample* tail, const int count, Sample* windows) {
  windows[count - 1] = shared;
  UNROLL for (int i = count - 2; i >= 0; --i) windows[i] = combine(head[i], windows[i + 1]);
  Sample prefix = 0;
  UNROLL for (int i = 1; i < count; ++i) {
    prefix = i == 1 ? tail[0] : combine(prefix, tail[i - 1]);
    windows[i] = combine(windows[i], prefix);
  }
}

// So many neighbouring windows, in sets that share all but their ends.
INLINE void combineRun(const Sample* values, const int taps, const int outputs, Sample* windows) {
  const int count = taps >= outputs ? outputs : taps >= 8 ? 8 : taps >= 4 ? 4 : taps >= 2 ? 2 : 1;
  UNROLL for (int first = 0; first < outputs; first += count) {
    // Two chains halve the rounding error of a sum.
    const int last = first + taps - 1;
    Sample even = values[first + count - 1], odd = values[last];
    UNROLL for (int j = first + count; j < last; ++j) {
      if (j % 2 == 0) even = combine(even, values[j]);
      if (j % 2 == 1) odd = combine(odd, values[j]);
    }
    combineEnds(values + first, taps > count ? combine(even, odd) : even, values + last + 1, count, windows + first);
  }
}
