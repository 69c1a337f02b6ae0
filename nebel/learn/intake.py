"""Decide what is new in each document, and gather the new text into batches of bounded size."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from nebel.documents import Document, Reading, SentencePair
from nebel.identity import digest
from nebel.learn.digests import Digests, is_one_work
from nebel.store.documents import Documents, StoredDocument

# These bound the memory that learning takes.
_BATCH_CHARACTERS = 7_000_000
_BATCH_AREA = 600_000_000  # the products of paired sentences' lengths, which the aligner's cells follow
_BATCH_PAIRS, _BATCH_DOCUMENTS = 50_000, 5000

_SAME_WORK_SHARE = 0.34
_OF_A_WORK = 1  # flipped in a pair's digest, so that the store knows in which form it has the pair
_LONG_PAIR = 70  # characters
_MOST_BY_CHANCE = 10  # long pairs


@dataclass
class Arrival:
    """A document that has been read, with the pairs that count as evidence."""

    stored: StoredDocument
    content: bytes
    pairs: list[SentencePair]
    one_work: bool
    replaces: bool = False  # it is being read again
    own_pairs: list[int] = field(default_factory=list)
    repeated_pairs: list[int] = field(default_factory=list)


class _Novelties(NamedTuple):
    """What a batch adds to the digests by which the store knows text."""

    texts: set[int]
    pairs: set[int]
    marks: defaultdict[int, set[int]]  # the new works that have each


class Batch:
    """Documents that are aligned and committed together."""

    def __init__(self, documents: Documents, after: "Batch | None" = None) -> None:
        """`after` is a batch that is committed before this one, but not before this one is full."""
        self._documents = documents
        self.arrivals: list[Arrival] = []
        self.own = _Novelties(set(), set(), defaultdict(set))
        self._uncommitted: list[_Novelties] = [after.own, self.own] if after else [self.own]
        self._next_id: int = after._next_id if after else documents.next_id()
        self._size = self._characters = self._area = 0

    @property
    def is_full(self) -> bool:
        return (
            self._characters > _BATCH_CHARACTERS
            or self._area > _BATCH_AREA
            or self._size > _BATCH_PAIRS
            or len(self.arrivals) >= _BATCH_DOCUMENTS
        )

    def add_new(
        self, document: Document, content: bytes, file_digest: int, reading: Reading, digests: Digests
    ) -> int:
        """Returns how many pairs the document adds."""
        if any(digests.text in new.texts for new in self._uncommitted):
            return 0
        if self._documents.has_text(digests.text):
            return 0
        self.own.texts.add(digests.text)
        one_work = is_one_work(document.content)
        stored = StoredDocument(
            id=self._next_id,
            name=document.name,
            origin=document.origin,
            variety=document.variety,
            copyrighted=document.copyrighted,
            work=self._work_of(document.work, digests) if one_work else digests.text,
            file_digest=file_digest,
            text_digest=digests.text,
            sentence_pairs=0,
            learnt_at=int(time.time()),
            reread_from=0,
        )
        self._next_id += 1
        return self._add(Arrival(stored, content, reading.pairs, one_work), digests.pairs)

    def add_again(
        self, stored: StoredDocument, content: bytes, one_work: bool, reading: Reading, digests: Digests
    ) -> None:
        self._add(Arrival(replace(stored), content, reading.pairs, one_work, replaces=True), digests.pairs)

    def _add(self, arrival: Arrival, digests: list[int]) -> int:
        # A chorus or catchphrase counts once in its work, and a pair of bitext once in the whole store.
        distinct: dict[int, SentencePair] = {}
        for key, pair in zip(digests, arrival.pairs, strict=True):
            distinct.setdefault(key, pair)
        own_mark, other_mark = (_OF_A_WORK, 0) if arrival.one_work else (0, _OF_A_WORK)
        taken = self._held([key ^ own_mark for key in distinct], arrival)
        repeated = set() if arrival.one_work else taken
        if self._has_come_in_the_other_form(distinct, other_mark, arrival):
            repeated = repeated | self._held([key ^ other_mark for key in distinct], arrival)
        distinct = {
            key: pair
            for key, pair in distinct.items()
            if key not in repeated and key ^ _OF_A_WORK not in repeated
        }
        arrival.own_pairs = [key ^ own_mark for key in distinct if key ^ own_mark not in taken]
        arrival.repeated_pairs = sorted(repeated)
        self.own.pairs.update(arrival.own_pairs)
        arrival.pairs = list(distinct.values())
        arrival.stored.sentence_pairs = len(distinct)
        self._size += len(distinct)
        self._characters += sum(len(source) + len(target) for source, target, _ in arrival.pairs)
        self._area += sum(len(source) * len(target) for source, target, _ in arrival.pairs)
        self.arrivals.append(arrival)
        return len(distinct)

    def _held(self, digests: list[int], arrival: Arrival) -> set[int]:
        """Those that another document has brought."""
        held = self._documents.known_pairs(digests)
        if arrival.replaces:
            held.difference_update(self._documents.own_pairs(arrival.stored.id))
        return held.union(*(new.pairs.intersection(digests) for new in self._uncommitted))

    def _has_come_in_the_other_form(
        self, pairs: dict[int, SentencePair], mark: int, arrival: Arrival
    ) -> bool:
        """Whether a film is stored as bitext, or some of a corpus as films. Short pairs recur by chance."""
        long = [
            key ^ mark for key, pair in pairs.items() if len(pair.source) + len(pair.target) >= _LONG_PAIR
        ]
        return len(self._held(long, arrival)) > min(_MOST_BY_CHANCE, _SAME_WORK_SHARE * len(long))

    def _work_of(self, catalogue_id: str | None, digests: Digests) -> int:
        """The work that a catalogue names, or that shares many sentences; otherwise a new one."""
        named = [digest(f"work {catalogue_id}".encode())] if catalogue_id else []
        for marks in (named, digests.marks):
            hits = Counter(work for _, work in self._documents.works_marked(marks))
            hits.update(
                work for new in self._uncommitted for mark in marks for work in new.marks.get(mark, ())
            )
            if hits and max(hits.values()) >= _SAME_WORK_SHARE * len(marks):
                work, new_marks = max(hits, key=lambda work: (hits[work], work)), named
                break
        else:
            work, new_marks = digests.text, named + digests.marks
        for mark in new_marks:
            self.own.marks[mark].add(work)
        return work
