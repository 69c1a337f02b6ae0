"""Rebuild the promoter's primer from open corpora and model-labelled pairs.

    python -m tools.build_primer DATA [--encoder sentence-transformers/LaBSE]

DATA holds bitext/ and subtitles/morevna. Nebel learns from parts of it, of several sizes, as they are and
loosened the way subtitles are. A random sample of each workspace's candidates is measured, and labelled from
tools/labels.tsv. Sampled pairs that the file lacks are printed, to be labelled and added.
"""

import argparse
import random
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from nebel.arrays import Ints
from nebel.collect.files import find_documents
from nebel.documents import Bitext, Document, LanguagePair, Passages
from nebel.learn.neighbourhood import load_table
from nebel.measures.neural import load_encoder, meaning
from nebel.measures.registry import compute
from nebel.measures.table import CandidateTable, Knowledge
from nebel.promote.bayes import Lessons, train
from nebel.promote.lessons import FIRM, PRIMER, strata
from nebel.store.scores import Scores
from nebel.workspace import Workspace

LABELS = Path(__file__).with_name("labels.tsv")
LANGUAGES = LanguagePair("en", "pt")
EPISODE_PAIRS = 400
SAMPLE = (500, 800, 600, 500)  # per workspace and stratum

Pairs = list[tuple[str, str]]


def read_pairs(data: Path, *names: str) -> Pairs:
    files = [data / "bitext" / f"{name}.{code}" for name in names for code in LANGUAGES]
    portions = (document.content for document in find_documents(files, LANGUAGES))
    pairs = [pair for p in portions if isinstance(p, Bitext) for pair in zip(p.source, p.target, strict=True)]
    return random.Random(0).sample(pairs, len(pairs))


def as_bitext(pairs: Pairs) -> list[Document]:
    return [Document("bitext", Bitext([source for source, _ in pairs], [target for _, target in pairs]))]


def as_loose_episodes(pairs: Pairs) -> Iterator[Document]:
    """Subtitlers leave out sentences and words, and say other things than the original does."""
    chance = random.Random(1)
    other_words = [
        word for _, target in pairs for word in target.split() if word.isalpha() and word.islower()
    ]

    def loosen(sentence: str) -> str:
        *words, last = sentence.rstrip(".?!").split() or [""]
        freedom = chance.choice([0, 0, 0.15, 0.3, 0.6])
        kept = [word for word in words if chance.random() > freedom / 2] + [last]
        said = " ".join(chance.choice(other_words) if chance.random() < freedom else word for word in kept)
        return said[:1].upper() + said[1:] + sentence[len(sentence.rstrip(".?!")) :]

    for start in range(0, len(pairs), EPISODE_PAIRS):
        episode = pairs[start : start + EPISODE_PAIRS]
        targets = [loosen(target) for _, target in episode if chance.random() > 0.1]
        yield Document(f"episode {start}", Passages([source for source, _ in episode], targets))


def corpora(data: Path) -> Iterator[list[Document]]:
    talk, news = read_pairs(data, "tatoeba"), read_pairs(data, "flores", "ntrex", "pud")
    films = list(find_documents([data / "subtitles" / "morevna"], LANGUAGES))
    yield films
    yield as_bitext(news[:300])
    yield as_bitext(talk + news)
    yield as_bitext(read_pairs(data, "bible")[:4000] + talk[:4000])
    yield list(as_loose_episodes(talk[:EPISODE_PAIRS]))
    yield list(as_loose_episodes(talk[:4000]))
    yield [*as_loose_episodes(talk + news[:2000]), *films]


def candidates_of(documents: list[Document]) -> CandidateTable:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nebel.toml").write_text("seed = []\n")
        workspace = Workspace(folder, str(LANGUAGES))
        with workspace.learner() as learner:
            learner.count(documents)
        sources = Scores(workspace.database).stale_sources(limit=-1)
        return load_table(workspace.database, sources, Knowledge(LANGUAGES))[0]


def sample_of(table: CandidateTable) -> Ints:
    """Taking the lowest hashes makes the samples of different workspaces overlap, which saves labels."""
    order = np.argsort(table.id % 1_000_003, kind="stable")
    order = order[~table.is_name[order]]
    return np.concatenate([order[strata(table)[order] == n][:size] for n, size in enumerate(SAMPLE)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", help="also measure with this model, for the neural extra")
    arguments = parser.parse_args()
    rows = (line.split("\t") for line in LABELS.read_text(encoding="utf-8").splitlines()[1:])
    labels = {(source, target): label != "wrong" for source, target, label in rows}

    tables, samples, pairs, missing = list(map(candidates_of, corpora(arguments.data))), [], [], set()
    for table in tables:
        sampled = {row: (table.source[row], table.target[row]) for row in sample_of(table).tolist()}
        samples.append([row for row, pair in sampled.items() if pair in labels])
        pairs += [pair for pair in sampled.values() if pair in labels]
        missing |= set(sampled.values()) - labels.keys()
    for source, target in sorted(missing):
        print(source, target, sep="\t")
    values = [compute(table, from_beliefs=False) for table in tables]

    def lessons() -> Lessons:
        return Lessons(
            {
                name: np.concatenate([v[name][s] for v, s in zip(values, samples, strict=True)])
                for name in values[0]
            },
            np.concatenate([strata(table)[sample] for table, sample in zip(tables, samples, strict=True)]),
            np.array([labels[pair] for pair in pairs]),
            np.ones(len(pairs), np.float32),
        )

    first_look = train(lessons())
    for table, measured in zip(tables, values, strict=True):
        table.knowledge = Knowledge(
            LANGUAGES, table.word_pairs(first_look.confidence(measured, strata(table)) >= FIRM)
        )
        measured |= compute(table, from_beliefs=True)
    primer, stratum, right, _ = lessons()
    if arguments.encoder:
        sources, targets = map(list, zip(*pairs, strict=True))
        knowledge = Knowledge(LANGUAGES, encode=load_encoder(arguments.encoder))
        likeness = meaning(replace(tables[0], source=sources, target=targets, knowledge=knowledge))
        primer = {**primer, "meaning": np.asarray(likeness)}
    columns = np.array(list(primer.values()), np.float32).clip(-60_000, 60_000).astype(np.float16)
    np.savez_compressed(
        PRIMER, measures=list(primer), values=columns, stratum=stratum.astype(np.uint8), right=right
    )


if __name__ == "__main__":
    main()
