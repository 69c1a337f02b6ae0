"""All that the measures may look at: candidates as columns, and what is known so far."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nebel.arrays import Bools, Floats, Ints
from nebel.documents import LanguagePair
from nebel.evidence import UNIT, Count, Records, Shape, find
from nebel.measures.thesaurus import Thesaurus
from nebel.text.folding import fold
from nebel.text.tokens import number


class Column(NamedTuple):
    """One side's terms. Most recur, so text is worked on once for each distinct term."""

    index: Ints  # type: ignore[assignment]  # per candidate
    distinct: list[str]

    def map(self, function: Callable[[str], object], dtype: type = object) -> Records:
        return np.fromiter(map(function, self.distinct), dtype, len(self.distinct))[self.index]


@dataclass(frozen=True)
class Knowledge:
    languages: LanguagePair
    beliefs: Sequence[tuple[str, str]] = ()  # pairs of words, the seed's included
    thesauri: tuple[Thesaurus | None, Thesaurus | None] = (None, None)
    encode: Callable[[list[str]], Floats] | None = None  # terms to unit vectors


class BeliefGraph(NamedTuple):
    """By side: the candidates' terms and then the beliefs' other ones, and each belief's term among those."""

    terms: list[list[str]]
    beliefs: list[Ints]
    believed: Bools  # per candidate


@dataclass
class CandidateTable:
    """A source term's candidates stand together. Weights are in links, and pairs of columns are by side."""

    id: Ints
    description: Records  # DESCRIPTION
    source: list[str]
    target: list[str]
    counts: Floats  # a column for each Count
    seen: Floats  # the sentence pairs that hold the source term, and the target term
    sentence_pairs: int  # in the whole store
    target_rival: Floats  # the weight of the target's heaviest other candidate
    whole_weight: Floats  # for words: the weight of the heaviest phrase that holds them
    whole_shares: Bools  # and whether that phrase has the same source term, and the same target term
    part_weight: Floats  # for phrases: the weights of the two strongest pairs of words within
    part_seen: Floats  # and, by part and side, the sentence pairs that hold those words
    knowledge: Knowledge

    def __len__(self) -> int:
        return len(self.source)

    @cached_property
    def weight(self) -> Floats:
        return self.counts[:, Count.WEIGHT] / UNIT

    @cached_property
    def is_phrase(self) -> Bools:
        return self.description["shape"] != Shape.WORD

    @cached_property
    def are_both_phrases(self) -> Bools:
        return np.logical_and(*(column.map(lambda term: " " in term, bool) for column in self.columns))

    @cached_property
    def is_name(self) -> Bools:
        return self.mean(Count.NAME) > 0.6

    @cached_property
    def group(self) -> Ints:
        """Numbers the source terms from 0."""
        return np.cumsum(np.diff(self.description["source_id"], prepend=-1) != 0) - 1

    @cached_property
    def columns(self) -> tuple[Column, Column]:
        return Column(*number(self.source)), Column(*number(self.target))

    @cached_property
    def belief_graph(self) -> BeliefGraph:
        terms, beliefs = [], []
        for side, column in enumerate(self.columns):
            index, distinct = number([*column.distinct, *(pair[side] for pair in self.knowledge.beliefs)])
            terms.append(distinct)
            beliefs.append(index[len(column.distinct) :])
        keys = [
            left.astype(np.int64) << 32 | right for left, right in (beliefs, [c.index for c in self.columns])
        ]
        return BeliefGraph(terms, beliefs, find(np.sort(keys[0]), keys[1]) >= 0)

    @cached_property
    def folded(self) -> list[Records]:
        return [column.map(fold) for column in self.columns]

    @cached_property
    def dice(self) -> Floats:
        """Dice's coefficient over links, smoothed so that a single sighting does not score 1."""
        return 2 * self.weight / (self.seen.sum(axis=1) + 1)

    def word_pairs(self, chosen: Bools) -> list[tuple[str, str]]:
        """The chosen candidates, less phrases and names."""
        rows = np.flatnonzero(chosen & ~self.is_phrase & ~self.is_name).tolist()
        return [(self.source[row], self.target[row]) for row in rows]

    def mean(self, count: Count) -> Floats:
        """A quality's average over the candidate's links."""
        return self.counts[:, count] / np.maximum(self.counts[:, Count.WEIGHT], 1)

    def best_rival(self, values: Floats) -> Floats:
        """The highest value among the source term's other candidates, or 0."""
        order = np.lexsort((-values, self.group))
        starts = np.flatnonzero(np.diff(self.group, prepend=-1))
        ranked, groups = np.append(values[order], 0), np.append(self.group, -1)
        rival = ranked[starts][self.group]
        rival[order[starts]] = np.where(groups[starts + 1] == groups[starts], ranked[starts + 1], 0)
        return rival
