"""Whole commands under a clock, a running page, and throwaway workspaces."""

import json
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from benchmarks.score import score_lexicon
from nebel.selection import Selection
from nebel.workspace import Workspace

NEBEL = [sys.executable, "-m", "nebel"]
OPEN_TEXT = ("bible", "flores", "ntrex", "pud", "tatoeba")
NO_SEED = "seed = []\n"


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak, over the process and its children together

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def timed(*command: object, output: Path | None = None) -> Cost:
    started, peak = time.perf_counter(), 0
    with (output or Path("/dev/null")).open("wb") as file:
        process = psutil.Popen(list(map(str, command)), stdout=file, stderr=subprocess.DEVNULL)
        while True:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(True)]))
            with suppress(psutil.TimeoutExpired):
                if process.wait(0.1):
                    sys.exit(f"Failed: {' '.join(map(str, command))}")
                return Cost(time.perf_counter() - started, peak / 1e6)


@contextmanager
def served(workspace: Workspace, *command: str) -> Iterator[tuple[Callable[..., bytes], int]]:
    """Start `nebel run` or `nebel review`. Gives a function that asks its page, and the process's id."""
    arguments = [*NEBEL, *command, "--state", str(workspace.folder)]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        log = process.stderr or sys.exit()
        relay = threading.Thread(target=sys.stderr.writelines, args=[log])
        try:
            for line in log:
                if found := re.search(r"http://127.0.0.1:(\d+)", line):
                    break
                sys.stderr.write(line)
            else:
                sys.exit("The page did not start.")
            port = int(found[1])
            relay.start()

            def ask(path: str, body: Any = None) -> bytes:
                """Each on a new connection, since the server closes one that has been idle for seconds."""
                with closing(HTTPConnection("127.0.0.1", port)) as connection:
                    headers = {"Content-Type": "application/json"}
                    connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
                    response = connection.getresponse()
                    if response.status >= 300:
                        sys.exit(f"{path}: {response.status} {response.read()!r}")
                    return response.read()

            yield ask, process.pid
        finally:
            process.terminate()
            if relay.is_alive():
                relay.join()


def bitext_files(data: Path, *names: str) -> list[Path]:
    return [data / "bitext" / f"{name}.{code}" for name in names for code in ("en", "pt")]


def new_workspace(folder: Path, settings: str = "") -> Workspace:
    folder.mkdir()
    (folder / "nebel.toml").write_text(settings)
    return Workspace(folder)


def quality(workspace: Workspace, corpus: Path, data: Path) -> str:
    """The ranking of all candidates, then the default beliefs."""
    figures: list[dict[str, Any]] = []
    for candidates in (True, False):
        workspace.exporter.write(path := workspace.folder / "lexicon.tsv", Selection(candidates=candidates))
        figures.append(score_lexicon(path, corpus, data / "reference" / "en-pt.tsv"))
    ranked, beliefs = figures
    confirmed = beliefs["words_confirmed"]
    return (
        f"{ranking(ranked)}; beliefs: {confirmed} words confirmed"
        f" ({confirmed / max(beliefs['words_judged'], 1):.1%}), {beliefs['phrases']} phrases"
    )


def ranking(figures: dict[str, Any]) -> str:
    return f"P@1 {figures['p_at_1']:.3f}, Found@90 {figures['confirmed_at_90']}"
