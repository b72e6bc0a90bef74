// A real transform in two steps works on half of its values. It is a table, here of 12 in 3 rows of 4, whose rows are
// the lines of the step on the real side, and whose columns are those of the other. Columns past the middle mirror the
// rest, and are left out. Between the steps a value lies where its bin does in a half spectrum, so that a column is
// transformed in place.
//
//   bins   0  1  2  3      places   0  1  2  .     The first column and a middle one are their own mirrors. Their
//          4  5  6  7               4  5  6  .     later values have further places, past the spectrum.
//          8  9 10 11               7  3  8  .

INLINE bool isOwnMirror(Index column, Index columns) { return column == 0 || 2 * column == columns; }

INLINE Index foldedPlace(Index row, Index rows, Index column, Index columns) {
  const Index length = rows * columns, bin = row * columns + column;
  if (2 * bin <= length) return bin;
  return isOwnMirror(column, columns) ? length / 2 + (column == 0 ? rows - row : row) : length - bin;
}
