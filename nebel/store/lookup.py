"""What look-up reads. Every query is a bounded walk along an index."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from nebel.lexicon import Entry
from nebel.store.database import Database
from nebel.store.entries import select_entries
from nebel.store.sql import AMONG

_ID_COLUMNS = ("source_id", "target_id")
_STRONGEST = 30  # of a term's candidates


class Form(NamedTuple):
    side: int
    form: str
    lemma: str
    occurrences: int  # of the lemma, in sentence pairs


@dataclass(frozen=True)
class Event:
    at: int  # seconds since 1970
    event: str  # promoted, demoted, accepted, rejected or undone
    score: float  # the machine's confidence at the time
    reason: str


def forms_spelt(database: Database, spellings: Iterable[str]) -> list[Form]:
    """The forms seen that are, without their accents, among `spellings`."""
    rows = database.rows(
        "SELECT side, form, lemma, sentence_pairs FROM forms CROSS JOIN terms ON terms.id = term_id"
        f" WHERE folded {AMONG}",
        [json.dumps(list(spellings))],
    )
    return list(map(Form._make, rows))


def spellings_around(database: Database, spelling: str, reach: int) -> list[str]:
    """The spellings that stand next to this one in alphabetical order."""
    return [
        folded
        for condition in ("folded < ? ORDER BY folded DESC", "folded >= ? ORDER BY folded")
        for (folded,) in database.rows(
            f"SELECT DISTINCT folded FROM forms WHERE {condition} LIMIT ?", [spelling, reach]
        )
    ]


def forms_of(database: Database, terms: Iterable[int]) -> list[str]:
    sql = f"SELECT DISTINCT form FROM forms WHERE term_id {AMONG}"
    return [form for (form,) in database.rows(sql, [json.dumps(list(terms))])]


def occurrences_of(database: Database, term: int) -> int:
    return database.value("SELECT sentence_pairs FROM terms WHERE id = ?", [term]) or 0


def terms_with_entries(database: Database, side: int, terms: Iterable[int]) -> set[int]:
    column = _ID_COLUMNS[side]
    sql = f"SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM entries WHERE {column} = value)"
    return {term for (term,) in database.rows(sql, [json.dumps(list(terms))])}


def entries_of(database: Database, side: int, term: int) -> list[Entry]:
    """A term's strongest entries, and all that have a verdict."""
    column = _ID_COLUMNS[side]
    condition = (
        f"id IN (SELECT * FROM (SELECT id FROM contenders WHERE {column} = ?1 ORDER BY weight DESC LIMIT ?2)"
        f" UNION ALL SELECT id FROM entries WHERE {column} = ?1 AND verdict IS NOT NULL)"
    )
    return list(select_entries(database, condition, [term, _STRONGEST]))


def entries_by_id(database: Database, ids: Iterable[int]) -> list[Entry]:
    """In the order asked, less those that do not exist."""
    wanted = list(ids)
    found = {entry.id: entry for entry in select_entries(database, f"id {AMONG}", [json.dumps(wanted)])}
    return [found[entry] for entry in wanted if entry in found]


def phrases_with(database: Database, side: int, words: Iterable[str], limit: int) -> list[Entry]:
    """The commonest believed phrases that hold one of these words."""
    sql = "SELECT sightings, entry FROM phrase_words WHERE side = ? AND word = ? ORDER BY 1 DESC LIMIT ?"
    found = {row for word in words for row in database.rows(sql, [side, word, limit])}
    return entries_by_id(database, (entry for _, entry in sorted(found, reverse=True)[:limit]))


def own_pairs(database: Database, limit: int) -> list[tuple[str, str]]:
    """Accepted pairs that no text has shown, whose words may therefore be missing from `forms`."""
    return database.rows(
        "SELECT source, target FROM entries INDEXED BY own_entries"
        " WHERE verdict = 1 AND sightings = 0 LIMIT ?",
        [limit],
    )


def history_of(database: Database, entry: int, limit: int) -> list[Event]:
    """Latest first."""
    sql = "SELECT at, event, score, reason FROM history WHERE entry = ? ORDER BY id DESC LIMIT ?"
    return [Event(*row) for row in database.rows(sql, [entry, limit])]
