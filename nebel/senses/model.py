"""A word's trained model: its rules, and the linear weights that give each sense a probability."""

import json
import struct
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from nebel.arrays import Floats, Ints
from nebel.senses.rules import Rule, first_match, literals

_CONJUNCTION = "\n"
_CUES_SHOWN = 3
_HEADER = struct.Struct("<I")


def keys_of(features: Sequence[str]) -> Ints:
    """A model keeps hashes of its features. Cues are spelt out from the sentence at hand."""
    return np.fromiter(map(zlib.crc32, map(str.encode, features)), np.uint32, len(features))


def rule_features(rules: Sequence[Rule], facts: Sequence[str]) -> list[str]:
    """The bodies of two facts or more that hold, each as one feature (section 5.3.4)."""
    held = set(facts)
    return list({_CONJUNCTION.join(r.body): 0 for r in rules if len(r.body) > 1 and held.issuperset(r.body)})


class Weights(NamedTuple):
    """A column for each sense. The scores are log-probabilities, but for a constant."""

    keys: Ints  # sorted
    features: Floats  # a row for each key
    vector: Floats  # a row for each dimension of a contextual vector, if there are any
    bias: Floats

    def rows(self, features: Sequence[str]) -> tuple[Ints, Floats]:
        """Which of the features are known, and their weights."""
        keys = keys_of(features)
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        known = np.flatnonzero(self.keys[places] == keys)
        return known, self.features[places[known]].astype(np.float32)

    def scores(self, rows: Floats, vector: Floats | None) -> Floats:
        scores = rows.sum(0) + self.bias
        return scores if vector is None else scores + vector.astype(np.float32) @ self.vector


class Decision(NamedTuple):
    probabilities: dict[str, float]  # best first
    reason: str


@dataclass(frozen=True)
class Model:
    senses: list[str]  # most frequent first
    rules: list[Rule]
    weights: Weights
    commonplace: list[str]  # facts so usual that their weights only restate the senses' frequencies
    reads_trees: bool

    @property
    def examples(self) -> int:
        return sum(rule.covered for rule in self.rules)

    def best(self, facts: Sequence[str], vector: Floats | None = None) -> str:
        _, rows = self.weights.rows([*facts, *rule_features(self.rules, facts)])
        return self.senses[self.weights.scores(rows, vector).argmax()]

    def decide(
        self, facts: Sequence[str], vector: Floats | None = None, barred: Collection[str] = ()
    ) -> Decision:
        """`barred` senses, which must not be all, are left out."""
        features = [*facts, *rule_features(self.rules, facts)]
        known, rows = self.weights.rows(features)
        scores = self.weights.scores(rows, vector)
        order = [
            sense for sense in np.argsort(-scores, kind="stable").tolist() if self.senses[sense] not in barred
        ]
        odds = np.exp(scores[order] - scores[order[0]], dtype=np.float64)
        probabilities = dict(
            zip([self.senses[sense] for sense in order], (odds / odds.sum()).tolist(), strict=True)
        )

        rule = first_match(self.rules, set(facts))
        if rule.body and rule.sense == self.senses[order[0]]:
            return Decision(probabilities, f"rule ({rule.right} of {rule.covered}): {rule}")
        lead = rows[:, order[0]] - rows[:, order[min(1, len(order) - 1)]]
        strongest = (features[known[row]] for row in np.argsort(-lead, kind="stable") if lead[row] > 0)
        cues = list(islice((cue for cue in strongest if cue not in self.commonplace), _CUES_SHOWN))
        spelt = literals(fact for cue in cues for fact in cue.split(_CONJUNCTION))
        return Decision(probabilities, f"cues: {spelt}" if cues else "the usual sense; no cue stands out")

    def pack(self) -> bytes:
        """JSON, then the arrays' bytes."""
        keys, features, vector, bias = self.weights
        header = json.dumps(
            [self.senses, self.rules, len(keys), bias.tolist(), self.commonplace, self.reads_trees]
        ).encode()
        arrays = keys.astype("<u4"), features.astype("<f2"), vector.astype("<f4")
        header = header.ljust(len(header) + -len(header) % 4)  # aligned arrays are searched without a copy
        return b"".join([_HEADER.pack(len(header)), header, *(array.tobytes() for array in arrays)])

    @classmethod
    def unpack(cls, packed: bytes) -> "Model":
        start = _HEADER.size + _HEADER.unpack_from(packed)[0]
        senses, rules, size, bias, commonplace, reads_trees = json.loads(packed[_HEADER.size : start])
        keys = np.frombuffer(packed, "<u4", size, start)
        features = np.frombuffer(packed, "<f2", size * len(senses), start + keys.nbytes)
        vector = np.frombuffer(packed[start + keys.nbytes + features.nbytes :], "<f4")
        return cls(
            senses,
            [Rule(sense, tuple(body), *counts) for sense, body, *counts in rules],
            Weights(
                keys, features.reshape(size, -1), vector.reshape(-1, len(senses)), np.array(bias, np.float32)
            ),
            commonplace,
            reads_trees,
        )
