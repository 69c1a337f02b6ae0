"""Whether a store is sound: its file, and every count against the evidence that it was summed from.

Tables are compared by checksums that ignore order, so memory does not grow with the store.
"""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from nebel.evidence import Count, Records
from nebel.identity import digest
from nebel.learn.ledger import Release, contending, totals_of
from nebel.store.database import Database
from nebel.store.documents import Documents, StoredDocument
from nebel.store.inspection import Inspection
from nebel.store.journal import Journal

MOST_FAULTS = 50  # reported

_TERM_COLUMNS = ["sentence pairs"]
_CANDIDATE_COLUMNS = [count.name.lower().replace("_", " ") for count in Count]
_CONTENDER_COLUMNS = ["rows", "weight"]


@dataclass(frozen=True)
class Checkup:
    faults: list[str]  # none if the store is sound
    documents: int = 0
    sentence_pairs: int = 0
    candidates: int = 0


def check_store(database: Database) -> Checkup:
    """Check one moment of the store. Learning may go on meanwhile."""
    inspection = Inspection(database)
    Journal(database).waiting()  # raises if its file cannot be read
    with database.snapshot():
        if damage := inspection.damage():
            return Checkup([f"the file is damaged: {finding}" for finding in damage])
        return Checkup(
            list(islice(_Recount(database).faults(), MOST_FAULTS)),
            inspection.count("documents"),
            database.fact("sentence_pairs", 0),
            database.fact("candidates", 0),
        )


class _Sums:
    """For each column of a table, the sum of its values, and their sum weighted by their rows' ids.

    Ids are hashes, so an amount that moves between rows changes the second. They are made odd,
    so that no change to a single value can vanish modulo 2**64.
    """

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = columns
        self._plain, self._weighted = np.zeros((2, len(columns)), np.int64)

    def add(self, ids: Records, values: Records | int = 1) -> None:
        rows = np.broadcast_to(values, (len(ids), len(self._columns))).astype(np.int64)
        self._plain += rows.sum(axis=0)
        self._weighted += (2 * ids + 1) @ rows

    def differences(self, table: str, due: "_Sums", ground: str) -> Iterator[str]:
        for n, column in enumerate(self._columns):
            if self._plain[n] != due._plain[n]:
                yield _unequal(f"{table} ({column})", self._plain[n], due._plain[n], ground)
            elif self._weighted[n] != due._weighted[n]:
                yield f"{table} ({column}): the total agrees with {ground}, but single rows do not"


def _unequal(what: str, stored: int, due: int, ground: str) -> str:
    return f"{what}: {stored:,} stored, {due:,} by {ground}"


class _Recount:
    """Sums the documents' evidence afresh, and then holds each table against it."""

    def __init__(self, database: Database) -> None:
        self._database, self._documents, self._stored = database, Documents(database), Inspection(database)
        self._terms, self._candidates = _Sums(_TERM_COLUMNS), _Sums(_CANDIDATE_COLUMNS)
        self._known_pairs = _Sums(["rows"])
        self._pairs = Counter[str]()

    def faults(self) -> Iterator[str]:
        for table, parent, count in self._stored.orphans():
            yield f"{table}: {count:,} rows refer to missing {parent}"
        for work in self._stored.works():
            yield from self._add_work(self._documents.of_works([work]))
        yield from self._compare_terms()
        yield from self._compare_candidates()
        yield from self._compare_known_pairs()
        yield from self._compare_totals()
        if count := self._stored.verdicts_unlike_history():
            yield f"verdicts: {count:,} entries lack the verdict that their history records"

    def _add_work(self, releases: list[StoredDocument]) -> Iterator[str]:
        sound: list[Release] = []
        for document in releases:
            pairs = self._stored.sentence_pairs_of(document.id)
            self._pairs["held"] += pairs
            if pairs != document.sentence_pairs:
                yield _unequal(
                    f"sentence pairs of {document.name}", pairs, document.sentence_pairs, "its record"
                )
            if (content := self._documents.content(document.id)) is None:
                yield f"{document.name}: its evidence is missing"
                continue
            if digest(content) != document.file_digest:
                yield f"{document.name}: its stored text is damaged"
            try:
                self._documents.links(document.id)
                self._known_pairs.add(np.array(self._documents.own_pairs(document.id), np.int64))
                sound.append((document, self._documents.evidence(document.id)))
            except (zlib.error, ValueError, MemoryError):  # the last for a damaged count of rows
                yield f"{document.name}: its evidence is damaged"
        totals = totals_of(sound)
        self._terms.add(totals.terms["id"], totals.terms["counts"])
        self._candidates.add(totals.candidates["id"], totals.candidates["counts"])
        self._pairs["counted"] += totals.sentence_pairs

    def _compare_terms(self) -> Iterator[str]:
        stored = _Sums(_TERM_COLUMNS)
        for ids, counts in self._stored.terms():
            stored.add(ids, counts[:, None])
        return stored.differences("terms", self._terms, "the evidence")

    def _compare_candidates(self) -> Iterator[str]:
        stored, unseen = _Sums(_CANDIDATE_COLUMNS), 0
        contenders, due = _Sums(_CONTENDER_COLUMNS), _Sums(_CONTENDER_COLUMNS)
        for ids, records in self._stored.candidates():
            sightings, weights = records["counts"][:, [Count.SIGHTINGS, Count.WEIGHT]].T
            stored.add(ids, records["counts"])
            unseen += int(np.sum(sightings <= 0))
            contends = contending(records)
            due.add(ids[contends], _rows_and_weights(weights[contends]))
        for ids, weights in self._stored.contenders():
            contenders.add(ids, _rows_and_weights(weights))
        yield from stored.differences("candidates", self._candidates, "the evidence")
        if unseen:
            yield f"candidates: {unseen:,} have no sighting"
        yield from contenders.differences("contenders", due, "the candidates")

    def _compare_known_pairs(self) -> Iterator[str]:
        stored = _Sums(["rows"])
        for digests in self._stored.known_pairs():
            stored.add(digests)
        return stored.differences("known pairs", self._known_pairs, "the evidence")

    def _compare_totals(self) -> Iterator[str]:
        fact, count = self._database.fact, self._stored.count
        totals = [
            ("sentence pairs", fact("sentence_pairs", 0), self._pairs["counted"]),
            ("rows of sentence pairs", count("sentence_pairs"), self._pairs["held"]),
            ("candidates", fact("candidates", 0), count("candidates")),
            *self._stored.tallies(),
        ]
        for name, stored, due in totals:
            if stored != due:
                yield _unequal(f"total ({name})", stored, due, "a recount")


def _rows_and_weights(weights: Records) -> Records:
    return np.column_stack([np.ones_like(weights), weights])
