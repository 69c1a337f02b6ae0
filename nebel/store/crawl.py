"""What a source remembers between steps and restarts: its notes and its queue of tasks."""

import json
import time
from collections.abc import Callable

from nebel.store.database import Database
from nebel.tasks import Data, Task


class CrawlMemory:
    """Holds one step's changes until `commit`, so that no transaction spans a request."""

    def __init__(self, database: Database, source: str) -> None:
        self._database, self._source = database, source
        self._added: dict[str, Task] = {}
        self._notes: dict[str, Data] = {}
        self._withdrawn: list[str] = []
        self.task: Task | None = None

    def add(self, key: str, data: Data | None = None, *, every: float | None = None) -> bool:
        if is_new := self.get(key) is None:
            self._added[key] = Task(key, data or {}, every)
        return is_new

    def take(self) -> Task | None:
        rows = self._database.rows(
            "SELECT key, data, every FROM crawl_items WHERE source = ? AND due <= ? ORDER BY due, id LIMIT 1",
            (self._source, time.time()),
        )
        if rows:
            ((key, data, every),) = rows
            self.task = Task(key, json.loads(data), every)
        elif self._added:
            self.task = next(iter(self._added.values()))
        return self.task

    def get(self, key: str) -> Data | None:
        if key in self._notes:
            return self._notes[key]
        if key in self._added:
            return self._added[key].data
        data = self._database.value(
            "SELECT data FROM crawl_items WHERE source = ? AND key = ?", (self._source, key)
        )
        return None if data is None else json.loads(data)

    def put(self, key: str, data: Data) -> None:
        self._notes[key] = data

    def withdraw(self, name: str) -> None:
        self._withdrawn.append(name)

    @property
    def changed(self) -> bool:
        return bool(self.task or self._added or self._notes or self._withdrawn)

    def hasten(self, *, recurring: bool) -> None:
        """Make tasks that failed due now and, if asked, those that recur."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE crawl_items SET due = :now"
                " WHERE source = :source AND due > :now AND (attempts OR :recurring)",
                {"now": time.time(), "source": self._source, "recurring": recurring},
            )

    def next_due(self) -> float | None:
        return self._database.value(
            "SELECT min(due) FROM crawl_items WHERE source = ? AND due IS NOT NULL", (self._source,)
        )

    def has_retries(self) -> bool:
        return bool(
            self._database.value(
                "SELECT 1 FROM crawl_items WHERE source = ? AND due IS NOT NULL AND attempts LIMIT 1",
                (self._source,),
            )
        )

    def commit(self) -> None:
        """Store the step's changes, and finish its task."""
        with self._database.transaction() as connection:
            self._queue(list(self._added.values()))
            if task := self.task:
                connection.execute(
                    "UPDATE crawl_items SET data = :data, every = :every, attempts = 0,"
                    " due = iif(:unfinished, due, :now + :every) WHERE source = :source AND key = :key",
                    vars(task) | {"data": json.dumps(task.data), "now": time.time(), "source": self._source},
                )
            connection.executemany(
                "INSERT INTO crawl_items (source, key, data) VALUES (?, ?, ?)"
                " ON CONFLICT DO UPDATE SET data = excluded.data",
                [(self._source, key, json.dumps(data)) for key, data in self._notes.items()],
            )
            for name in self._withdrawn:
                connection.execute(
                    "DELETE FROM set_aside WHERE origin = ? AND name = ?", (self._source, name)
                )
                connection.execute(
                    "DELETE FROM crawl_spool WHERE origin = ? AND size = 1"
                    " AND json_extract(details, '$.name') = ?",
                    (self._source, name),
                )
        self.discard()

    def postpone(self, delay: Callable[[int], float | None]) -> None:
        """Drop the step's changes and put its task off by `delay(failed attempts)`. None gives it up."""
        if task := self.task:
            with self._database.transaction() as connection:
                self._queue([task] if task.key in self._added else [])
                ((row, attempts),) = connection.execute(
                    "SELECT id, attempts + 1 FROM crawl_items WHERE source = ? AND key = ?",
                    (self._source, task.key),
                )
                seconds = delay(attempts)
                connection.execute(
                    "UPDATE crawl_items SET attempts = ?, due = ? + coalesce(?, every) WHERE id = ?",
                    (0 if seconds is None else attempts, time.time(), seconds, row),
                )
        self.discard()

    def discard(self) -> None:
        """Drop the step's changes, and leave its task first in line."""
        self._added, self._notes, self._withdrawn, self.task = {}, {}, [], None

    def _queue(self, tasks: list[Task]) -> None:
        now = time.time()
        self._database.connection.executemany(
            "INSERT INTO crawl_items (source, key, data, due, every) VALUES (?, ?, ?, ?, ?)",
            [(self._source, task.key, json.dumps(task.data), now, task.every) for task in tasks],
        )
