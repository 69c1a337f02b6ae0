"""Reading the lexicon. Look-up uses this, so it needs no numpy."""

import json
from array import array
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import zip_longest

from nebel.documents import LanguagePair
from nebel.lexicon import DocumentInfo, Entry, Status
from nebel.store.database import Database, Parameters

EXPLANATION_SCALE = 16

_COLUMNS = "id, source, target, kind, confidence, believed, verdict, sightings, works, first_seen, varieties"


def select_entries(database: Database, condition: str, parameters: Parameters = ()) -> Iterator[Entry]:
    """Streams the entries that `condition`, a WHERE clause written in this package, picks."""
    bits = database.rows("SELECT bit, name FROM varieties ORDER BY name")
    names = cache(lambda mask: tuple(name for bit, name in bits if mask >> bit & 1))
    rows = database.stream(f"SELECT {_COLUMNS} FROM entries WHERE {condition}", parameters)
    for key, source, target, kind, confidence, believed, verdict, sightings, works, seen, varieties in rows:
        judged = None if verdict is None else bool(verdict)
        yield Entry(
            key,
            source,
            target,
            kind,
            confidence,
            bool(believed),
            judged,
            sightings,
            works,
            seen,
            names(varieties),
        )


def best_entries(database: Database, *, candidates: bool = False, limit: int = -1) -> Iterator[Entry]:
    """Beliefs about words and phrases, surest first; with `candidates`, the unpromoted too."""
    wanted = "verdict IS NOT 0" if candidates else "believed"
    order = "confidence DESC, sightings DESC, source, target"
    return select_entries(database, f"{wanted} AND kind != 'name' ORDER BY {order} LIMIT ?", [limit])


def explanation_of(database: Database, entry: int) -> dict[str, float]:
    """What each measure added to the entry's log-odds when it was last scored."""
    sql = "SELECT names, explanation FROM entries e, measure_lists m WHERE m.id = measure_list AND e.id = ?"
    return {
        str(name): term / EXPLANATION_SCALE
        for names, terms in database.rows(sql, [entry])
        for name, term in zip_longest(json.loads(names), array("b", terms or b""), fillvalue=0)
        if term
    }


def list_documents(database: Database) -> list[DocumentInfo]:
    rows = database.rows(
        "SELECT name, origin, sentence_pairs, learnt_at, NULL FROM documents"
        " UNION ALL SELECT name, origin, 0, at, reason FROM set_aside ORDER BY name"
    )
    return [DocumentInfo(*row) for row in rows]


def list_names(database: Database) -> list[tuple[str, str]]:
    """Each name that a person may give, with its origin: of documents, copies, and those set aside."""
    return database.rows(
        " UNION ".join(f"SELECT name, origin FROM {table}" for table in ("documents", "copies", "set_aside"))
    )


def tallies(database: Database) -> dict[str, int]:
    """Beliefs by kind, and `verdicts`, `documents` and `set_aside`."""
    return dict(database.rows("SELECT name, count FROM tallies"))


def read_status(database: Database, languages: LanguagePair) -> Status:
    counts = Counter(tallies(database))
    return Status(
        languages=str(languages),
        documents=counts["documents"],
        sentence_pairs=database.fact("sentence_pairs", 0),
        candidates=database.fact("candidates", 0),
        beliefs=counts["word"] + counts["phrase"],
        phrases=counts["phrase"],
        names=counts["name"],
        verdicts=counts["verdicts"],
        set_aside=counts["set_aside"],
    )
