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
from nebel.discourse.linear import LinearModel
from nebel.discourse.wordlists import Wordlists, load_wordlists
from nebel.discourse.words import Sentence, Word
from nebel.text.analysis import Analysis
from nebel.text.grammar import load_grammar
from nebel.text.lemmas import Lemmatiser, Vocabulary
from nebel.text.tags import Tag

if TYPE_CHECKING:
    from spacy.tokens import Doc

TYPES = ("PER", "ORG", "LOC")
LONGEST_NAME = 12

_LEAST_PROBABILITY = 0.4
_PIPELINE_TYPES = {"PERSON": "PER", "GPE": "LOC", "FAC": "LOC"} | {kind: kind for kind in TYPES}
_NEVER_NAMES = (Tag.INTJ, Tag.VERB, Tag.AUX, Tag.ADV, Tag.PRON)
_OPENERS = frozenset('«"“(:-–—')


@dataclass(frozen=True)
class Name:
    """An entity, in words."""

    sentence: int
    start: int
    end: int
    type: str


class Candidate(NamedTuple):
    sentence: int
    start: int
    end: int
    features: list[str]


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


def top_word(words: Sequence[Word]) -> Word:
    """The first of consecutive words whose head is not among them, passing over function words."""
    inside = range(words[0].index, words[-1].index + 1)
    tops = [word for word in words if word.head is None or word.head.index not in inside]
    return next((word for word in tops if word.label not in ("case", "det", "punct")), tops[0])


class Describer:
    def __init__(self, language: str, models: Path | None) -> None:
        self._lists: Wordlists = load_wordlists(language, models)
        self._look_up = Lemmatiser(language, load_grammar(language, models), Vocabulary()).look_up

    def candidates(self, sentence: Sentence) -> Iterator[Candidate]:
        words = sentence.words
        shapes = [self._shape(word, words) for word in words]
        for start, first in enumerate(words):
            # The capital of a greeting or a verb that opens a sentence means nothing.
            if not _is_capitalised(first) or (shapes[start][0] == "^" and first.tag in _NEVER_NAMES):
                continue
            gap = 0
            for last in words[start : start + LONGEST_NAME]:
                if _is_capitalised(last) or last.form[0].isdigit():
                    gap = 0
                    features = self._features(words, shapes, start, last.index + 1)
                    yield Candidate(first.sentence, start, last.index + 1, features)
                elif (gap := gap + 1) > 2 or not self._lists.is_a("connectives", last.lower):
                    break

    def _shape(self, word: Word, words: list[Word]) -> str:
        """Of a capitalised word, whether it is also an ordinary one, and what the lists say of it."""
        if not _is_capitalised(word):
            closed = word.tag in (Tag.ADP, Tag.DET, Tag.PUNCT, Tag.CCONJ)
            return word.lower if closed else self._lists.nouns.get(word.lemma, word.tag.name)
        opens = word.index == 0 or words[word.index - 1].form in _OPENERS
        entry = self._look_up(word.lower)
        case = "I" if len(word.form.rstrip(".")) == 1 else "U" if word.form.isupper() else "C"
        kind = self._lists.names.get(word.lower) or self._lists.nouns.get(word.lower, "")
        return f"{'^' * opens}{case}{'w' if entry and entry.islower() else ''}{kind}"

    def _features(self, words: list[Word], shapes: list[str], start: int, end: int) -> list[str]:
        def shape(place: int) -> str:
            return shapes[place] if 0 <= place < len(words) else "|"

        def lower(place: int) -> str:
            return words[place].lower if 0 <= place < len(words) else "|"

        own = words[start:end]
        first, last, top = own[0], own[-1], top_word(own)
        text = " ".join(word.lower for word in own)
        size = min(len(own), 4)
        listed = self._lists.names.get(text, "")
        before, after = shape(start - 1), shape(end)
        cut_before = start > 0 and _is_capitalised(words[start - 1])
        cut_after = end < len(words) and _is_capitalised(words[end])
        # What follows a connective decides whether the name goes on past it.
        beyond = " ".join(shape(place)[:2] for place in range(end, end + 3))
        behind = " ".join(shape(place)[:2] for place in range(start - 3, start))
        loose = sum(word.head is None or not start <= word.head.index < end for word in own)
        features = [
            f"text {text}",
            f"shapes {' '.join(shapes[start:end])}",
            f"outline {' '.join(mark.lstrip('^')[:1] for mark in shapes[start:end])}",
            f"first {first.lower}",
            f"first {first.lower} {size > 1}",
            f"last {last.lower}",
            f"first-shape {shapes[start]} {size}",
            f"last-shape {shapes[end - 1]} {size > 1}",
            f"listed {listed} {size > 1}",
            f"listed {listed} {cut_before or cut_after}",
            f"cut {cut_before} {cut_after}",
            f"whole {shapes[start].lstrip('^')} {size > 1} {cut_before} {cut_after}",
            f"whole {shapes[start].lstrip('^')} {shapes[end - 1]} {cut_before or cut_after}",
            f"titled {before.lstrip('^')} {shapes[start]} {cut_after}",
            f"before {before} {shapes[start][:2]}",
            f"after {after} {size > 1}",
            f"previous {lower(start - 1)}",
            f"previous-two {lower(start - 2)} {lower(start - 1)}",
            f"previous-shapes {shape(start - 2)} {before}",
            f"next {lower(end)}",
            f"next-shapes {after} {shape(end + 1)}",
            f"beyond {beyond}",
            f"behind {behind}",
            f"kind-beyond {shapes[start].lstrip('^')} {after[:2]} {beyond.count('C') > 0}",
            f"loose {min(loose, 3)}",
            f"tags {first.tag.name} {shapes[start][:3]} {size > 1}",
            *(f"word {word.lower}" for word in own[1:]),
            *(f"inner {mark}" for mark in shapes[start + 1 : end]),
        ]
        if not cut_before and not cut_after:
            features += [f"ending {word.lower[-count:]}" for word in (first, last) for count in (1, 2, 3, 4)]
            features.append(f"beginning {first.lower[:3]}")
            features += [f"part {word.lower}" for word in own if _is_capitalised(word)]
            features += [f"ordinary {sum('w' in mark for mark in shapes[start:end]) * 2 // len(own)} {size}"]
            features += self._syntax(top, shapes, range(start, end))
        return features

    def _syntax(self, top: Word, shapes: list[str], own: range) -> Iterator[str]:
        outside = [child for child in top.children if child.index not in own]
        article, preposition = (
            next((child.lower for child in outside if child.label == label), "") for label in ("det", "case")
        )
        yield f"role {top.label}"
        yield f"article {article} {shapes[own.start].lstrip('^')[:2]}"
        # "A Vivo" and "o Benfica" take the article of an unsaid "empresa" or "clube", whatever their ending.
        yield f"agreement {article} {top.lower[-1]}"
        yield f"agreement {article} {top.lower[-1]} {len(own) > 1} {top.tag.name}"
        yield f"marked {top.label} {preposition} {article}"
        if top.head:
            yield f"governor {top.label} {top.head.lemma}"
            yield f"governor {preposition} {top.head.lemma}"
            if top.head.head and top.label in ("conj", "appos"):
                yield f"second-governor {top.head.label} {top.head.head.lemma}"
                yield f"second-governor-shape {top.head.label} {shapes[top.head.head.index]}"
            yield f"verb-class {top.label} {self._lists.verb_is('saying', top.head.lemma)}"
            yield f"governor-shape {top.label} {preposition} {shapes[top.head.index]}"
        for child in outside:
            yield f"child {child.label} {shapes[child.index]}"
            if child.label in ("appos", "nmod", "acl", "amod"):
                yield f"child {child.label} {child.lemma}"


def _is_capitalised(word: Word) -> bool:
    return word.form != word.lower
