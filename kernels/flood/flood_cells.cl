// Gives each work-item some cells of one row of the grid, halo included.
//
// Parameters
//   args.run       The cells of a work-item.
//   args.channels  Those of the arrays.

#include "flood/flood_grid.cl"

// `at` is the element of the arrays, which the halo lacks.
typedef struct {
  Index number, end;
  Position at;
} FloodCell;

INLINE Index itemsOfRow(const Arguments* args) { return (gridWidth(args) + args->run - 1) / args->run; }
// Except on a CPU, neighbouring work-items take neighbouring cells.
INLINE Index ownCellStep(const Arguments* args) { return ON_CPU ? 1 : itemsOfRow(args); }

INLINE FloodCell firstOwnCell(const Arguments* args, Index item) {
  const Index x = takeDigit(&item, itemsOfRow(args)) * (ON_CPU ? args->run : 1);
  const Index row = item * gridWidth(args);
  const Index y = takeDigit(&item, gridHeight(args)), z = takeDigit(&item, gridDepth(args));
  const Index end = item < args->inner.b ? row + min(x + args->run * ownCellStep(args), gridWidth(args)) : 0;
  const Index c = takeDigit(&item, args->channels);
  const FloodCell cell = {row + x, end,
                          position(item, z - args->halo.z, y - args->halo.y, x - args->halo.x, c, args->channels)};
  return cell;
}

INLINE void toNextOwnCell(const Arguments* args, FloodCell* cell) {
  const Index step = ownCellStep(args);
  cell->number += step;
  cell->at.x += step;
  cell->at.i += step * args->channels;
}

#define FOR_OWN_CELLS(cell) \
  for (FloodCell cell = firstOwnCell(&args, itemNumber(group)); cell.number < cell.end; toNextOwnCell(&args, &cell))

INLINE bool isInnerCell(const Arguments* args, const FloodCell* cell) {
  const Position at = cell->at;
  return at.z >= 0 && at.z < args->inner.z && at.y >= 0 && at.y < args->inner.y && at.x >= 0 && at.x < args->inner.x;
}
