// Through a transform, one NaN, infinity or value large enough to overflow would spoil every output. So a convolution
// takes such wild values as 0, and raises an alarm. Only then do wild_marks and wild_sums find what they add to each
// output, which the last transform adds as it stores.

// The bound is `leastWild` of solvers/fourier/wild_values.hpp.
INLINE bool isWild(Work value) { return !(fabs(value) < 0x1p64f); }

// What a window holds at worst.
#define TAME 0
#define HOLDS_HUGE 1
#define HOLDS_NAN 2
