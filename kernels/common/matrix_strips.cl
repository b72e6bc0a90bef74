// How a kernel on matrix units moves its elements. A group walks down a strip, 16 rows at a step. They pass through
// local memory on their way in and out, so that a warp reads and writes along one row, whatever the matrices want.
// There each row has a slot, and each warp moves WARP_SLOTS neighbouring ones.
//
// Parameters
//   BLOCKS            The blocks of 16 pixels that a warp stores of each row.
//   LANE_WORDS        The words that a lane reads of each row.
//   LISTED_ROWS       A bound on the rows that a group reads.
//   args.stripRows    The rows that one group stores, a multiple of 16.
//   args.grid         The groups along each axis.
//   args.sourceWidth  The pixels in a row of the input.

#include "common/border.cl"
#include "common/matrix_units.cl"
#include "common/quads.cl"
#include "common/row_words.cl"

#define STRIP_PIXELS (16 * BLOCKS * WARPS)
#define PIXEL_BYTES (CHANNELS * ELEMENT_BYTES)
#define WARP_SLOTS (16 / WARPS)
#define SLOT_WORDS (WARP_LANES * (LANE_WORDS + 1))
#define STRIP_QUADS (STRIP_PIXELS * CHANNELS / 4)
#define SLOT_QUADS (ROUND_UP(STRIP_QUADS, 8) + 8)

// Slots are skewed, which gives the lanes of a warp different banks of local memory. The skew of a sum of slots without
// a common bit is the sum of theirs.
INLINE int firstQuadOf(uint slot) {
  const uint run = CHANNELS % 8 == 0 ? 4 : CHANNELS % 4 == 0 ? 2 : 1, pair = slot % 8 / 2;
  return slot * SLOT_QUADS + pair % run + pair / run * 2 * run;
}

INLINE int firstWordOf(uint slot) {
  const uint run = PIXEL_BYTES % 8 == 0 ? 8 : PIXEL_BYTES % 4 == 0 ? 4 : PIXEL_BYTES % 2 == 0 ? 2 : 1;
  return slot * SLOT_WORDS + slot % run + slot % 8 / run * 4 * run;
}

// For each slot of each step.
typedef struct {
  Index words[LISTED_ROWS];  // for common/row_words.cl
  Index rows[LISTED_ROWS];   // where the input lies, or -1 for a row of fill
} StripRows;

typedef struct {
  Position source, target;  // of the first element; the source's y is still to be set
  local const StripRows* listed;
  int height, width;  // the rows that the group stores, and their elements
  int usedWords;
  int firstInside, endInside;  // the words that lie inside a row, whatever its lead
} MatrixStrip;

INLINE int firstOwnSlot(void) { return warpInGroup() * WARP_SLOTS; }

INLINE Position startOfRow(const MatrixStrip* strip, Index row) {
  Position at = strip->source;
  at.y = BORDER_Y == CONSTANT ? max(row, (Index)0) : row;
  return at;
}

// What a group stores. readPixels and listRow then say what it reads.
INLINE MatrixStrip findMatrixStrip(const Arguments* args, Index group, local const StripRows* listed) {
  // The strips at the ends of the rows take longest, so their groups come first.
  const Index ends = min(args->grid.x, (Index)2), atEnds = ends * args->grid.y * args->grid.z * args->grid.b;
  const bool isEnd = group < atEnds;
  group -= isEnd ? 0 : atEnds;
  const Index column = takeDigit(&group, isEnd ? ends : args->grid.x - ends);
  const Index x = (isEnd ? column * (args->grid.x - 1) : column + 1) * STRIP_PIXELS;
  const Index y = takeDigit(&group, args->grid.y) * args->stripRows;
  const Index z = takeDigit(&group, args->grid.z);
  MatrixStrip strip;
  strip.target = position(group, z, y, x, 0, CHANNELS);
  strip.listed = listed;
  strip.height = min(args->stripRows, args->extent.y - y);
  strip.width = min((Index)STRIP_PIXELS, args->extent.x - x) * CHANNELS;
  return strip;
}

INLINE void readPixels(const Arguments* args, Index first, int count, MatrixStrip* strip) {
  strip->source = position(strip->target.b, strip->target.z, 0, first, 0, CHANNELS);
  strip->usedWords = (count * CHANNELS + 2 * (WORD_ELEMENTS - 1)) / WORD_ELEMENTS;
  strip->firstInside = max(2 * (WORD_ELEMENTS - 1) - strip->source.i, (Index)0) / WORD_ELEMENTS;
  strip->endInside = min((args->sourceWidth * CHANNELS - strip->source.i) / WORD_ELEMENTS, (Index)strip->usedWords);
}

// A barrier must follow the last.
INLINE void listRow(const Io* io, const MatrixStrip* strip, int number, Index row, local StripRows* listed) {
  listed->rows[number] = row;
  listed->words[number] = wordRowOf(io, startOfRow(strip, row));
}

// Reads the words that lie inside the rows, and leaves the others as they are.
INLINE void requestWords(const Io* io, const MatrixStrip* strip, int step, uint words[WARP_SLOTS][LANE_WORDS]) {
  if (!LOADS_PLAINLY && strip->firstInside >= strip->endInside) return;
  FoundWord found[WARP_SLOTS];
  UNROLL for (int s = 0; s < WARP_SLOTS; ++s) {
    found[s] = findWord(io, strip->source, (strip->listed->words + 16 * step + firstOwnSlot())[s], laneInWarp());
  }
  UNROLL for (int k = 0; k < LANE_WORDS; ++k) {
    const int word = laneInWarp() + k * WARP_LANES;
    // Words that are put together would wait for each other in branches, so a spare lane repeats the nearest one.
    if (LOADS_PLAINLY && (word < strip->firstInside || word >= strip->endInside)) continue;
    const int further =
        LOADS_PLAINLY ? k * WARP_LANES : clamp(word, strip->firstInside, strip->endInside - 1) - laneInWarp();
    UNROLL for (int s = 0; s < WARP_SLOTS; ++s) words[s][k] = loadWord(io, found[s], further);
  }
}

INLINE uint wordAtBorder(const Io* io, Position at, int lead, int word) {
  // Counted from four pixels further left, no element has a negative number.
  const uint first = word * WORD_ELEMENTS - lead + 4 * CHANNELS;
  uint packed = 0;
  UNROLL for (int j = 0; j < WORD_ELEMENTS; ++j) {
    const Index x = at.x - 4 + (int)((first + j) / CHANNELS), width = io->args->sourceWidth;
    const int value =
        load(io, position(at.b, at.z, at.y, indexInside(BORDER_X, x, width), (first + j) % CHANNELS, CHANNELS));
    packed |= inWord(isFilled(BORDER_X, x, width) ? FILL : value, j);
  }
  return packed;
}

INLINE bool isAtBorder(const MatrixStrip* strip, int word) {
  return word < strip->firstInside || (word >= strip->endInside && word < strip->usedWords);
}

INLINE uint wordOfFill(const Io* io) { return inWord(FILL, 0) * (ELEMENT_BYTES == 1 ? 0x01010101 : 0x00010001); }

INLINE void placeInnerWords(const Io* io, const MatrixStrip* strip, int first, uint words[WARP_SLOTS][LANE_WORDS],
                            const bool hasBorder, local uint* own) {
  UNROLL for (int s = 0; s < WARP_SLOTS; ++s) {
    const bool filled = BORDER_Y == CONSTANT && strip->listed->rows[first + s] < 0;
    UNROLL for (int k = 0; k < LANE_WORDS; ++k) {
      if (hasBorder && isAtBorder(strip, laneInWarp() + k * WARP_LANES)) continue;
      (own + laneInWarp())[firstWordOf(s) + k * WARP_LANES] = filled ? wordOfFill(io) : words[s][k];
    }
  }
}

INLINE void placeWords(const Io* io, const MatrixStrip* strip, int step, uint words[WARP_SLOTS][LANE_WORDS],
                       local uint* inputs) {
  local uint* const own = inputs + firstWordOf(firstOwnSlot());
  const int first = 16 * step + firstOwnSlot();
  const int left = min(strip->firstInside, strip->usedWords), right = max(strip->endInside, left);
  const int atBorder = left + strip->usedWords - right;
  if (atBorder == 0) return placeInnerWords(io, strip, first, words, false, own);
  placeInnerWords(io, strip, first, words, true, own);
  // Each of these waits for memory, so the lanes share those of all the warp's slots.
  ROLLED for (uint task = laneInWarp(); task < atBorder * WARP_SLOTS; task += WARP_LANES) {
    const int s = task % WARP_SLOTS, nth = task / WARP_SLOTS, word = nth < left ? nth : nth - left + right;
    const Index row = strip->listed->rows[first + s];
    const int lead = wordLead(strip->listed->words[first + s]);
    own[firstWordOf(s) + word] = row < 0 ? wordOfFill(io) : wordAtBorder(io, startOfRow(strip, row), lead, word);
  }
}

INLINE Position quadAfter(Position first, int rows, int quads) {
  first.y += rows;
  return inRow(first, first.i + 4 * quads);
}

INLINE void storeVector(const Io* io, Position at, float4 four, QuadsForStore loaded) {
  const Result values[4] = {four.x, four.y, four.z, four.w};
  storeQuadWith(io, at, values, loaded);
}

// All that the fused stages read is asked for before any of it is awaited.
INLINE void storeSlotSingly(const Io* io, Position first, local const float4* results, int slot, int width) {
  const int count = ROUND_UP(4 * STRIP_QUADS, WARP_LANES) / WARP_LANES;
  ForStore loaded[ROUND_UP(4 * STRIP_QUADS, WARP_LANES) / WARP_LANES];
  first.y += slot;
  UNROLL for (int k = 0; k < count; ++k) {
    loaded[k] = requestForStore(io, inRow(first, first.i + min(laneInWarp() + k * WARP_LANES, width - 1)));
  }
  local const float* const own = (local const float*)(results + firstQuadOf(slot)) + laneInWarp();
  UNROLL for (int k = 0; k < count; ++k) {
    const int i = laneInWarp() + k * WARP_LANES;
    if (i < width) storeWith(io, inRow(first, first.i + i), own[k * WARP_LANES], loaded[k]);
  }
}

// Stores the strip's rows from `top` on.
INLINE void storeSlots(const Io* io, const MatrixStrip* strip, int top, local const float4* results) {
  Position first = strip->target;
  first.y += top + firstOwnSlot();
  results += firstQuadOf(firstOwnSlot());
  const uint lane = laneInWarp();
  const bool wide = QUADS_STORE_WIDE && strip->width % 4 == 0;
  if (wide && strip->width == 4 * STRIP_QUADS && top + 16 <= strip->height) {
    // The warp takes a row in runs of quads, and several rows at once if the runs are short.
    const uint run = STRIP_QUADS % 32 == 0 ? 32 : STRIP_QUADS % 16 == 0 ? 16 : STRIP_QUADS % 8 == 0 ? 8 : 4;
    first = quadAfter(first, lane / run, lane % run);
    results += firstQuadOf(lane / run) + lane % run;
    QuadsForStore loaded[WARP_SLOTS * STRIP_QUADS / WARP_LANES];
    UNROLL for (int i = 0; i < WARP_SLOTS * STRIP_QUADS / WARP_LANES; ++i) {
      const int s = i * run / STRIP_QUADS * (WARP_LANES / run), quad = i * run % STRIP_QUADS;
      loaded[i] = requestQuadsForStore(io, quadAfter(first, s, quad));
    }
    UNROLL for (int i = 0; i < WARP_SLOTS * STRIP_QUADS / WARP_LANES; ++i) {
      const int s = i * run / STRIP_QUADS * (WARP_LANES / run), quad = i * run % STRIP_QUADS;
      storeVector(io, quadAfter(first, s, quad), results[firstQuadOf(s) + quad], loaded[i]);
    }
    return;
  }
  ROLLED for (int s = 0; s < WARP_SLOTS; ++s) {
    if (top + firstOwnSlot() + s >= strip->height) continue;
    if (!wide) storeSlotSingly(io, first, results, s, strip->width);
    ROLLED for (int quad = lane; wide && 4 * quad < strip->width; quad += WARP_LANES) {
      const Position at = quadAfter(first, s, quad);
      storeVector(io, at, results[firstQuadOf(s) + quad], requestQuadsForStore(io, at));
    }
  }
}
