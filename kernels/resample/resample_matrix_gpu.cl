// Resamples 8-bit or 16-bit integers along x and y as two products with banded matrices. Along x each block of 16
// outputs has a band of its own. Along y the host has planned each step: which 16 rows it reads, and their weights for
// the first OCTETS sets of 8 output rows that are not yet stored. A step may complete the first two sets.
//
//   step     0  1  2  3  4
//   0..7     w  w                halving with OCTETS = 3: a w stands for 8 by 16 weights,
//   8..15    w  w  w             and the steps 2 and 4 each store 16 rows
//   16..23      w  w  w
//   24..31            w  w
//   32..39               w
//
// Parameters
//   OCTETS           2, 3 or 4.
//   args.stripSteps  The places that the tables have for the steps of each strip.
//   args.tapsX       The places for the weights of an output along x.
//   args.lastRow     That of the input.
//   load1            The bounds along x.
//   load2            The weights along x.
//   load3            For each step, 32 times its first row. Bit 4 says that it completes rows, and a lower one that
//                    this set has weights.
//   load4            For each step and set, the high and the low parts of a right factor.

#include "common/matrix_blocks.cl"
#include "resample/resampling.cl"

INLINE Index firstInputOf(const Io* io, Index x) { return load1(io, firstOf(min(x, io->args->extent.x - 1))); }

// The weights that an output gives to the pixels `input` and `input + 2`.
INLINE uint2 loadWeightPair(const Io* io, Index x, Index input) {
  const Index taps = io->args->tapsX, tap = input - firstInputOf(io, x);
  float weights[2];
  UNROLL for (int k = 0; k < 2; ++k) {
    const bool exists = x < io->args->extent.x && tap + 2 * k >= 0 && tap + 2 * k < taps;
    weights[k] = exists ? load2(io, entry(x * taps + tap + 2 * k)) : 0;
  }
  return splitInHalves(weights[0], weights[1]);
}

typedef struct {
  int flags;
  uint2 bands[OCTETS][2];  // high and low parts
} RowStep;

INLINE RowStep loadRowStep(const Io* io, Index number) {
  RowStep step;
  step.flags = load3(io, entry(number));
  UNROLL for (int i = 0; i < 2 * OCTETS; ++i) {
    const Index first = (number * 2 * OCTETS + i) * 2 * WARP_LANES + laneInWarp();
    step.bands[i / 2][i % 2] = (uint2)(load4(io, entry(first)), load4(io, entry(first + WARP_LANES)));
  }
  return step;
}

// The windows are short enough for the units to add all their parts.
INLINE void addToOctets(local Factors* factors, const RowStep* step, uint4 across[PLANES][2],
                        float sums[OCTETS][PLANES][4]) {
  OVER_PRODUCTS for (int octet = 0; octet < OCTETS; ++octet) {
    if ((step->flags >> octet & 1) == 0) continue;
    OVER_PRODUCTS for (int i = 0; i < 3 * PLANES; ++i) {
      const int p = i % PLANES, term = i / PLANES;
      addProduct(factors, across[p][term == 1], step->bands[octet][term == 0], true, true, sums[octet][p]);
    }
  }
}

// Takes out the first two sets, and moves the others up.
INLINE void takeCompleted(float sums[OCTETS][PLANES][4], float scale, float completed[PLANES][8]) {
  UNROLL for (int i = 0; i < OCTETS * PLANES * 4; ++i) {
    const int j = i % 4, p = i / 4 % PLANES, octet = i / 4 / PLANES;
    if (octet < 2) completed[p][4 * (octet % 2) + j] = sums[octet][p][j] * scale;
    sums[octet][p][j] = octet + 2 < OCTETS ? sums[(octet + 2) % OCTETS][p][j] : 0;
  }
}

INLINE MatrixStrip findResampledStrip(const Io* io, Index group, local StripRows* listed, Index* firstStep) {
  const Arguments* const args = io->args;
  MatrixStrip strip = findMatrixStrip(args, group, listed);
  const Index first = firstInputOf(io, strip.target.x), last = strip.target.x + strip.width / CHANNELS - 1;
  readPixels(args, first, load1(io, endOf(last)) - first, &strip);
  *firstStep = strip.target.y / args->stripRows * args->stripSteps;
  ROLLED for (int j = get_local_id(0); j < 16 * args->stripSteps; j += GROUP_SIZE) {
    listRow(io, &strip, j, min((Index)(load3(io, entry(*firstStep + j / 16)) / 32 + j % 16), args->lastRow), listed);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return strip;
}

KERNEL resample_matrix_gpu(PARAMETERS) {
  local StripRows listed __attribute__((aligned(16)));
  local uint inputs[16 * SLOT_WORDS];
  local float4 results[16 * SLOT_QUADS];
  local Factors factors[GROUP_FACTORS];
  BEGIN;
  Index firstStep;
  const MatrixStrip strip = findResampledStrip(io, group, &listed, &firstStep);
  uint words[WARP_SLOTS][LANE_WORDS] = {{0}};
  requestWords(io, &strip, 0, words);
  RowStep planned = loadRowStep(io, firstStep);
  BandX bandsX[BLOCKS];
  uint skipped[BLOCKS];
  UNROLL for (int block = 0; block < BLOCKS; ++block) {
    const Index x = strip.target.x + 16 * (BLOCKS * warpInGroup() + block);
    // A block past the row's end reads where the strip begins.
    const Index first = x < args.extent.x ? firstInputOf(io, x) : strip.source.x;
    skipped[block] = (first - strip.source.x) * PIXEL_BYTES;
#define PAIR_OF_WEIGHTS(output, input) loadWeightPair(io, x + (output), first + (input))
    FILL_BAND_X(bandsX[block], PAIR_OF_WEIGHTS)
  }
  const MatrixLane lane = prepareLane(firstInputOf(io, laneInWarp()) < 0);
  placeWords(io, &strip, 0, words, inputs);
  barrier(CLK_LOCAL_MEM_FENCE);

  float sums[OCTETS][PLANES][4] = {{{0}}};
  ROLLED for (int step = 0, top = 0; top < strip.height; ++step) {
    const bool completes = planned.flags & 16, goesOn = !completes || top + 16 < strip.height;
    uint next[WARP_SLOTS][LANE_WORDS] = {{0}};
    if (goesOn) requestWords(io, &strip, step + 1, next);
    const RowStep following = loadRowStep(io, firstStep + step + goesOn);
    FourPixels pixels[BLOCKS * STEPS_X];
    UNROLL for (int block = 0; block < BLOCKS; ++block) {
      takePixels(&strip, step, inputs + lane.firstWord, skipped[block], STEPS_X, pixels + block * STEPS_X);
    }
    uint4 across[PLANES][2];
    OVER_PRODUCTS for (int plane = 0; plane < PLANES; plane += TOGETHER) {
      sumAlongX(factors, &lane, bandsX, pixels, plane, true, across + plane);
    }
    addToOctets(factors, &planned, across, sums);
    if (completes) {
      float completed[PLANES][8];
      takeCompleted(sums, args.scale, completed);
      handOver(io, &strip, &lane, top, completed, results);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (completes) storeHandedOver(io, &strip, top, results);
    if (goesOn) placeWords(io, &strip, step + 1, next, inputs);
    top += completes ? 16 : 0;
    planned = following;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
