"""Time the review page and verdicts on a large store, while the daemon learns.

    python -m benchmarks.latency grow EPISODES WORKSPACE --pairs 1000000
    python -m benchmarks.latency review WORKSPACE [--batch 20000]

`grow` makes a throwaway workspace from a folder of episodes and copies of them with their rare words
respelt; run again, it goes on where it stopped. `review` adds text and arbitrary verdicts to that workspace.
"""

import argparse
import json
import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from benchmarks.running import served
from nebel.documents import Bitext, Document
from nebel.workspace import Workspace

SETTINGS = '# Made by benchmarks.latency\n[review]\nport = 0\n[[sources]]\nkind = "folder"\n'
WORD = re.compile(r"[^\W\d_]{4,}")
RARE = 10  # occurrences
REAL_PAIRS, PORTION = 45_000, 5000
REVIEWERS_PAUSE = 0.5  # seconds


def respelt(workspace: Workspace) -> Iterator[tuple[str, str]]:
    """The first pairs stored, over and over, each time with another prefix on their rare words."""
    pairs = workspace.database.rows("SELECT source, target FROM sentence_pairs LIMIT ?", [REAL_PAIRS])
    counts = Counter(word for pair in pairs for side in pair for word in WORD.findall(side))
    chance = random.Random(workspace.status().sentence_pairs)

    def respell(prefix: str, text: str) -> str:
        return WORD.sub(lambda word: prefix + word[0].lower() if counts[word[0]] <= RARE else word[0], text)

    while True:
        prefix = "".join(chance.choices(ascii_lowercase, k=3))
        for source, target in pairs:
            if (copy := (respell(prefix, source), respell(prefix, target))) != (source, target):
                yield copy


def portion(pairs: Iterator[tuple[str, str]], size: int) -> Bitext:
    sources, targets = zip(*islice(pairs, size), strict=True)
    return Bitext(list(sources), list(targets))


def grow(episodes: Path, workspace: Workspace, size: int) -> dict[str, Any]:
    if not workspace.status().documents:
        workspace.learn(episodes)
    pairs = respelt(workspace)
    with workspace.learner() as learner:
        while (stored := workspace.status().sentence_pairs) < size:
            portions = [portion(pairs, PORTION) for _ in range(min(20, 1 + (size - stored) // PORTION))]
            learner.learn(Document(f"copy-{stored}-{n}", text) for n, text in enumerate(portions))
    return {"entries": workspace.database.value("SELECT count(*) FROM entries")}


def milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def spread(times: list[float]) -> dict[str, float]:
    figures = statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1], max(times)
    return {"n": len(times)} | {
        name: round(ms, 1) for name, ms in zip(("median", "p95", "max"), figures, strict=True)
    }


def time_review(workspace: Workspace, batch: int, seconds: float) -> dict[str, Any]:
    """A reviewer works on, while the daemon is given `batch` more pairs whenever it has learnt the last."""
    pairs, inbox = respelt(workspace), workspace.folder / "inbox"
    inbox.mkdir(exist_ok=True)
    times: dict[str, list[float]] = {"page": [], "verdict": []}
    before, fed_at = workspace.status().sentence_pairs, None
    with served(workspace, "run") as (ask, _):
        ask("/review")  # compiles its templates
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if (stored := workspace.database.fact("sentence_pairs")) != fed_at:
                fed_at, text = stored, portion(pairs, batch)
                for language, side in zip(workspace.languages, (text.source, text.target), strict=True):
                    (inbox / f"more-{stored}-{batch}.{language}").write_text(
                        "\n".join(side), encoding="utf-8"
                    )
            (question,) = json.loads(ask("/api/queue?limit=1"))
            pair = {side: question["entry"][side] for side in ("source", "target")}
            time.sleep(REVIEWERS_PAUSE)
            verdict = pair | {"verdict": "accept" if question["entry"]["believed"] else "reject"}
            times["verdict"].append(milliseconds(partial(ask, "/api/verdicts", [verdict])))
            times["page"].append(milliseconds(partial(ask, "/review")))
    learnt = workspace.status().sentence_pairs - before
    return {"pairs_added_meanwhile": learnt} | {name: spread(taken) for name, taken in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=["grow", "review"])
    parser.add_argument("episodes", type=Path, nargs="?")
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--pairs", type=int, default=1_000_000)
    parser.add_argument("--batch", type=int, default=370, help="pairs given at a time; an episode has 370")
    parser.add_argument("--seconds", type=float, default=45)
    asked = parser.parse_args()
    settings = asked.workspace / "nebel.toml"
    if asked.step == "grow" and not settings.exists():
        asked.workspace.mkdir(parents=True, exist_ok=True)
        settings.write_text(SETTINGS)
    if not settings.exists() or settings.read_text() != SETTINGS:
        parser.error(f"{asked.workspace} was not made by `grow`.")
    workspace = Workspace(asked.workspace)
    if asked.step == "grow":
        figures = grow(asked.episodes, workspace, asked.pairs)
    else:
        figures = time_review(workspace, asked.batch, asked.seconds)
    print(json.dumps({"sentence_pairs": workspace.status().sentence_pairs} | figures))


if __name__ == "__main__":
    main()
