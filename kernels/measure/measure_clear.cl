// Begins a table of totals. It takes them as one line, however many each label has.
//
// Parameters
//   args.totals, args.run  How many the table has, and a work-item.
//   io->table              What it fills.
//   load                   The value that all get.

KERNEL measure_clear(PARAMETERS) {
  BEGIN;
  const Index first = group * GROUP_SIZE * args.run, end = min(first + GROUP_SIZE * args.run, args.totals);
  for (Index k = first + get_local_id(0); k < end; k += GROUP_SIZE) io->table[k] = load(io, position(0, 0, 0, 0, 0, 1));
}
