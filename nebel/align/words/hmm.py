"""The HMM (Vogel et al. 1996) over a sparse lattice, with jump weights learnt for each frequent word."""

import numpy as np

from nebel.align.words.corpus import CELLS_PER_TOKEN, COUNT_SCALE, MAX_TOKENS
from nebel.arrays import Floats, Ints, kernel

REACH = 7  # longer jumps share a weight
JUMPS = 2 * REACH + 1


@kernel
def expect(
    first: int, last: int, offsets: Ints, cell_source: Ints, cell_target: Ints, cell_entry: Ints,
    source_offsets: Ints, source_unit: Ints, target_offsets: Ints, target_unit: Ints, weight: Floats,
    source_model: Floats, target_model: Floats, source_class: Ints, target_class: Ints, jumps: Floats,
    own_share: float, agreed: Floats, averaged: Floats, counts: Ints, jump_counts: Ints,
) -> None:  # fmt: skip
    """One expectation step in both directions. A model's columns are a unit's total and its null weight."""
    most = 2 * MAX_TOKENS * CELLS_PER_TOKEN
    emission, posterior = np.empty((2, 2, most), np.float32)
    order = np.empty((2, most), np.int32)
    starts = np.empty((2, MAX_TOKENS + 2), np.int32)
    null = np.empty(MAX_TOKENS, np.float32)
    work = np.empty((3, MAX_TOKENS + 2), np.float32)
    for sentence in range(first, last):
        begin, end = offsets[sentence], offsets[sentence + 1]
        if begin == end:
            continue
        sources = source_unit[source_offsets[sentence] : source_offsets[sentence + 1]]
        targets = target_unit[target_offsets[sentence] : target_offsets[sentence + 1]]
        rows, columns, entries = cell_source[begin:end], cell_target[begin:end], cell_entry[begin:end]
        for cell in range(end - begin):
            # Part of a link's own count is left out, so that a rare word cannot vouch for itself.
            own = own_share * agreed[begin + cell]
            count = max(weight[entries[cell]] - own, 1e-7)
            emission[0, cell] = count / (source_model[sources[rows[cell]], 0] - own)
            emission[1, cell] = count / (target_model[targets[columns[cell]], 0] - own)
        for direction in range(2):
            steps, states = (columns, rows) if direction == 0 else (rows, columns)
            emitted, given = (targets, sources) if direction == 0 else (sources, targets)
            model, classes = (target_model, target_class) if direction == 0 else (source_model, source_class)
            _group(steps, starts[direction, : len(emitted) + 2], order[direction])
            for step in range(len(emitted)):
                null[step] = model[emitted[step], 1]
            _forward_backward(
                starts[direction], order[direction], states, emission[direction], null, emitted, classes,
                len(given), jumps[direction], work, posterior[direction],
            )  # fmt: skip
        for cell in range(end - begin):
            agreed[begin + cell] = posterior[0, cell] * posterior[1, cell]
            averaged[begin + cell] = (posterior[0, cell] + posterior[1, cell]) / 2
            counts[entries[cell]] += np.int64(agreed[begin + cell] * COUNT_SCALE)
        _count_jumps(starts[0], order[0], rows, averaged[begin:end], targets, target_class, jump_counts[0])
        _count_jumps(starts[1], order[1], columns, averaged[begin:end], sources, source_class, jump_counts[1])


@kernel
def _group(steps: Ints, starts: Ints, order: Ints) -> None:
    """Counting sort: the cells of step n become `order[starts[n] : starts[n + 1]]`."""
    for step in range(len(starts)):
        starts[step] = 0
    for step in steps:
        starts[step + 2] += 1
    for step in range(2, len(starts)):
        starts[step] += starts[step - 1]
    for cell in range(len(steps)):
        order[starts[steps[cell] + 1]] = cell
        starts[steps[cell] + 1] += 1


@kernel
def _forward_backward(
    starts: Ints, order: Ints, states: Ints, emission: Floats, null: Floats, emitted: Ints, classes: Ints,
    size: int, jumps: Floats, work: Floats, posterior: Floats,
) -> None:  # fmt: skip
    """`mass[k]` is the chance that position k - 1 was the last one linked; a null link keeps it."""
    mass, norms, fresh = work[0, : size + 1], work[1], work[2]
    for k in range(size + 1):
        mass[k] = 0
    mass[0] = 1
    for step in range(len(emitted)):
        weights = jumps[classes[emitted[step]]]
        cells = order[starts[step] : starts[step + 1]]
        total = null[step]
        for cell in cells:
            reaching = weights[MAX_TOKENS - 1 - states[cell] :]
            arriving = np.float32(0)
            for k in range(size + 1):
                arriving += mass[k] * reaching[k]
            posterior[cell] = arriving * emission[cell]
            total += posterior[cell]
        norms[step] = 1 / total
        staying = null[step] * norms[step]
        for k in range(size + 1):
            mass[k] = mass[k] * staying + np.float32(1e-12)
        for cell in cells:
            posterior[cell] *= norms[step]
            mass[states[cell] + 1] += posterior[cell]
    for k in range(size + 1):
        mass[k] = 1
    for step in range(len(emitted) - 1, -1, -1):
        weights = jumps[classes[emitted[step]]]
        cells = order[starts[step] : starts[step + 1]]
        for cell in cells:
            posterior[cell] *= mass[states[cell] + 1]
            fresh[states[cell]] = mass[states[cell] + 1] * emission[cell] * norms[step]
        staying = null[step] * norms[step]
        for k in range(size + 1):
            mass[k] = mass[k] * staying + np.float32(1e-12)
        for cell in cells:
            reaching, leaving = weights[MAX_TOKENS - 1 - states[cell] :], fresh[states[cell]]
            for k in range(size + 1):
                mass[k] += leaving * reaching[k]


@kernel
def _count_jumps(
    starts: Ints, order: Ints, states: Ints, posterior: Floats, emitted: Ints, classes: Ints, counts: Ints
) -> None:
    """Count jumps between likely links, which is far cheaper than the exact expectation."""
    previous = -1
    for step in range(len(emitted)):
        for cell in order[starts[step] : starts[step + 1]]:
            if posterior[cell] > 0.5:
                jump = min(max(states[cell] - previous, -REACH), REACH)
                counts[classes[emitted[step]], jump + REACH] += 1
                previous = states[cell]
                break


def jump_weights(counts: Floats, smoothing: float) -> Floats:
    """Per direction and class, the weights by position: index MAX_TOKENS - d holds a jump of d."""
    distances = np.arange(-REACH, REACH + 1)
    usual = np.where(distances == 1, 12.0, 2.0 * 0.6 ** np.abs(distances - 0.8))
    overall = counts.sum(axis=1, keepdims=True) + 10 * usual
    smoothed = counts + smoothing * overall / overall.sum(axis=2, keepdims=True)
    smoothed /= smoothed.sum(axis=2, keepdims=True)
    by_position = MAX_TOKENS - np.arange(2 * MAX_TOKENS + 1)
    beyond = np.abs(by_position) - REACH
    tail = np.where(beyond >= 0, 0.15 * 0.9 ** np.minimum(beyond, 30), 1)
    return np.ascontiguousarray(
        smoothed[:, :, np.clip(by_position, -REACH, REACH) + REACH] * tail, np.float32
    )
