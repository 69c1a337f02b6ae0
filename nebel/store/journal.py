"""Answers that are safe on disk and not yet in the store.

SQLite has one writer at a time, and the learner's turn can last seconds. A reviewer's answers go to this
small file of their own at once, and from there into the store, in order, as soon as it is free.
"""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Literal, NamedTuple

from nebel.errors import NebelError
from nebel.identity import entry_id
from nebel.store.database import Database
from nebel.store.queue import mark_audited, set_skipped
from nebel.store.verdicts import save_verdicts

FILE_NAME = "answers.db"

Decision = Literal["accept", "reject", "undo"]
ACCEPTED: dict[str, bool | None] = {"accept": True, "reject": False, "undo": None}

# Ids follow the clock, so that they still rise if the file is deleted.
_SCHEMA = "CREATE TABLE IF NOT EXISTS answers (id INTEGER PRIMARY KEY AUTOINCREMENT, answers TEXT NOT NULL)"
_NEXT_ID = "max(?, coalesce((SELECT seq FROM sqlite_sequence), 0) + 1)"


class Answer(NamedTuple):
    source: str  # both tidy
    target: str
    action: Decision | Literal["skip", "unskip"]
    audit: bool = False

    @property
    def entry(self) -> int:
        return entry_id(self.source, self.target)


class Journal:
    def __init__(self, database: Database) -> None:
        self._database, self._path = database, database.path.with_name(FILE_NAME)

    def add(self, answers: Iterable[Answer]) -> None:
        with self._connected() as connection:
            connection.execute(
                f"INSERT INTO answers VALUES ({_NEXT_ID}, ?)", (time.time_ns(), json.dumps(list(answers)))
            )

    def waiting(self) -> list[Answer]:
        """Oldest first."""
        return [answer for _, answers in self._rows() for answer in answers]

    def settle(self) -> None:
        """Move what is waiting into the store. Any process may: each answer goes in once."""
        if not self._rows():
            return
        with self._database.transaction():
            for number, answers in self._rows():
                self._apply(answers)
                self._database.set_fact("settled_answers", number)
        with self._connected() as connection:
            connection.execute("DELETE FROM answers WHERE id <= ?", [self._settled()])

    def _apply(self, answers: list[Answer]) -> None:
        verdicts = (
            (one.source, one.target, ACCEPTED[one.action]) for one in answers if one.action in ACCEPTED
        )
        save_verdicts(self._database, verdicts)
        mark_audited(self._database, (one.entry for one in answers if one.audit))
        for one in answers:
            if one.action not in ACCEPTED:
                set_skipped(self._database, one.entry, one.action == "skip")

    def _settled(self) -> int:
        return self._database.fact("settled_answers", 0)

    def _rows(self) -> list[tuple[int, list[Answer]]]:
        if not self._path.exists() or not self._path.stat().st_size:  # a full disk can leave it empty
            return []
        with self._connected() as connection:
            rows = connection.execute("SELECT * FROM answers WHERE id > ? ORDER BY id", [self._settled()])
            return [(number, list(map(Answer._make, json.loads(answers)))) for number, answers in rows]

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, isolation_level=None)) as connection:
                connection.execute(_SCHEMA)
                yield connection
        except sqlite3.DatabaseError as error:
            raise NebelError(
                f"{self._path}: {error}. Check that its disk is writable and has space."
            ) from error
