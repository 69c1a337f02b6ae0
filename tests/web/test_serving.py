import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
import requests


@contextmanager
def nebel(workspace, *arguments):
    """Gives the process, and the address that it logs."""
    command = [sys.executable, "-m", "nebel", *arguments, "--state", workspace.folder]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, next(found[0] for line in process.stderr if (found := re.search(r"http\S+", line)))
        finally:
            process.kill()


@pytest.fixture
def taken_port(workspace):
    with (
        socket.create_server(("127.0.0.1", 0)) as holder,
        (workspace.folder / "nebel.toml").open("a") as file,
    ):
        port = holder.getsockname()[1]
        print(f"[review]\nport = {port}", file=file, flush=True)
        yield port


def test_review_serves_until_stopped_and_loses_no_waiting_verdict(workspace):
    with nebel(workspace, "review", "--port", "0") as (process, site):
        with workspace.database.transaction():
            verdict = {"source": "car", "target": "carro", "verdict": "accept"}
            requests.post(f"{site}api/verdicts", json=[verdict]).raise_for_status()
            process.send_signal(signal.SIGTERM)
        assert (process.wait(60), process.stderr.read()) == (0, "")
    assert workspace.review.entry("car", "carro").verdict is True


def test_review_names_a_port_that_is_taken(workspace, taken_port):
    command = [sys.executable, "-m", "nebel", "review", "--state", workspace.folder]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert f"port {taken_port}" in result.stderr and "--port" in result.stderr


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_daemons_page_takes_a_free_port_and_ends_with_it(workspace, taken_port, ending):
    with nebel(workspace, "run") as (process, site):
        assert f":{taken_port}/" not in site
        assert requests.get(f"{site}api/lookup?term=dog").json()["headwords"]
        assert any("Learning en-pt" in line for line in process.stderr)
        process.send_signal(ending)
        assert "Traceback" not in process.stderr.read()  # returns once the page's process has ended too
    with pytest.raises(requests.ConnectionError):
        requests.get(site)
