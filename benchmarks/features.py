"""Time every feature through each interface that offers it, on a tiny and a large input.

    python -m benchmarks.features TINY LARGE --subtitles A B --bitext A B --text FILE

TINY and LARGE are workspaces, which are copied to the temporary folder. The samples are two subtitle files
that neither holds, two line-parallel files and a Portuguese text. LARGE goes with the whole of each sample,
and TINY with its beginning. A command is a whole process; Python and HTTP have their models loaded.
"""

import argparse
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import psutil

from benchmarks.running import NEBEL, served
from nebel.aligning import align_sentences, align_words
from nebel.analyst import Analyst
from nebel.export.formats import FORMATS
from nebel.formats.decoding import decode
from nebel.sheets import take_verdicts, write_queue
from nebel.web.analysis import MAX_CHARACTERS
from nebel.workspace import Workspace

INTERFACES = ("command", "python", "json", "page")
QUICK, REPEATED_FOR = 1.0, 0.3  # seconds
TINY_CUES, TINY_LINES = 40, 3
PAGE_CHARACTERS = 2000  # what the page's box for a sentence takes

Work = Callable[[], object]


class Samples(NamedTuple):
    subtitles: list[Path]
    bitext: list[Path]
    text: Path


@dataclass(frozen=True)
class Feature:
    name: str
    command: Work | None = None
    python: Work | None = None
    json: Work | None = None
    page: Work | None = None
    prepare: Work = lambda: None  # runs, untimed, before each run
    loads_models: bool = False


@dataclass
class Features:
    workspace: Workspace
    ask: Callable[..., bytes]
    samples: Samples
    scratch: Path

    def __iter__(self) -> Iterator[Feature]:
        for group in (self.lookups, self.review, self.exports, self.texts, self.upkeep):
            yield from group()

    def nebel(self, *arguments: object) -> Work:
        def run() -> None:
            command = list(map(str, [*NEBEL, "--state", self.workspace.folder, *arguments]))
            done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
            if done.returncode:
                sys.exit(done.stderr)

        return run

    def get(self, path: str, **query: object) -> Work:
        return partial(self.ask, f"{path}?{urlencode(query)}")

    def post(self, path: str, body: object) -> Work:
        return partial(self.ask, path, body)

    def belief(self, kind: str, order: str) -> tuple[str, str]:
        sql = f"SELECT source, target FROM entries WHERE believed AND kind = ? ORDER BY sightings {order}"
        return self.workspace.database.rows(f"{sql} LIMIT 1", [kind])[0]

    def lookups(self) -> Iterator[Feature]:
        sentences = self.workspace.database.rows("SELECT source, target FROM sentence_pairs LIMIT 500")
        seen = [word for pair in sentences for side in pair for word in side.split() if word.isalpha()]
        longest = max(seen, key=len)
        for name, terms in {
            "words of running text": random.Random(0).choices(seen, k=500),
            "the commonest word": self.belief("word", "DESC")[:1],
            "a rare word": self.belief("word", "ASC")[:1],
            "a phrase": self.belief("phrase", "DESC")[:1],
            "a typo": [longest[:3] + longest[4:]],
            "a miss": ["zyxwqk"],
        }.items():
            ways = (
                lambda term: self.nebel("lookup", term),
                lambda term: partial(self.workspace.dictionary.lookup, term),
                lambda term: self.get("/api/lookup", term=term),
                lambda term: self.get("/", term=term),
            )
            command, python, json, page = (in_turn([way(term) for term in terms]) for way in ways)
            yield Feature(f"look up {name}", command, python, json, page, loads_models=True)

    def review(self) -> Iterator[Feature]:
        workspace, sheet = self.workspace, self.scratch / "sheet.csv"
        review = workspace.review
        yield Feature("dashboard", None, review.dashboard, self.get("/api/dashboard"), self.get("/dashboard"))
        yield Feature("home page", page=self.get("/"))
        yield Feature("metrics", json=self.get("/metrics"))
        yield Feature(
            "next question",
            python=partial(review.queue, 1),
            json=self.get("/api/queue", limit=1),
            page=self.get("/review"),
        )
        source, target = self.belief("word", "DESC")
        yield Feature(
            "a verdict",
            python=partial(workspace.judge, [(source, target, True)]),
            json=self.post("/api/verdicts", [{"source": source, "target": target, "verdict": "accept"}]),
            prepare=partial(workspace.judge, [(source, target, None)]),
        )
        yield Feature(
            "queue of 1,000",
            self.nebel("queue", sheet, "--limit", 1000, "--force"),
            partial(write_queue, workspace, sheet, 1000),
            self.get("/api/queue", limit=1000),
        )
        pairs = [(question.entry.source, question.entry.target) for question in review.queue(1000)]
        write_queue(workspace, sheet, 1000)
        sheet.write_bytes(sheet.read_bytes().replace(b",,,0.", b",accept,,0."))
        undo = partial(workspace.judge, [(*pair, None) for pair in pairs])
        yield Feature(
            "verdicts on them",
            self.nebel("verdicts", sheet),
            partial(take_verdicts, workspace, sheet),
            self.post("/api/verdicts", [{"source": a, "target": b, "verdict": "accept"} for a, b in pairs]),
            prepare=undo,
        )
        undo()

    def exports(self) -> Iterator[Feature]:
        folder = self.scratch / "exports"
        for format in FORMATS:
            yield Feature(
                f"export {format}",
                self.nebel("export", folder / "x", "--format", format),
                partial(self.workspace.exporter.write, folder / "x", format=format),
                self.get(f"/api/export/{format}"),
                prepare=partial(shutil.rmtree, folder, ignore_errors=True),
            )

    def texts(self) -> Iterator[Feature]:
        subtitles, bitext, file = self.samples
        state, analyst = self.workspace.folder, Analyst(self.workspace)
        text = file.read_text(encoding="utf-8")
        passage = text[:PAGE_CHARACTERS]
        with_models = partial(Feature, loads_models=True)
        yield with_models(
            "translate",
            self.nebel("translate", passage),
            partial(self.workspace.senses.translate, passage),
            self.post("/api/translate", {"text": passage}),
            self.get("/translate", text=passage),
        )
        yield with_models(
            "analyze",
            self.nebel("analyze", file, "--json"),
            partial(analyst.analyze, text),
            self.post("/api/analyze", {"text": text}),
            self.post("/api/analyze/view", {"text": text}),
        )
        yield with_models(
            "summarize",
            self.nebel("summarize", file),
            partial(analyst.summarize, text),
            self.post("/api/summarize", {"text": text}),
        )
        yield with_models(
            "align sentences",
            self.nebel("align", "sentences", *subtitles),
            lambda: align_sentences(subtitles[0], subtitles[1], state=state),
        )
        yield with_models(
            "align words",
            self.nebel("align", "words", *bitext),
            lambda: list(align_words(bitext[0], bitext[1], state=state)),
        )

    def upkeep(self) -> Iterator[Feature]:
        workspace, backups, subtitles = self.workspace, self.scratch / "backups", self.samples.subtitles
        learn, forget = partial(workspace.learn, *subtitles), partial(workspace.forget, subtitles[0])
        documents = workspace.status().documents

        def unlearnt() -> None:
            if workspace.status().documents > documents:
                forget()

        yield Feature("help", self.nebel("--help"))
        yield Feature("status", self.nebel("status"), workspace.status)
        yield Feature("list documents", self.nebel("status", "--documents"), workspace.documents)
        yield Feature(
            "learn the subtitles", self.nebel("learn", *subtitles), learn, prepare=unlearnt, loads_models=True
        )
        yield Feature("forget them", self.nebel("forget", subtitles[0]), forget, prepare=learn)
        clear = partial(shutil.rmtree, backups, ignore_errors=True)
        yield Feature(
            "backup", self.nebel("backup", backups), partial(workspace.backup, backups), prepare=clear
        )
        yield Feature("check", self.nebel("check"), workspace.check)


def in_turn(works: list[Work]) -> Work:
    turns = cycle(works)
    return lambda: next(turns)()


def cpu_seconds(server: psutil.Process) -> float:
    """Of this process, the commands that it has run, and the server."""
    commands = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + commands.ru_utime + commands.ru_stime + sum(server.cpu_times()[:2])


def seconds(feature: Feature, interface: str, clock: Callable[[], float]) -> float:
    """One run if it is slow; else the mean of the runs after the first."""

    def run() -> float:
        feature.prepare()
        started = clock()
        getattr(feature, interface)()
        return clock() - started

    if (first := run()) > QUICK and (interface == "command" or not feature.loads_models):
        return first
    deadline, times = time.monotonic() + REPEATED_FOR, [run()]
    while time.monotonic() < deadline:
        times.append(run())
    return sum(times) / len(times)


def cells(feature: Feature, clock: Callable[[], float], patience: float) -> list[str]:
    """In the order of `INTERFACES`. All of them call the Python API, so if that is slow they are skipped."""
    times = {"python": seconds(feature, "python", clock)} if feature.python else {}
    offered = [interface for interface in INTERFACES if getattr(feature, interface)]
    if times.get("python", 0) <= patience:
        times |= {other: seconds(feature, other, clock) for other in offered if other != "python"}
    shown = dict.fromkeys(offered, "skipped") | {
        interface: f"{taken:.1f} s" if taken >= 1 else f"{1000 * taken:.{int(taken < 0.01)}f} ms"
        for interface, taken in times.items()
    }
    return [shown.get(interface, "") for interface in INTERFACES]


def measure(folder: Path, samples: Samples, scratch: Path, asked: argparse.Namespace) -> dict[str, list[str]]:
    workspace = Workspace(folder if asked.in_place else shutil.copytree(folder, scratch / "state"))
    print(workspace.status(), file=sys.stderr)
    table: dict[str, list[str]] = {}
    with served(workspace, "review", "--host", "127.0.0.1", "--port", "0") as (ask, server):
        clock = partial(cpu_seconds, psutil.Process(server)) if asked.cpu else time.perf_counter
        for feature in Features(workspace, ask, samples, scratch):
            if not re.search(asked.only, feature.name):
                continue
            table[feature.name] = cells(feature, clock, asked.patience)
            print(feature.name, *table[feature.name], sep="\t", file=sys.stderr)
    workspace.database.close()
    return table


def cut(samples: Samples, folder: Path, *, tiny: bool) -> Samples:
    """Copies of the samples: their beginnings if `tiny`, else as much as the page takes of the text."""

    def copy(path: Path, separator: str, parts: int, characters: int | None = None) -> Path:
        pieces = decode(path.read_bytes(), ["en", "pt"]).replace("\r\n", "\n")[:characters].split(separator)
        (folder / path.name).write_text(separator.join(pieces[: parts if tiny else None]), encoding="utf-8")
        return folder / path.name

    return Samples(
        [copy(path, "\n\n", TINY_CUES) for path in samples.subtitles],
        [copy(path, "\n", TINY_LINES) for path in samples.bitext],
        copy(samples.text, "\n", 1, MAX_CHARACTERS),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tiny", type=Path)
    parser.add_argument("large", type=Path)
    for name, count in (("--subtitles", 2), ("--bitext", 2), ("--text", None)):
        parser.add_argument(name, type=Path, nargs=count, required=True, metavar="FILE")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a busy machine")
    parser.add_argument("--only", default="", metavar="REGEX", help="the features to time")
    parser.add_argument("--in-place", action="store_true", help="write to the workspaces, without copying")
    parser.add_argument(
        "--patience", type=float, default=3, help="past these seconds in Python, skip the other interfaces"
    )
    asked = parser.parse_args()
    samples, tables = Samples(asked.subtitles, asked.bitext, asked.text), []
    for folder, is_tiny in ((asked.tiny, True), (asked.large, False)):
        with tempfile.TemporaryDirectory() as scratch:
            tables.append(measure(folder, cut(samples, Path(scratch), tiny=is_tiny), Path(scratch), asked))
    header = ["Feature", *(f"{size}: {interface}" for size in ("Tiny", "Large") for interface in INTERFACES)]
    rows = ([name, *cells, *tables[1][name]] for name, cells in tables[0].items())
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
