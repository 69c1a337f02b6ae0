"""The workspace's SQLite file: connections, transactions and numbered migrations."""

import logging
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from nebel.errors import NebelError

APPLICATION_ID = 0x4E45424C  # "NEBL"
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
BUSY_SECONDS = 60
BACKUPS = "backups"  # a folder beside the store

_PAGES_PER_STEP = 16_384  # of a copy, between which Ctrl-C is heard
_RESTORE = "If it is a Nebel store, it is damaged: restore a backup."
_REMEDIES = {
    sqlite3.SQLITE_FULL: "Free some space on its disk. Nothing that was saved is lost.",
    sqlite3.SQLITE_BUSY: "Another program is writing to it. Try again when it has finished.",
    sqlite3.SQLITE_CORRUPT: _RESTORE,
    sqlite3.SQLITE_NOTADB: _RESTORE,
}

Parameters = Sequence[Any] | Mapping[str, Any]

log = logging.getLogger(__name__)


class StoreError(NebelError):
    """The store cannot be read or written just now, whichever document or verdict is at hand."""


class Database:
    """One connection per thread. Readers never wait; writers queue behind each other."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        with _explained(self.path):
            self._migrate()

    @property
    def connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
            connection.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL;"
                " PRAGMA cache_size = -32768; PRAGMA journal_size_limit = 67108864"
            )
            self._local.connection = connection
        return self._local.connection

    def close(self) -> None:
        """Close this thread's connection."""
        self._await_checkpoint()
        if connection := vars(self._local).pop("connection", None):
            connection.close()

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        with _explained(self.path):
            return self.connection.execute(sql, parameters).fetchall()

    def stream(self, sql: str, parameters: Parameters = ()) -> Iterator[Any]:
        with _explained(self.path):
            yield from self.connection.execute(sql, parameters)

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
        self._await_checkpoint()
        with _explained(self.path), connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def bulk_transaction(self) -> Iterator[sqlite3.Connection]:
        """For a batch's rows. Their ids are hashes, so in a large store each lies on a page of its own.

        SQLite would write each such page four times or more: for undoing each statement that touches it, to
        the log, and from the log to the file. Here the first stays in memory, so statements must be short,
        and the last goes on in the background.
        """
        with _explained(self.path):
            self.connection.executescript("PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 0")
        try:
            with self.transaction() as connection:
                yield connection
        finally:
            self.connection.executescript("PRAGMA temp_store = DEFAULT; PRAGMA wal_autocheckpoint = 1000")
        self._local.checkpoint = threading.Thread(target=self._checkpoint)
        self._local.checkpoint.start()

    def _checkpoint(self) -> None:
        with suppress(StoreError):  # the pages stay in the log, and the next write names the cause
            self.rows("PRAGMA wal_checkpoint")
        self.close()

    def _await_checkpoint(self) -> None:
        """The log starts afresh only if all of it has been copied. Otherwise it would keep growing."""
        if checkpoint := vars(self._local).pop("checkpoint", None):
            checkpoint.join()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """This thread reads the store as it was at its first query, whatever others write meanwhile."""
        with _explained(self.path), self.connection as connection:
            connection.execute("BEGIN")
            yield

    def _migrate(self) -> None:
        if self._version() == len(MIGRATIONS):
            return
        self.connection.execute("PRAGMA journal_mode = WAL")
        with self.transaction() as connection:
            # Asked again under the write lock: another process may have migrated meanwhile.
            version = self._version()
            if 0 < version < len(MIGRATIONS):
                self._keep_copy(version)
            for migration in MIGRATIONS[version:]:
                for statement in _statements(migration.read_text(encoding="utf-8")):
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _keep_copy(self, version: int) -> None:
        """One copy for each format, so that a service whose upgrade keeps failing cannot fill the disk."""
        copy = self.path.parent / BACKUPS / f"format-{version}.db"
        log.info("Upgrading the store to format %d, after copying it to %s", len(MIGRATIONS), copy)
        try:
            copy.parent.mkdir(exist_ok=True)
            copy_database(self.path, copy)
        except (OSError, StoreError) as error:
            raise StoreError(
                f"{self.path} was not upgraded, since it must be copied first. {error}"
            ) from error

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


def copy_database(path: Path, copy: Path) -> None:
    """Copy one moment of a SQLite file that may be in use. The copy appears whole or not at all."""
    draft = copy.with_name(f"{copy.name}.part")
    draft.unlink(missing_ok=True)
    try:
        draft.touch(path.stat().st_mode & 0o777 | 0o600)
        with _explained(path), closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as source:
            # Outside a read transaction, each write by another process would start the copy afresh.
            source.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
            with _explained(copy), closing(sqlite3.connect(draft)) as target:
                target.execute("PRAGMA journal_mode = OFF")
                source.backup(target, pages=_PAGES_PER_STEP, progress=lambda *_: None)
        draft.replace(copy)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
        if code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT):
            raise  # a mistake in the SQL, not in the user's setup
        remedy = _REMEDIES.get(code, "Check that its disk is writable and has free space.")
        raise StoreError(f"{path}: {error}. {remedy}") from error


def _statements(script: str) -> Iterator[str]:
    """Split a script, since `executescript` would commit the open transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
