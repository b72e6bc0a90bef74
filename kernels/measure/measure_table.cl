// A work-item makes a row of the table from the totals of its label. Except on a CPU, the rows pass through local
// memory, so that neighbouring work-items store neighbours.
//
// Parameters
//   COLUMNS        The COLUMN_ number of each, plus its axis.
//   IS_WHOLE       All are integers, and so is the result.
//   load, load1    The POSITIONS and DEVIATIONS.

#include "measure/totals.cl"

#define COLUMN_LABEL 0
#define COLUMN_COUNT 4
#define COLUMN_BOX_START 8
#define COLUMN_BOX_STOP 12
#define COLUMN_CENTROID 16
#define COLUMN_SUM 20
#define COLUMN_MEAN 24
#define COLUMN_VARIANCE 28
#define COLUMN_MINIMUM 32
#define COLUMN_MAXIMUM 36
#define COLUMN_MINIMUM_POSITION 40
#define COLUMN_MAXIMUM_POSITION 44
#define COLUMN_WEIGHTED_CENTROID 48

INLINE bool hasNoRange(const Io* io, LabelRow row) {
  return (extremeOfRow(io, row, RANGE_AT) & extremeOfRow(io, row, RANGE_AT + 1)) == NO_MINIMUM;
}

// What NaN and infinities make of a sum. It is 0 if there are none.
INLINE Work nonFiniteSum(const Io* io, LabelRow row) {
  if (!IS_FLOAT || hasNoRange(io, row)) return 0;
  const Work least = extremeValue(io, row, 0), greatest = extremeValue(io, row, 1);
  return (isfinite(least) ? 0 : least) + (isfinite(greatest) ? 0 : greatest);
}

// It is divided before it is scaled back, so that a mean is finite where its sum is not.
INLINE Work sumOver(const Io* io, LabelRow row, Work divisor) {
  if (!IS_FLOAT) return (Work)sumOfRow(io, row, SUM_AT) / divisor;
  const Work scale = valueScale(io, row), unit = 1 / scale, nonFinite = nonFiniteSum(io, row);
  return nonFinite != 0 ? nonFinite : scaledSum(io, row, scale) / divisor * unit * unit;
}

INLINE Work varianceOfRow(const Io* io, LabelRow row, Work count) {
  if (count == 0 || nonFiniteSum(io, row) != 0) return NAN;
  const Centring centring = centringOf(io, row);
  JOIN_DIGITS(distances, load1, row, 0, 2 * DIGITS)
  JOIN_DIGITS(squares, load1, row, DIGITS, 2 * DIGITS)
  const Work offset = distances / count, unit = 1 / centring.scale;
  const Work scaled = fmax(squares / count - offset * offset, (Work)0) / centring.factor / centring.factor;
  return scaled * unit * unit * unit * unit;
}

INLINE Work weightedCentroid(const Io* io, LabelRow row, int axis) {
  JOIN_DIGITS(moment, load3, row, MOMENTS_AT + axis * DIGITS, SUM_WORDS)
  return nonFiniteSum(io, row) != 0 ? NAN : moment / scaledSum(io, row, valueScale(io, row)) / io->args->placeScale;
}

INLINE long extremePosition(const Io* io, LabelRow row, int side, int axis) {
  const uint number = load(io, totalAt(row, side, 2)), width = io->args->whole.x, height = io->args->whole.y;
  if (number == NO_MINIMUM) return -1;
  return RANK - axis == 3 ? number / width / height : RANK - axis == 2 ? number / width % height : number % width;
}

INLINE Result extremeColumn(const Io* io, LabelRow row, int side) {
#if IS_WHOLE
  return hasNoRange(io, row) ? 0 : extremeValue(io, row, side);
#else
  return hasNoRange(io, row) ? NAN : (Work)extremeValue(io, row, side);
#endif
}

INLINE Result columnOfRow(const Io* io, LabelRow row, const int column) {
  const int axis = column % 4;
  switch (column - axis) {
    case COLUMN_LABEL:
      return row.label;
    case COLUMN_COUNT:
      return sumOfRow(io, row, 0);
    case COLUMN_BOX_START:
      return extremeOfRow(io, row, BOX_AT + axis) == NO_MINIMUM ? 0 : extremeOfRow(io, row, BOX_AT + axis);
    case COLUMN_BOX_STOP:
      return ~extremeOfRow(io, row, BOX_AT + RANK + axis);
    case COLUMN_CENTROID:
      return (Work)sumOfRow(io, row, PLACES_AT + axis) / sumOfRow(io, row, 0);
    case COLUMN_SUM:
      return IS_FLOAT ? (Result)sumOver(io, row, 1) : (Result)sumOfRow(io, row, SUM_AT);
    case COLUMN_MEAN:
      return sumOver(io, row, sumOfRow(io, row, 0));
    case COLUMN_VARIANCE:
      return varianceOfRow(io, row, sumOfRow(io, row, 0));
    case COLUMN_MINIMUM:
    case COLUMN_MAXIMUM:
      return extremeColumn(io, row, column == COLUMN_MAXIMUM);
    case COLUMN_MINIMUM_POSITION:
    case COLUMN_MAXIMUM_POSITION:
      return extremePosition(io, row, column >= COLUMN_MAXIMUM_POSITION, axis);
    default:
      return weightedCentroid(io, row, axis);
  }
}

INLINE LabelRow nthLabelRow(const Arguments* args, Index number) {
  const Index label = takeDigit(&number, args->extent.x);
  const LabelRow row = {number, label};
  return row;
}

KERNEL measure_table(PARAMETERS) {
  BEGIN;
  const int columns[CHANNELS] = {COLUMNS};
#if ON_CPU
  const LabelRow row = nthLabelRow(&args, itemNumber(group));
  if (row.b >= args.extent.b) return;
  UNROLL for (int c = 0; c < CHANNELS; ++c) store(io, totalAt(row, c, CHANNELS), columnOfRow(io, row, columns[c]));
#else
  local Result cells[GROUP_SIZE * CHANNELS];
  const int item = get_local_id(0);
  const LabelRow own = nthLabelRow(&args, min(itemNumber(group), args.extent.b * args.extent.x - 1));
  UNROLL for (int c = 0; c < CHANNELS; ++c) cells[item * CHANNELS + c] = columnOfRow(io, own, columns[c]);
  barrier(CLK_LOCAL_MEM_FENCE);

  const LabelRow first = nthLabelRow(&args, group * GROUP_SIZE);
  for (int cell = item; cell < GROUP_SIZE * CHANNELS; cell += GROUP_SIZE) {
    LabelRow row = {first.b, first.label + cell / CHANNELS};
    if (row.label >= args.extent.x) row = nthLabelRow(&args, group * GROUP_SIZE + cell / CHANNELS);
    if (row.b < args.extent.b) store(io, totalAt(row, cell % CHANNELS, CHANNELS), cells[cell]);
  }
#endif
}
