"""Where each source segment should lie in the target, before any sentence is paired.

Landmarks vote for offsets: rare words that both sides hold, and speech that starts after a silence.
The best chain of votes keeps its offset, drifts at a small price and jumps, as at a cut, at a high one.
"""

import numpy as np

from nebel.align.stems import expand_ranges
from nebel.arrays import Floats, Ints, kernel

Anchors = tuple[Ints, Ints, Floats]  # source segments, target segments, weights

# Film at 24 frames a second differs from 23.976 by so little that drift covers it.
_FRAME_RATE_RATIOS = (25 / 23.976, 23.976 / 25)
_CLEAR_GAIN = 1.15
_GOOD_FIT = 0.6  # of the segments that vote; no other rate could clearly beat it
_OFFSET_STEP = 0.6  # seconds
_FARTHEST_STEP = 100_000
_NEARBY_ONSETS = 40
_DRIFT_COST = 0.6
_JUMP_COST = 3.0
_PROSE_STEP = 6  # segments


def fit_clock(source: Floats, target: Floats, anchors: Anchors) -> Floats:
    """The source's start and end times, moved to the target's clock."""
    rows, columns, weights = _in_order(anchors, _onsets(source, target))
    best, fitted = 0.0, source
    for ratio in (1.0, *_FRAME_RATE_RATIOS):
        offsets = target[columns, 0] - ratio * source[rows, 0]
        chain, score = _best_chain(rows, columns, offsets / _OFFSET_STEP, weights)
        if score > best:
            best = score * _CLEAR_GAIN
            fitted = shift_times(ratio * source, rows[chain], offsets[chain], 2)
            if score > _GOOD_FIT * np.count_nonzero(np.bincount(rows)):
                break
    return fitted


def shift_times(times: Floats, rows: Ints, offsets: Floats, reach: int) -> Floats:
    """Move each segment by the median of the offsets that were seen nearest to it, `reach` on either side."""
    if not len(rows):
        return times
    windows = (np.arange(len(rows))[:, None] + np.arange(-reach, reach + 1)) % (2 * len(rows))
    medians = np.sort(np.concatenate((offsets, offsets[::-1]))[windows])[:, reach]  # mirrored at the ends
    nearest = np.searchsorted((rows[1:] + rows[:-1]) / 2, np.arange(len(times)))
    return times + medians[nearest, None]


def chain_anchors(anchors: Anchors) -> tuple[Ints, Ints]:
    """The source and target segments of the anchors that agree with each other, in order."""
    rows, columns, weights = _in_order(anchors)
    offsets = (columns - rows) / _PROSE_STEP
    chain, score = _best_chain(rows, columns, offsets, weights)
    chain = chain if score > 0 else chain[:0]
    return rows[chain], columns[chain]


def _in_order(*votes: Anchors) -> Anchors:
    rows = np.concatenate([rows for rows, _, _ in votes])
    columns = np.concatenate([columns for _, columns, _ in votes])
    order = np.argsort((rows << 32) - columns, kind="stable")
    return rows[order], columns[order], np.concatenate([weights for _, _, weights in votes])[order]


def _onsets(source: Floats, target: Floats) -> Anchors:
    """Pair the segments that follow the longest silences with their like nearby."""
    rows, row_pauses = _after_silence(source)
    columns, column_pauses = _after_silence(target)
    middles = np.searchsorted(target[columns, 0], source[rows, 0])
    firsts = np.clip(middles - _NEARBY_ONSETS, 0, max(0, len(columns) - 2 * _NEARBY_ONSETS))
    left, right = expand_ranges(firsts, np.minimum(firsts + 2 * _NEARBY_ONSETS, len(columns)))
    likeness = np.minimum(row_pauses[left], column_pauses[right]) / np.maximum(
        row_pauses[left], column_pauses[right]
    )
    alike = likeness > 0.5
    return rows[left[alike]], columns[right[alike]], likeness[alike]


def _after_silence(times: Floats) -> tuple[Ints, Floats]:
    pauses = np.clip(times[:, 0] - np.concatenate(([-np.inf], times[:-1, 1])), 0, 20) + 1
    chosen = np.sort(np.argsort(-pauses, kind="stable")[: max(20, len(times) // 4)])
    return chosen, pauses[chosen]


def _best_chain(rows: Ints, columns: Ints, offsets: Floats, weights: Floats) -> tuple[Ints, float]:
    if not len(rows):
        return rows, 0.0
    steps = np.clip(np.rint(offsets), -_FARTHEST_STEP, _FARTHEST_STEP).astype(np.int64)
    # Starting away from no offset is half a jump.
    scores = np.where(np.abs(steps) <= 1, 0.0, -_JUMP_COST / 2)
    previous = np.full(len(rows), -1)
    steps -= steps.min() - 1
    _chain(
        columns,
        steps,
        weights,
        scores,
        previous,
        np.full(steps.max() + 2, -1),
        np.full(columns.max() + 2, -1),
    )
    chain = [int(scores.argmax())]
    while previous[chain[-1]] >= 0:
        chain.append(previous[chain[-1]])
    return np.array(chain[::-1]), float(scores.max())


@kernel
def _chain(
    columns: Ints,
    steps: Ints,
    weights: Floats,
    scores: Floats,
    previous: Ints,
    best_at: Ints,
    best_before: Ints,
) -> None:
    """Votes come by row, then by falling column. `best_before` is a Fenwick tree over the columns."""
    highest = -np.inf
    for vote in range(len(columns)):
        for drift in range(-1, 2):
            other = best_at[steps[vote] + drift]
            score = scores[other] - _DRIFT_COST * abs(drift)
            if other >= 0 and columns[other] < columns[vote] and score > scores[vote]:
                scores[vote], previous[vote] = score, other
        node = columns[vote] if highest - _JUMP_COST > scores[vote] else 0
        while node > 0:
            other = best_before[node]
            if other >= 0 and scores[other] - _JUMP_COST > scores[vote]:
                scores[vote], previous[vote] = scores[other] - _JUMP_COST, other
            node -= node & -node
        scores[vote] += weights[vote]
        highest = max(highest, scores[vote])
        if best_at[steps[vote]] < 0 or scores[vote] > scores[best_at[steps[vote]]]:
            best_at[steps[vote]] = vote
        node = columns[vote] + 1
        while node < len(best_before) and (best_before[node] < 0 or scores[vote] > scores[best_before[node]]):
            best_before[node] = vote
            node += node & -node
