"""A linear support vector machine over facts, whose margins are turned into probabilities."""

import math
import re
import warnings
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from nebel.arrays import Floats, Ints
from nebel.senses.model import Weights, keys_of
from nebel.senses.table import Table

_COST = 0.06
_SINGLETONS_UNTIL = 400  # examples; with more, a fact must be seen twice

# The value that a true fact has, by the first pattern that matches it; else 1.
_EMPHASES = {
    r".*\n": 0.5,  # a rule
    r"has_pos self": 1.5,
    r"has_pos (?:left|right)_[345]": 0.15,
    r"has_pos pattern|has_related_pair|has_narrow (?:left|right)_[2-5]": 0.4,
    r"has_pos|has_bigram|has_collocation pattern|.*\tis_a": 0.5,
    r"has_bag|has_collocation (?:left|right)": 0.8,
}
_KIND = re.compile("|".join(f"({pattern})" for pattern in _EMPHASES))
_VALUES = [1.0, *_EMPHASES.values()]


def emphasis(facts: Sequence[str]) -> Floats:
    """A source that states many facts of one example would otherwise drown the few that say most."""
    return np.array([_VALUES[kind.lastindex or 0] if kind else 1.0 for kind in map(_KIND.match, facts)])


def fit_weights(table: Table, labels: Ints) -> Weights:
    """`labels` must hold every number from 0 to their greatest, which is at least 1."""
    if len(labels) > _SINGLETONS_UNTIL:
        table = table.columns(np.flatnonzero(table.counts() > 1))
    scale, holds = emphasis(table.facts), table.holds
    matrix = csr_array((scale[holds.indices], holds.indices, holds.indptr), holds.shape)
    if table.vectors is not None:
        matrix = hstack([matrix, csr_array(table.vectors.astype(np.float64))], "csr")
        scale = np.concatenate([scale, np.ones(table.vectors.shape[1])])
    machine = LinearSVC(C=_COST, dual=True, tol=0.03, max_iter=200, random_state=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        machine.fit(matrix, labels)
    weights, bias = machine.coef_.T * scale[:, None], machine.intercept_
    if len(bias) == 1:  # two senses share one hyperplane
        weights, bias = np.hstack([-weights, weights]), np.hstack([-bias, bias])
    sharpness = _sharpness(len(bias))
    weights, bias, keys = weights * sharpness, bias * sharpness, keys_of(table.facts)
    order = np.argsort(keys)
    return Weights(
        keys[order], weights[order].astype(np.float16), weights[len(keys) :].astype(np.float32), bias
    )


def _sharpness(senses: int) -> float:
    """Turns margins into log-odds. The line follows the least log-loss on held-out subtitles of 90 words."""
    return 1.7 + 0.43 * math.log(senses)
