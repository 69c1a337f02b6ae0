"""The banded dynamic programme that pairs runs of segments.

A cell (row, column) stands for having used that many source and target segments. A step pairs up to
`LONGEST_RUN` segments of each side, or skips one. Its score adds the log-odds of time, length and words.
"""

from typing import NamedTuple

import numpy as np

from nebel.arrays import Floats, Ints, kernel

LONGEST_RUN = 5
_MOST_JOINING = 10.0  # runs that cost more to join are not tried
_NEGLIGIBLE = 7.0  # a step this far below the best into its cell is forgotten
_WORD_WEIGHT = 0.5  # each side's words tell the same story
_TIME_WEIGHT = 0.6  # one segment's end and the next one's start do too
_LENGTH_BONUS = 0.5
_WORTH_KEEPING = 0.3


class Side(NamedTuple):
    """One text as the programme sees it. Sums start at zero and have an entry after each segment."""

    lengths: Floats  # sums of characters, scaled so that translations are equally long
    joins: Floats  # sums of the cost of pairing across the boundary after each segment
    cuts: Floats  # the cost of ending a pair with each segment
    skips: Floats  # the cost of leaving each segment out
    times: Floats
    evidence: Floats  # see `weigh_words`
    origins: Ints


class Band(NamedTuple):
    """The columns from `firsts` up to, but not including, `ends` in each row. Neither ever falls."""

    firsts: Ints
    ends: Ints


class Alignment(NamedTuple):
    spans: Ints  # a row for each pair: first and end in the source, first and end in the target
    probabilities: Floats


def best_alignment(source: Side, target: Side, band: Band, variance: float, jitter: float) -> Alignment:
    """The pairs with the most expected right ones, each with its probability over all alignments.

    `variance` is that of a pair's difference in length, per character. `jitter` is the usual difference
    in seconds between its two start times, or zero for text without times.
    """
    origins = np.cumsum(band.ends - band.firsts) - band.ends
    cells = int(origins[-1] + band.ends[-1])
    room = 4 * cells
    while True:
        steps, shares = np.empty((room, 3), np.int32), np.empty(room, np.float32)
        count = _forward(source, target, band, origins, variance, jitter, np.zeros(cells), steps, shares)
        if count >= 0:
            break
        room *= 2
    mass, chosen = np.zeros(cells), np.zeros(cells, np.int64)
    path = chosen[
        : _backward(steps[:count], shares, mass, np.full(cells, -1.0), np.zeros_like(chosen), chosen)
    ]
    row_starts = origins + band.firsts
    rows = np.searchsorted(row_starts, steps[path, :2], side="right") - 1
    return Alignment(np.hstack([rows, steps[path, :2] - origins[rows]]), shares[path].astype(np.float64))


@kernel
def _time_odds(difference: float, jitter: float) -> float:
    """Times of a true pair differ by a heavy-tailed error; those of neighbours by a few seconds."""
    spread = 1 + abs(difference) / (2 * jitter)
    return _TIME_WEIGHT * np.log(3.0 / jitter / spread**3 + 0.002)


@kernel
def _forward(
    source: Side,
    target: Side,
    band: Band,
    origins: Ints,
    variance: float,
    jitter: float,
    totals: Floats,
    steps: Ints,
    shares: Floats,
) -> int:
    """Record each step (from, to, whether it pairs) and its share of the paths into its cell.

    Returns the number of steps, or -1 if they do not fit.
    """
    firsts, ends = band
    opening = np.zeros(len(totals))
    count = 0
    for row in range(len(firsts)):
        for column in range(firsts[row], ends[row]):
            cell = origins[row] + column
            if jitter and row < len(source.cuts) and column < len(target.cuts):
                opening[cell] = _time_odds(source.times[row, 0] - target.times[column, 0], jitter)
            if cell == 0:
                continue
            if count + LONGEST_RUN**2 + 2 > len(shares):
                return -1
            closing = 0.0
            if row and column:
                closing = -source.cuts[row - 1] - target.cuts[column - 1]
                if jitter:
                    closing += _time_odds(source.times[row - 1, 1] - target.times[column - 1, 1], jitter)
            first, best = count, -np.inf
            for down in range(min(LONGEST_RUN, row) + 1):
                top = row - down
                for across in range(
                    max(0, column + 1 - ends[top]), min(LONGEST_RUN, column - firsts[top]) + 1
                ):
                    left = column - across
                    start = origins[top] + left
                    if down and across:
                        joining = source.joins[row - 1] - source.joins[top]
                        joining += target.joins[column - 1] - target.joins[left]
                        if joining > _MOST_JOINING:
                            break
                        words = 0.0
                        for line in range(top, row):
                            words += source.evidence[source.origins[line] + column - 1, across - 1]
                        for line in range(left, column):
                            words += target.evidence[target.origins[line] + row - 1, down - 1]
                        score = totals[start] + opening[start] + closing - joining + _WORD_WEIGHT * words
                        if score + 3 < best - _NEGLIGIBLE:
                            continue
                        one = source.lengths[row] - source.lengths[top]
                        other = target.lengths[column] - target.lengths[left]
                        size = (one + other) / 2 + 10
                        deviation = np.sqrt(variance * size)
                        score += (
                            np.log(size / deviation) + _LENGTH_BONUS - 1.414 * abs(one - other) / deviation
                        )
                    elif down + across == 1:
                        score = totals[start] - (source.skips[top] if down else target.skips[left])
                    elif across:
                        break
                    else:
                        continue
                    if score > best - _NEGLIGIBLE:
                        best = max(best, score)
                        steps[count, 0], steps[count, 1], steps[count, 2] = start, cell, down * across
                        shares[count] = score - totals[cell - 1]
                        count += 1
            total = 0.0
            for step in range(first, count):
                shares[step] = np.exp(shares[step] + totals[cell - 1] - best)
                total += shares[step]
            for step in range(first, count):
                shares[step] /= total
            totals[cell] = best + np.log(total)
    return count


@kernel
def _backward(steps: Ints, shares: Floats, mass: Floats, gains: Floats, onward: Ints, chosen: Ints) -> int:
    """Turn shares into probabilities, and list in `chosen` the pairing steps of the best path."""
    mass[-1], gains[-1] = 1.0, 0.0
    for step in range(len(steps) - 1, -1, -1):
        start, cell = steps[step, 0], steps[step, 1]
        shares[step] *= mass[cell]
        mass[start] += shares[step]
        gain = gains[cell] + (max(shares[step] - _WORTH_KEEPING, 0.0) if steps[step, 2] else 0.0)
        if gains[cell] >= 0 and gain > gains[start]:
            gains[start], onward[start] = gain, step
    count, cell = 0, 0
    while cell < len(mass) - 1:
        step = onward[cell]
        if steps[step, 2] and shares[step] > _WORTH_KEEPING:
            chosen[count] = step
            count += 1
        cell = steps[step, 1]
    return count
