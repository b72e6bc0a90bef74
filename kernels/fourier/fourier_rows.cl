// A CPU's vectors of complex values, with a line in each lane.
//
// Parameters
//   LANES       The lanes of a vector.
//   PAIR_LANES  Twice that, as one number.

#include "common/loop_hints.cl"
#include "fourier/fourier_butterflies.cl"

typedef JOIN(WORK, PAIR_LANES) Pairs;

// The same value of each line: as `all` or `planes`, or while it is moved as the pairs that memory holds.
typedef union {
  Complex all;
  Work planes[2][LANES];
  Pairs whole;
  Pair pairs[LANES];
  Work parts[LANES][2];
} Row;

INLINE Complex unzipped(const Row* row) {
  const Complex value = {row->whole.even, row->whole.odd};
  return value;
}

INLINE void zip(Complex value, Pair gain, Row* row) {
  Pairs whole = 0;
  whole.even = value.re * gain.x, whole.odd = value.im * gain.y;
  row->whole = whole;
}

INLINE Complex product(Complex a, Complex b) {
  const Complex result = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  return result;
}
