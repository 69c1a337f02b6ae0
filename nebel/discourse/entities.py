"""People, organisations and places.

Every run of capitalised words and their connectives is a candidate, and a linear model reads each as a
whole, with its place in the tree. The surest candidates that do not overlap are the entities.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nebel.arrays import Floats
from nebel.discourse.candidates import Candidate, Describer
from nebel.discourse.linear import LinearModel
from nebel.discourse.words import Sentence
from nebel.text.analysis import Analysis

if TYPE_CHECKING:
    from spacy.tokens import Doc

TYPES = ("PER", "ORG", "LOC")

_LEAST_PROBABILITY = 0.4
_PIPELINE_TYPES = {"PERSON": "PER", "GPE": "LOC", "FAC": "LOC"} | {kind: kind for kind in TYPES}


@dataclass(frozen=True)
class Name:
    """An entity, in words."""

    sentence: int
    start: int
    end: int
    type: str


class _Guess(NamedTuple):
    sentence: int
    start: int
    end: int
    odds: Floats
    """For each of `TYPES`. The model's classes are "no entity" and then those."""


def find_names(
    sentences: Sequence[Sentence], model: LinearModel, language: str, models: Path | None
) -> list[Name]:
    """In the order of the text."""
    describe = Describer(language, models)
    chosen = [
        guess for sentence in sentences for guess in _choose(list(describe.candidates(sentence)), model)
    ]
    spellings = [tuple(word.lower for word in sentences[g.sentence].words[g.start : g.end]) for g in chosen]
    votes = _pool(spellings, [guess.odds for guess in chosen])
    return [Name(*guess[:3], TYPES[vote.argmax()]) for guess, vote in zip(chosen, votes, strict=True)]


def _choose(candidates: list[Candidate], model: LinearModel) -> list[_Guess]:
    """A name whose bounds are in doubt shares its probability with its rivals, so they count for it."""
    odds = model.probabilities([candidate.features for candidate in candidates])[:, 1:]
    sureness = odds.sum(axis=1).tolist()
    covered: defaultdict[int, float] = defaultdict(float)
    for candidate, probability in zip(candidates, sureness, strict=True):
        for place in range(candidate.start, candidate.end):
            covered[place] += probability
    taken: set[int] = set()
    chosen = []
    for row in sorted(range(len(candidates)), key=lambda row: -sureness[row]):
        sentence, start, end, _ = candidates[row]
        support = (sureness[row] + min(covered[place] for place in range(start, end))) / 2
        if support >= _LEAST_PROBABILITY and taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            chosen.append(_Guess(sentence, start, end, odds[row]))
    return sorted(chosen, key=lambda guess: guess.start)


def _pool(spellings: list[tuple[str, ...]], odds: list[Floats]) -> Iterator[Floats]:
    """A name tends to keep its type through a text, and "Nobre" that of "Carlos Nobre"."""
    alike: defaultdict[tuple[str, ...], list[Floats]] = defaultdict(list)
    for spelling, own in zip(spellings, odds, strict=True):
        alike[spelling].append(own)
        if len(spelling) > 1 and own.argmax() == TYPES.index("PER"):
            alike[spelling[:1]].append(2 * own)
            alike[spelling[-1:]].append(2 * own)
    means = {spelling: np.mean(rows, axis=0) for spelling, rows in alike.items()}
    return (own + 1.5 * means[spelling] for spelling, own in zip(spellings, odds, strict=True))


def names_by_pipeline(analysis: Analysis, pipeline: str) -> list[Name]:
    from nebel.syntax.pipelines import Annotation, annotate

    def read(doc: "Doc") -> list[tuple[int, int, str]]:
        kinds = ((span, _PIPELINE_TYPES.get(span.label_)) for span in doc.ents)
        return [(span.start, span.end, kind) for span, kind in kinds if kind]

    found = annotate(analysis, pipeline, Annotation.ENTITY_RECOGNISER, read)
    return [Name(sentence, *name) for sentence, names in enumerate(found) for name in names]
