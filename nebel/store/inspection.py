"""What `nebel check` reads: whole tables, a page at a time, and the faults that SQL alone can find."""

from collections.abc import Iterator
from typing import Any

from nebel.evidence import RECORD, Records
from nebel.store.bulk import from_blobs, integer_columns
from nebel.store.database import Database
from nebel.store.sentences import POSITION_BITS

_PAGE_ROWS = 20_000

# Each running total, with what it stands for.
_TALLIES = {
    **{kind: f"entries WHERE believed AND kind = '{kind}'" for kind in ("word", "phrase", "name")},
    "verdicts": "entries WHERE verdict IS NOT NULL",
    "documents": "documents",
    "set_aside": "set_aside",
}


class Inspection:
    def __init__(self, database: Database) -> None:
        self._database = database

    def damage(self) -> list[str]:
        """What SQLite finds wrong with the file's pages and indexes."""
        findings = (text for (text,) in self._database.rows("PRAGMA integrity_check(10)") if text != "ok")
        return [line for text in findings for line in text.splitlines() if not line.startswith("***")]

    def orphans(self) -> list[tuple[str, str, int]]:
        """A table, the table that it refers to, and how many of its rows refer to nothing."""
        return self._database.rows(
            'SELECT "table", parent, count(*) FROM pragma_foreign_key_check GROUP BY 1, 2'
        )

    def _pages(self, table: str, key: str, *columns: str) -> Iterator[list[Any]]:
        sql = f"SELECT {', '.join([key, *columns])} FROM {table} WHERE {key} > ? ORDER BY {key} LIMIT ?"
        last = -(1 << 63)
        while page := self._database.rows(sql, (last, _PAGE_ROWS)):
            yield page
            last = page[-1][0]

    def _integer_pages(self, table: str, *columns: str) -> Iterator[Records]:
        return (integer_columns(page, len(columns)) for page in self._pages(table, *columns))

    def works(self) -> Iterator[int]:
        sql, work = "SELECT min(work) FROM documents WHERE work > ?", -1
        while (work := self._database.value(sql, [work])) is not None:
            yield work

    def terms(self) -> Iterator[Records]:
        """Pages of ids and counts."""
        return self._integer_pages("terms", "id", "sentence_pairs")

    def candidates(self) -> Iterator[tuple[Records, Records]]:
        """Pages of ids and RECORDs."""
        for page in self._pages("candidates", "id", "record"):
            yield (
                integer_columns([row[:1] for row in page], 1)[0],
                from_blobs([row[1] for row in page], RECORD),
            )

    def contenders(self) -> Iterator[Records]:
        """Pages of ids and weights."""
        return self._integer_pages("contenders", "id", "weight")

    def known_pairs(self) -> Iterator[Records]:
        return (digests for (digests,) in self._integer_pages("known_pairs", "digest"))

    def sentence_pairs_of(self, document: int) -> int:
        sql = "SELECT count(*) FROM sentence_pairs WHERE id >= ? AND id < ?"
        return self._database.value(sql, (document << POSITION_BITS, document + 1 << POSITION_BITS))

    def count(self, rows: str) -> int:
        """`rows` is a table's name, and perhaps a WHERE clause."""
        return self._database.value(f"SELECT count(*) FROM {rows}")

    def tallies(self) -> Iterator[tuple[str, int, int]]:
        """Each running total's name, its value, and the true count."""
        kept = dict(self._database.rows("SELECT name, count FROM tallies"))
        return ((name, kept.get(name, 0), self.count(rows)) for name, rows in _TALLIES.items())

    def verdicts_unlike_history(self) -> int:
        """How many entries do not carry the verdict that was last given on them."""
        return self._database.value(
            "SELECT count(*) FROM (SELECT entry, event, max(id) FROM history"
            " WHERE event != 'promoted' AND event != 'demoted' GROUP BY entry)"
            " LEFT JOIN entries ON id = entry"
            " WHERE verdict IS NOT CASE event WHEN 'accepted' THEN 1 WHEN 'rejected' THEN 0 END"
        )
