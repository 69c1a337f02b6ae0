"""Stored sentence pairs, and the examples that point into them. Look-up uses this, so it needs no numpy."""

import struct

from nebel.lexicon import Example
from nebel.store.database import Database

POSITION_BITS = 24

# `nebel.evidence.RECORD`, as far as its examples go.
_EXAMPLES_START = 53
_EXAMPLE = struct.Struct("<II4HB")


def examples_of(database: Database, entry: int, limit: int) -> list[Example]:
    """The best sentence pairs that show this entry, best first."""
    slots = (database.value("SELECT record FROM candidates WHERE id = ?", [entry]) or b"")[_EXAMPLES_START:]
    examples: dict[str, Example] = {}
    for document, position, *spans, _ in _EXAMPLE.iter_unpack(slots):
        for source, target, name, origin, copyrighted in database.rows(
            "SELECT source, target, name, origin, copyrighted FROM sentence_pairs, documents"
            " WHERE sentence_pairs.id = ? AND documents.id = ?",
            (document << POSITION_BITS | position, document),
        ):
            places = (spans[0], spans[1]), (spans[2], spans[3])
            examples.setdefault(source, Example(source, target, *places, name, origin, bool(copyrighted)))
    return list(examples.values())[:limit]
