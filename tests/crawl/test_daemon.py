import gc
import json
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from contextlib import contextmanager
from pathlib import Path

import pytest
from typer.testing import CliRunner

from benchmarks import faults
from nebel import daemon as daemon_module
from nebel.cli.main import app
from nebel.crawl import collector
from nebel.crawl.overview import source_statuses
from nebel.crawl.yields import shares
from nebel.daemon import Daemon, stopping_on_signals
from nebel.errors import UsageError, WorkspaceBusyError
from nebel.learn.learner import Learner
from nebel.store.health import Health
from nebel.workspace import Workspace
from tools.fakes.server import Response, closed_port_url
from tools.fakes.services import Commons
from tools.fakes.texts import subtitles

INBOX = {"kind": "folder", "settle": 0, "every": 0.02}


def commons(url, **options):
    return {"kind": "commons", "url": url, "delay": 0} | options


def videos(*names):
    return Commons([f"TimedText:{name}.webm.{code}.srt" for name in names for code in ("en", "pt")], 50)


def drop(folder, *names):
    (folder / "inbox").mkdir(exist_ok=True)
    for name in names:
        for code, content in zip(("en", "pt"), subtitles(name), strict=True):
            (folder / f"inbox/{name}.{code}.srt").write_bytes(content)


def run_once(folder):
    workspace = Workspace(folder, "en-pt")
    Daemon(workspace, once=True).run()
    return workspace


def statuses(workspace):
    return {
        one.name: one for one in source_statuses(workspace.settings, workspace.folder, workspace.database)
    }


def until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def running(folder):
    workspace = Workspace(folder, "en-pt")
    daemon = Daemon(workspace)
    thread = threading.Thread(target=daemon.run)
    thread.start()
    try:
        yield workspace
    finally:
        daemon.stop()
        thread.join()


def test_with_no_network_it_says_so_once_and_learns_the_inbox(tmp_path, configure, caplog):
    configure(INBOX, commons(closed_port_url()), {"kind": "tatoeba", "url": closed_port_url()}, retry=2)
    drop(tmp_path, "film")
    workspace = run_once(tmp_path)
    assert workspace.status().documents == 1 and caplog.text.count("No network") == 1
    assert {name: (one.state, bool(one.last_success)) for name, one in statuses(workspace).items()} == {
        "inbox": ("idle", True),
        "commons": ("offline", False),
        "tatoeba": ("offline", False),
    }


def test_a_hung_source_delays_neither_the_inbox_nor_stopping_and_a_second_learner_is_refused(
    tmp_path, configure, serve
):
    release = threading.Event()
    server = serve(lambda _: release.wait(600) and Response())
    configure(commons(server.url), INBOX, timeout=600)
    with running(tmp_path) as workspace:
        until(lambda: server.requests)
        drop(tmp_path, "film")
        until(lambda: workspace.status().documents == 1)
        with pytest.raises(WorkspaceBusyError):
            run_once(tmp_path)
    assert len(server.requests) == 1
    release.set()


def test_the_network_returns_and_late_work_runs_once(tmp_path, configure, serve, clock):
    url = closed_port_url()
    configure(commons(url), retry=600)
    with running(tmp_path) as workspace:
        until(lambda: statuses(workspace)["commons"].state == "offline")
        server = serve(site := videos("a"), port=int(url.rpartition(":")[2]))
        clock(600)
        until(lambda: workspace.status().documents == 1)
    assert run_once(tmp_path).status().documents == 1 and len(server.requests) == 3
    site.titles += videos("b").titles
    clock(100 * 24 * 3600)
    assert run_once(tmp_path).status().documents == 2 and len(server.requests) == 6


def test_verdicts_are_saved_while_sources_and_the_learner_write(
    tmp_path, configure, serve, monkeypatch, caplog
):
    monkeypatch.setattr(daemon_module, "CYCLE_DOCUMENTS", 1)
    configure(*(commons(serve(videos(*names)).url) for names in ("abc", "def")))
    saved = []
    with running(tmp_path) as workspace:

        def judge_one_more():
            saved.append(workspace.judge([(f"word{len(saved)}", "palavra", False)]))
            return workspace.status().documents == 6

        until(judge_one_more)
    assert workspace.status().verdicts == len(saved) > 1 and not caplog.text


def test_once_is_bounded_and_the_next_run_goes_on(tmp_path, configure, serve):
    configure(commons(serve(videos("a", "b", "c")).url), once_pairs=60)
    assert [run_once(tmp_path).status().documents for _ in range(2)] == [2, 3]


def test_a_document_that_breaks_learning_blocks_no_other_and_is_not_lost(
    tmp_path, configure, monkeypatch, clock, caplog
):
    class Held:
        pass

    learn, held = Learner.learn, weakref.WeakSet()

    def fragile(self, documents):
        if any("poison" in document.name for document in documents):
            held.add(large := Held())
            raise MemoryError(large)
        return learn(self, documents)

    configure(INBOX)
    drop(tmp_path, "before", "poison", "subsequent")
    with monkeypatch.context() as patch:
        patch.setattr(Learner, "learn", fragile)
        workspace = run_once(tmp_path)
    gc.collect()
    assert workspace.status().documents == 2 and statuses(workspace)["inbox"].spooled == 1
    assert "poison.pt.srt could not be learnt" in caplog.text and not held
    clock(60)
    assert run_once(tmp_path).status().documents == 3


def test_a_signal_interrupts_a_long_cycle_and_its_documents_are_learnt_next_time(
    tmp_path, configure, monkeypatch
):
    def endless(*_):
        os.kill(os.getpid(), signal.SIGTERM)
        until(lambda: False)

    configure(INBOX)
    drop(tmp_path, "film")
    with monkeypatch.context() as patch:
        patch.setattr(Learner, "learn", endless)
        patch.setattr(daemon_module, "GRACE_SECONDS", 0.05)
        for _ in range(3):  # however often, this is not held against the document
            with stopping_on_signals(daemon := Daemon(Workspace(tmp_path, "en-pt"))):
                daemon.run()
    assert run_once(tmp_path).status().documents == 1


def test_a_run_of_useless_documents_rests_the_source_until_one_is_learnt(
    tmp_path, configure, serve, monkeypatch
):
    monkeypatch.setattr(collector, "TURN_PAIRS", 1)
    site = videos(*"abcde")
    server = serve(lambda request: site(request) if "api" in request.path else Response(b"Please subscribe."))
    configure(commons(server.url, patience=2))
    for set_aside in (2, 3):
        status = statuses(run_once(tmp_path))["commons"]
        assert (status.state, status.set_aside) == ("unhealthy", set_aside)
    server.service = site
    status = statuses(run_once(tmp_path))["commons"]
    assert (status.state, status.documents, status.sentence_pairs) == ("idle", 2, 60)


def test_sources_that_yield_beliefs_get_more_of_the_crawl():
    yields = {"rich": (5000, 500), "poor": (5000, 0), "new": (0, 0)}
    found = shares([Health(name, recent_pairs=a, recent_beliefs=b) for name, (a, b) in yields.items()])
    assert found["rich"] > found["new"] == 1 > found["poor"] > 0


def test_a_forgotten_document_stays_forgotten(tmp_path, configure):
    configure(INBOX)
    drop(tmp_path, "film")
    run_once(tmp_path).forget(tmp_path / "inbox/film.pt.srt")
    drop(tmp_path, "film", "another")
    assert run_once(tmp_path).status().documents == 1


def test_a_late_partner_and_a_stalled_copy_end_as_one_whole_document(tmp_path, configure):
    configure(INBOX)
    drop(tmp_path, "film")
    portuguese = tmp_path / "inbox/film.pt.srt"
    whole = portuguese.read_bytes()
    portuguese.unlink()
    assert run_once(tmp_path).status().set_aside == 1
    portuguese.write_bytes(whole[: len(whole) * 3 // 4])
    assert 0 < run_once(tmp_path).status().sentence_pairs < 30
    portuguese.write_bytes(whole)
    status = run_once(tmp_path).status()
    assert (status.documents, status.sentence_pairs, status.set_aside) == (1, 30, 0)
    assert statuses(Workspace(tmp_path))["inbox"].set_aside == 0

    for code, content in zip(("en", "pt"), subtitles("another film"), strict=True):
        (tmp_path / f"inbox/film.{code}.srt").write_bytes(content)
    assert run_once(tmp_path).status().documents == 2


def test_a_refused_file_is_set_aside_only_while_it_is_there(tmp_path, configure):
    configure(INBOX)
    drop(tmp_path)
    for _ in range(2):
        (tmp_path / "inbox/film.srt").write_bytes(subtitles("film")[0])
        assert statuses(run_once(tmp_path))["inbox"].set_aside == 1
        (tmp_path / "inbox/film.srt").unlink()
        assert statuses(run_once(tmp_path))["inbox"].set_aside == 0


def test_a_hung_cycle_ends_the_process_and_its_documents_are_kept(tmp_path, configure):
    configure(INBOX, deadline=0.1)
    drop(tmp_path, "film")
    script = (
        "import time, nebel.learn.learner as module, nebel.cli.main as cli\n"
        "module.Learner.learn = lambda *_: time.sleep(600)\n"
        "cli.main()"
    )
    command = [sys.executable, "-c", script, "run", "--state", tmp_path]
    ended = subprocess.run(command, stderr=subprocess.PIPE, text=True, timeout=180)
    assert ended.returncode == 1 and "`deadline`" in ended.stderr and "in _learn" in ended.stderr
    configure(INBOX)
    assert run_once(tmp_path).status().documents == 1


def test_languages_that_contradict_the_settings_are_refused(tmp_path, nebel):
    (tmp_path / "nebel.toml").write_text('languages = "en-pt"\nsources = []')
    with pytest.raises(UsageError, match="sets en-pt, not en-es"):
        nebel("run", "--once", "--languages", "en-es")


def test_every_good_document_is_learnt_once_from_failing_servers(tmp_path):
    result = faults.run(tmp_path, cycles=9)
    assert result["stored"] == {"commons": 3, "opensubtitles": 3, "opus": 3, "tatoeba": 1}
    assert result["handed over twice"] == 0 and len(result["faults"]) >= 5


def test_run_daemon_learns_what_is_dropped_in_and_stops_cleanly(tmp_path, configure):
    configure(INBOX)
    workspace = Workspace(tmp_path, "en-pt")
    command = [sys.executable, Path(__file__).parents[2] / "run_daemon.py", "--state", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            drop(tmp_path, "film")
            until(lambda: statuses(workspace)["inbox"].documents or process.poll() is not None)
        finally:
            process.terminate()
        log = process.communicate(timeout=60)[1]
    assert process.returncode == 0 and "1 learnt" in log and "Stopped" in log and "Traceback" not in log


@pytest.fixture
def nebel(tmp_path):
    return lambda *words: (
        CliRunner().invoke(app, [*words, "--state", str(tmp_path)], catch_exceptions=False).stdout
    )


def test_sources_check_shows_pairs_and_stores_nothing(tmp_path, configure, serve, nebel):
    configure(commons(serve(videos("a")).url))
    assert "30 sentence pairs" in nebel("sources", "check", "commons")
    assert json.loads(nebel("sources", "--json"))[0]["state"] == "new"
    nebel("run", "--once")
    assert nebel("sources").splitlines()[1].split()[:2] == ["commons", "idle"]
    assert Workspace(tmp_path).status().documents == 1


def test_a_new_workspace_takes_its_languages_from_the_inbox(tmp_path, configure, nebel):
    configure(INBOX)
    drop(tmp_path, "film")
    (tmp_path / "inbox/film.pt.srt").rename(tmp_path / "inbox/film.es.srt")
    nebel("run", "--once")
    assert str(Workspace(tmp_path).languages) == "en-es"


def test_the_demo_learns_in_a_workspace_of_its_own(tmp_path, nebel):
    assert " = " in nebel("demo", "--once")
    assert [path.name for path in tmp_path.iterdir()] == ["demo"]
    assert Workspace(tmp_path / "demo").status().documents >= 10
