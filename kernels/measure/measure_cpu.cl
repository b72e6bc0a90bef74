// A group is one work-item, which takes its elements in runs of one label, or one by one where those are short. It
// keeps the totals of recent labels in a direct-mapped cache, and adds them to the table when another label needs their
// slot.
//
// Parameters
//   SLOTS               The labels in the cache, a power of two.
//   args.groupElements  The elements of a group.

#include "common/bit_masks.cl"
#include "common/loop_hints.cl"
#include "measure/accumulating.cl"

#define SURVEYED_LABELS 1024
// The end of a run costs a mispredicted branch, which is as much as so many elements.
#define SHORT_RUN 3

typedef struct {
  Totals totals;
  LabelFacts facts;
} CachedLabel;

INLINE Position movedAlongRow(Position at, Index x) { return position(at.b, at.z, at.y, x, 0, 1); }

// A piece of a row, with a bit for each element that is measured, and for each that ends a run.
typedef struct {
  LABEL labels[SURVEYED_LABELS];
  uint measured[SURVEYED_LABELS / 32], ends[SURVEYED_LABELS / 32];
} LabelSurvey;

INLINE void surveyLabels(const Io* io, Position first, int count, LabelSurvey* survey) {
  ulong measured[SURVEYED_LABELS / 8], ends[SURVEYED_LABELS / 8];
  const int padded = ROUND_UP(count, 32);
  for (int k = padded / 8 - 4; k < padded / 8; ++k) measured[k] = 0, ends[k] = 0x0101010101010101;
  VECTORISED for (int j = 0; j < count; ++j) {
    survey->labels[j] = labelAt(io, movedAlongRow(first, first.x + j));
    ((uchar*)measured)[j] = isMeasured(io->args, survey->labels[j]);
  }
  VECTORISED for (int j = 0; j < count - 1; ++j) {
    ((uchar*)ends)[j] = survey->labels[j] != labelAt(io, movedAlongRow(first, first.x + j + 1));
  }
  VECTORISED for (int k = 0; k < padded / 8; ++k) {
    ((uchar*)survey->measured)[k] = bitsOfFlags(measured[k]);
    ((uchar*)survey->ends)[k] = bitsOfFlags(ends[k]);
  }
}

INLINE void measureRun(const Io* io, CachedLabel* cached, Position first, Index end) {
  const LabelFacts facts = cached->facts;
  Totals totals = cached->totals;
  addPlaces(io->args, &totals, first, end - first.x);
  for (Index x = first.x; x < end; ++x) {
    const Position at = movedAlongRow(first, x);
    addValue(io->args, &totals, &facts, at, load1(io, at));
  }
  cached->totals = totals;
}

typedef struct {
  CachedLabel labels[SLOTS];
  Index rows[SLOTS];
} LabelCache;

INLINE CachedLabel* fetchLabel(const Io* io, LabelCache* cache, Index b, Index label) {
  const Index row = b * io->args->rows + label, slot = row & (SLOTS - 1);
  if (cache->rows[slot] != row) {
    if (cache->rows[slot] >= 0) addToTable(io, cache->rows[slot], &cache->labels[slot].totals);
    cache->rows[slot] = row;
    PREFETCH(io->totals + row * WORDS);
    cache->labels[slot].facts = factsOfLabel(io, b, label);
    clearTotals(&cache->labels[slot].totals);
  }
  return cache->labels + slot;
}

INLINE void measureRuns(const Io* io, LabelCache* cache, const LabelSurvey* survey, Position at, int count) {
  for (int word = 0; 32 * word < count; ++word) {
    for (uint left = survey->measured[word]; left != 0;) {
      const int first = lowestSetBit(left), last = first + lowestSetBit((survey->ends[word] | 1U << 31) >> first);
      left &= ~1U << last;
      const Index x = at.x + 32 * word;
      measureRun(io, fetchLabel(io, cache, at.b, survey->labels[32 * word + first]), movedAlongRow(at, x + first),
                 x + last + 1);
    }
  }
}

INLINE void measureElements(const Io* io, LabelCache* cache, const LabelSurvey* survey, Position first, int count) {
  for (int word = 0; 32 * word < count; ++word) {
    for (uint left = survey->measured[word]; left != 0; left &= left - 1) {
      const int j = 32 * word + lowestSetBit(left);
      const Position at = movedAlongRow(first, first.x + j);
      CachedLabel* const cached = fetchLabel(io, cache, at.b, survey->labels[j]);
      addPlaces(io->args, &cached->totals, at, 1);
      addValue(io->args, &cached->totals, &cached->facts, at, load1(io, at));
    }
  }
}

INLINE bool hasShortRuns(const LabelSurvey* survey, int count) {
  int elements = 0, runs = 0;
  for (int word = 0; 32 * word < count; ++word) {
    elements += popcount(survey->measured[word]);
    runs += popcount(survey->measured[word] & survey->ends[word]);
  }
  return elements < SHORT_RUN * runs;
}

CPU_KERNEL(measure_cpu) {
  OPEN;
  LabelCache cache;
  LabelSurvey survey;
  for (int slot = 0; slot < SLOTS; ++slot) cache.rows[slot] = -1;

  for (Index done = 0; done < args.groupElements;) {
    const Position at = nthPosition(group * args.groupElements + done, &args.extent);
    if (at.b >= args.extent.b) break;
    const int count = min(min(args.extent.x - at.x, args.groupElements - done), (Index)SURVEYED_LABELS);
    done += count;
    surveyLabels(io, at, count, &survey);
    if (hasShortRuns(&survey, count)) {
      measureElements(io, &cache, &survey, at, count);
    } else {
      measureRuns(io, &cache, &survey, at, count);
    }
  }
  for (int slot = 0; slot < SLOTS; ++slot) {
    if (cache.rows[slot] >= 0) addToTable(io, cache.rows[slot], &cache.labels[slot].totals);
  }
}
