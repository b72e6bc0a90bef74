// An affine warp through local memory. A turned row of outputs crosses many rows of the input, and the cache serves
// each of those apart. So a group copies the box round its tile's image, row by row and with the border resolved, and
// takes its taps from there. A tile whose box does not fit reads them directly.
//
//   +-----/\-----+
//   |   /    \   |   the box, in the input
//   | <  tile  > |
//   |   \    /   |
//   +-----\/-----+
//
// Parameters
//   BOX_PIXELS  The room for a box.
//   TOGETHER    The pixels that a work-item makes at once: a power of two, and no more than it has.
//   IN_FLIGHT   The elements of a box that a work-item requests at once.

#include "warp/warp_tiles.cl"

#define LOCAL_BANKS 32
// Finding the box costs as much as several pixels do, so only these work-items do it.
#define SURVEYORS (GROUP_SIZE < 32 ? GROUP_SIZE : 32)

typedef struct {
  int first[3], size[3];
  int pitch;  // The pixels from row to row.
  int fits;
  int isInner;  // The tile is whole, and all its points and taps lie inside the array.
} LocalBox;

// The least or the greatest coordinate of a tile along an axis of the input.
INLINE Coordinate extremeOfTile(const Arguments* args, const Mapping* mapping, const int row, Position first,
                                Position last, const bool greatest) {
  Index corner[3];
  EACH_AXIS(axis) {
    const bool rises = !isWarped(axis) || isRising(mapping->entries[row][axis]);
    corner[axis] = rises == greatest ? OF_AXIS(axis, last) : OF_AXIS(axis, first);
  }
  Coordinate at = mappedAlong(args, mapping, row, position(0, corner[0], corner[1], corner[2], 0, 1));
  at.whole += marginAlong(args, row);
  return at;
}

// With this pitch, a row of outputs moves through the banks at 1 to 1.4 a step at any angle, and so meets none thrice.
INLINE int pitchAvoidingConflicts(const Mapping* mapping, int width) {
  const bool falls = isWarped(1) && isWarped(2) && isRising(mapping->entries[1][2]) != isRising(mapping->entries[2][2]);
  const int step = falls ? -1 : 1;
  return ROUND_UP(width - step, LOCAL_BANKS) + step;
}

INLINE void findLocalBox(const Arguments* args, const Mapping* mapping, Position tile, LocalBox* box) {
  const Position last = lastOfTile(args, tile);
  box->fits = !mapsToHuge(args, mapping, last);
  if (!box->fits) return;
  box->isInner = isInResult(args, movedInTile(tile, WARP_TILE_PIXELS - 1));
  EACH_AXIS(axis) {
    const int length = OF_AXIS(axis, args->source);
    int lowest = OF_AXIS(axis, tile), highest = OF_AXIS(axis, last);
    if (isWarped(axis)) {
      const Coordinate least = extremeOfTile(args, mapping, axis, tile, last, false);
      const Coordinate greatest = extremeOfTile(args, mapping, axis, tile, last, true);
      if (endsOf(axis) == OVERLAP) box->fits &= !isPastEnds(least, length) && !isPastEnds(greatest, length);
      box->isInner &= isWellInside(least, length) && isWellInside(greatest, length);
      lowest = firstTapOf(least);
      highest = firstTapOf(greatest);
      if (endsOf(axis) == CUTOFF) {
        lowest = clamp(lowest, -(ORDER / 2), length - 1 - ORDER / 2);
        highest = clamp(highest, -(ORDER / 2), length - 1 - ORDER / 2);
      }
    }
    box->first[axis] = lowest;
    box->size[axis] = min((uint)highest - (uint)lowest, (uint)BOX_PIXELS) + TAPS_FOR(endsOf(axis));
  }
  const int rows = min(box->size[0] * box->size[1], BOX_PIXELS + 1);
  box->pitch = pitchAvoidingConflicts(mapping, box->size[2]);
  if (box->pitch * rows > BOX_PIXELS) box->pitch = box->size[2] | 1;
  box->fits &= box->pitch * rows <= BOX_PIXELS;
}

// Work-items lie over a layer of the box, or over as many as they fill, and each walks through the layers. Those are
// its planes, or its rows where it has only one plane.
INLINE void copyLocalBox(const Io* io, Position tile, const LocalBox* box, const bool isInner, local Work* copy) {
  const int deep = isWarped(0) ? 0 : 1, inFlight = isInner ? IN_FLIGHT : IN_FLIGHT / 2;
  const uint width = box->size[2] * LANES, lines = deep == 0 ? box->size[1] : 1, area = lines * width;
  const uint across = min(area, (uint)GROUP_SIZE);
  const int layers = box->size[deep], layerStep = GROUP_SIZE / across, firstLayer = (uint)get_local_id(0) / across;
  const int layerPitch = lines * box->pitch * LANES;
  if (firstLayer >= layerStep) return;
#define PLACE_IN_BOX(axis, offset) \
  (isInner ? keptPlace(io, axis, box->first[axis] + (offset)) : placeOfTap(io, axis, box->first[axis] + (offset)))

  ROLLED for (uint n = (uint)get_local_id(0) - firstLayer * across; n < area; n += across) {
    const int line = deep == 0 ? n / width : 0, column = n - line * width, lane = (uint)column % LANES;
    const int outer = deep == 0 ? PLACE_IN_BOX(1, line) : tile.z, x = PLACE_IN_BOX(2, (uint)column / LANES);
    local Work* const own = copy + line * box->pitch * LANES + column;
    ROLLED for (int layer = firstLayer; layer < layers; layer += inFlight * layerStep) {
      Work values[IN_FLIGHT];
      UNROLL for (int k = 0; k < IN_FLIGHT; ++k) {
        if (k >= inFlight) continue;
        const int place = PLACE_IN_BOX(deep, min(layer + k * layerStep, layers - 1));
        const int z = deep == 0 ? place : outer, y = deep == 0 ? outer : place;
        values[k] = isInner ? load(io, atLane(tile, z, y, x, lane)) : loadTap(io, tile, z, y, x, lane);
      }
      UNROLL for (int k = 0; k < IN_FLIGHT; ++k) {
        if (k < inFlight && layer + k * layerStep < layers) own[(layer + k * layerStep) * layerPitch] = values[k];
      }
    }
  }
}

INLINE void interpolateInBox(const LocalBox* box, local const Work* copy, const Support* support, Work* values) {
  SplineWeights weights;
  weighSupport(support, &weights);
  const int firstRow = (support->first[0] - box->first[0]) * box->size[1] + support->first[1] - box->first[1];
  copy += (firstRow * box->pitch + support->first[2] - box->first[2]) * LANES;
  EACH_LANE(lane) {
    values[lane] = 0;
    UNROLL for (int kz = 0; kz < TAPS_FOR(ENDS_Z); ++kz) {
      Work plane = 0;
      UNROLL for (int ky = 0; ky < TAPS_FOR(ENDS_Y); ++ky) {
        local const Work* taps = copy + (kz * box->size[1] + ky) * box->pitch * LANES + lane;
        Work row = weights.along[2][0] * taps[0];
        UNROLL for (int k = 1; k < TAPS_FOR(ENDS_X); ++k) row += weights.along[2][k] * taps[k * LANES];
        plane += weights.along[1][ky] * row;
      }
      values[lane] += weights.along[0][kz] * plane;
    }
  }
}

// `picked` keeps the terms of the axes along which the work-item stays.
INLINE void warpPixelFromBox(const Io* io, Position tile, uint item, int step, local Fixed (*terms)[TILE_TERMS],
                             PixelTerms picked, const LocalBox* box, const bool isInner, local const Work* copy) {
  const Position pixel = pixelOfStep(tile, item, step), inTile = pixelOfStep(position(0, 0, 0, 0, 0, 1), item, step);
  if (!isInner && !isInResult(io->args, pixel)) return;
  EACH_AXIS(axis) {
    const int span = TILE_X * (axis < 2 ? TILE_Y : 1) * (axis < 1 ? TILE_Z : 1);
    if (span > GROUP_SIZE) PICK_TERMS(picked, terms, axis, OF_AXIS(axis, inTile));
  }
  Coordinate coordinates[3];
  coordinatesOfTerms(&picked, coordinates);
  Support support;
  if (isInner) {
    placeInnerSupport(io->args, pixel, coordinates, &support);
  } else {
    placeSupport(io->args, pixel, coordinates, false, &support);
  }
  Work values[LANES];
  EACH_LANE(lane) values[lane] = loadFill(io);
  if (!support.isFill) interpolateInBox(box, copy, &support, values);
  storeLanes(io, pixel, values);
}

INLINE void warpTileFromBox(const Io* io, Position tile, uint item, local Fixed (*terms)[TILE_TERMS],
                            const LocalBox* box, local const Work* copy) {
  const Position own = movedInTile(position(0, 0, 0, 0, 0, 1), item);
  PixelTerms picked;
  EACH_AXIS(axis) { PICK_TERMS(picked, terms, axis, OF_AXIS(axis, own)); }
  const int steps = stepsOfItem(io->args, tile, item), innerSteps = box->isInner ? steps : 0;
  ROLLED for (int step = 0; step < innerSteps; step += TOGETHER) {
    UNROLL for (int k = 0; k < TOGETHER; ++k)
        warpPixelFromBox(io, tile, item, step + k, terms, picked, box, true, copy);
  }
  ROLLED for (int step = innerSteps; step < steps; ++step) {
    warpPixelFromBox(io, tile, item, step, terms, picked, box, false, copy);
  }
}

KERNEL warp_local_gpu(PARAMETERS) {
  local Work copy[BOX_PIXELS * LANES];
  local Fixed terms[WARPED_AXES][TILE_TERMS];
  // Arrays, since clang takes a local scalar that only one work-item writes for an uninitialised one.
  local Position sharedTile[1];
  local LocalBox sharedBox[1];
  BEGIN;
  const int item = get_local_id(0);
  if (item < SURVEYORS) {
    const Position tile = findWarpTile(&args, group);
    Mapping mapping;
    loadMapping(io, tile, &mapping);
    LIST_TERMS(terms, &args, &mapping, tile, item, SURVEYORS);
    LocalBox box = {{0}};
    findLocalBox(&args, &mapping, tile, &box);
    if (item == 0) {
      *sharedTile = tile;
      *sharedBox = box;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const Position tile = *sharedTile;
  const LocalBox box = *sharedBox;
  if (!box.fits) {
    warpTileDirectly(io, tile, itemInPatches());
  } else if (box.isInner) {
    copyLocalBox(io, tile, &box, true, copy);
  } else {
    copyLocalBox(io, tile, &box, false, copy);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (box.fits) warpTileFromBox(io, tile, itemInPatches(), terms, &box, copy);
  // PoCL 3 miscompiles a kernel with barriers whose work-items end on different paths.
  barrier(CLK_LOCAL_MEM_FENCE);
}
