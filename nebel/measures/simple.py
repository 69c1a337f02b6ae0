"""Simple measures: frequencies, co-occurrence, lengths and position."""

import numpy as np

from nebel.arrays import Floats, Ints
from nebel.evidence import Count
from nebel.measures.registry import measure
from nebel.measures.table import CandidateTable


@measure()
def source_frequency(table: CandidateTable) -> Floats:
    return table.seen[:, 0]


@measure()
def target_frequency(table: CandidateTable) -> Floats:
    return table.seen[:, 1]


@measure()
def frequency_ratio(table: CandidateTable) -> Floats:
    """Translations are about equally common."""
    return np.log(table.seen[:, 1] / table.seen[:, 0])


@measure()
def independent_works(table: CandidateTable) -> Floats:
    return table.counts[:, Count.WORKS]


@measure()
def co_occurrence(table: CandidateTable) -> Floats:
    """The share of the rarer term's sentence pairs that hold the other term too."""
    return table.counts[:, Count.TOGETHER] / (table.seen.min(axis=1) + 1)


@measure()
def length_ratio(table: CandidateTable) -> Floats:
    source, target = (column.map(len, np.float32) for column in table.columns)
    return np.log(target / source)


@measure(categorical=True)
def word_counts(table: CandidateTable) -> Ints:
    source, target = (column.map(lambda term: min(term.count(" "), 2), np.int32) for column in table.columns)
    return source * 3 + target


@measure()
def position(table: CandidateTable) -> Floats:
    """How far apart the terms stand in their sentences."""
    return table.mean(Count.DISPLACEMENT)


@measure()
def sentence_confidence(table: CandidateTable) -> Floats:
    return table.mean(Count.PAIR_CONFIDENCE)


@measure()
def literal_sentences(table: CandidateTable) -> Floats:
    """How much of the supporting sentences is translated word for word."""
    return table.mean(Count.COVERAGE)
