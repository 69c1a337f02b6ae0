"""Induce a seed: learn from open corpora with no seed, and write the reliable pairs with their counts.

    python -m tools.build_seed seeds/en-pt.tsv \\
        --modern DATA/bitext/{tatoeba,flores,ntrex,pud}.* --archaic DATA/bitext/bible.*

Archaic text confirms what modern text shows. On its own it only fills gaps: it may give one translation, with
a count of 1, to a word that modern text uses and leaves without any.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from nebel.identity import SOURCE, term_id
from nebel.lexicon import Entry
from nebel.store.counts import Counts
from nebel.workspace import Workspace

RELIABLE_WORD, RELIABLE_PHRASE = 0.85, 0.9


def is_reliable(entry: Entry) -> bool:
    if entry.kind == "phrase":
        return entry.confidence >= RELIABLE_PHRASE and entry.works >= 3
    return entry.confidence >= RELIABLE_WORD


def induce(modern: list[Path], archaic: list[Path], folder: Path) -> list[tuple[str, str, int]]:
    workspaces = []
    for name, paths in (("modern", modern), ("all", modern + archaic)):
        (folder / name).mkdir()
        (folder / name / "nebel.toml").write_text("seed = []\n")
        workspaces.append(Workspace(folder / name))
        workspaces[-1].learn(*paths)
    recent, everything = ({entry.id: entry for entry in w.beliefs(candidates=True)} for w in workspaces)
    pairs = [
        (entry.source, entry.target, entry.sightings)
        for entry in recent.values()
        if is_reliable(entry) or (entry.kind == "word" and is_reliable(everything.get(entry.id, entry)))
    ]
    translated = {source for source, _, _ in pairs}
    rest = [
        entry for entry in everything.values() if entry.kind == "word" and entry.confidence >= RELIABLE_PHRASE
    ]
    in_use = Counts(workspaces[0].database).occurrences(
        np.array([term_id(entry.source, SOURCE) for entry in rest], np.int64)
    )
    for entry, uses in zip(rest, in_use, strict=True):
        if uses and entry.source not in translated:
            translated.add(entry.source)
            pairs.append((entry.source, entry.target, 1))
    return sorted(pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("--modern", type=Path, nargs="+", required=True)
    parser.add_argument("--archaic", type=Path, nargs="+", default=[])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        pairs = induce(arguments.modern, arguments.archaic, Path(folder))
    rows = [("source", "target", "count"), *pairs]
    arguments.output.write_text(
        "".join(f"{source}\t{target}\t{count}\n" for source, target, count in rows), encoding="utf-8"
    )
    print(f"{len(pairs):,} pairs in {arguments.output}")


if __name__ == "__main__":
    main()
