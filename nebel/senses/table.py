"""Examples as rows of a sparse matrix, with a column for each fact."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from nebel.arrays import Floats, Ints, offsets_of
from nebel.text.tokens import number


@dataclass(frozen=True)
class Table:
    holds: csr_array  # 1 where the column's fact is true of the row's example
    facts: list[str]
    vectors: Floats | None = None  # contextual, one for each row

    @classmethod
    def of(cls, examples: Sequence[Sequence[str]], vectors: Floats | None = None) -> "Table":
        columns, facts = number(list(chain.from_iterable(examples)))
        offsets = offsets_of(np.fromiter(map(len, examples), np.int64)).astype(np.int32)
        holds = csr_array((np.ones(len(columns)), columns, offsets), shape=(len(examples), len(facts)))
        return cls(holds, facts, vectors)

    def rows(self, chosen: Ints) -> "Table":
        return Table(self.holds[chosen], self.facts, None if self.vectors is None else self.vectors[chosen])

    def columns(self, chosen: Ints) -> "Table":
        return Table(self.holds[:, chosen], [self.facts[column] for column in chosen.tolist()], self.vectors)

    def counts(self) -> Ints:
        """How many examples each fact is true of."""
        return np.bincount(self.holds.indices, minlength=len(self.facts))
