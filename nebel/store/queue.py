"""Choosing entries for review, and remembering which were audited or skipped."""

from collections.abc import Iterable

from nebel.lexicon import Entry, Kind
from nebel.store.database import Database
from nebel.store.entries import select_entries

SKIP_SECONDS = 7 * 24 * 3600

_AUDIT_WINDOW = 20_000  # entries looked through, at most, for beliefs to audit
# The condition of the index `doubts`. Without `likely`, SQLite would start its walk from these bounds.
_DOUBTFUL = "likely(score BETWEEN 0.2 AND 0.95)"
_WAITING = (
    "verdict IS NULL AND NOT EXISTS"
    f" (SELECT 1 FROM skips WHERE entry = entries.id AND at > strftime('%s') - {SKIP_SECONDS})"
)


def doubts_near(database: Database, kind: Kind, score: float, reach: int) -> list[Entry]:
    """Unjudged entries whose scores lie nearest to `score`: up to `reach` on each side of it."""
    return [
        entry
        for side, order in (("<", "DESC"), (">=", "ASC"))
        for entry in select_entries(
            database,
            f"id IN (SELECT id FROM entries INDEXED BY doubts WHERE kind = ? AND score {side} ?"
            f" AND {_DOUBTFUL} AND {_WAITING} ORDER BY score {order} LIMIT ?)",
            [kind, score, reach],
        )
    ]


def audit_sample(database: Database, limit: int) -> list[Entry]:
    """Unjudged beliefs, at random. Ids are hashes, so it walks on from the last one audited."""
    last = database.value("SELECT entry FROM audits ORDER BY id DESC LIMIT 1") or 0
    sample: list[Entry] = []
    for stretch in ("id >= ?", "id < ?"):
        sample += select_entries(
            database,
            f"id IN (SELECT id FROM (SELECT id, kind, promoted, verdict FROM entries WHERE {stretch}"
            " ORDER BY id LIMIT ?) AS entries"
            f" WHERE promoted AND kind != 'name' AND {_WAITING} LIMIT ?) ORDER BY id",
            [last, _AUDIT_WINDOW + 20 * limit, limit - len(sample)],
        )
    return sample


def mark_audited(database: Database, entries: Iterable[int]) -> None:
    with database.transaction() as connection:
        connection.executemany(
            "INSERT OR IGNORE INTO audits (entry) SELECT id FROM entries WHERE id = ?",
            ((entry,) for entry in entries),
        )


def set_skipped(database: Database, entry: int, skipped: bool) -> None:
    with database.transaction() as connection:
        connection.execute("DELETE FROM skips WHERE entry = ?", [entry])
        if skipped:
            connection.execute(
                "INSERT INTO skips SELECT id, strftime('%s') FROM entries WHERE id = ?", [entry]
            )


def audit_verdicts(database: Database, limit: int) -> list[bool]:
    """Latest first."""
    rows = database.rows(
        "SELECT verdict FROM audits CROSS JOIN entries ON entries.id = entry WHERE verdict IS NOT NULL"
        " ORDER BY audits.id DESC LIMIT ?",
        [limit],
    )
    return [bool(verdict) for (verdict,) in rows]
