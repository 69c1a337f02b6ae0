import numpy as np
import pytest
from scipy.special import expit

from nebel.promote.bayes import Lessons, Promoter, train
from nebel.promote.lessons import better_of, primer


def lessons(size, seed, copies=1, flipped=False):
    chance = np.random.default_rng(seed)
    signal = chance.normal(size=size).astype(np.float32)
    right = chance.random(size) < expit(2 * signal)
    values = {f"signal {n}": signal for n in range(copies)} | {"noise": chance.random(size, np.float32)}
    return Lessons(values, np.zeros(size, int), right ^ flipped, np.ones(size))


@pytest.mark.parametrize("copies", [1, 6])
def test_confidence_is_calibrated_however_often_a_measure_is_repeated(copies):
    unseen = lessons(20_000, 1, copies)
    confidence = train(lessons(5000, 0, copies)).confidence(unseen.values, unseen.stratum)
    assert unseen.right[(confidence > 0.87) & (confidence < 0.93)].mean() == pytest.approx(0.9, abs=0.03)


def test_what_was_not_measured_counts_for_nothing():
    promoter = Promoter.from_json(train(lessons(2000, 0)).to_json())
    terms = promoter.terms({"signal 0": np.array([np.nan, 2.0])}, np.zeros(2, int))
    assert terms[0, 0] == 0 < terms[0, 1]


def test_a_worse_promoter_is_not_adopted():
    good, bad, held_back = train(lessons(2000, 0)), train(lessons(2000, 0, flipped=True)), lessons(500, 2)
    assert better_of(bad, good, held_back) is good
    assert better_of(good, bad, held_back) is good


def test_the_primer_calibrates_its_own_other_half():
    halves = [primer().where(np.arange(start, len(primer().right), 2)) for start in (0, 1)]
    confidence = train(halves[0]).confidence(halves[1].values, halves[1].stratum)
    assert halves[1].right[(confidence > 0.85) & (confidence < 0.95)].mean() == pytest.approx(0.9, abs=0.04)
