"""Units that are spelt alike probably translate each other."""

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from nebel.align.words.corpus import Side
from nebel.arrays import Floats, Ints
from nebel.cores import worker_count

_COUNT_IF_SAME = 3.0
_LEAST_LIKENESS = 0.5


def cognate_counts(source: Side, target: Side, source_units: Ints, target_units: Ints) -> Floats:
    """A pseudo-count for each pair of units."""
    similarity = cpdist(
        np.array(source.spellings, object)[source_units],
        np.array(target.spellings, object)[target_units],
        scorer=LCSseq.normalized_similarity,
        dtype=np.float32,
        workers=worker_count(),
    )
    return _COUNT_IF_SAME * (np.maximum(similarity - _LEAST_LIKENESS, 0) / (1 - _LEAST_LIKENESS)) ** 2


def evident_cognate_counts(source: Side, target: Side, source_units: Ints, target_units: Ints) -> Floats:
    """The same for millions of pairs, at the price of looking only at those that begin alike."""
    left, right = (np.array(side.spellings, "U2").view(np.int64) for side in (source, target))
    alike = np.flatnonzero(left[source_units] == right[target_units])
    counts = np.zeros(len(source_units), np.float32)
    counts[alike] = cognate_counts(source, target, source_units[alike], target_units[alike])
    return counts
