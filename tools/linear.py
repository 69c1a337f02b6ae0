"""Fit `nebel.discourse.linear.LinearModel` with scikit-learn."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from nebel.arrays import Floats
from nebel.discourse.linear import BIAS, LinearModel

_LEAST_WEIGHT = 0.05
_UNSEEN_CLASS = -100  # the bias of a class with no example


def fit_linear(
    examples: Sequence[Sequence[str]],
    labels: Sequence[str],
    classes: list[str],
    *,
    strength: float,
    balanced: bool = False,
    weights: Floats | None = None,
) -> LinearModel:
    """`strength` is scikit-learn's C, and `weights` are the examples'. Weak features are left out."""
    vectoriser = CountVectorizer(analyzer=list, dtype=np.float32)
    regression = LogisticRegression(C=strength, class_weight="balanced" if balanced else None, max_iter=200)
    regression.fit(vectoriser.fit_transform(examples), list(map(classes.index, labels)), weights)
    fitted = np.vstack([regression.intercept_, regression.coef_.T])
    if len(regression.classes_) == 2:
        fitted = np.hstack([np.zeros_like(fitted), fitted])
    table = np.zeros((len(fitted), len(classes)))
    table[0] = _UNSEEN_CLASS
    table[:, regression.classes_] = fitted
    names = [BIAS, *vectoriser.get_feature_names_out()]
    kept = [row for row, own in enumerate(table) if not row or np.abs(own).max() >= _LEAST_WEIGHT]
    return LinearModel(classes, {names[row]: place for place, row in enumerate(kept)}, table[kept])
