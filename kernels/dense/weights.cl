// The weights of a dense window.
//
// Parameters
//   FLIPPED         The weights go in reverse, as in a convolution.
//   [args.flipped]  What FLIPPED stands for in a kernel whose one program serves both orders.
//   args.taps       The size of the window.
//   load1           The weights.

INLINE Work weightAt(const Io* io, Index z, Index y, Index x) {
  const Dims taps = io->args->taps;
  return load1(
      io, FLIPPED ? position(0, taps.z - 1 - z, taps.y - 1 - y, taps.x - 1 - x, 0, 1) : position(0, z, y, x, 0, 1));
}
