import pytest

from benchmarks import crashes
from nebel.daemon import Daemon
from nebel.store.database import StoreError
from nebel.store.journal import Journal
from nebel.store.scores import Scores
from tools.build_fixture import episodes
from tools.fakes.texts import subtitles


def test_sigkill_loses_no_verdict_and_splits_no_document(tmp_path):
    figures = crashes.run(tmp_path, kills=2, seed=1, longest_delay=0.5)
    assert figures["faults"] == []
    assert figures["verdicts_acknowledged"] and figures["kills_within_a_write"]


def leave_room(workspace, pages):
    """SQLite then answers as it does on a full disk."""
    size = workspace.database.value("PRAGMA page_count")
    workspace.database.value(f"PRAGMA max_page_count = {size + pages}")


def test_wherever_the_disk_fills_a_document_counts_once_or_not_at_all(workspace):
    workspace.database.connection.execute("VACUUM")
    failures, verdicts = 0, Scores(workspace.database).judged_pairs()
    with workspace.learner() as learner:
        for pages in range(0, 1000, 12):
            leave_room(workspace, pages)
            try:
                learner.learn(episodes()[4:6])
                break
            except StoreError as error:
                failures += 1
                assert "disk is full. Free some space" in str(error)
                assert workspace.check().faults == []
                assert workspace.status().documents in (5, 7)
    assert failures > 2
    assert (workspace.check().faults, workspace.status().documents) == ([], 7)
    assert set(verdicts) <= set(Scores(workspace.database).judged_pairs())


def test_verdicts_that_do_not_fit_are_refused_together(workspace):
    leave_room(workspace, 0)
    with pytest.raises(StoreError, match="disk is full"):
        workspace.judge((f"word {number}", "palavra", True) for number in range(5000))
    assert workspace.review.entry("word 0", "palavra") is None
    assert workspace.check().faults == []


def test_a_journal_that_could_not_be_begun_is_read_without_a_write(workspace):
    (journal := workspace.folder / "answers.db").write_bytes(b"")
    assert (Journal(workspace.database).waiting(), journal.stat().st_size) == ([], 0)


def test_the_daemon_names_a_full_disk_and_blames_no_document(workspace):
    workspace.database.connection.execute("VACUUM")
    leave_room(workspace, 2)
    with pytest.raises(StoreError, match="disk is full"):
        Daemon(workspace, once=True).run()
    leave_room(workspace, 10_000)
    Daemon(workspace, once=True).run()
    assert (workspace.check().faults, workspace.status().documents) == ([], 6)


def test_a_running_daemon_waits_for_space_and_goes_on(workspace, monkeypatch, caplog):
    workspace.database.connection.execute("VACUUM")
    leave_room(workspace, 2)
    daemon = Daemon(workspace)
    daemon.after_cycle.append(lambda report: daemon.stop())
    monkeypatch.setattr(daemon._collector.stop, "wait", lambda seconds: leave_room(workspace, 10_000))
    daemon.run()
    assert caplog.text.count("disk is full") == 1
    assert (workspace.check().faults, workspace.status().documents) == ([], 6)


def test_a_refused_write_ends_the_command_with_one_clear_line(workspace, nebel, tmp_path):
    files = [tmp_path / "new.en.srt", tmp_path / "new.pt.srt"]
    for file, content in zip(files, subtitles("new", 300), strict=True):
        file.write_bytes(content)
    result = nebel("learn", *files, "--state", workspace.folder, RLIMIT_FSIZE=150_000)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and "nebel.db" in line and "free space" in line
    assert (workspace.check().faults, workspace.status().documents) == ([], 5)
    assert workspace.learn(*files).outcomes[0].status == "learnt"
