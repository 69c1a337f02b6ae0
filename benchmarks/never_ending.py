"""Does the lexicon hold up over many cycles, and what does each family of measures add? The seed is off.

python -m benchmarks.never_ending DATA [cycles] [families] [small]
"""

import argparse
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.running import NO_SEED, new_workspace, quality
from nebel.collect.files import find_documents
from nebel.measures import registry


def cycles(episodes: Path, data: Path, scratch: Path) -> None:
    workspace = new_workspace(scratch / "cycles", NO_SEED)
    documents = list(find_documents([episodes], workspace.languages))
    with workspace.learner() as learner:
        for number, document in enumerate(documents, 1):
            learner.learn([document])
            while number % 10 == 0 and learner.idle():
                pass
            if number in (30, len(documents)):
                print(f"cycle {number}: {quality(workspace, episodes, data)}")


def families(episodes: Path, data: Path, scratch: Path) -> None:
    """The evidence is counted once, and scored without one family at a time."""
    counted = new_workspace(scratch / "counted", NO_SEED)
    with counted.learner() as learner:
        learner.count(find_documents([episodes], counted.languages))
    measures = registry.all_measures()
    for family in ("none", *registry.FAMILIES[:4]):
        workspace = new_workspace(scratch / family, NO_SEED)
        counted.database.connection.backup(workspace.database.connection)
        kept = {name: measure for name, measure in measures.items() if measure.family != family}
        # The choice of lessons reads this one, whether or not the promoter does.
        blank = measures["synonym_of_belief"]._replace(function=lambda table: np.full(len(table), np.nan))
        with (
            patch.object(registry, "_MEASURES", {"synonym_of_belief": blank} | kept),
            workspace.learner() as learner,
        ):
            learner.idle()
        print(
            f"without {family} ({len(measures) - len(kept)} measures): {quality(workspace, episodes, data)}"
        )


def small(episodes: Path, data: Path, scratch: Path) -> None:
    """With default settings."""
    for size in (1, 10):
        workspace = new_workspace(scratch / f"small-{size}")
        workspace.learn(*sorted(episodes.iterdir())[: 2 * size])
        print(f"{size} episodes: {quality(workspace, episodes, data).partition('; ')[2]}")


def main() -> None:
    trials = {trial.__name__: trial for trial in (cycles, families, small)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("trials", nargs="*", default=list(trials))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.trials:
            trials[name](arguments.data / "subtitles" / "friends", arguments.data, Path(folder))


if __name__ == "__main__":
    main()
