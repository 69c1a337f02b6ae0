"""A linear tagger over hashed window features, run from left to right.

After Giménez and Màrquez's SVMTool: a token is described by the words around it, the tags already
chosen on its left, and the tags that the words on its right can have.
"""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from nebel.arrays import kernel
from nebel.errors import UsageError
from nebel.text.features import Evidence, Fact
from nebel.text.lemmas import Vocabulary
from nebel.text.tags import Tag
from nebel.text.tokens import Int32s

BUCKETS = 1 << 22
_TAGS = len(Tag)
# Four tags' weights, shifted to be positive, are packed in each 64-bit number and added at once.
_PACKS = (_TAGS + 3) // 4
_CASE = len(Fact)
_TAG = _CASE + 1
_COLUMNS = _TAG + 1
_REACH = 2

# A feature joins up to three facts, each with its token's distance from the one being tagged.
_FEATURES = """
    WORD, LAST1, LAST2, LAST3, LAST4, FIRST3, SEEN, READINGS, ENTRY, READINGS LAST2, ENTRY LAST2,
    CASE LISTED, CASE KIND, CASE WORD, CASE LISTED READINGS, CASE@-1 CASE CASE@+1, WORD@-1, WORD@+1,
    WORD@-2, WORD@+2, WORD@-1 WORD, WORD WORD@+1, LAST2@-1 LAST2, LAST2 LAST2@+1, LAST3@+1, TAG@-1,
    TAG@-2 TAG@-1, TAG@-1 WORD, TAG@-1 KIND, TAG@-1 READINGS, TAG@-1 LAST2, TAG@-1 KIND@+1,
    TAG@-2 WORD@-1, KIND@+1 CASE@+1, KIND@+1 KIND@+2, WORD KIND@+1, KIND KIND@+1, WORD KIND@+2,
    WORD@-1 KIND, KIND WORD@+1, CASE LISTED WORD@+1, READINGS@+1
"""


def _parse_features(text: str) -> Int32s:
    """Where each feature's facts lie in a sentence's flattened table, from the start of the token's row."""
    columns = {fact.name: int(fact) for fact in Fact} | {"CASE": _CASE, "TAG": _TAG}
    features = []
    for feature in text.split(","):
        places = [
            int(distance or 0) * _COLUMNS + columns[name]
            for name, _, distance in (part.partition("@") for part in feature.split())
        ]
        features.append((places * 3)[:3])
    return np.array(features, np.int32)


_PLACES = _parse_features(_FEATURES)


@dataclass(frozen=True)
class Model:
    """Row `i` of `weights` scores each tag for the features that hash to `buckets[i]`."""

    buckets: Int32s
    weights: NDArray[np.int8]
    vocabulary: Vocabulary

    @classmethod
    def load(cls, path: Path) -> "Model":
        try:
            with np.load(path, allow_pickle=False) as arrays:
                if not np.array_equal(arrays["features"], _PLACES):
                    raise ValueError("it has the features of another version")
                vocabulary = Vocabulary(**json.loads(arrays["vocabulary"].tobytes()))
                return cls(arrays["buckets"], arrays["weights"], vocabulary)
        except (ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
            raise UsageError(
                f"{path} is not a tagger ({error}). Train it with tools/train_tagger.py."
            ) from error

    def save(self, path: Path) -> None:
        text = json.dumps(asdict(self.vocabulary), ensure_ascii=False, sort_keys=True)
        np.savez_compressed(
            path,
            features=_PLACES,
            buckets=self.buckets,
            weights=self.weights,
            vocabulary=np.frombuffer(text.encode(), np.uint8),
        )

    def tag(self, evidence: Evidence) -> NDArray[np.uint8]:
        tags = np.empty(len(evidence.spelling), np.uint8)
        _walk(*_arguments(evidence), *self._table, tags, np.empty((0, len(_PLACES)), np.int32))
        return tags

    @cached_property
    def _table(self) -> tuple[Int32s, NDArray[np.uint64]]:
        """The row of each bucket, and the rows. Row 0 serves the features with no weight."""
        row = np.zeros(BUCKETS, np.int32)
        row[self.buckets] = np.arange(1, len(self.buckets) + 1)
        padded = np.pad(self.weights, ((1, 0), (0, 4 * _PACKS - _TAGS)))
        return row, (padded.astype(np.int16) + 128).view(np.uint64)


def feature_buckets(evidence: Evidence, tags: NDArray[np.uint8]) -> Int32s:
    """The features of each token when its tags are known, for training."""
    buckets = np.empty((len(tags), len(_PLACES)), np.int32)
    _walk(*_arguments(evidence), np.empty(0, np.int32), np.empty((0, _PACKS), np.uint64), tags, buckets)
    return buckets


def _arguments(
    evidence: Evidence,
) -> tuple[Int32s, NDArray[np.uint32], Int32s, NDArray[np.uint8], NDArray[np.uint32], Int32s]:
    return evidence.offsets, evidence.facts, evidence.spelling, evidence.case, evidence.allowed, _PLACES


@kernel
def _walk(
    offsets: Int32s,
    facts: NDArray[np.uint32],
    spelling: Int32s,
    case: NDArray[np.uint8],
    allowed: NDArray[np.uint32],
    places: Int32s,
    row: Int32s,
    weights: NDArray[np.uint64],
    tags: NDArray[np.uint8],
    buckets: Int32s,
) -> None:
    """Fill `tags`; or, if `buckets` has rows, read `tags` and fill those."""
    longest = 0
    for sentence in range(len(offsets) - 1):
        longest = max(longest, offsets[sentence + 1] - offsets[sentence])
    table = np.zeros((longest + 2 * _REACH) * _COLUMNS, np.int64)
    found = np.zeros(len(places), np.int32)
    totals = np.zeros(_PACKS, np.uint64)
    scores = totals.view(np.uint16)
    for sentence in range(len(offsets) - 1):
        first, last = offsets[sentence], offsets[sentence + 1]
        for token in range(first, last + _REACH):
            here = (token - first + _REACH) * _COLUMNS
            for column in range(_CASE):
                table[here + column] = facts[spelling[token], column] if token < last else 0
            table[here + _CASE] = case[token] + 1 if token < last else 0

        for token in range(first, last):
            here = (token - first + _REACH) * _COLUMNS
            for feature in range(len(places)):
                mixed = feature + 1
                for part in range(3):
                    mixed = (mixed + table[np.uint64(here + places[feature, part])]) * 0x2545F4914F6CDD1D
                found[feature] = (mixed >> 40) & (BUCKETS - 1)
            if len(buckets):
                for feature in range(len(places)):
                    buckets[token, feature] = found[feature]
            else:
                # Looking every row up before adding any lets the cache misses overlap.
                for feature in range(len(places)):
                    found[feature] = row[np.uint32(found[feature])]
                for pack in range(_PACKS):
                    total = np.uint64(0)
                    for feature in range(len(places)):
                        total += weights[np.uint32(found[feature]), pack]
                    totals[pack] = total
                best = -1
                for tag in range(_TAGS):
                    if allowed[token] >> tag & 1 and (best < 0 or scores[tag] > scores[best]):
                        best = tag
                tags[token] = best if best >= 0 else _TAGS - 1
            table[here + _TAG] = tags[token] + 1
