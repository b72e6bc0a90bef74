// What a warp does with its blocks of 16 by 16 pixels in any kernel on matrix units: the product along x, which leaves
// its sums in the very lanes from which a product along y takes them, and the way out for the results of that.
//
// A byte is a half without loss. Weights, and sums along x, are split into a high and a low half. The units cut their
// sums off instead of rounding them, so the small products come first, and no long sum stays inside them.
//
// Parameters
//   IS_SIGNED   The elements are.
//   SAMPLE      int.
//   STEPS_X     The blocks of input that a block of output needs along x.
//   TOGETHER    The planes whose products take turns, so that none waits for the one before. A plane is a channel of
//               a block.
//   args.scale  Undoes the powers of two by which the weights and the elements fit the range of halves.

#include "common/matrix_strips.cl"

#define PLANES (BLOCKS * CHANNELS)
#define PIXELS_ARE_QUADS (CHANNELS % 4 == 0)

// The weights of a block along x, as left factors. Index 0 has high parts, and 1 low ones.
typedef struct {
  uint4 parts[2][STEPS_X];
} BandX;

// What a lane has of a block of input, in the upper and the lower 8 rows.
typedef struct {
  uint words[2][PIXEL_BYTES];
} FourPixels;

typedef struct {
  uint2 powers;  // pairs of halves whose last bit counts 2^-6 and 2^-14
  uint negated;
  int firstWord, firstPair;  // of its pixels among a block's inputs, and of its floats among the results
} MatrixLane;

// The pixel of a block for which a matrix's index stands. This order gives each lane neighbours. Outputs that
// are whole quads need none, and go to neighbouring lanes.
INLINE int inBlock(uint index) { return index % 8 * 2 + index / 8; }
INLINE int outputInBlock(uint index) { return PIXELS_ARE_QUADS ? index : inBlock(index); }

// PAIR(output, input) splits the weights that an output of the block gives to the pixels `input` and `input + 2`.
#define FILL_BAND_X(band, PAIR)                                                                                     \
  UNROLL for (int step = 0; step < STEPS_X; ++step) {                                                               \
    uint2 pairs[4];                                                                                                 \
    UNROLL for (int i = 0; i < 4; ++i) {                                                                            \
      pairs[i] =                                                                                                    \
          PAIR(outputInBlock(laneInWarp() / 4 + i % 2 * 8), 16 * step + inBlock(laneInWarp() % 4 * 2 + i / 2 * 8)); \
    }                                                                                                               \
    band.parts[0][step] = (uint4)(pairs[0].x, pairs[1].x, pairs[2].x, pairs[3].x);                                  \
    band.parts[1][step] = (uint4)(pairs[0].y, pairs[1].y, pairs[2].y, pairs[3].y);                                  \
  }

// With a zero from a table in them, its members stay in registers. The compiler would work them out anew for each use.
INLINE MatrixLane prepareLane(int zero) {
  const int g = laneInWarp() / 4, t = laneInWarp() % 4;
  MatrixLane lane;
  lane.powers = (uint2)(0x4C004C00 + zero, 0x2C002C00 + zero);
  lane.negated = negatedIdentity() + zero;
  lane.firstWord = firstWordOf(g) + t * PIXEL_BYTES + zero;
  lane.firstPair = 2 * firstQuadOf(2 * t) + (16 * BLOCKS * warpInGroup() + outputInBlock(g)) * CHANNELS / 2 + zero;
  return lane;
}

// Of `count` blocks that lie end to end, from so many bytes after `own` on.
INLINE void takePixels(const MatrixStrip* strip, int step, local const uint* own, const uint skipped, const int count,
                       FourPixels* pixels) {
  UNROLL for (int h = 0; h < 2; ++h) {
    const uint offset =
        skipped + ELEMENT_BYTES * wordLead((strip->listed->words + 16 * step + laneInWarp() / 4)[8 * h]);
    local const uint* const row = own + firstWordOf(8 * h) + offset / 4;
    // The constant bound lets the loop unroll before its function is inlined.
    UNROLL for (int i = 0; i < (BLOCKS + STEPS_X - 1) * PIXEL_BYTES; ++i) {
      const int block = i / PIXEL_BYTES, word = 4 * block * PIXEL_BYTES + i % PIXEL_BYTES;
      if (block >= count) continue;
      pixels[block].words[h][i % PIXEL_BYTES] = ((ulong)row[word + 1] << 32 | row[word]) >> (8 * offset & 31);
    }
  }
}

// Byte number `byte` of two pixels as halves, from the words of four: pixels 0 and 2 if `pair` is 0, else 1 and 3.
// The highest byte of an element counts 2^-6, and a lower one 2^-14. A byte is set into the mantissa of a power of
// two, so that no product has a subnormal factor, of which the units might keep fewer bits.
INLINE uint bytesAsHalves(const uint* words, int byte, int pair, uint2 powers) {
  const int first = (pair * PIXEL_BYTES + byte) / 2, second = first + PIXEL_BYTES;
  const bool isOdd = (pair * PIXEL_BYTES + byte) % 2 == 1;
  const uint which = (first % 2 == 0 ? 0x10 : 0x32) | (second % 2 == 0 ? 0x5400 : 0x7600);
  const uint both = pickBytes(words[first / 2], words[second / 2], which) ^ (IS_SIGNED ? 0x80808080 : 0);
  const uint power = ELEMENT_BYTES == 2 && !isOdd ? powers.y : powers.x;
  uint biased = pickBytes(both, power, isOdd ? 0x7351 : 0x7250);
  // The low byte is signed too, and borrows from the high one. Otherwise -1 would be the difference of large numbers.
  if (IS_SIGNED && ELEMENT_BYTES == 2 && isOdd) biased += ~both >> 7 & 0x00010001;
  return subtractHalves(biased, power | (IS_SIGNED ? 0x00800080 : 0));
}

// Gives each plane's high and low parts as left factors. Either each block has a band and STEPS_X blocks of input to
// itself, or all have one band and share their input.
INLINE void sumAlongX(local Factors* factors, const MatrixLane* lane, const BandX* bands, const FourPixels* pixels,
                      int firstPlane, const bool isEachApart, uint4 across[TOGETHER][2]) {
  float sums[TOGETHER][2][4] = {{{0}}};
  OVER_PRODUCTS for (int i = 0; i < 2 * ELEMENT_BYTES * STEPS_X * 2 * TOGETHER; ++i) {
    const int h = i % 2, p = i / 2 % TOGETHER, term = i / 2 / TOGETHER, step = term % STEPS_X;
    const int block = (firstPlane + p) / CHANNELS;
    const uint* const words = pixels[block * (isEachApart ? STEPS_X : 1) + step].words[h];
    const int byte = (firstPlane + p) % CHANNELS * ELEMENT_BYTES + term / STEPS_X % ELEMENT_BYTES;
    const uint2 values =
        (uint2)(bytesAsHalves(words, byte, 0, lane->powers), bytesAsHalves(words, byte, 1, lane->powers));
    const uint4 weights = bands[isEachApart ? block : 0].parts[term < ELEMENT_BYTES * STEPS_X][step];
    addProduct(factors, weights, values, true, true, sums[p][h]);
  }
  uint2 split[TOGETHER][2][2];
  OVER_PRODUCTS for (int i = 0; i < 2 * TOGETHER; ++i) {
    splitSums(factors, lane->negated, sums[i / 2][i % 2], split[i / 2][0] + i % 2, split[i / 2][1] + i % 2);
  }
  UNROLL for (int i = 0; i < 2 * TOGETHER; ++i) across[i / 2][i % 2] =
      (uint4)(split[i / 2][i % 2][0], split[i / 2][i % 2][1]);
}

// The lane has two pixels in each of four rows of a block.
INLINE void placeResults(float sums[CHANNELS][8], int firstPair, local float4* results) {
  UNROLL for (int r = 0; r < 4; ++r) {
    float row[2 * CHANNELS];
    UNROLL for (int i = 0; i < 2 * CHANNELS; ++i) row[i] = sums[i % CHANNELS][r / 2 * 4 + i / CHANNELS * 2 + r % 2];
    local float2* const own = (local float2*)(results + firstQuadOf(r / 2 * 8 + r % 2)) + firstPair;
    UNROLL for (int i = 0; i < 2 * CHANNELS; i += CHANNELS % 2 == 0 ? 4 : 2) {
#if CHANNELS % 2 == 0
      ((local float4*)own)[(outputInBlock(i / CHANNELS * 8) * CHANNELS + i % CHANNELS) / 4] =
          (float4)(row[i], row[i + 1], row[i + 2], row[i + 3]);
#else
      own[i / 2] = (float2)(row[i], row[i + 1]);
#endif
    }
  }
}

#if PIXELS_ARE_QUADS
// Where quad `i` of a lane's sums goes. Each of its four rows has PLANES / 2.
INLINE Position ownQuad(Position first, int i) {
  const int r = i / (PLANES / 2), element = 4 * i % (2 * PLANES), pixel = element / CHANNELS;
  return quadAfter(first, r / 2 * 8 + r % 2, (8 * pixel * CHANNELS + element % CHANNELS) / 4);
}

// Where pixels are whole quads, a warp's own results fill whole sectors of memory.
INLINE void storeOwnQuads(const Io* io, const MatrixStrip* strip, int top, float sums[PLANES][8]) {
  const int g = laneInWarp() / 4, t = laneInWarp() % 4;
  const Position first = quadAfter(strip->target, top + 2 * t, (16 * BLOCKS * warpInGroup() + g) * (CHANNELS / 4));
  QuadsForStore loaded[2 * PLANES];
  UNROLL for (int i = 0; i < 2 * PLANES; ++i) loaded[i] = requestQuadsForStore(io, ownQuad(first, i));
  UNROLL for (int i = 0; i < 2 * PLANES; ++i) {
    const int r = i / (PLANES / 2), element = 4 * i % (2 * PLANES), pixel = element / CHANNELS;
    const int p = pixel / 2 * CHANNELS + element % CHANNELS, j = r / 2 * 4 + pixel % 2 * 2 + r % 2;
    storeVector(io, ownQuad(first, i), (float4)(sums[p][j], sums[p + 1][j], sums[p + 2][j], sums[p + 3][j]), loaded[i]);
  }
}
#endif

INLINE bool storesOwnQuads(const Io* io, const MatrixStrip* strip, int top) {
  return PIXELS_ARE_QUADS && QUADS_STORE_WIDE && strip->width == 4 * STRIP_QUADS && top + 16 <= strip->height;
}

// Takes the sums of products along y as the strip's rows from `top` on, unless that is negative. A barrier and
// storeHandedOver must follow.
INLINE void handOver(const Io* io, const MatrixStrip* strip, const MatrixLane* lane, int top, float sums[PLANES][8],
                     local float4* results) {
#if PIXELS_ARE_QUADS
  if (top < 0) return;
  if (storesOwnQuads(io, strip, top)) return storeOwnQuads(io, strip, top, sums);
#endif
  UNROLL for (int block = 0; block < BLOCKS; ++block) {
    placeResults(sums + block * CHANNELS, lane->firstPair, results + 4 * block * CHANNELS);
  }
}

INLINE void storeHandedOver(const Io* io, const MatrixStrip* strip, int top, local const float4* results) {
  if (top >= 0 && !storesOwnQuads(io, strip, top)) storeSlots(io, strip, top, results);
}
