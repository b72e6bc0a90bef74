// Local memory is quickest four elements at a time.

#include "common/sample.cl"

typedef JOIN(SAMPLE, 4) SampleQuad;

// At least `count` values.
INLINE void readLocalQuads(local const SampleQuad* quads, const int count, Sample* values) {
  UNROLL for (int j = 0; j < count; j += 4) {
    const SampleQuad read = quads[j / 4];
    values[j] = read.x, values[j + 1] = read.y, values[j + 2] = read.z, values[j + 3] = read.w;
  }
}
