// Filters 8-bit or 16-bit integers along x and y as two products with banded matrices, in blocks of 16 by 16 pixels.
//
//                  | a b c . . |   | input  |
//   | outputs | =  | . a b c . | * | blocks |     the band of the taps a b c, which is cut into blocks too
//                  | . . a b c |   |        |
//
// Parameters
//   STEPS_Y     The blocks of input that a block of output needs along y.
//   OCTETS_Y    The sets of 8 rows of input that 8 rows of output need.
//   args.tapsX  The width of the window.
//   load1       The taps of x in row 0 and those of y in row 1, after 16 zeros and with zeros to fill the band.

#include "common/matrix_blocks.cl"

// Index 0 has high parts, and 1 low ones.
typedef struct {
  BandX x;
  uint y[2][OCTETS_Y];  // halves of right factors
} SeparableBands;

INLINE uint2 loadTapPair(const Io* io, int axis, int first, int second) {
  return splitInHalves(load1(io, position(0, 0, axis, 16 + first, 0, 1)),
                       load1(io, position(0, 0, axis, 16 + second, 0, 1)));
}

INLINE SeparableBands loadBands(const Io* io) {
  const int g = laneInWarp() / 4, t = laneInWarp() % 4;
  SeparableBands bands;
#define PAIR_OF_TAPS(output, input) loadTapPair(io, 0, (input) - (output), (input) - (output) + 2)
  FILL_BAND_X(bands.x, PAIR_OF_TAPS)
  UNROLL for (int octet = 0; octet < OCTETS_Y; ++octet) {
    const uint2 parts = loadTapPair(io, 1, 8 * octet + 2 * t - g, 8 * octet + 2 * t + 1 - g);
    bands.y[0][octet] = parts.x, bands.y[1][octet] = parts.y;
  }
  return bands;
}

INLINE MatrixStrip findSeparableStrip(const Io* io, Index group, local StripRows* listed) {
  const Arguments* const args = io->args;
  MatrixStrip strip = findMatrixStrip(args, group, listed);
  readPixels(args, strip.target.x - args->before.x, (uint)strip.width / CHANNELS + args->tapsX - 1, &strip);
  ROLLED for (int j = get_local_id(0); j < LISTED_ROWS; j += GROUP_SIZE) {
    const Index wanted = strip.target.y - args->before.y + j, height = args->extent.y;
    listRow(io, &strip, j, isFilled(BORDER_Y, wanted, height) ? -1 : indexInside(BORDER_Y, wanted, height), listed);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return strip;
}

INLINE bool isInBand(int octet) { return octet >= 0 && octet < OCTETS_Y; }

// Adds these 16 rows to each block of output that needs them. `sums` moves on by a block, and its last is done. The
// first two blocks are added inside the units, and scaled together.
INLINE void sumAlongY(local Factors* factors, const SeparableBands* bands, uint4 across[TOGETHER][2], float scale,
                      float sums[][STEPS_Y][2][4]) {
  float parts[TOGETHER][2][STEPS_Y][4];
  UNROLL for (int i = 0; i < 2 * TOGETHER * STEPS_Y * 4; ++i) {
    const int j = i % 4, step = i / 4 % STEPS_Y, h = i / 4 / STEPS_Y % 2, p = i / 8 / STEPS_Y;
    parts[p][h][step][j] = step == 1 ? sums[p][0][h][j] : 0;
  }
  OVER_PRODUCTS for (int i = 0; i < 3 * STEPS_Y * 2 * TOGETHER; ++i) {
    const int h = i % 2, p = i / 2 % TOGETHER, term = i / 2 / TOGETHER / STEPS_Y;
    const int step = STEPS_Y - 1 - i / 2 / TOGETHER % STEPS_Y, octet = 2 * step - h;
    const uint* const band = bands->y[term == 0];
    const uint2 taps = (uint2)(band[isInBand(octet) ? octet : 0], band[isInBand(octet + 1) ? octet + 1 : 0]);
    addProduct(factors, across[p][term == 1], taps, isInBand(octet), isInBand(octet + 1), parts[p][h][step]);
  }
  UNROLL for (int i = 0; i < 2 * TOGETHER * STEPS_Y * 4; ++i) {
    const int j = i % 4, step = STEPS_Y - 1 - i / 4 % STEPS_Y, h = i / 4 / STEPS_Y % 2, p = i / 8 / STEPS_Y;
    float sum = parts[p][h][step][j];
    if (step > 1) sum = sum * scale + sums[p][max(step - 1, 0)][h][j];
    if (step == 1 || STEPS_Y == 1) sum *= scale;
    SETTLE(sum);
    sums[p][step][h][j] = sum;
  }
}

KERNEL separable_matrix_gpu(PARAMETERS) {
  local StripRows listed __attribute__((aligned(16)));
  local uint inputs[16 * SLOT_WORDS];
  local float4 results[16 * SLOT_QUADS];
  local Factors factors[GROUP_FACTORS];
  BEGIN;
  const MatrixStrip strip = findSeparableStrip(io, group, &listed);
  uint words[WARP_SLOTS][LANE_WORDS] = {{0}};
  requestWords(io, &strip, 0, words);
  const SeparableBands bands = loadBands(io);
  const MatrixLane lane = prepareLane(as_int(load1(io, position(0, 0, 0, laneInWarp() / 4, 0, 1))));
  placeWords(io, &strip, 0, words, inputs);
  barrier(CLK_LOCAL_MEM_FENCE);

  float sums[PLANES][STEPS_Y][2][4] = {{{{0}}}};
  const int steps = ((uint)strip.height + 15) / 16 + STEPS_Y - 1;
  ROLLED for (int step = 0; step < steps; ++step) {
    uint next[WARP_SLOTS][LANE_WORDS] = {{0}};
    if (step + 1 < steps) requestWords(io, &strip, step + 1, next);
    FourPixels pixels[BLOCKS + STEPS_X - 1];
    takePixels(&strip, step, inputs + lane.firstWord + 4 * BLOCKS * warpInGroup() * PIXEL_BYTES, 0,
               BLOCKS + STEPS_X - 1, pixels);
    OVER_PRODUCTS for (int plane = 0; plane < PLANES; plane += TOGETHER) {
      uint4 across[TOGETHER][2];
      sumAlongX(factors, &lane, &bands.x, pixels, plane, false, across);
      sumAlongY(factors, &bands, across, args.scale, sums + plane);
    }
    float done[PLANES][8];
    UNROLL for (int i = 0; i < PLANES * 8; ++i) done[i / 8][i % 8] = sums[i / 8][STEPS_Y - 1][i / 4 % 2][i % 4];
    const int top = 16 * (step - (STEPS_Y - 1));
    handOver(io, &strip, &lane, top, done, results);
    barrier(CLK_LOCAL_MEM_FENCE);
    storeHandedOver(io, &strip, top, results);
    if (step + 1 < steps) placeWords(io, &strip, step + 1, next, inputs);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
