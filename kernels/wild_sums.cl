INLINE Work sumOfWild(const Io* io, Position at) {
  const Dims taps = io->args->taps;
  Work sum = 0;
  for (Index z = 0; z < taps.z; ++z) {
    for (Index y = 0; y < taps.y && sum == sum; ++y) {
      for (Index x = 0; x < taps.x; ++x) {
        const Work value = load(io, position(at.b, at.z + z, at.y + y, at.x + x, at.c, CHANNELS));
        if (isWild(value)) sum += value * weightAt(io, z, y, x);
      }
    }
  }
  return sum;
}

// What the wild values of a padded array add to each output, by the marks of its window.
KERNEL wild_sums(PARAMETERS) {
  BEGIN;
  if (!io->alarm[0]) return;
  for (Index element = itemNumber(group); element < args.elements; element += args.items) {
    const Position at = nthPosition(element, &args.extent);
    const uchar mark = load2(io, at);
    store(io, at, mark == TAME ? 0 : mark == HOLDS_NAN ? NAN : sumOfWild(io, at));
  }
}
