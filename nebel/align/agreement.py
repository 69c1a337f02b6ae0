"""Whether the two sides of a document say the same thing, stretch by stretch."""

import numpy as np

from nebel.align.glossary import Glossary
from nebel.align.lexical import known_links, weigh_words
from nebel.align.stems import find_stems
from nebel.arrays import Floats, kernel

_SWITCH = 1e-6  # the chance that, from one pair to the next, a text falls out of step or back into it
_FIRST_ODDS = 1000.0  # that a document starts in step, which lets a short one pass on little evidence
_MOST_EVIDENCE = 4.0  # that one pair can give
_STRAY_SHARE = 0.02  # of the pairs in a good stretch are wrong all the same
_WINDOW = 25


def in_step(evidence: Floats) -> Floats:
    """The probability that each pair lies in a stretch of true translation, given each one's log-odds."""
    odds = np.exp(np.clip(evidence, -_MOST_EVIDENCE, _MOST_EVIDENCE))
    _smooth(odds, np.empty_like(odds))
    return odds / (1 + odds)


def judge_bitext(source: list[str], target: list[str], glossary: Glossary) -> tuple[Floats, Floats]:
    """For pairs that are said to be aligned: `in_step`, and the probability of each if it is in step.

    Lengths settle most text at once. Words are read only where lengths leave a doubt.
    """
    evidence = _length_evidence(
        *(np.fromiter(map(len, side), np.float64, len(side)) for side in (source, target))
    )
    window = np.ones(min(_WINDOW, len(source)))
    doubts = np.convolve(evidence, window / len(window), mode="same") < 0.15
    doubted = np.flatnonzero(np.convolve(doubts, window, mode="same"))
    if len(doubted):
        places = doubted.tolist()
        evidence[doubted] += _word_evidence(
            [source[i] for i in places], [target[i] for i in places], glossary
        )
    return in_step(evidence), 1 / (1 + _STRAY_SHARE * np.exp(-np.clip(evidence, -20, 20)))


def _length_evidence(source: Floats, target: Floats) -> Floats:
    """Compare each pair's ratio of lengths with that of lines that are one place apart."""
    ones, others = np.log(source + 3), np.log(target + 3)
    usual = np.mean(others - ones)
    right = 0.08 + 0.9 / np.sqrt(np.maximum(source, target) + 3)
    strays = np.abs(others - np.roll(ones, 1) - usual)
    window = np.ones(min(4 * _WINDOW, len(source)))
    local = np.convolve(strays, window, mode="same") / np.convolve(np.ones(len(source)), window, mode="same")
    wrong = np.maximum(local, right)
    return np.log(wrong / right) - np.abs(others - ones - usual) * (1 / right - 1 / wrong)


def _word_evidence(source_lines: list[str], target_lines: list[str], glossary: Glossary) -> Floats:
    source, target = find_stems(source_lines), find_stems(target_lines)
    links = known_links(source, target, glossary)
    lines = np.arange(len(source_lines))
    forward, _ = weigh_words(source, target, links, lines, lines + 1, 1)
    backward, _ = weigh_words(target, source, links.swapped(), lines, lines + 1, 1)
    return (forward + backward)[:, 0] / 2


@kernel
def _smooth(odds: Floats, before: Floats) -> None:
    """The forward-backward algorithm for two states, on odds, in place."""
    carried = _FIRST_ODDS
    for pair in range(len(odds)):
        before[pair] = carried * odds[pair]
        carried = (before[pair] + _SWITCH) / (1 + before[pair] * _SWITCH)
    carried = 1.0
    for pair in range(len(odds) - 1, -1, -1):
        after = carried * odds[pair]
        odds[pair] = before[pair] * carried
        carried = (after + _SWITCH) / (1 + after * _SWITCH)
