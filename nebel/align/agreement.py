"""Whether the two sides of a document say the same thing, stretch by stretch."""

from typing import NamedTuple

import numpy as np

from nebel.align.glossary import Glossary
from nebel.align.lexical import known_links, weigh_words
from nebel.align.stems import find_stems
from nebel.arrays import Bools, Floats, kernel

_SWITCH = 1e-6  # the chance that, from one pair to the next, a text falls out of step or back into it
_FIRST_ODDS = 300.0  # that a document starts in step, which lets a short one pass on little evidence
_MOST_EVIDENCE = 4.0  # that one pair can give
_STRAY_SHARE = 0.03  # of the pairs in a good stretch are wrong all the same
_SELECTION_BIAS = 0.3
_PAIRS_TO_LEARN_FROM = 150
_DENSE_SCRIPT = 0.7
_LONGEST_LABEL = 24  # characters
_WINDOW = 25
_CONVINCING_LENGTHS = 0.15  # mean log-odds in a window


class Judgement(NamedTuple):
    in_step: Bools  # whether each pair lies in a stretch of true translation
    confidences: Floats


def judge_alignment(evidence: Floats, probabilities: Floats) -> Judgement:
    """Judge the pairs that the aligner chose, by their words and by how sure it was."""
    # It picks what looks best and learns from its picks, so a long text must show more than no evidence.
    handicap = _SELECTION_BIAS * min(1, len(evidence) / _PAIRS_TO_LEARN_FROM) + 1 - probabilities
    in_step = _in_step(evidence - handicap)
    return Judgement(in_step > 0.5, in_step * probabilities * _no_stray(evidence))


def judge_bitext(source: list[str], target: list[str], glossary: Glossary) -> Judgement:
    """Judge pairs that are said to be aligned. Words are read only where lengths leave a doubt."""
    evidence = _length_evidence(*_lengths(source, target))
    window = np.ones(min(_WINDOW, len(source)))
    doubts = np.convolve(evidence, window / len(window), mode="same") < _CONVINCING_LENGTHS
    doubted = np.flatnonzero(np.convolve(doubts, window, mode="same"))
    neighbours = np.zeros((2, len(source)))
    if len(doubted):
        lines = doubted.tolist()
        before, own, after = _word_evidence([source[i] for i in lines], [target[i] for i in lines], glossary)
        evidence[doubted] += own
        neighbours[:, doubted] = before, after
    # In a sorted list even the wrong line is much alike, so the right one must beat its neighbours too.
    in_step = np.min([_in_step(evidence - rival) for rival in (0, *neighbours)], axis=0)
    return Judgement(in_step > 0.5, in_step * _no_stray(evidence))


def _in_step(evidence: Floats) -> Floats:
    """The probability that each pair lies in a stretch of true translation, given each one's log-odds."""
    odds = np.exp(np.clip(evidence, -_MOST_EVIDENCE, _MOST_EVIDENCE))
    _smooth(odds, np.empty_like(odds))
    return odds / (1 + odds)


def _no_stray(evidence: Floats) -> Floats:
    """The probability that each pair is a translation, given its log-odds and that its stretch is in step."""
    return 1 / (1 + _STRAY_SHARE * np.exp(-np.clip(evidence, -20, 20)))


def _lengths(source: list[str], target: list[str]) -> list[Floats]:
    """In characters, or for a script as dense as Chinese in bytes, which weigh its Latin words fairly."""
    lengths = [np.fromiter(map(len, side), float) for side in (source, target)]
    if _DENSE_SCRIPT < lengths[0].sum() / lengths[1].sum() < 1 / _DENSE_SCRIPT:
        return lengths
    return [
        np.array([len(line.encode(errors="replace")) for line in side], float) for side in (source, target)
    ]


def _length_evidence(source: Floats, target: Floats) -> Floats:
    """Compare each pair's ratio of lengths with that of lines that are one place apart."""
    ones, others = np.log(source + 3), np.log(target + 3)
    usual = np.mean(others - ones)
    right = 0.08 + 0.9 / np.sqrt(np.maximum(source, target) + 3)
    strays = np.abs(others - np.roll(ones, 1) - usual)
    window = np.ones(min(4 * _WINDOW, len(source)))
    local = np.convolve(strays, window, mode="same") / np.convolve(np.ones(len(source)), window, mode="same")
    wrong = np.maximum(local, right)
    evidence = np.log(wrong / right) - np.abs(others - ones - usual) * (1 / right - 1 / wrong)
    # A name or a label may come out at any length.
    return np.where(np.maximum(source, target) > _LONGEST_LABEL, evidence, np.maximum(evidence, 0) / 4)


def _word_evidence(source_lines: list[str], target_lines: list[str], glossary: Glossary) -> Floats:
    """A row each for pairing every source line with the target line before it, its own, and the next."""
    source, target = find_stems(source_lines), find_stems(target_lines)
    links = known_links(source, target, glossary)
    lines = np.arange(len(source_lines))
    firsts, ends = np.maximum(lines - 1, 0), np.minimum(lines + 2, len(lines))
    forward, row_origins = weigh_words(source, target, links, firsts, ends, 1)
    backward, column_origins = weigh_words(target, source, links.swapped(), firsts, ends, 1)
    partners = np.stack([firsts, lines, ends - 1])
    return (forward[row_origins + partners, 0] + backward[column_origins[partners] + lines, 0]) / 2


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
