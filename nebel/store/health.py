"""Each source's health, schedule and yield."""

from dataclasses import dataclass, fields
from typing import Any, Literal

from nebel.store.database import Database

State = Literal["new", "working", "idle", "waiting", "failing", "offline", "unhealthy"]


@dataclass(frozen=True)
class Health:
    """A row of `crawl_sources`, whose migration explains the columns."""

    name: str
    options: str = ""
    state: State = "new"
    problem: str = ""
    due: float = 0
    last_success: float | None = None
    failures: int = 0
    duds: int = 0
    last_dud: str = ""
    rests_until: float = 0
    learnt: int = 0
    sentence_pairs: int = 0
    beliefs: int = 0
    recent_pairs: float = 0
    recent_beliefs: float = 0

    @property
    def next_run(self) -> float:
        return max(self.due, self.rests_until)

    def is_barren(self, patience: int) -> bool:
        """Whether too many of its documents in a row were set aside."""
        return 0 < patience <= self.duds


_COLUMNS = ", ".join(field.name for field in fields(Health))


def read_health(database: Database, name: str) -> Health:
    rows = database.rows(f"SELECT {_COLUMNS} FROM crawl_sources WHERE name = ?", (name,))
    return Health(*rows[0]) if rows else Health(name)


def count_set_aside(database: Database, name: str) -> int:
    return database.value("SELECT count(*) FROM set_aside WHERE origin = ?", (name,))


def update_health(database: Database, name: str, **changes: Any) -> None:
    """Set the named columns alone: a source's thread and the learner's each keep their own."""
    assignments = ", ".join(f"{column} = :{column}" for column in changes)
    with database.transaction() as connection:
        connection.execute("INSERT OR IGNORE INTO crawl_sources (name) VALUES (?)", (name,))
        connection.execute(
            f"UPDATE crawl_sources SET {assignments} WHERE name = :name", changes | {"name": name}
        )
