"""Workspaces that earlier versions wrote. They are never rebuilt: a failure here needs a migration."""

import json
import shutil
import tarfile
from dataclasses import asdict

import pytest

from nebel.daemon import Daemon
from nebel.workspace import Workspace
from tools.build_fixture import ARCHIVE, FIXTURES, freeze


def test_todays_format_has_its_fixture():
    assert (FIXTURES / ARCHIVE).exists(), "Run: python -m tools.build_fixture"


@pytest.fixture(params=["fresh", *sorted(path.name for path in FIXTURES.glob("*.tar.xz"))])
def old(request, learnt, tmp_path):
    archive = FIXTURES / request.param
    if request.param == "fresh":
        freeze(shutil.copytree(learnt, tmp_path / "fresh"), archive := tmp_path / ARCHIVE)
    with tarfile.open(archive) as packed:
        packed.extractall(tmp_path / "state", filter="data")
    return Workspace(tmp_path / "state")


def test_it_opens_learns_forgets_and_keeps_its_verdicts(old):
    expected = json.loads((old.folder / "expected.json").read_text())

    def assert_sound():
        assert not old.check().faults
        for source, target, accepted in expected["verdicts"]:
            assert old.review.entry(source, target).verdict is accepted

    assert expected["status"].items() <= asdict(old.status()).items()
    assert [[one.source, one.target] for one in old.beliefs()] == expected["beliefs"]
    assert "chave" in old.dictionary.lookup("key").headwords[0].translations[0].examples[0].target
    assert_sound()

    with old.database.transaction() as connection:
        connection.execute("UPDATE documents SET reread_from = 0")
    daemon, reports = Daemon(old, once=True), []
    daemon.after_cycle.append(reports.append)
    daemon.run()
    assert [one.status for report in reports for one in report.outcomes] == ["learnt"]  # from the spool
    assert sum(report.reread for report in reports) >= expected["status"]["documents"]
    assert_sound()

    old.forget(*(document.name for document in old.documents()))
    assert (old.status().sentence_pairs, old.status().candidates) == (0, 0)
    assert_sound()
