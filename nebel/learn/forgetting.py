"""Take documents back, a bounded portion at a time. The store is whole after each."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np

from nebel.evidence import find
from nebel.learn.ledger import Revision
from nebel.store.copies import Copies, Copy
from nebel.store.database import Database
from nebel.store.documents import Documents, StoredDocument

_PORTION_PAIRS = 100_000


def take_back(database: Database, unwanted: list[StoredDocument]) -> list[Copy]:
    """A document that has a copy stays, under the copy's name. Returns those copies.

    One that passed over pairs because these documents had brought them becomes due for re-reading.
    """
    documents, copies = Documents(database), Copies(database)
    keepers = {copy.text_digest: copy for copy in copies.of_texts([one.text_digest for one in unwanted])}
    leaving = {stored.id: stored for stored in unwanted if stored.text_digest not in keepers}
    heirs = _heirs(documents, leaving)
    with database.transaction():
        for heir in heirs:
            documents.schedule_reread(heir.id, 0)
        for copy in keepers.values():
            copies.hand_over(copy)
    # The newest go first, since the older ones hold the dates, which would have to be searched for.
    for portion in _portions(sorted(leaving.values(), key=lambda stored: -stored.id)):
        ids, works = [stored.id for stored in portion], {stored.work for stored in portion}
        releases = [(stored, documents.evidence(stored.id)) for stored in documents.of_works(works)]
        revision = Revision(database, releases, set(ids))
        revision.retrace(portion)
        with database.bulk_transaction():
            documents.revise_known_pairs([], [documents.remove(document) for document in ids])
            documents.drop_unused_marks()
            revision.apply()
    return list(keepers.values())


def _heirs(documents: Documents, leaving: dict[int, StoredDocument]) -> list[StoredDocument]:
    freed = np.fromiter((pair for document in leaving for pair in documents.own_pairs(document)), np.int64)
    if not len(freed):
        return []
    freed.sort()
    return [
        stored
        for stored in documents.with_repeated_pairs()
        if stored.id not in leaving and (find(freed, documents.repeated_pairs(stored.id)) >= 0).any()
    ]


def _portions(leaving: list[StoredDocument]) -> Iterator[list[StoredDocument]]:
    sizes = np.cumsum([stored.sentence_pairs for stored in leaving]) // _PORTION_PAIRS
    for _, portion in groupby(zip(sizes.tolist(), leaving, strict=True), key=itemgetter(0)):
        yield [stored for _, stored in portion]
