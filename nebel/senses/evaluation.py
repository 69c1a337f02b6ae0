"""Compare learners on one word's examples, by cross-validation that keeps each work on one side."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.naive_bayes import MultinomialNB
from sklearn.tree import DecisionTreeClassifier

from nebel.senses.learning import Examples, learnable, train, with_facts_alone
from nebel.senses.model import Model
from nebel.senses.rules import first_match
from nebel.senses.table import Table
from nebel.text.tokens import number

FOLDS = 5
BASELINE, DEFAULT = "most frequent", "rules + SVM"
SYSTEMS = (BASELINE, "Naive Bayes", "decision tree", "SVM", "rules", DEFAULT)
SYNONYM_COST = 0.25  # the lecture's distances are 1 between near senses and 4 between unrelated ones


@dataclass(frozen=True)
class Score:
    accuracy: float
    weighted_error: float  # 0 is always right; a wrong sense costs 1, and a synonym less


@dataclass(frozen=True)
class WordEvaluation:
    occurrences: int  # sampled
    examples: int  # of those, the labelled: every one is scored
    senses: int
    baseline: float
    accuracy: float  # of the default system
    systems: dict[str, Score]


def evaluate(
    examples: Examples, works: Sequence[int], occurrences: int, are_synonyms: Callable[[str, str], bool]
) -> WordEvaluation:
    """The examples must come from two works or more."""
    fold_of = {work: rank % FOLDS for rank, work in enumerate(sorted(set(works)))}
    outcomes: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for fold in sorted(set(fold_of.values())):
        known = examples.subset([row for row, work in enumerate(works) if fold_of[work] != fold])
        held = examples.subset([row for row, work in enumerate(works) if fold_of[work] == fold])
        for system, answers in _answers(known, held).items():
            outcomes[system].update(zip(held.senses, answers, strict=True))

    def score(pairs: Counter[tuple[str, str]]) -> Score:
        wrong = {pair: count for pair, count in pairs.items() if pair[0] != pair[1]}
        cost = sum(count * (SYNONYM_COST if are_synonyms(*pair) else 1) for pair, count in wrong.items())
        return Score(1 - sum(wrong.values()) / len(works), cost / len(works))

    scores = {system: score(outcomes[system]) for system in SYSTEMS}
    baseline, accuracy = scores[BASELINE].accuracy, scores[DEFAULT].accuracy
    return WordEvaluation(occurrences, len(works), len(set(examples.senses)), baseline, accuracy, scores)


def _answers(known: Examples, held: Examples) -> dict[str, Sequence[str]]:
    usual = [Counter(known.senses).most_common(1)[0][0]] * len(held.senses)
    if len(senses := learnable(known.senses)) < 2:
        return dict.fromkeys(SYSTEMS, usual)
    known = known.of_senses(senses)
    model = train(known)
    return {
        BASELINE: usual,
        **_classic_answers(known, held),
        "SVM": best_senses(with_facts_alone(model, known), held),
        "rules": [first_match(model.rules, set(facts)).sense for facts in held.facts],
        DEFAULT: best_senses(model, held),
    }


def best_senses(model: Model, examples: Examples) -> list[str]:
    vectors = [None] * len(examples.facts) if examples.vectors is None else examples.vectors
    return [model.best(facts, vector) for facts, vector in zip(examples.facts, vectors, strict=True)]


def _classic_answers(known: Examples, held: Examples) -> dict[str, Sequence[str]]:
    both, size = Table.of([*known.facts, *held.facts]), len(known.facts)
    matrix = both.columns(np.flatnonzero(both.rows(np.arange(size)).counts() > 1)).holds
    labels, senses = number(known.senses)
    learners = {
        "Naive Bayes": MultinomialNB(alpha=0.3),
        "decision tree": DecisionTreeClassifier(min_samples_leaf=3, max_depth=20, random_state=0),
    }
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        return {
            name: [senses[label] for label in learner.fit(matrix[:size], labels).predict(matrix[size:])]
            for name, learner in learners.items()
        }
