"""What each kind of work costs as the store grows.

    python -m benchmarks.growth DATA FOLDER [--sizes 100000 1000000 5000000]

The text is the episodes' sentence pairs over and over, their rare words respelt in each copy, so that the
vocabulary keeps growing. Each size adds to the workspace of the size before, in FOLDER.
"""

import argparse
import statistics
import time
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from unittest.mock import patch

from benchmarks.latency import milliseconds, respelt
from benchmarks.running import NEBEL, new_workspace, timed
from nebel.collect.files import find_documents
from nebel.cores import return_freed_arrays
from nebel.documents import Document
from nebel.workspace import Workspace

EPISODES_PER_SIZE = 5
REREAD_TRIAL = 10  # documents
WORDS = ("house", "know", "went", "casas", "give up", "the", "amigo", "wedding")


def write_corpus(pairs: Iterator[tuple[str, str]], size: int, stem: Path) -> list[Path]:
    paths = [stem.with_suffix(suffix) for suffix in (".en", ".pt")]
    with paths[0].open("w", encoding="utf-8") as left, paths[1].open("w", encoding="utf-8") as right:
        for source, target in islice(pairs, size):
            left.write(source + "\n")
            right.write(target + "\n")
    return paths


def measure(workspace: Workspace, episodes: list[Document]) -> dict[str, object]:
    def median(times: list[float]) -> str:
        return f"{statistics.median(times):.1f} ms"

    database, state = workspace.database, ["--state", workspace.folder]
    figures: dict[str, object] = {"status": workspace.status()}
    size = workspace.status().sentence_pairs
    figures["bytes per pair"] = round(
        database.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size") / size
    )
    return_freed_arrays()  # as the daemon does
    with workspace.learner() as learner:
        learner.learn(episodes[:1])  # loads the models, as a running daemon has
        stages: list[float] = []
        steps = [
            (
                milliseconds(partial(learner.learn, [one], lambda _: stages.append(time.perf_counter()))),
                1000 * (time.perf_counter() - stages[-1]),
            )
            for one in episodes[1:]
        ]
        figures["one more episode"] = median([whole for whole, _ in steps])
        figures["of which promotion"] = median([last_stage for _, last_stage in steps])
        with database.transaction() as connection:
            connection.execute("UPDATE documents SET reread_from = 0 WHERE id <= ?", [REREAD_TRIAL])
        before = workspace.status().candidates
        with patch("nebel.learn.learner._REREAD_WHEN_IDLE", 20_000):
            figures["re-reading 20,000 pairs"] = median([milliseconds(learner.idle)])
        figures["candidates pruned by it"] = before - workspace.status().candidates
        database.set_fact("swept_at", 0)
        with patch.object(learner, "_due", return_value=[]):
            learner.idle()  # scores what the cycles above put off
            figures["an idle cycle's sweep"] = median([milliseconds(learner.idle)])
        figures["forgetting an episode"] = median(
            [milliseconds(partial(learner.forget, [one.name])) for one in episodes[:2]]
        )
    figures["look-up"] = median(
        [milliseconds(partial(workspace.dictionary.lookup, word)) for word in WORDS * 3]
    )
    figures["nebel lookup"] = sorted(timed(*NEBEL, "lookup", word, *state) for word in WORDS)[len(WORDS) // 2]
    figures["queue"] = median([milliseconds(partial(workspace.review.queue, 20)) for _ in range(5)])
    figures["nebel export"] = timed(*NEBEL, "export", workspace.folder / "lexicon.tsv", *state)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path, help="a new folder, with room for 10 GB")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000, 5_000_000])
    arguments = parser.parse_args()
    arguments.folder.mkdir()
    original, workspace = (
        new_workspace(arguments.folder / "original"),
        new_workspace(arguments.folder / "grown"),
    )
    episodes = list(find_documents([arguments.data / "subtitles" / "friends"], original.languages))
    held_back = EPISODES_PER_SIZE * len(arguments.sizes)
    with original.learner() as learner:
        learner.count(episodes[held_back:])
    pairs, stored = respelt(original), 0
    for number, size in enumerate(arguments.sizes):
        files = write_corpus(pairs, size - stored, arguments.folder / f"to-{size}")
        cost = timed(*NEBEL, "learn", *files, "--state", workspace.folder)
        print(f"To {size:,} pairs\n  learning {size - stored:,}: {cost}", flush=True)
        stored = size
        for name, figure in measure(
            workspace, episodes[number * EPISODES_PER_SIZE :][:EPISODES_PER_SIZE]
        ).items():
            print(f"  {name}: {figure}", flush=True)


if __name__ == "__main__":
    main()
