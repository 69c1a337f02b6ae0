"""What verdicts teach: which terms of the log-odds to heed more, and which less.

People choose what they judge. One only weeds out errors, and another imports a list of right pairs, so the
share of acceptances says nothing of the entries that nobody judged. What tells a rejected entry from a right
one of the same score does, and that alone is learnt.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from nebel.arrays import Bools, Floats, Ints
from nebel.promote.lessons import STRATA

_FREEDOM = 0.1  # the inverse of the L2 penalty on a change of weight
_UNPENALISED = 10  # a column that is scaled up by this much is all but free of the penalty
_PEERS = np.arange(-2, 2)  # places around a judged entry, in the order of scores


class Emphasis(NamedTuple):
    factors: dict[str, float]  # by term; one that is absent keeps its weight
    shifts: list[float]  # by stratum: they undo what the factors do to its average doubtful candidate

    def weigh(self, names: list[str], terms: Floats) -> Floats:
        return terms * np.array([self.factors.get(name, 1) for name in names], np.float32)[:, None]

    def shift(self, stratum: Ints) -> Floats:
        return np.take(self.shifts, stratum)


NO_EMPHASIS = Emphasis({}, [0.0] * STRATA)


def learn_emphasis(
    names: list[str], terms: Floats, log_odds: Floats, stratum: Ints, accepted: Bools, rejected: Bools
) -> Emphasis:
    """`terms` has a row for each name. Every array has a place for each candidate, judged or not."""
    judged = accepted | rejected
    if judged.all() or not judged.any():
        return NO_EMPHASIS
    from sklearn.linear_model import LogisticRegression

    rows, right, weight = _contrasts(judged, accepted, log_odds, stratum)
    membership = np.eye(STRATA)[stratum]
    # These take up how the judged entries were chosen, and are then left out.
    choice = _UNPENALISED * np.column_stack([membership[rows], log_odds[rows]])
    regression = LogisticRegression(C=_FREEDOM, solver="newton-cholesky").fit(
        np.hstack([terms.T[rows], choice]), right, weight
    )
    changes = regression.coef_[0, : len(names)].clip(-1, 1)
    doubt = membership.T * (expit(log_odds) * expit(-log_odds))
    shifts = -(doubt @ (changes @ terms)) / (doubt.sum(axis=1) + 1e-9)
    return Emphasis(dict(zip(names, (1 + changes).round(4).tolist(), strict=True)), shifts.round(4).tolist())


def _contrasts(judged: Bools, accepted: Bools, log_odds: Floats, stratum: Ints) -> tuple[Ints, Bools, Floats]:
    """The rows to learn from, their labels and weights.

    Unjudged peers stand in for the opposite verdict, as far as it is likely, so that rejections alone teach.
    """
    rank = stratum + expit(log_odds) / 2
    others = np.flatnonzero(~judged)
    others = others[np.argsort(rank[others], kind="stable")]
    peers = others.take(np.searchsorted(rank[others], rank[judged])[:, None] + _PEERS, mode="clip").ravel()
    opposite = np.repeat(~accepted[judged], len(_PEERS))
    likelihood = expit(np.where(opposite, 1, -1) * log_odds[peers])
    return (
        np.append(np.flatnonzero(judged), peers),
        np.append(accepted[judged], opposite),
        np.append(np.ones(judged.sum()), likelihood / len(_PEERS)),
    )
