"""Reading the whole lexicon, or all the sentence pairs, as they stood at one moment."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from enum import Enum
from typing import NamedTuple

from nebel.evidence import RECORD, Count, Records
from nebel.identity import SOURCE, TARGET, entry_id, term_id
from nebel.lexicon import Kind
from nebel.selection import Selection
from nebel.store.bulk import from_blobs, listed
from nebel.store.database import Database
from nebel.store.documents import Documents, StoredDocument
from nebel.store.sentences import POSITION_BITS

_MOST_USED = "believed DESC, sightings DESC, confidence DESC, headword, translation"
_NEW_AT = """CASE
    WHEN verdict THEN (SELECT max(at) FROM history WHERE entry = lexicon.id AND event = 'accepted')
    WHEN believed THEN promoted_at ELSE first_seen
END"""
# Joined before the sort, while entries still come in the order of their ids, this costs next to nothing.
_RECORD = "(SELECT record FROM candidates WHERE candidates.id = lexicon.id)"
_WITH_SEED = """(
    SELECT id, source_id, target_id, source, target, kind, confidence, believed, verdict, sightings, works,
        first_seen, promoted_at, varieties
    FROM entries
    UNION ALL
    SELECT id, source_id, target_id, source, target, iif(instr(source || target, ' '), 'phrase', 'word'),
        confidence, NULL, NULL, 0, 0, NULL, NULL, 0
    FROM seed WHERE id NOT IN (SELECT id FROM entries)
)"""


class Order(Enum):
    """Headwords that differ only in ASCII case are one. Under each, the most used belief is first."""

    SUREST = "confidence DESC, sightings DESC, headword, translation"
    MOST_USED = _MOST_USED
    HEADWORD = f"headword COLLATE NOCASE, {_MOST_USED}"
    COMMONEST_HEADWORD = f"(SELECT sentence_pairs FROM terms WHERE id = {{headword}}_id) DESC, {HEADWORD}"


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
    record: bytes  # a `nebel.evidence.RECORD`, if it was asked for and the text attests the pair


def example_slots(pairs: Sequence[Pair]) -> Records:
    """A row of `nebel.evidence.EXAMPLE` for each pair, best first."""
    return from_blobs([pair.record for pair in pairs], RECORD)["examples"]


def start_of(selection: Selection) -> float:
    """Local midnight of the selection's first day, in seconds since 1970."""
    return time.mktime(selection.since.timetuple()) if selection.since else 0


@contextmanager
def snapshot(database: Database) -> Iterator["Snapshot"]:
    """A connection of its own, in a read transaction: learning goes on, unseen."""
    with closing(Database(database.path)) as private, private.snapshot():
        yield Snapshot(private)


class Snapshot:
    def __init__(self, database: Database) -> None:
        self._database, self._connection = database, database.connection
        self.varieties: dict[str, int] = dict(database.rows("SELECT name, bit FROM varieties ORDER BY name"))
        self._has_seed = self._needs_attesting = False

    def documents(self) -> Iterator[StoredDocument]:
        return iter(Documents(self._database))

    def add_seed(self, pairs: Iterable[tuple[str, str]], confidence: float) -> None:
        """Select these pairs too. Those that were never scored get `confidence`."""
        self._connection.execute(
            "CREATE TEMP TABLE seed"
            " (id INTEGER PRIMARY KEY, source_id, target_id, source, target, confidence)"
        )
        self._connection.executemany(
            "INSERT OR IGNORE INTO seed VALUES (?, ?, ?, ?, ?, ?)",
            ((entry_id(*pair), *map(term_id, pair, (SOURCE, TARGET)), *pair, confidence) for pair in pairs),
        )
        self._has_seed = True

    def keep_attested_in(self, documents: Iterable[int]) -> None:
        """Select only the pairs that these documents link."""
        self._connection.execute("CREATE TEMP TABLE attested (id INTEGER PRIMARY KEY)")
        for document in documents:
            candidates = Documents(self._database).evidence(document).candidates
            self._connection.execute(
                "INSERT OR IGNORE INTO attested SELECT value FROM json_each(?)"
                " CROSS JOIN entries ON entries.id = value",
                [listed(candidates["id"][candidates["counts"][:, Count.SIGHTINGS] > 0])],
            )
        self._needs_attesting = True

    def pairs(
        self, selection: Selection, order: Order, *, reverse: bool, records: bool = False
    ) -> Iterator[Pair]:
        headword, translation = ("target", "source") if reverse else ("source", "target")
        trusted = "believed OR id IN (SELECT id FROM seed)" if self._has_seed else "believed"
        conditions = {
            "verdict IS NOT 0": True,
            trusted: not selection.candidates,
            "kind != 'name'": not selection.names,
            "confidence >= :least": selection.min_confidence,
            "verdict": selection.reviewed,
            "NOT instr(source || target, ' ')": selection.only == "words",
            "instr(source || target, ' ')": selection.only == "phrases",
            "varieties = 0 OR varieties & :varieties": selection.variety,
            "id IN attested": self._needs_attesting,
            f"{_NEW_AT} >= :since": selection.since,
        }
        # A scan in table order is several times faster than fetching every belief through its index.
        rows = self._connection.execute(
            f"SELECT id, {headword} AS headword, {translation} AS translation, confidence, kind,"
            " CASE WHEN verdict THEN 'accepted' WHEN believed THEN 'belief'"
            "  WHEN believed IS NULL THEN 'seed' ELSE 'candidate' END,"
            f" sightings, works, first_seen, varieties, coalesce({_RECORD if records else 'NULL'}, x'')"
            f" FROM {_WITH_SEED + ' AS lexicon' if self._has_seed else 'entries AS lexicon NOT INDEXED'}"
            f" WHERE {' AND '.join(f'({sql})' for sql, applies in conditions.items() if applies)}"
            f" ORDER BY {order.value.format(headword=headword)}",
            {
                "least": selection.min_confidence,
                "varieties": 1 | 1 << self.varieties.get(selection.variety or "", 0),
                "since": start_of(selection),
            },
        )
        return map(Pair._make, rows)

    def tags_of(self, entry: int, *, reverse: bool) -> tuple[int, ...]:
        """The parts of speech of the headword and the translation, if the text attests the entry."""
        sql = "SELECT source_tag, target_tag FROM contenders WHERE id = ?"
        tags: tuple[int, ...] = self._connection.execute(sql, [entry]).fetchone() or ()
        return tags[::-1] if reverse else tags

    def sentences_at(self, examples: Records) -> list[tuple[str, str]]:
        """The sentence pair that each example points to."""
        ids = examples["document"].astype("i8") << POSITION_BITS | examples["sentence"]
        return self._database.rows(
            "SELECT coalesce(source, ''), coalesce(target, '') FROM json_each(?)"
            " LEFT JOIN sentence_pairs ON sentence_pairs.id = value",
            [listed(ids)],
        )

    def sentence_pairs(self, document: int, min_confidence: float) -> list[tuple[str, str]]:
        return self._database.rows(
            "SELECT source, target FROM sentence_pairs WHERE id >= ? AND id < ? AND confidence >= ?",
            (document << POSITION_BITS, document + 1 << POSITION_BITS, min_confidence),
        )

    def inflections(self, side: int) -> Iterator[tuple[str, str]]:
        """Forms and their lemmas, by form with ASCII case aside."""
        return self._connection.execute(
            "SELECT form, lemma FROM forms WHERE side = ? AND form != lemma"
            " ORDER BY form COLLATE NOCASE, form",
            [side],
        )
