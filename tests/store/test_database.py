import sqlite3
from contextlib import closing

import pytest

from nebel.errors import NebelError
from nebel.identity import SOURCE, entry_id, term_id
from nebel.store.database import MIGRATIONS, Database


def test_a_new_store_is_numbered_and_in_wal_mode(tmp_path):
    database = Database(tmp_path / "nebel.db")
    assert database.value("PRAGMA journal_mode") == "wal"
    assert database.value("PRAGMA user_version") == len(MIGRATIONS)
    assert [int(path.name[:4]) for path in MIGRATIONS] == list(range(1, len(MIGRATIONS) + 1))


def test_a_newer_store_is_refused(tmp_path):
    Database(tmp_path / "nebel.db").rows(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    with pytest.raises(NebelError, match="Upgrade Nebel"):
        Database(tmp_path / "nebel.db")


def test_other_files_are_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE theirs (x)")
    (tmp_path / "text.db").write_text("This is no database. " * 20)
    for name in ("other.db", "text.db"):
        with pytest.raises(NebelError, match=name):
            Database(tmp_path / name)


def test_ids_never_change():
    assert (term_id("Maçã", SOURCE), entry_id("give up", "desistir")) == (
        1698883385520325755,
        1334550910810755874,
    )
