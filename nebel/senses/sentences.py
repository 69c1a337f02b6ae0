"""Analysed sentences in the form that senses are read from: plain lists, one sentence at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nebel.arrays import run_of_each
from nebel.evidence import Shape
from nebel.identity import SOURCE
from nebel.measures.phrase_patterns import load_patterns
from nebel.measures.terms import find_terms
from nebel.syntax.parser import has_parser, parse
from nebel.text.analysis import analyse
from nebel.text.tags import Tag


class Phrase(NamedTuple):
    """Tokens that are shaped like a phrase. `text` is as the lexicon would spell it, in lower case."""

    first: int
    last: int
    text: str
    shape: int

    @property
    def is_verbal(self) -> bool:
        return self.shape == Shape.VERBAL


class Tree(NamedTuple):
    heads: list[int]  # the root is its own head
    relations: list[str]


@dataclass(slots=True)
class Sentence:
    text: str
    forms: list[str]  # in lower case
    lemmas: list[str]
    tags: list[str]
    starts: list[int]
    ends: list[int]
    is_word: list[bool]
    phrases: list[Phrase]  # of two tokens or more
    tree: Tree | None = None

    def verbal_phrases(self, position: int) -> list[Phrase]:
        """Those that the token heads, longest first."""
        return [phrase for phrase in reversed(self.phrases) if phrase.first == position and phrase.is_verbal]


@dataclass(frozen=True)
class Reader:
    """Reads one language. `pipeline` names a spaCy pipeline to use instead of the shipped parser."""

    language: str
    models: Path | None = None
    pipeline: str | None = None

    @property
    def particles(self) -> set[str]:
        """The words that can end a phrasal verb."""
        classes = load_patterns(self.language).classes
        return {lemma for each in classes if Tag.ADP in each.tags for lemma in each.lemmas}

    def read(self, texts: Sequence[str]) -> list[Sentence]:
        analysis = analyse(texts, self.language, models=self.models)
        terms, tokens = find_terms(analysis, self.language, SOURCE), analysis.tokens
        columns = [
            np.array([form.lower() for form in tokens.forms], object)[tokens.form].tolist(),
            np.array(analysis.lemmas, object)[analysis.lemma].tolist(),
            np.array([tag.name for tag in Tag], object)[analysis.tag].tolist(),
            tokens.start.tolist(),
            tokens.end.tolist(),
            terms.is_word.tolist(),
        ]
        sentences = [
            Sentence(text, *(column[start:end] for column in columns), [])  # type: ignore[call-arg]
            for text, (start, end) in zip(texts, pairwise(tokens.offsets.tolist()), strict=True)
        ]
        found = terms.phrases
        long = np.flatnonzero(found.last > found.first)
        owners = run_of_each(terms.offsets)[found.first[long]]
        phrases = map(
            Phrase,
            (found.first[long] - terms.offsets[owners]).tolist(),
            (found.last[long] - terms.offsets[owners]).tolist(),
            map(str.lower, terms.phrase_texts(long)),
            found.shape[long].tolist(),
        )
        for owner, phrase in zip(owners.tolist(), phrases, strict=True):
            sentences[owner].phrases.append(phrase)
        return sentences

    def add_trees(self, sentences: Sequence[Sentence]) -> None:
        """Parse in place. A language with no parser does without."""
        if not sentences or not has_parser(self.language, pipeline=self.pipeline, models=self.models):
            return
        analysis = analyse([sentence.text for sentence in sentences], self.language, models=self.models)
        parsed = parse(analysis, self.language, pipeline=self.pipeline, models=self.models)
        relations = np.array(parsed.labels, object)[parsed.label]
        for sentence, (start, end) in zip(sentences, pairwise(analysis.tokens.offsets.tolist()), strict=True):
            sentence.tree = Tree((parsed.head[start:end] - start).tolist(), relations[start:end].tolist())
