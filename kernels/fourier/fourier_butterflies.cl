// Short transforms in registers.
//
// Parameters
//   BUTTERFLIES  The generated body of `butterfly`.
//   [LANES]      On a CPU, the lanes of a vector, each of which takes a line.

#include "fourier/fourier_pairs.cl"

#ifdef LANES
typedef JOIN(WORK, LANES) Part;
#else
typedef Work Part;
#endif

typedef struct {
  Part re, im;
} Complex;

INLINE Complex twiddled(Complex a, Pair root) {
  const Complex product = {a.re * root.x - a.im * root.y, a.re * root.y + a.im * root.x};
  return product;
}

#ifndef LANES
INLINE Pair asPair(Complex a) { return (Pair)(a.re, a.im); }

INLINE Complex asComplex(Pair a) {
  const Complex value = {a.x, a.y};
  return value;
}
#endif

INLINE void butterfly(const int radix, Complex* v){BUTTERFLIES}

// In a stage of Stockham's algorithm, the results of butterfly j become the values firstResult + q * done.
INLINE int firstResult(int j, const int radix, const int done) {
  return j / done * done * radix + j % done;
}
