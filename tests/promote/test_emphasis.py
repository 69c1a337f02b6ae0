import numpy as np
import pytest
from scipy.special import expit

from nebel.promote.emphasis import NO_EMPHASIS, learn_emphasis

NAMES = ["telling", "misleading"]
SIZE = 20_000


def judge(chosen_if, count):
    """The promoter trusts both terms, though only the first says what is right."""
    chance = np.random.default_rng(0)
    terms = chance.normal(0, 1.5, (2, SIZE)).astype(np.float32)
    log_odds, stratum = terms.sum(axis=0), chance.integers(0, 2, SIZE)
    right = chance.random(SIZE) < expit(2 * terms[0])
    judged = np.zeros(SIZE, bool)
    judged[np.flatnonzero(chosen_if(log_odds, right))[:count]] = True
    emphasis = learn_emphasis(NAMES, terms, log_odds, stratum, judged & right, judged & ~right)
    return emphasis, log_odds, emphasis.weigh(NAMES, terms).sum(axis=0) + emphasis.shift(stratum), right


@pytest.mark.parametrize(
    "chosen_if",
    [
        pytest.param(lambda log_odds, right: abs(log_odds - 1) < 0.3, id="the queue"),
        pytest.param(lambda log_odds, right: (log_odds > 1) & ~right, id="rejections alone"),
        pytest.param(lambda log_odds, right: (log_odds > -1) & right, id="acceptances alone"),
        pytest.param(lambda log_odds, right: (log_odds > 0) != right, id="errors alone"),
    ],
)
def test_verdicts_improve_the_ranking_and_keep_its_level_however_they_were_chosen(chosen_if):
    emphasis, before, after, right = judge(chosen_if, 300)
    assert emphasis.factors["misleading"] < 1 < emphasis.factors["telling"]
    best_before, best_after = (right[np.argsort(-scores)[:5000]].mean() for scores in (before, after))
    assert best_after > best_before + 0.02
    assert expit(after).mean() == pytest.approx(expit(before).mean(), abs=0.01)


def test_one_verdict_changes_little():
    emphasis, *_ = judge(lambda log_odds, right: (log_odds > 2) & ~right, 1)
    assert list(emphasis.factors.values()) == pytest.approx([1, 1], abs=0.15)


@pytest.mark.parametrize("count", [0, SIZE])
def test_nothing_is_learnt_unless_some_are_judged_and_some_not(count):
    assert judge(lambda log_odds, right: np.ones(SIZE, bool), count)[0] == NO_EMPHASIS
