"""Induce an ordered list of clauses by saturation and search, after Progol and Aleph (section 5.3.3).

A seed example's facts are its most specific clause, and a beam search looks among their subsets. Each
variable is bound by a slot of the sentence, such as the object, so a clause covers the examples that all
its facts cover: an AND of bitsets, which are Python's integers.
"""

import heapq
from collections.abc import Iterable, Sequence

import numpy as np

from nebel.arrays import Bools, Ints
from nebel.senses.rules import Rule
from nebel.senses.table import Table

MAX_FACTS = 3
LEAST_RIGHT = 3
_MAX_SEEDS = 120
_BEAM, _PROMISING = 2, 16
_DOUBT = 8  # examples' worth of the sense's prior that are added to a clause's precision
_LEAST_GAIN = 0.02  # in that estimate, for each further fact
_LEAST_PRECISION, _LEAST_LIFT = 0.5, 0.1

_Clause = tuple[int, tuple[int, ...]]  # a sense, and columns


def induce(table: Table, labels: Ints, senses: Sequence[str]) -> list[Rule]:
    """`labels` index `senses`. The last rule is the default."""
    table = table.columns(np.flatnonzero(table.counts() >= LEAST_RIGHT))
    search = _Search(table, labels, len(senses))
    return [
        Rule(senses[sense], tuple(sorted(table.facts[column] for column in body)), covered, right)
        for (sense, body), covered, right in search.ordered(search.good_clauses())
    ]


def _bitset(members: Bools) -> int:
    return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")


def _bitsets(table: Table) -> list[int]:
    rows, columns = table.holds.nonzero()
    packed = np.zeros((len(table.facts), table.holds.shape[0] // 8 + 1), np.uint8)
    np.bitwise_or.at(packed, (columns, rows >> 3), (1 << (rows & 7)).astype(np.uint8))
    return [int.from_bytes(row, "little") for row in packed.view(f"V{packed.shape[1]}").ravel().tolist()]


class _Search:
    def __init__(self, table: Table, labels: Ints, senses: int) -> None:
        self._table, self._labels = table, labels.tolist()
        self._covers = _bitsets(table)
        self._everything = (1 << len(labels)) - 1
        self._members = [_bitset(labels == sense) for sense in range(senses)]
        self._priors = [members.bit_count() / len(labels) for members in self._members]

    def _estimate(self, sense: int, cover: int) -> float:
        """The m-estimate of precision, or 0 for a clause with too little behind it."""
        right = (cover & self._members[sense]).bit_count()
        if right < LEAST_RIGHT:
            return 0.0
        return (right + _DOUBT * min(self._priors[sense], 0.5)) / (cover.bit_count() + _DOUBT)

    def good_clauses(self) -> dict[_Clause, int]:
        """With what each covers. An example that a good clause explains is not saturated."""
        clauses, explained, seeds = {}, 0, 0
        for seed in np.random.default_rng(0).permutation(len(self._labels)).tolist():
            sense = self._labels[seed]
            if explained >> seed & 1 or self._members[sense].bit_count() < LEAST_RIGHT:
                continue
            body, cover = self._generalise(seed, sense)
            if body and self._is_good(sense, cover):
                clauses[sense, body] = cover
                explained |= cover & self._members[sense]
            if (seeds := seeds + 1) == _MAX_SEEDS:
                break
        return clauses

    def _is_good(self, sense: int, cover: int) -> bool:
        right, prior = (cover & self._members[sense]).bit_count(), self._priors[sense]
        least = max(_LEAST_PRECISION, prior + _LEAST_LIFT * (1 - prior))
        return right >= LEAST_RIGHT and right >= least * cover.bit_count()

    def _generalise(self, seed: int, sense: int) -> tuple[tuple[int, ...], int]:
        holds, covers = self._table.holds, self._covers
        bottom = holds.indices[holds.indptr[seed] : holds.indptr[seed + 1]].tolist()
        ranked = sorted(((self._estimate(sense, covers[column]), column) for column in bottom), reverse=True)
        promising = [column for estimate, column in ranked[:_PROMISING] if estimate]
        beam = [(estimate, (column,), covers[column]) for estimate, column in ranked[:_BEAM] if estimate]
        best = max(beam, default=(0.0, (), 0))
        for _ in range(MAX_FACTS - 1):
            refined = {
                narrower: (estimate, tuple(sorted((*body, column))), narrower)
                for before, body, cover in beam
                for column in promising
                if (estimate := self._estimate(sense, narrower := cover & covers[column]))
                > before + _LEAST_GAIN
            }
            beam = heapq.nlargest(_BEAM, refined.values())
            best = max([best, *beam])
        return best[1:]

    def ordered(self, clauses: dict[_Clause, int]) -> Iterable[tuple[_Clause, int, int]]:
        """Surest first, each judged on the examples that are left; then the default."""
        left = self._everything
        while clauses := {c: cover for c, cover in clauses.items() if self._is_good(c[0], cover & left)}:
            best = max(clauses, key=lambda clause: self._estimate(clause[0], clauses[clause] & left))
            taken = clauses[best] & left
            yield best, taken.bit_count(), (taken & self._members[best[0]]).bit_count()
            left &= ~taken
        # The rules took the easy examples of the usual sense, so what is left understates it.
        usual = self._priors.index(max(self._priors))
        yield (usual, ()), left.bit_count(), (left & self._members[usual]).bit_count()
