// Unites the runs that touch across the borders of tiles.

#include "label/contacts.cl"
#include "label/union_find.cl"

INLINE bool isBesideSeam(Index index, Index tile, Index length) {
  return (index > 0 && !staysInTile(index, -1, tile)) || (index + 1 < length && !staysInTile(index, 1, tile));
}

KERNEL label_seams(PARAMETERS) {
  BEGIN;
  FOR_OWN_WORDS(word, itemNumber(group)) {
    if (!isBesideSeam(word.x, args.tile.x, args.rowWords) && !isBesideSeam(word.y, args.tile.y, args.mask.y) &&
        (word.z == 0 || staysInTile(planeOfWord(&args, &word), -1, args.tile.z))) {
      continue;
    }
    const uint bits = io->bits[word.number];
    const Contacts above = contactsAbove(io, &word, bits, false);
    FOR_EACH_CONTACT(contacts, &word, bits, false, above) {
      uniteRuns(io, touchingRuns(io, &contacts, bits, word.number, contacts.word));
    }
  }
}
