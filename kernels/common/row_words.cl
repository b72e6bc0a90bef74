// Reads a row of 8-bit or 16-bit integers as 32-bit words, wherever it begins. Where `load` does nothing but read a
// packed row, the words are the aligned ones of memory, so the first may begin some elements early. Otherwise they
// are put together from single loads. For a kernel that includes this file, the host writes LOADS_PLAINLY, and
// if that holds LOADED_ARRAY and offsetOfLoad.
//
//   elements         a b c d e f g h      `at` is that of a
//   words      | 0       | 1       |      with a lead of 2
//
// Parameters
//   ELEMENT_BYTES  1 or 2.

#define WORD_ELEMENTS (4 / ELEMENT_BYTES)

// Element j of a word, in its place.
INLINE uint inWord(int element, int j) {
  return ((uint)element & (ELEMENT_BYTES == 1 ? 0xFF : 0xFFFF)) << 8 * ELEMENT_BYTES * j;
}

// A kernel works out wordRowOf(io, at) once, and passes it as `row`. Word 0 begins wordLead(row) elements before `at`.
// A word must lie inside its row, but `at` need not. Of a word that was found, further ones cost no address.
#if LOADS_PLAINLY
#define ARRAY_LEAD ((uint)(size_t)LOADED_ARRAY % 4)

INLINE Index wordRowOf(const Io* io, Position at) { return offsetOfLoad(io, at) + (int)(ARRAY_LEAD / ELEMENT_BYTES); }
INLINE int wordLead(Index row) { return row & (WORD_ELEMENTS - 1); }

typedef global const uint* FoundWord;

INLINE FoundWord findWord(const Io* io, Position at, Index row, int word) {
  return (global const uint*)(LOADED_ARRAY - ARRAY_LEAD) + ((row >> WORD_ELEMENTS / 2) + word);
}

INLINE uint loadWord(const Io* io, FoundWord found, int further) { return found[further]; }
#else
INLINE Index wordRowOf(const Io* io, Position at) { return at.y; }
INLINE int wordLead(Index row) { return 0; }

typedef Position FoundWord;

INLINE FoundWord findWord(const Io* io, Position at, Index row, int word) {
  return positionInRow(at.b, at.z, row, at.i + word * WORD_ELEMENTS, CHANNELS);
}

INLINE uint loadWord(const Io* io, FoundWord at, int further) {
  uint packed = 0;
  UNROLL for (int j = 0; j < WORD_ELEMENTS; ++j) {
    packed |= inWord(load(io, positionInRow(at.b, at.z, at.y, at.i + further * WORD_ELEMENTS + j, CHANNELS)), j);
  }
  return packed;
}
#endif
