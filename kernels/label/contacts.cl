// Where the runs of a word touch earlier ones. Tiles of words are united first, each by itself, and then their seams.
// A contact is left out where others imply it, so two runs that overlap meet once.
//
//   earlier row   1 1 1 0 1 1 0 0 1
//   this row      0 1 1 1 1 1 0 1 0
//   contacts        ^     ^     ^      the last only with diagonal neighbours
//
// Parameters
//   args.structure  A bit for each of the 3x3x3 neighbours that is connected, in raster order.
//   args.tile       The planes (z), rows (y) and words (x) of a tile, each a power of two. The planes of all batch
//                   entries are counted through.

#include "label/forest.cl"

// Directions are the bits of the structure. The earlier neighbours come before the centre.
#define PLANE_BEFORE 4
#define ROW_BEFORE 10
#define ELEMENT_BEFORE 12
#define CENTRE_DIRECTION 13

typedef struct {
  uint bits;   // those of the word whose neighbour is set too
  Index word;  // in the neighbours' row, at the same x
  int dz, dy, dx;
} Contacts;

INLINE bool connects(const Arguments* args, int direction) { return args->structure >> direction & 1; }
INLINE bool staysInTile(Index index, int step, Index length) { return ((index ^ (index + step)) & -length) == 0; }
INLINE Index planeOfWord(const Arguments* args, const MaskWord* word) { return word->b * args->mask.z + word->z; }

// In each bit of a word, the element `dx` further along the row.
INLINE uint shiftedBits(const Io* io, Index word, Index x, int dx) {
  const uint bits = io->bits[word];
  if (dx < 0) return bits << 1 | (x > 0 ? io->bits[word - 1] >> 31 : 0);
  return dx == 0 ? bits : bits >> 1 | (x + 1 < io->args->rowWords ? io->bits[word + 1] << 31 : 0);
}

INLINE uint impliedContacts(const Io* io, const MaskWord* own, const Contacts* contacts, int direction) {
  const Arguments* const args = io->args;
  const int dx = contacts->dx;
  uint implied;
  if (dx == 0) {
    implied = shiftedBits(io, own->number, own->x, -1) & shiftedBits(io, contacts->word, own->x, -1);
  } else if (connects(args, direction - dx)) {
    implied = shiftedBits(io, own->number, own->x, dx) | io->bits[contacts->word];
  } else {
    implied = contacts->bits << 1;
  }
  if (contacts->dz != 0 && contacts->dy != 0 && connects(args, PLANE_BEFORE) && connects(args, direction + 9)) {
    implied |= io->bits[own->number - args->mask.y * args->rowWords];
  }
  return implied;
}

// Those within the word's tile, or else the others.
INLINE Contacts contactsOf(const Io* io, const MaskWord* own, uint bits, int direction, const bool withinTile) {
  const Arguments* const args = io->args;
  const int dz = direction / 9 - 1, dy = direction / 3 % 3 - 1, dx = direction % 3 - 1;
  Contacts contacts = {0, own->number + (dz * args->mask.y + dy) * args->rowWords, dz, dy, dx};
  if (own->z + dz < 0 || own->y + dy < 0 || own->y + dy >= args->mask.y) return contacts;

  uint inTile = staysInTile(own->x, dx, args->tile.x) ? ~0U : dx < 0 ? ~1U : ~0U >> 1;
  if (!staysInTile(planeOfWord(args, own), dz, args->tile.z) || !staysInTile(own->y, dy, args->tile.y)) inTile = 0;
  contacts.bits = bits & (withinTile ? inTile : ~inTile) & (direction == ELEMENT_BEFORE ? 1U : ~0U);
  if (contacts.bits != 0) contacts.bits &= shiftedBits(io, contacts.word, own->x, dx);
  if (JOINS_X && contacts.bits != 0 && direction != ELEMENT_BEFORE) {
    contacts.bits &= ~impliedContacts(io, own, &contacts, direction);
  }
  return contacts;
}

INLINE Contacts contactsAbove(const Io* io, const MaskWord* own, uint bits, const bool withinTile) {
  return contactsOf(io, own, connects(io->args, ROW_BEFORE) ? bits : 0, ROW_BEFORE, withinTile);
}

// The caller has found those `above`, and may have dealt with some.
#define FOR_EACH_CONTACT(contacts, word, wordBits, withinTile, above)                                                 \
  for (uint left = (wordBits) != 0 ? args.structure & ((1 << CENTRE_DIRECTION) - 1) : 0; left != 0; left &= left - 1) \
    for (Contacts contacts = lowestSetBit(left) == ROW_BEFORE                                                         \
                                 ? above                                                                              \
                                 : contactsOf(io, word, wordBits, lowestSetBit(left), withinTile);                    \
         contacts.bits != 0; contacts.bits &= contacts.bits - 1)

// The runs that meet at the first contact, where the word has the number `own` and `contacts->word` has `other`.
INLINE uint2 touchingRuns(const Io* io, const Contacts* contacts, uint bits, Index own, Index other) {
  const int bit = lowestSetBit(contacts->bits), neighbour = bit + contacts->dx, step = neighbour >> 5;
  return (uint2)(runNumber(own, rankOfBit(bits, bit)),
                 runNumber(other + step, rankOfBit(io->bits[contacts->word + step], neighbour & 31)));
}
