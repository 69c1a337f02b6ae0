"""Word senses: accuracy on the episodes and on Senseval-3, a sample of labels to read, and speed.

Run `python -m benchmarks.senses WHAT DATA STATE`. STATE is a workspace, which learns the episodes if it is
empty. Its `nebel.toml` says whether WordNet and contextual vectors are used.
"""

import argparse
import random
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean, median

from nebel.disambiguation.resources import Resources
from nebel.disambiguation.senseval import answer_key
from nebel.disambiguation.training import Trainer
from nebel.identity import SOURCE
from nebel.store.sense_examples import SenseExamples
from nebel.store.sense_models import SenseModels
from nebel.workspace import Workspace

VERBS = ("ask", "come", "get", "give", "go", "live", "look", "make", "take", "tell")
LABELS_PER_VERB = 15
SENTENCES = 3000


@contextmanager
def timed(what: str) -> Iterator[None]:
    wall, processor = time.perf_counter(), time.process_time()
    yield
    print(f"{what}: {time.perf_counter() - wall:.1f} s, {time.process_time() - processor:.1f} s of CPU")


def verbs(workspace: Workspace, data: Path, *, bilingual: bool = False) -> None:
    results = workspace.senses.evaluate(VERBS, language="en", bilingual=bilingual)
    for verb, result in results.items():
        print(
            f"{verb}: {result.examples / result.occurrences:.0%} of {result.occurrences} labelled,"
            f" {result.senses} senses, baseline {result.baseline:.3f}, accuracy {result.accuracy:.3f}"
        )
    print(f"mean share labelled: {fmean(each.examples / each.occurrences for each in results.values()):.3f}")
    for system in results[VERBS[0]].systems:
        scores = [result.systems[system] for result in results.values()]
        print(
            f"{system}: accuracy {fmean(score.accuracy for score in scores):.3f},"
            f" weighted error {fmean(score.weighted_error for score in scores):.3f}"
        )


def bilingual(workspace: Workspace, data: Path) -> None:
    verbs(workspace, data, bilingual=True)


def senseval(workspace: Workspace, data: Path) -> None:
    """Fine-grained: an answer is right if the key lists it."""
    folder = data / "senses" / "senseval3"
    lines = (folder / "EnglishLS.test.key").read_text().splitlines()
    key = {instance: senses for _, instance, *senses in map(str.split, lines)}
    with timed("Senseval-3"):
        answers = answer_key(
            folder / "EnglishLS.train.gz", folder / "EnglishLS.test", "en", workspace.settings
        )
    for name, ending in (("all", ""), ("verbs", ".v"), ("nouns", ".n"), ("adjectives", ".a")):
        right = [sense in key[instance] for item, instance, sense in answers if item.endswith(ending)]
        print(f"{name}: {fmean(right):.4f} of {len(right)}")


def labels(workspace: Workspace, data: Path) -> None:
    trainer = Trainer(workspace.database, Resources(workspace.languages, workspace.settings))
    trainer.take_stock()
    words = filter(None, (SenseModels(workspace.database).word(verb, SOURCE) for verb in VERBS))
    for group in trainer.corpus.samples(words):
        for sample in group:
            for (sentence, position, translation, *_), label in random.Random(0).sample(
                sample.examples, LABELS_PER_VERB
            ):
                start = sentence.starts[position]
                print(
                    label.sense,
                    f"{sentence.text[:start]}*{sentence.text[start:]}",
                    translation.text,
                    sep="\t",
                )


def speed(workspace: Workspace, data: Path) -> None:
    """Give it a workspace that has not been trained."""
    with timed("training"):
        print(workspace.senses.train())
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    store = SenseExamples(workspace.database)
    texts = [source for document in range(1, 20) for source, _ in store.sentence_pairs(document)][:SENTENCES]
    with timed(f"{len(texts)} sentences in one batch"):
        workspace.senses.translate("\n".join(texts))
    times = []
    for text in texts[:200]:
        started = time.perf_counter()
        workspace.senses.translate(text)
        times.append(1000 * (time.perf_counter() - started))
    print(f"one sentence: median {median(times):.0f} ms, 95th percentile {sorted(times)[190]:.0f} ms")
    started = time.perf_counter()
    command = [
        sys.executable,
        "-m",
        "nebel",
        "translate",
        "--state",
        str(workspace.folder),
        "I know her father.",
    ]
    subprocess.run(command, check=True, capture_output=True)
    print(f"whole command: {time.perf_counter() - started:.2f} s")


def main() -> None:
    measures = {measure.__name__: measure for measure in (verbs, bilingual, senseval, labels, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=measures)
    parser.add_argument("data", type=Path)
    parser.add_argument("state", type=Path)
    options = parser.parse_args()
    workspace = Workspace(options.state)
    if options.what != "senseval" and not workspace.status().documents:
        episodes = options.data / "subtitles" / "friends"
        subprocess.run(
            [sys.executable, "-m", "nebel", "learn", "--state", options.state, episodes], check=True
        )
    measures[options.what](workspace, options.data)


if __name__ == "__main__":
    main()
