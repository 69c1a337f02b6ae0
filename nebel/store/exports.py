"""Reading the whole lexicon, or all the sentence pairs, as they stood at one moment."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from nebel.identity import SOURCE, TARGET, pair_id, term_id
from nebel.lexicon import Kind
from nebel.selection import Selection
from nebel.store.database import Database
from nebel.store.sentences import POSITION_BITS

_SURE_FIRST = "confidence DESC, sightings DESC, 2, 3"
_BY_HEADWORD = "2 COLLATE NOCASE, believed DESC, sightings DESC, confidence DESC, 3"
_ACCEPTED_AT = "(SELECT max(at) FROM history WHERE entry = lexicon.id AND event = 'accepted')"
_ENTRY_COLUMNS = (
    "id, source_id, target_id, source, target, kind, source_tag, confidence, believed, verdict,"
    " sightings, works, first_seen, promoted_at, varieties"
)


class Pair(NamedTuple):
    """An entry, turned to the direction that was asked for."""

    id: int
    source: str
    target: str
    confidence: float
    kind: Kind
    status: str  # accepted, belief, candidate or seed
    sightings: int
    works: int
    first_seen: int | None
    varieties: int  # bits, which `Snapshot.varieties` names
    tag: int | None  # the part of speech in the workspace's first language


class Provenance(NamedTuple):
    id: int
    name: str
    origin: str
    variety: str | None
    copyrighted: bool
    sentence_pairs: int
    learnt_at: int


def start_of(selection: Selection) -> float:
    """Local midnight of the selection's first day, in seconds since 1970."""
    return time.mktime(selection.since.timetuple()) if selection.since else 0


@contextmanager
def snapshot(database: Database) -> Iterator["Snapshot"]:
    """A connection of its own, in a read transaction: learning goes on, unseen."""
    private = Database(database.path)
    with closing(private):
        private.connection.execute("BEGIN")
        yield Snapshot(private)


class Snapshot:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._connection: sqlite3.Connection = database.connection
        self.varieties: dict[str, int] = dict(database.rows("SELECT name, bit FROM varieties ORDER BY name"))
        self._lexicon = "entries"
        self._wanted_anyway = "0"
        self._attested = "1"

    def documents(self) -> list[Provenance]:
        rows = self._database.rows(f"SELECT {', '.join(Provenance._fields)} FROM documents ORDER BY id")
        return list(map(Provenance._make, rows))

    def add_seed(self, pairs: Iterable[tuple[str, str]], confidence: float) -> None:
        """Select these pairs too. Those that were never scored get `confidence`."""
        self._connection.execute(
            "CREATE TEMP TABLE seed (id INTEGER PRIMARY KEY, source_id, target_id, source, target, confidence)"
        )
        self._connection.executemany(
            "INSERT OR IGNORE INTO seed VALUES (?, ?, ?, ?, ?, ?)",
            (
                (pair_id(*ids), *ids, source, target, confidence)
                for source, target in pairs
                for ids in [(term_id(source, SOURCE), term_id(target, TARGET))]
            ),
        )
        self._wanted_anyway = "id IN (SELECT id FROM seed)"
        self._lexicon = (
            f"(SELECT {_ENTRY_COLUMNS} FROM entries UNION ALL SELECT id, source_id, target_id, source, target,"
            " iif(instr(source || target, ' '), 'phrase', 'word'), NULL, confidence, NULL, NULL, 0, 0, NULL, NULL, 0"
            " FROM seed WHERE id NOT IN (SELECT id FROM entries))"
        )

    def keep_attested_in(self, documents: Iterable[int]) -> None:
        """Select only the pairs that these documents link."""
        from nebel.evidence import Count  # numpy, which other exports do without
        from nebel.store.documents import Documents

        self._connection.execute("CREATE TEMP TABLE attested (id INTEGER PRIMARY KEY)")
        for document in documents:
            candidates = Documents(self._database).evidence(document).candidates
            linked = candidates["id"][candidates["counts"][:, Count.SIGHTINGS] > 0]
            self._connection.execute(
                "INSERT OR IGNORE INTO attested SELECT id FROM entries WHERE id IN (SELECT value FROM json_each(?))",
                [json.dumps(linked.tolist())],
            )
        self._attested = "id IN attested"

    def pairs(self, selection: Selection, *, reverse: bool, by_headword: bool) -> Iterator[Pair]:
        """Surest first; or by headword, ASCII case aside, and under each the most used belief first."""
        conditions = [
            "verdict IS NOT 0",
            "confidence >= :least",
            "kind != 'name' OR :names",
            f"believed OR :candidates OR {self._wanted_anyway}",
            self._attested,
        ]
        if selection.reviewed:
            conditions.append("verdict")
        if selection.only:
            conditions.append(f"instr(source || target, ' ') {'=' if selection.only == 'words' else '>'} 0")
        if selection.variety:
            conditions.append("varieties = 0 OR varieties & :varieties")
        if selection.since:
            conditions.append(
                f"iif(verdict, {_ACCEPTED_AT}, iif(believed, promoted_at, first_seen)) >= :since"
            )
        rows = self._connection.execute(
            f"SELECT id, {'target, source' if reverse else 'source, target'}, confidence, kind,"
            " CASE WHEN verdict THEN 'accepted' WHEN believed THEN 'belief'"
            "  WHEN believed IS NULL THEN 'seed' ELSE 'candidate' END,"
            f" sightings, works, first_seen, varieties, source_tag FROM {self._lexicon} AS lexicon"
            f" WHERE ({') AND ('.join(conditions)}) ORDER BY {_BY_HEADWORD if by_headword else _SURE_FIRST}",
            {
                "least": selection.min_confidence,
                "names": selection.names,
                "candidates": selection.candidates,
                "varieties": 1 | 1 << self.varieties.get(selection.variety or "", 0),
                "since": start_of(selection),
            },
        )
        return map(Pair._make, rows)

    def sentence_pairs(self, document: int, min_confidence: float) -> Iterator[tuple[str, str, float]]:
        return self._connection.execute(
            "SELECT source, target, confidence FROM sentence_pairs WHERE id >= ? AND id < ? AND confidence >= ?",
            (document << POSITION_BITS, document + 1 << POSITION_BITS, min_confidence),
        )
