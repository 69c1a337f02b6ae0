"""The counts that a document contributes, in the layout in which they are stored."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Records = NDArray[Any]

UNIT = 32  # a sighting adds at most this to a weighted count


class Count(IntEnum):
    """A candidate's counts, in which a sentence pair counts once. All are sums, and so can be taken back."""

    WEIGHT = 0  # the links' posteriors, in UNITs
    SIGHTINGS = 1  # sentence pairs with a plausible link
    WORKS = 2
    TOGETHER = 3  # sentence pairs with both terms, linked or not, in the documents that link them
    # The rest are parts of WEIGHT: each link's weight times a quality from 0 to 1.
    PAIR_CONFIDENCE = 4  # of the sentence alignment
    COVERAGE = 5  # the share of the sentence pair's content words that have links
    DISPLACEMENT = 6  # the distance between the terms' relative positions
    SAME_TAG = 7
    NAME = 8
    EXCLUSIVE = 9  # words: neither has other links. Phrases: all their words have links
    PIECE = 10  # words: the link joins unlike parts of two phrases. Phrases: the sides are unequal


class Shape(IntEnum):
    WORD = 0
    NOMINAL = 1
    VERBAL = 2
    ADVERBIAL = 3
    FORMULA = 4  # a whole clause, kept as it is said
    BLOCK = 5  # untagged words that are linked as one


# Spans are character offsets. A quality of 0 marks an empty slot.
EXAMPLE = np.dtype([("document", "<u4"), ("sentence", "<u4"), ("spans", "<u2", 4), ("quality", "u1")])
EXAMPLES_PER_DOCUMENT, EXAMPLES_KEPT = 2, 4

TERM_COUNT = np.dtype([("id", "<i8"), ("counts", "<i4", (1,))])
CANDIDATE_COUNT = np.dtype([("id", "<i8"), ("counts", "<i4", (len(Count),))])
LINK = np.dtype([("sentence", "<u4"), ("spans", "<u2", 4), ("percent", "u1")])

# All that is kept of a candidate. Trailing zero bytes, which are empty example slots, are not stored.
RECORD = np.dtype(
    [
        ("counts", "<i4", (len(Count),)),
        ("first_seen", "<u4"),
        ("varieties", "<u4"),
        ("is_phrase", "?"),
        ("examples", EXAMPLE, (EXAMPLES_KEPT,)),
    ]
)

# What a candidate is. A phrase's parts are the two strongest word candidates within it, or 0.
DESCRIPTION = np.dtype(
    [("source_id", "<i8"), ("target_id", "<i8"), ("shape", "u1"), ("tags", "u1", 2), ("parts", "<i8", 2)]
)


class Evidence(NamedTuple):
    """One document's contribution. Terms and candidates are sorted by id."""

    terms: Records  # TERM_COUNT: the sentence pairs that hold each
    candidates: Records  # CANDIDATE_COUNT
    examples: Records  # EXAMPLE, EXAMPLES_PER_DOCUMENT for each candidate


def combine(tables: Sequence[Records], how: np.ufunc, layout: np.dtype[Any]) -> Records:
    """One row for each id, sorted, with the counts of equal ids reduced by `how`."""
    if not sum(map(len, tables)):
        return np.zeros(0, layout)
    ids = np.concatenate([table["id"] for table in tables])
    order = np.argsort(ids)
    starts = np.flatnonzero(np.diff(ids[order], prepend=-1))
    combined = np.empty(len(starts), layout)
    combined["id"] = ids[order[starts]]
    counts = np.concatenate([table["counts"] for table in tables]).take(order, axis=0)
    combined["counts"] = how.reduceat(counts, starts)
    return combined


def of_work(releases: Sequence[Records], layout: np.dtype[Any]) -> Records:
    """What the releases of one work count for together: no more than the fullest says of each id."""
    return releases[0] if len(releases) == 1 else combine(releases, np.maximum, layout)


def negated(table: Records) -> Records:
    opposite = table.copy()
    opposite["counts"] *= -1
    return opposite


def find(sorted_ids: Records, wanted: Records) -> Records:
    """The position of each wanted id, or -1."""
    if not len(sorted_ids):
        return np.full(np.shape(wanted), -1)
    places = np.minimum(np.searchsorted(sorted_ids, wanted), len(sorted_ids) - 1)
    return np.where(sorted_ids[places] == wanted, places, -1)


def values_at(values: Records, places: Records, missing: float = 0) -> Records:
    """`values[places]`, with `missing` wherever `find` gave -1."""
    return np.concatenate([values, np.full((1, *values.shape[1:]), missing, values.dtype)])[places]


def rank_in_group(sorted_groups: Records) -> Records:
    """Each element's position within its run of equal values."""
    positions = np.arange(len(sorted_groups))
    return positions - np.maximum.accumulate(np.where(np.diff(sorted_groups, prepend=-1) != 0, positions, 0))


def best_examples(owner: Records, examples: Records, owners: int, slots: int) -> Records:
    """For each owner, a row of its best examples. Of equals, the earlier is kept."""
    filled = np.flatnonzero(examples["quality"])
    key = owner[filled].astype(np.int64) << 8 | 255 - examples["quality"][filled]
    order = filled[np.argsort(key, kind="stable")]
    rank = rank_in_group(owner[order])
    kept = order[rank < slots]
    best = np.zeros(owners * slots, f"V{EXAMPLE.itemsize}")
    best[owner[kept] * slots + rank[rank < slots]] = examples.view(best.dtype)[kept]
    return best.view(EXAMPLE).reshape(owners, slots)
