// A line's transform, itself in stages of Stockham's algorithm. Butterfly j of a stage takes the values j + q * RADIX /
// radix.
//
// Parameters
//   FORWARD_STAGES       Calls its argument for each stage, with (radix, done, the next radix or 0).
//   LOAD_FORWARD_ROOT    The twiddle factors of those stages.
//   [INVERSE_STAGES]     On a round trip, the stages of the inverse.
//   [LOAD_INVERSE_ROOT]  Their twiddle factors.
//   [BINS]               Given for a formula between the two.

#include "fourier/fourier_butterflies.cl"
#include "fourier/fourier_lines.cl"
#ifdef BINS
#include "fourier/fourier_formula.cl"
#endif

// The twiddle factor of value q of butterfly j, for q from 1 on.
INLINE Pair stageRoot(const Io* io, const bool inverse, const int done, int j, int q) {
#if ROUND_TRIP
  if (inverse) return ENTRY(LOAD_INVERSE_ROOT, q * done + j % done - 1);
#endif
  return ENTRY(LOAD_FORWARD_ROOT, q * done + j % done - 1);
}
