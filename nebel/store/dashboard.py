"""What the dashboard reads: running counts, and the latest few of whatever grows."""

import json

from nebel.lexicon import DocumentInfo, Entry
from nebel.store.database import Database
from nebel.store.entries import select_entries

_LATEST_EVENTS = 500


def first_change(database: Database) -> int | None:
    """When the number of beliefs first changed."""
    return database.value("SELECT min(at) FROM growth")


def beliefs_at(database: Database, times: list[int]) -> list[int]:
    sql = "SELECT (SELECT beliefs FROM growth WHERE at <= value ORDER BY at DESC LIMIT 1) FROM json_each(?)"
    return [beliefs or 0 for (beliefs,) in database.rows(sql, [json.dumps(times)])]


def last_verdict(database: Database) -> tuple[int, int] | None:
    """Its place in the history, and its time."""
    rows = database.rows(
        "SELECT id, at FROM history INDEXED BY verdict_history"
        " WHERE event != 'promoted' AND event != 'demoted' ORDER BY id DESC LIMIT 1"
    )
    return rows[0] if rows else None


def latest_changed(database: Database, event: str, after: int, limit: int) -> list[Entry]:
    """The commonest of the entries lately `promoted` or `demoted`, after this place in the history.

    Short words come last, or a young workspace's news would be nothing but "the" and "of".
    """
    condition = (
        "id IN (SELECT entry FROM (SELECT entry, event FROM history WHERE id > ? ORDER BY id DESC LIMIT ?)"
        " WHERE event = ?) AND verdict IS NULL AND promoted = ? AND kind != 'name'"
        " ORDER BY length(source) > 4 DESC, sightings DESC LIMIT ?"
    )
    parameters = after, _LATEST_EVENTS, event, event == "promoted", limit
    return list(select_entries(database, condition, parameters))


def latest_set_aside(database: Database, limit: int) -> list[DocumentInfo]:
    sql = "SELECT name, origin, 0, at, reason FROM set_aside ORDER BY at DESC LIMIT ?"
    return [DocumentInfo(*row) for row in database.rows(sql, [limit])]
