"""Weighted, calibrated Naive Bayes over binned measures.

Plain Naive Bayes counts correlated measures several times over. So each measure's log-odds get a weight,
fitted by logistic regression, which also calibrates their sum as a probability.
"""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from nebel.arrays import Bools, Floats, Ints
from nebel.measures.registry import all_measures

_SMOOTHING = 10.0  # lessons added to each bin
_WEIGHT_FREEDOM = 0.1  # the inverse of the weights' L2 penalty
_BINS = 8
MAX_CODES = 40  # of a categorical measure

Values = Mapping[str, Floats]


class Lessons(NamedTuple):
    """Labelled candidates. A measure that is absent from `values` was not measured."""

    values: Values
    stratum: Ints
    right: Bools
    weight: Floats

    def where(self, chosen: Bools | Ints) -> "Lessons":
        values = {name: column[chosen] for name, column in self.values.items()}
        return Lessons(values, self.stratum[chosen], self.right[chosen], self.weight[chosen])

    def plus(self, other: "Lessons") -> "Lessons":
        """Both sets, with the measures that `other` has."""
        missing = np.full(len(self.right), np.nan, np.float32)
        values = {
            name: np.append(self.values.get(name, missing), column) for name, column in other.values.items()
        }
        return Lessons(values, *map(np.append, self[1:], other[1:]))


class Curve(NamedTuple):
    """A measure's weighted log-odds at some of its values. Between them it is read off a straight line."""

    values: list[float]
    log_odds: list[float]

    def at(self, values: Floats) -> Floats:
        return np.nan_to_num(np.interp(values, self.values, self.log_odds), copy=False) * ~np.isnan(values)


@dataclass(frozen=True)
class Promoter:
    """One model for each stratum of candidates."""

    intercepts: list[float]
    curves: list[dict[str, Curve]]

    @property
    def measures(self) -> set[str]:
        return {name for curves in self.curves for name in curves}

    def terms(self, values: Values, stratum: Ints) -> Floats:
        """A row for each measure in `values`: what it adds to each candidate's log-odds."""
        terms = np.zeros((len(values), len(stratum)), np.float32)
        for number, curves in enumerate(self.curves):
            chosen = np.flatnonzero(stratum == number)
            for row, (name, column) in zip(terms, values.items(), strict=True):
                if name in curves:
                    row[chosen] = curves[name].at(column[chosen])
        return terms

    def log_odds(self, terms: Floats, stratum: Ints) -> Floats:
        return np.take(self.intercepts, stratum) + terms.sum(axis=0)

    def confidence(self, values: Values, stratum: Ints, prior: Floats | float = 0) -> Floats:
        return expit(self.log_odds(self.terms(values, stratum), stratum) + prior)

    def loss(self, lessons: Lessons) -> float:
        log_odds = self.log_odds(self.terms(lessons.values, lessons.stratum), lessons.stratum)
        return float(
            np.average(np.logaddexp(0, np.where(lessons.right, -log_odds, log_odds)), weights=lessons.weight)
        )

    def to_json(self) -> str:
        return json.dumps(vars(self))

    @classmethod
    def from_json(cls, text: str) -> "Promoter":
        fields = json.loads(text)
        curves = [{name: Curve(*curve) for name, curve in stratum.items()} for stratum in fields["curves"]]
        return cls(fields["intercepts"], curves)


def train(lessons: Lessons) -> Promoter:
    categorical = {name for name, measure in all_measures().items() if measure.categorical}
    models = [
        _train_stratum(lessons.where(lessons.stratum == n), categorical)
        for n in range(lessons.stratum.max() + 1)
    ]
    return Promoter([intercept for intercept, _ in models], [curves for _, curves in models])


def _train_stratum(lessons: Lessons, categorical: Collection[str]) -> tuple[float, dict[str, Curve]]:
    # scikit-learn takes half a second to import, which a learner with nothing new to read is spared.
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import CategoricalNB

    points = {name: _points(column, name in categorical) for name, column in lessons.values.items()}
    points = {name: centres for name, centres in points.items() if len(centres) > 1}
    bins = np.stack([_bins(lessons.values[name], centres) for name, centres in points.items()], axis=1)
    bayes = CategoricalNB(alpha=1e-9, min_categories=MAX_CODES + 1).fit(bins, lessons.right, lessons.weight)
    curves = {}
    for (name, centres), counts in zip(points.items(), bayes.category_count_, strict=True):
        wrong, right = counts[:, : len(centres)]
        # Each bin is smoothed towards the base rate, so that an empty one says nothing.
        rate, smoothing = (right.sum() + 1e-3) / (right.sum() + wrong.sum() + 2e-3), _SMOOTHING
        log_odds = np.log((right / rate + smoothing) / (wrong / (1 - rate) + smoothing))
        curves[name] = Curve(centres.tolist(), log_odds.tolist())
    votes = np.stack([curve.at(lessons.values[name]) for name, curve in curves.items()], axis=1)
    regression = LogisticRegression(C=_WEIGHT_FREEDOM, solver="newton-cholesky").fit(
        votes, lessons.right, lessons.weight
    )
    weighted = {
        name: Curve(curve.values, np.round(np.multiply(curve.log_odds, weight), 4).tolist())
        for (name, curve), weight in zip(curves.items(), regression.coef_[0], strict=True)
    }
    return round(float(regression.intercept_[0]), 4), weighted


def _points(column: Floats, is_categorical: bool) -> Floats:
    """The centres of a measure's bins."""
    measured = column[~np.isnan(column)]
    if not len(measured):
        return measured
    if is_categorical:
        return np.arange(MAX_CODES, dtype=np.float64)
    return np.unique(np.quantile(measured, [0.01, *(np.arange(_BINS) + 0.5) / _BINS, 0.99], method="nearest"))


def _bins(column: Floats, centres: Floats) -> Ints:
    return np.where(np.isnan(column), MAX_CODES, np.searchsorted((centres[1:] + centres[:-1]) / 2, column))
