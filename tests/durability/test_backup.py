import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from nebel.daemon import Daemon
from nebel.errors import NebelError
from nebel.store import database
from nebel.store.journal import Answer, Journal
from nebel.store.scores import Scores
from nebel.workspace import Workspace
from tools.build_fixture import VERDICTS, episodes
from tools.fakes.texts import subtitles


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def test_a_restored_backup_has_everything_and_goes_on_learning(workspace, nebel, tmp_path):
    backup = Path(nebel("backup", tmp_path / "safe", "--state", workspace.folder).stdout.strip())
    assert sorted(path.name for path in backup.iterdir()) == ["nebel.db", "nebel.toml"]
    status, beliefs = workspace.status(), workspace.beliefs()
    workspace.forget("bakery")
    workspace.database.close()

    workspace.folder.rename(tmp_path / "state.old")
    restored = Workspace(shutil.copytree(backup, workspace.folder))
    assert (restored.status(), restored.beliefs()) == (status, beliefs)
    assert set(Scores(restored.database).judged_pairs()) == set(VERDICTS)
    with restored.learner() as learner:
        assert [one.status for one in learner.learn(episodes()[2:4]).outcomes] == ["known", "learnt"]
    assert not restored.check().faults


def test_backups_beside_a_running_daemon_are_sound(workspace, monkeypatch):
    monkeypatch.setattr(database, "_PAGES_PER_STEP", 1)
    daemon, backups = Daemon(workspace, once=True), []
    (workspace.folder / "inbox").mkdir()
    for language, content in zip(("en", "pt"), subtitles("new"), strict=True):
        (workspace.folder / f"inbox/new.{language}.srt").write_bytes(content)
    backups.append(workspace.backup())
    thread = threading.Thread(target=daemon.run)
    thread.start()
    while thread.is_alive():
        backups.append(workspace.backup())
        thread.join(0.02 * len(backups))
    backups.append(workspace.backup())
    checkups = [Workspace(backup).check() for backup in backups]
    assert not any(checkup.faults for checkup in checkups)
    assert (checkups[0].documents, checkups[-1].documents) == (5, 7)
    assert len(set(backups)) == len(backups) > 2


def test_during_a_write_a_backup_lacks_it_but_has_the_verdicts_that_wait_for_it(workspace):
    with workspace.database.transaction():
        workspace.database.add_to_fact("candidates", 1)
        Journal(workspace.database).add([Answer("owl", "coruja", "accept")])
        backup = Workspace(workspace.backup())
    assert not backup.check().faults
    assert backup.review.entry("owl", "coruja").verdict is True


def test_files_that_the_settings_name_in_the_workspace_come_too(workspace, tmp_path):
    for path in ("lists/mine.tsv", "models/xx.toml", "../outside.tsv", "downloads/big", "inbox/a.en.srt"):
        (workspace.folder / path).parent.mkdir(exist_ok=True)
        (workspace.folder / path).write_text("x")
    settings = 'seed = ["builtin", "lists/mine.tsv", "../outside.tsv"]\nmodels = "models"\n'
    (workspace.folder / "nebel.toml").write_text(settings)
    backup = workspace.backup(tmp_path / "safe")
    files = {path.relative_to(backup).as_posix() for path in backup.parent.rglob("*") if path.is_file()}
    assert files == {"nebel.db", "nebel.toml", "lists/mine.tsv", "models/xx.toml"}


def test_broken_settings_do_not_stop_a_backup(workspace):
    (workspace.folder / "nebel.toml").write_text("seed = ")
    assert Workspace(workspace.backup()).check().documents == 5


def test_a_private_workspace_has_private_backups(workspace, tmp_path):
    workspace.folder.chmod(0o700)
    workspace.database.path.chmod(0o600)
    backup = workspace.backup(tmp_path / "safe")
    assert [path.stat().st_mode & 0o777 for path in (backup, backup / "nebel.db")] == [0o700, 0o600]


def test_a_failed_backup_leaves_nothing(workspace, nebel, tmp_path):
    result = nebel("backup", tmp_path / "safe", "--state", workspace.folder, RLIMIT_FSIZE=100_000)
    assert (result.returncode, result.stdout, list((tmp_path / "safe").iterdir())) == (1, "", [])
    assert "free space" in result.stderr
    with pytest.raises(NebelError, match="No backup was made"):
        workspace.backup(workspace.folder / "nebel.toml")


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    def add(script):
        (path := tmp_path / "9999_extra.sql").write_text(script)
        monkeypatch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, path])

    return add


def test_a_migration_keeps_a_copy_that_the_older_version_opens(workspace, add_migration, monkeypatch):
    workspace.judge([("owl", "coruja", True)])  # so far only in the write-ahead log
    before, version = dump(workspace.database.path), len(database.MIGRATIONS)
    add_migration("ALTER TABLE documents ADD COLUMN note TEXT;\nDELETE FROM set_aside;\n")
    assert Workspace(workspace.folder).status().set_aside == 0
    (copy,) = (workspace.folder / "backups").iterdir()
    assert (copy.name, dump(copy)) == (f"format-{version}.db", before)

    monkeypatch.undo()
    workspace.database.close()
    with pytest.raises(NebelError, match="Upgrade Nebel"):
        Workspace(workspace.folder)
    older = workspace.folder.with_name("older")
    older.mkdir()
    shutil.copy(copy, older / "nebel.db")
    assert Workspace(older).status().set_aside == 1


def test_a_failing_migration_changes_nothing_and_keeps_one_copy(workspace, add_migration):
    before = dump(workspace.database.path)
    add_migration("DELETE FROM set_aside;\nDELETE FROM no_such_table;\n")
    for _ in range(2):
        with pytest.raises(sqlite3.OperationalError):
            Workspace(workspace.folder)
    assert dump(workspace.database.path) == before
    assert len(list((workspace.folder / "backups").iterdir())) == 1


def test_without_a_copy_there_is_no_migration(workspace, add_migration):
    (workspace.folder / "backups").write_text("in the way")
    add_migration("DELETE FROM set_aside;\n")
    with pytest.raises(NebelError, match="was not upgraded"):
        Workspace(workspace.folder)
    assert workspace.status().set_aside == 1


def test_a_new_store_is_not_copied(tmp_path):
    assert not (Workspace(tmp_path).folder / "backups").exists()
