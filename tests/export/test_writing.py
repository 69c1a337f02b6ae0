import dataclasses
import errno
import io
import zipfile

import pytest

from nebel.errors import NebelError, UsageError
from nebel.export.formats import FORMATS


def replace_writer(monkeypatch, name, write):
    monkeypatch.setattr(
        "nebel.export.exporter.format_of", lambda _: dataclasses.replace(FORMATS[name], write=write)
    )


@pytest.mark.parametrize("name", ["x.ifo", "x.stardict.zip"])
def test_a_failed_export_leaves_the_old_files(export, monkeypatch, name):
    folder = export(f"out/{name}").parent
    before = {path: path.read_bytes() for path in folder.iterdir()}

    def fill_the_disk(contents, *files):
        files[0].write("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    replace_writer(monkeypatch, "stardict", fill_the_disk)
    with pytest.raises(NebelError, match=f"{name} was not written: No space"):
        export(f"out/{name}")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_an_export_does_not_see_or_block_what_is_written_meanwhile(workspace, export, monkeypatch):
    before = export("before.jsonl").read_bytes()

    def write_after_changes(contents, file):
        workspace.forget("corpus")
        workspace.judge([("train", "trem", False)])
        FORMATS["jsonl"].write(contents, file)

    with monkeypatch.context() as patch:
        replace_writer(patch, "jsonl", write_after_changes)
        assert export("during.jsonl").read_bytes() == before
    assert b"cachorro" not in export("after.jsonl").read_bytes()


def test_links_and_permissions_survive(export, tmp_path):
    real = tmp_path / "real.tsv"
    real.touch(0o640)
    (tmp_path / "link.tsv").symlink_to(real)
    assert export("link.tsv").is_symlink()
    assert "cachorro" in real.read_text("utf-8")
    assert real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("name", ["nebel.db", "nebel.db-wal", "answers.db", "nebel.toml"])
def test_the_workspaces_own_files_are_never_overwritten(export, name):
    with pytest.raises(UsageError, match="belongs to the workspace"):
        export(f"state/{name}", "tsv")


def test_a_damaged_store_is_named(workspace, export):
    database = workspace.database
    start = database.value(
        "SELECT (rootpage - 1) * page_size FROM sqlite_master, pragma_page_size WHERE name = 'entries'"
    )
    database.close()
    with database.path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 100)
    with pytest.raises(NebelError, match="restore a backup"):
        export("x.tsv")
    with pytest.raises(NebelError, match="restore a backup"):
        workspace.beliefs()


def test_a_tilde_is_the_home_folder(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(workspace.folder)
    assert workspace.exporter.write("~/x.tsv").paths == [tmp_path / "x.tsv"]


def test_an_empty_export_says_which_workspace_it_came_from(command, tmp_path):
    said = command("export", "x.tsv", "--state", "mistyped").stderr.decode()
    assert f"{tmp_path / 'mistyped'} has learnt nothing" in said


def test_the_command_writes_to_standard_output(command, export, tmp_path):
    done = command("export", "-", "--candidates", "--direction", "pt-en", "--since", "2020-01-31")
    assert done.stdout == export("x.tsv", candidates=True, direction="pt-en").read_bytes()
    assert done.stderr == b"Wrote 7 entries to standard output.\n"

    log = tmp_path / "log"
    log.write_bytes(b"earlier\n")
    with log.open("ab") as file:
        command("export", "/dev/stdout", "--format", "muse", stdout=file)
    assert log.read_bytes().startswith(b"earlier\ndog cachorro\n")

    archive = zipfile.ZipFile(io.BytesIO(command("export", "-", "--format", "moses").stdout))
    assert archive.namelist() == ["nebel-en-pt.en", "nebel-en-pt.pt"]
    assert archive.testzip() is None


@pytest.mark.parametrize(
    "line", ["x.docx", "x.tsv --since 01/02/2024", "x.tsv --min-confidence nan", ". --format moses"]
)
def test_wrong_usage_exits_with_2(command, line):
    assert command("export", *line.split()).returncode == 2
