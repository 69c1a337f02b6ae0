"""Rules as first-order clauses, and how they read."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from string import ascii_uppercase
from typing import NamedTuple

from nebel.senses.knowledge import JOINT, VARIABLE

_ATOM = re.compile(r"[a-z]\w*", re.ASCII)


class Rule(NamedTuple):
    """The counts are of the training examples that no earlier rule of the list took."""

    sense: str
    body: tuple[str, ...]  # facts; the default has none
    covered: int
    right: int

    @property
    def precision(self) -> float:
        return self.right / self.covered if self.covered else 0.0

    def __str__(self) -> str:
        head = f"sense(A, {_quoted(self.sense)})"
        return f"{head} :- {literals(self.body)}." if self.body else f"{head}."


def first_match(rules: Sequence[Rule], facts: set[str]) -> Rule:
    return next(rule for rule in rules if facts.issuperset(rule.body))


def literals(facts: Iterable[str]) -> str:
    """In Prolog's notation. Facts about the same slot of the sentence `A` share its variable."""
    variables: dict[str, str] = {}
    names = (letter + "1" * turn for turn in count() for letter in ascii_uppercase[1:])
    written: dict[str, None] = {}
    for fact in facts:
        slot, _, known = fact.partition(JOINT)
        if known and slot not in variables:
            variables[slot] = next(names)
        for literal in filter(None, (slot, known)):
            predicate, *arguments = literal.split(" ")
            terms = list(map(_quoted, arguments))
            if known:
                terms[arguments.index(VARIABLE)] = variables[slot]
            written[f"{predicate}({', '.join(terms if predicate == 'is_a' else ['A', *terms])})"] = None
    return ", ".join(written)


def _quoted(constant: str) -> str:
    escaped = constant.replace("\\", "\\\\").replace("'", "\\'")
    return constant if _ATOM.fullmatch(constant) else f"'{escaped}'"
