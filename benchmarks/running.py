"""Whole commands under a clock, and throwaway workspaces."""

import subprocess
import sys
import time
from contextlib import suppress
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
