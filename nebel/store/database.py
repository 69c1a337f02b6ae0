"""The workspace's SQLite file: connections, transactions and numbered migrations."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nebel.errors import NebelError

APPLICATION_ID = 0x4E45424C  # "NEBL"
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
BUSY_SECONDS = 60

Parameters = Sequence[Any] | Mapping[str, Any]


class Database:
    """One connection per thread. Readers never wait; writers queue behind each other."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        with self._explained():
            self._migrate()

    @property
    def connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
            connection.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA cache_size = -65536; PRAGMA journal_size_limit = 67108864"
            )
            self._local.connection = connection
        return self._local.connection

    def close(self) -> None:
        """Close this thread's connection."""
        if connection := vars(self._local).pop("connection", None):
            connection.close()

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        with self._explained():
            return self.connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def fact(self, name: str, default: Any = None) -> Any:
        value = self.value("SELECT value FROM facts WHERE name = ?", [name])
        return default if value is None else value

    def set_fact(self, name: str, value: str | float | None) -> None:
        with self.transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))

    def add_to_fact(self, name: str, amount: int) -> None:
        with self.transaction():
            self.set_fact(name, self.fact(name, 0) + amount)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Write all or nothing. An inner transaction joins the outer one."""
        connection = self.connection
        if connection.in_transaction:
            yield connection
            return
        with self._explained(), connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) == sqlite3.SQLITE_ERROR or isinstance(
                error, sqlite3.IntegrityError
            ):
                raise  # a mistake in the SQL, not in the user's setup
            raise NebelError(
                f"{self.path}: {error}. Check that it is a Nebel store on a writable disk with free space."
            ) from error

    def _migrate(self) -> None:
        if self._version() == len(MIGRATIONS):
            return
        self.connection.execute("PRAGMA journal_mode = WAL")
        with self.transaction() as connection:
            # Asked again under the write lock: another process may have migrated meanwhile.
            for migration in MIGRATIONS[self._version() :]:
                for statement in _statements(migration.read_text(encoding="utf-8")):
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self) -> int:
        ((version, application, tables),) = self.rows(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_user_version, pragma_application_id"
        )
        if tables and application != APPLICATION_ID:
            raise NebelError(f"{self.path} belongs to another program. Choose another folder with --state.")
        if version > len(MIGRATIONS):
            raise NebelError(
                f"{self.path} has store format {version}, and this Nebel reads up to {len(MIGRATIONS)}."
                " Upgrade Nebel."
            )
        return version


def _statements(script: str) -> Iterator[str]:
    """Split a script, since `executescript` would commit the open transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
