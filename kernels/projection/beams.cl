// Parallel beams. A pixel falls between two cells of the detector, and shares itself between them by its distances.
// Projection and back-projection find that place by the same arithmetic, so each is the other's adjoint.
//
// An image lies in y and x. A sinogram has its angles along y and its detector along x. Both have slices along z.
//
// Parameters
//   IN_CIRCLE      Only the pixels in the inscribed circle count, and the detector fades to 0 over one more cell.
//                  Otherwise it ends at the centres of its outer cells.
//   args.image     The shape of the whole image, whose axis of rotation goes through pixel (y / 2, x / 2).
//   args.detector  The number of cells.
//   args.scale     The factor on each sum.
//   load1          The beams, as beam_directions.cl makes them.

typedef struct {
  Work cosine, sine, center;
} Beam;

INLINE Beam loadBeam(const Io* io, Index b, Index angle) {
  const Beam beam = {load1(io, position(b, 0, angle, 0, 0, 1)), load1(io, position(b, 0, angle, 1, 0, 1)),
                     load1(io, position(b, 0, angle, 2, 0, 1))};
  return beam;
}

INLINE Work rowFromAxis(const Arguments* args, int y) { return y - (int)args->image.y / 2; }
INLINE Work columnFromAxis(const Arguments* args, int x) { return x - (int)args->image.x / 2; }

// Along a row or a column it only rises or only falls, even as it is rounded. The sign goes with the sine, since
// Intel's CPU runtime miscompiles a negated row that stays the same across barriers.
INLINE Work placeOnDetector(Beam beam, Work row, Work column) {
  return fma(column, beam.cosine, fma(row, -beam.sine, beam.center));
}

INLINE bool hitsDetector(const Arguments* args, Work place) {
  return IN_CIRCLE | ((place >= 0) & (place <= (int)args->detector - 1));
}

INLINE bool countsInImage(const Arguments* args, int y, int x) {
  const long row = y - args->image.y / 2, column = x - args->image.x / 2;
  const long radius = min(args->image.y, args->image.x) / 2;
  return !IN_CIRCLE || row * row + column * column <= radius * radius;
}

// Adding this leaves the nearest whole number in the low bits. It vectorises, and is quick on a GPU too.
#ifdef DOUBLE
#define TO_LOW_BITS 0x1.8p52
#define LOW_BITS_OF(sum) (int)as_long(sum)
#else
#define TO_LOW_BITS 0x1.8p23f
#define LOW_BITS_OF(sum) (as_int(sum) - as_int(TO_LOW_BITS))
#endif
