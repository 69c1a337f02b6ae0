"""What the word aligner takes and gives."""

from collections.abc import Sequence
from functools import reduce
from operator import iadd
from typing import NamedTuple

import numpy as np

from nebel.arrays import Floats, Ints

MAX_TOKENS = 250  # a longer sentence gets no links
CELLS_PER_TOKEN = 7  # at most, in the lattice
# Counts are summed as integers, so that the order of addition, and so the number of cores, cannot matter.
COUNT_SCALE = float(1 << 20)


def summed(counts: Sequence[Ints]) -> Floats:
    """The workers' counts together, in links. The first worker's array is spent."""
    return np.multiply(reduce(iadd, counts), 1 / COUNT_SCALE, dtype=np.float32)


class Side(NamedTuple):
    """The sentences of one language, as runs of units (lemmas or stems)."""

    offsets: Ints  # int64: where each sentence starts, and last where the final one ends
    unit: Ints  # int32, per token: an index into `spellings`
    spellings: list[str]  # per unit, without accents


class Prior(NamedTuple):
    """Links known before this text, as counts. A total covers a unit's links to absent units too."""

    source: Ints
    target: Ints
    links: Floats
    source_totals: Floats
    target_totals: Floats

    @classmethod
    def of_pairs(cls, source: Ints, target: Ints, count: Floats, sizes: tuple[int, int]) -> "Prior":
        """A unit of -1 is absent from the text: its pairs add only to the other unit's total."""
        source_totals, target_totals = (
            np.bincount(units[units >= 0], count[units >= 0], size)
            for units, size in zip((source, target), sizes, strict=True)
        )
        present = (source >= 0) & (target >= 0)
        return cls(source[present], target[present], count[present], source_totals, target_totals)


class Links(NamedTuple):
    """Plausible links, in order of source token. Tokens are numbered through the whole text."""

    source: Ints
    target: Ints
    posterior: Floats
