"""Edit-distance measures, on spellings without accents. Each is a similarity from 0 to 1."""

from typing import Any

import numpy as np
from rapidfuzz import distance
from rapidfuzz.process import cpdist

from nebel.arrays import Floats
from nebel.cores import worker_count
from nebel.measures.registry import measure
from nebel.measures.table import CandidateTable


def _similarity(table: CandidateTable, metric: Any) -> Floats:
    return cpdist(
        *table.folded, scorer=metric.normalized_similarity, dtype=np.float32, workers=worker_count()
    )


@measure()
def levenshtein(table: CandidateTable) -> Floats:
    return _similarity(table, distance.Levenshtein)


@measure()
def damerau_levenshtein(table: CandidateTable) -> Floats:
    return _similarity(table, distance.DamerauLevenshtein)


@measure()
def letter_dice(table: CandidateTable) -> Floats:
    """Twice the letters that the terms share in order, over their total length."""
    return _similarity(table, distance.Indel)


@measure()
def jaro_winkler(table: CandidateTable) -> Floats:
    return _similarity(table, distance.JaroWinkler)


@measure()
def longest_common_subsequence(table: CandidateTable) -> Floats:
    return _similarity(table, distance.LCSseq)


@measure(categorical=True)
def cognate(table: CandidateTable) -> Floats:
    """Likeness by length, since short words look alike by chance. Copies are often untranslated words."""
    likeness = np.digitize(_similarity(table, distance.Indel), (0.5, 0.62, 0.75, 0.999))
    length = np.minimum(*(column.map(len, np.int32) for column in table.columns))
    return np.where(likeness, likeness + 4 * (length > 4), 0)
