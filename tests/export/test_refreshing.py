import itertools

import pytest

from nebel.daemon import Daemon
from nebel.refreshing import RETRY_SECONDS, Refresher
from nebel.settings import SettingsError
from nebel.workspace import Workspace


@pytest.fixture
def configured(workspace):
    def reopen(export):
        (workspace.folder / "nebel.toml").write_text(
            'seed = ["seed.tsv"]\n[review]\nenabled = false\n[daemon]\ntick = 0.02\n'
            f'[[sources]]\nkind = "folder"\n[[exports]]\n{export}\n'
        )
        return Workspace(workspace.folder)

    return reopen


def test_the_daemon_exports_what_it_has_just_learnt(configured):
    workspace = configured('path = "out/new.moses"\nsince = 2020-01-01\nvariety = "pt-BR"')
    (workspace.folder / "inbox").mkdir()
    (workspace.folder / "inbox/owls.tsv").write_text(
        "en\tpt\nI saw the owl.\tEu vi a coruja.\nThe owl is here.\tA coruja está aqui.\n", "utf-8"
    )
    assert Daemon(workspace, once=True).run()
    text = (workspace.folder / "out/new.pt").read_text("utf-8")
    assert "coruja" in text
    assert "comboio" not in text


def test_an_export_is_written_again_when_outdated_and_rested(configured):
    workspace = configured('path = "x.tsv"')
    path, refresher = workspace.folder / "x.tsv", Refresher(workspace, itertools.count().__next__)
    refresher.refresh(0)
    workspace.judge([("dog", "cachorro", False)])
    refresher.refresh(0)
    assert "cachorro" in path.read_text("utf-8")
    refresher.refresh(0, at_once=True)
    assert "cachorro" not in path.read_text("utf-8")
    path.unlink()
    refresher.refresh(0, at_once=True)
    assert not path.exists()
    for _ in range(50):
        refresher.refresh(1)
    assert path.exists()


def test_a_failure_is_logged_once_and_tried_again(configured, caplog):
    workspace = configured('path = "x.tsv"')
    path, refresher = workspace.folder / "x.tsv", Refresher(workspace, itertools.count().__next__)
    path.mkdir()
    for _ in range(3 * RETRY_SECONDS):
        refresher.refresh(0)
    assert caplog.text.count("is out of date") == 1
    path.rmdir()
    for _ in range(RETRY_SECONDS + 1):
        refresher.refresh(0)
    assert path.is_file()


@pytest.mark.parametrize(
    ("export", "message"),
    [
        ('path = "x.docx"', "does not tell the format"),
        ('path = "x.tsv"\ndirection = "en-de"', "en-pt or pt-en"),
        ('path = "inbox/x.tsv"', "its own output"),
        ('path = "x.tsv"\nmin-confidence = 0.9', "Did you mean `min_confidence`"),
        ('path = "x.tsv"\nsince = "01/02/2024"', "exports.since"),
    ],
)
def test_a_wrong_block_stops_the_daemon_from_starting(configured, export, message):
    with pytest.raises(SettingsError, match=message):
        Daemon(configured(export), once=True)
