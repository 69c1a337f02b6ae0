"""Helper processes and a Dask cluster give the lexicon that one process gives."""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from nebel.collect.files import find_documents
from nebel.errors import NebelError
from nebel.learn import intake, workers
from tests.learning_support import learn, new_workspace, write_episodes


@pytest.fixture(scope="module")
def episodes(tmp_path_factory):
    return write_episodes(tmp_path_factory.mktemp("episodes"))


def lexicon(workspace):
    return [(entry.source, entry.target, entry.confidence) for entry in workspace.beliefs(candidates=True)]


@pytest.fixture(scope="module")
def in_process(episodes, tmp_path_factory):
    workspace = new_workspace(tmp_path_factory.mktemp("plain") / "state")
    workspace.learn(episodes)
    return lexicon(workspace)


def test_helper_processes(episodes, in_process, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_WORTH_HELPERS", 0)
    monkeypatch.setattr(workers, "worker_count", lambda: 2)
    workspace = new_workspace(tmp_path / "state")
    workspace.learn(episodes)
    assert lexicon(workspace) == in_process


@pytest.mark.parametrize("long_run", [0, 10**9])
def test_batches_analysed_ahead(episodes, tmp_path, monkeypatch, long_run):
    monkeypatch.setattr(intake, "_BATCH_DOCUMENTS", 2)
    (plain := new_workspace(tmp_path / "plain")).learn(episodes)
    monkeypatch.setattr(workers, "_WORTH_HELPERS", 0)
    monkeypatch.setattr(workers, "_LONG_RUN", long_run)
    monkeypatch.setattr(workers, "worker_count", lambda: 2)
    (helped := new_workspace(tmp_path / "helped")).learn(episodes)
    assert lexicon(helped) == lexicon(plain)


def test_a_cluster_that_loses_a_worker(episodes, in_process, tmp_path):
    distributed = pytest.importorskip("distributed", reason="the `cluster` extra is not installed")
    with ExitStack() as stack:
        scheduler = stack.enter_context(
            distributed.LocalCluster(n_workers=0, processes=True, host="127.0.0.1", dashboard_address=None)
        )
        address = scheduler.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1"]
        options = ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--local-directory", str(tmp_path)]
        processes = [
            stack.enter_context(subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL))
            for _ in range(2)
        ]
        for process in processes:
            stack.callback(process.kill)
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        pids = client.run(os.getpid)
        workspace = new_workspace(tmp_path / "state", f'seed = []\n[cluster]\nscheduler = "{address}"\n')

        def documents():
            yield from find_documents([episodes], workspace.languages)
            deadline = time.monotonic() + 30
            while not (busy := [worker for worker, tasks in client.processing().items() if tasks]):
                assert time.monotonic() < deadline
            next(process for process in processes if process.pid == pids[busy[0]]).kill()

        with workspace.learner() as learner:
            learner.learn(documents())
        assert sorted(process.poll() is None for process in processes) == [False, True]
    assert lexicon(workspace) == in_process


def test_an_unreachable_scheduler_is_named(tmp_path, monkeypatch):
    pytest.importorskip("distributed", reason="the `cluster` extra is not installed")
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(NebelError, match=f"{address} cannot be reached"):
            learn(new_workspace(tmp_path / "state", f'[cluster]\nscheduler = "{address}"\n'))
