"""Train one word's model from its examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nebel.arrays import Floats, Ints
from nebel.senses.induction import induce
from nebel.senses.linear import fit_weights
from nebel.senses.model import Model, rule_features
from nebel.senses.table import Table

LEAST_EXAMPLES = 2  # of a sense that is learnt


@dataclass(frozen=True)
class Examples:
    facts: Sequence[list[str]]
    senses: Sequence[str]
    vectors: Floats | None = None

    def subset(self, rows: Sequence[int]) -> "Examples":
        vectors = None if self.vectors is None else self.vectors[list(rows)]
        return Examples([self.facts[row] for row in rows], [self.senses[row] for row in rows], vectors)

    def of_senses(self, senses: Sequence[str]) -> "Examples":
        wanted = set(senses)
        return self.subset([row for row, sense in enumerate(self.senses) if sense in wanted])


def learnable(senses: Sequence[str]) -> list[str]:
    """The senses with enough examples, most frequent first. A word is ambiguous if it has two."""
    return [sense for sense, count in Counter(senses).most_common() if count >= LEAST_EXAMPLES]


def train(examples: Examples, *, reads_trees: bool = True) -> Model:
    """Induce rules, then weigh them along with the facts (section 5.3.4). The word must be ambiguous."""
    senses = learnable(examples.senses)
    examples = examples.of_senses(senses)
    labels = _labels(examples, senses)
    rules = induce(Table.of(examples.facts), labels, senses)
    table = Table.of([facts + rule_features(rules, facts) for facts in examples.facts], examples.vectors)
    commonplace = [table.facts[column] for column in np.flatnonzero(table.counts() > len(labels) * 2 / 3)]
    return Model(senses, rules, fit_weights(table, labels), commonplace, reads_trees)


def with_facts_alone(model: Model, examples: Examples) -> Model:
    """The plain SVM, for comparison: the model fitted again to its examples, with no weight on its rules."""
    examples = examples.of_senses(model.senses)
    table = Table.of(examples.facts, examples.vectors)
    return replace(model, weights=fit_weights(table, _labels(examples, model.senses)))


def _labels(examples: Examples, senses: list[str]) -> Ints:
    numbers = {sense: number for number, sense in enumerate(senses)}
    return np.array([numbers[sense] for sense in examples.senses])
