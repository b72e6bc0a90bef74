// A group of a warp makes one tile. A compact one reads a compact part of the input, however it is turned.
//
// Parameters
//   TILE_Z, TILE_Y, TILE_X  The pixels of a tile. Each is a power of two, as the group's size is.
//   PATCH_X                 The width of the patch of pixels that 32 neighbouring work-items take.
//   args.tiles              Their number along each dimension.

#include "warp/mapping.cl"

#define WARP_TILE_PIXELS (TILE_Z * TILE_Y * TILE_X)
#define WARP_STEPS (WARP_TILE_PIXELS / GROUP_SIZE)

INLINE int tileLength(const int axis) { return axis == 0 ? TILE_Z : axis == 1 ? TILE_Y : TILE_X; }

// The slowest digit needs no division, which a GPU would feel.
INLINE Index takeSlowDigit(Index* number, Index radix) {
  if (*number >= radix) return takeDigit(number, radix);
  const Index digit = *number;
  *number = 0;
  return digit;
}

INLINE Position findWarpTile(const Arguments* args, Index group) {
  const Index c = takeDigit(&group, (CHANNELS + LANES - 1) / LANES) * LANES;
  const Index x = takeDigit(&group, args->tiles.x) * TILE_X;
  const Index y = takeSlowDigit(&group, args->tiles.y) * TILE_Y;
  const Index z = takeSlowDigit(&group, args->tiles.z) * TILE_Z;
  return position(group, z, y, x, c, CHANNELS);
}

INLINE Position movedInTile(Position pixel, uint number) {
  return position(pixel.b, pixel.z + (int)(number / (TILE_X * TILE_Y) % TILE_Z),
                  pixel.y + (int)(number / TILE_X % TILE_Y), pixel.x + (int)(number % TILE_X), pixel.c, CHANNELS);
}

// A turned patch crosses fewer rows of the input than a turned row does.
INLINE uint itemInPatches(void) {
  const uint item = get_local_id(0), rows = 32 / PATCH_X, band = rows * TILE_X;
  if (PATCH_X >= TILE_X || band > GROUP_SIZE) return item;
  return item / band * band + item / PATCH_X % rows * TILE_X + item % band / 32 * PATCH_X + item % PATCH_X;
}

// The group takes the tile's pixels in their order. Two moves show the compiler which indices stay from step to step.
INLINE Position pixelOfStep(Position tile, uint item, int step) {
  return movedInTile(movedInTile(tile, item), step * GROUP_SIZE);
}

INLINE bool isInResult(const Arguments* args, Position pixel) {
  return (pixel.z < args->extent.z) & (pixel.y < args->extent.y) & (pixel.x < args->extent.x);
}

// None if its first pixel lies outside already. Into a loop whose count all work-items share, PoCL 3 would put
// barriers that it then cannot compile.
INLINE int stepsOfItem(const Arguments* args, Position tile, uint item) {
  return isInResult(args, pixelOfStep(tile, item, 0)) ? WARP_STEPS : 0;
}

INLINE Position lastOfTile(const Arguments* args, Position tile) {
  return position(tile.b, min(tile.z + TILE_Z, args->extent.z) - 1, min(tile.y + TILE_Y, args->extent.y) - 1,
                  min(tile.x + TILE_X, args->extent.x) - 1, tile.c, CHANNELS);
}

// A table of the matrix's terms saves an affine tile's pixels their products. Both macros take it from any address
// space.
#define FIRST_TERM(axis) ((axis) == 0 ? 0 : (axis) == 1 ? TILE_Z : TILE_Z + TILE_Y)
#define TILE_TERMS (TILE_Z + TILE_Y + TILE_X)

// So many work-items, of which this is one, fill `Fixed terms[WARPED_AXES][TILE_TERMS]`.
#define LIST_TERMS(terms, args, mapping, tile, item, items)                  \
  EACH_AXIS(axis) {                                                          \
    for (int i = item; isWarped(axis) && i < tileLength(axis); i += items) { \
      EACH_AXIS(row) {                                                       \
        if (isWarped(row))                                                   \
          terms[matrixIndex(row)][FIRST_TERM(axis) + i] =                    \
              matrixTerm(args, mapping, row, axis, OF_AXIS(axis, tile) + i); \
      }                                                                      \
    }                                                                        \
  }

// Takes the terms of one axis, for an index that counts from the tile's first.
#define PICK_TERMS(picked, terms, axis, index)                                                                       \
  EACH_AXIS(row) {                                                                                                   \
    if (isWarped(row) && isWarped(axis)) picked.of[row][axis] = terms[matrixIndex(row)][FIRST_TERM(axis) + (index)]; \
  }

#if IS_AFFINE
typedef struct {
  Fixed of[3][3];
} PixelTerms;

// The same as findCoordinates gives.
INLINE void coordinatesOfTerms(const PixelTerms* terms, Coordinate* coordinates) {
  EACH_AXIS(row) {
    Fixed sum = 0;
    EACH_AXIS(axis) {
      if (isWarped(row) && isWarped(axis)) sum += terms->of[row][axis];
    }
    coordinates[row] = coordinateOfSum(sum);
  }
}
#endif

// One work-item's share of the tile, with every tap read through `load`.
INLINE void warpTileDirectly(const Io* io, Position tile, uint item) {
  Mapping mapping;
  loadMapping(io, tile, &mapping);
  const int steps = stepsOfItem(io->args, tile, item);
  ROLLED for (int step = 0; step < steps; ++step) {
    const Position pixel = pixelOfStep(tile, item, step);
    if (!isInResult(io->args, pixel)) continue;
    Support support;
    findSupport(io, &mapping, pixel, &support);
    warpPixel(io, pixel, &support);
  }
}
