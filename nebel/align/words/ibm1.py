"""IBM Model 1 with a diagonal bias, over every cell (source token, target token) of every sentence pair.

Its job is to leave the HMM a sparse lattice: the few cells that either direction finds plausible.
"""

from typing import NamedTuple

import numpy as np

from nebel.align.words.cognates import evident_cognate_counts
from nebel.align.words.corpus import CELLS_PER_TOKEN, COUNT_SCALE, MAX_TOKENS, Prior, Side, summed
from nebel.arrays import Floats, Ints, in_threads, kernel, offsets_of, run_of_each, shares_of_work

_NULL_WEIGHT = 0.02
_COGNATE_SHARE = 0.3
_SMOOTHING = 0.01
_PLAUSIBLE = 0.02  # the posterior, in either direction, from which a cell is kept
_TENSION = 4.0  # how strongly links are drawn to the diagonal


class Lattice(NamedTuple):
    """Cells in order of source token, and the table of distinct unit pairs that they point into."""

    offsets: Ints  # per sentence
    source: Ints  # per cell: position in the sentence
    target: Ints
    entry: Ints
    entry_source: Ints  # per entry: unit
    entry_target: Ints
    links: Floats  # per entry: expected links in this text
    prior: Floats


def plausible_cells(source: Side, target: Side, prior: Prior) -> Lattice:
    source_lengths, target_lengths = np.diff(source.offsets), np.diff(target.offsets)
    widths = np.where(np.maximum(source_lengths, target_lengths) > MAX_TOKENS, 0, target_lengths)
    cell_offsets = offsets_of(source_lengths * widths)
    cells, row_offsets, entry_target, count = _index_cells(source, target, widths)
    entry_source = run_of_each(row_offsets)
    known = np.zeros(len(entry_target), np.float32)
    order = np.argsort(prior.source, kind="stable")
    _place_prior(
        prior.source[order].astype(np.int32),
        prior.target[order].astype(np.int32),
        prior.links[order].astype(np.float32),
        row_offsets,
        entry_target,
        np.full(len(target.spellings), -1),
        known,
    )
    frequency = [np.bincount(side.unit, minlength=len(side.spellings)) for side in (source, target)]
    null = [
        (_NULL_WEIGHT * (seen + totals) / max((seen + totals).sum(), 1)).astype(np.float32)
        for seen, totals in zip(frequency, (prior.source_totals, prior.target_totals), strict=True)
    ]
    fixed = known + _COGNATE_SHARE * evident_cognate_counts(source, target, entry_source, entry_target)

    def iterate(count: Floats, keep: float) -> tuple[Floats, Ints, Ints, Ints]:
        scales = [totals + _SMOOTHING for totals in (prior.source_totals, prior.target_totals)]
        _add_margins(entry_source, entry_target, count, *scales)
        weight, inverse = count + fixed, [(1 / scale).astype(np.float32) for scale in scales]

        def expect(share: tuple[int, int]) -> tuple[Ints, Ints, Ints, Ints]:
            first, last = share
            room = np.sum(source_lengths[first:last] + widths[first:last]) * CELLS_PER_TOKEN * (keep > 0)
            counts, sizes = np.zeros(len(weight), np.int64), np.zeros(last - first, np.int64)
            places, entries = np.empty((room, 2), np.uint8), np.empty(room, np.int32)
            _expect(
                first, last, source.offsets, source.unit, target.offsets, target.unit, cell_offsets, cells,
                row_offsets, weight, *inverse, *null, keep, counts, sizes, places, entries,
            )  # fmt: skip
            return counts, sizes, places[: sizes.sum()], entries[: sizes.sum()]

        counts, *listed = zip(*in_threads(expect, shares_of_work(cell_offsets)), strict=True)
        sizes, places, entries = map(np.concatenate, listed)
        return summed(counts), sizes, places, entries

    # Two iterations follow the count of co-occurrences. More made the HMM no better.
    count, sizes, place, entry = iterate(iterate(count, 0.0)[0], _PLAUSIBLE)
    used = np.zeros(len(count), bool)
    used[entry] = True
    renumbered = np.cumsum(used, dtype=np.int32) - 1
    kept = np.flatnonzero(used)
    return Lattice(
        offsets_of(sizes), place[:, 0].copy(), place[:, 1].copy(), renumbered[entry],
        entry_source[kept], entry_target[kept], count[kept], known[kept],
    )  # fmt: skip


def _index_cells(source: Side, target: Side, widths: Ints) -> tuple[Ints, Ints, Ints, Floats]:
    """Give each co-occurring pair of units a table entry, in one row for each source unit."""
    sentence = run_of_each(source.offsets)
    token_cells = offsets_of(widths[sentence])
    unit_offsets = offsets_of(np.bincount(source.unit, minlength=len(source.spellings)))
    occurrences = np.empty(len(source.unit), np.int32)
    _group_tokens(source.unit, unit_offsets[:-1].copy(), occurrences)
    unit_cells = np.bincount(source.unit, widths[sentence], len(source.spellings)).astype(np.int64)
    # A cell holds its entry's place in the row. The cells are most of the aligner's memory and traffic.
    cells = np.empty(token_cells[-1], np.uint16 if len(target.spellings) <= 1 << 16 else np.int32)
    row_sizes = np.zeros(len(source.spellings), np.int64)

    def index(share: tuple[int, int]) -> tuple[Ints, Floats]:
        first, last = share
        room = np.minimum(unit_cells[first:last], len(target.spellings)).sum()
        targets, counts = np.empty(room, np.int32), np.zeros(room, np.float32)
        _index_rows(
            first, last, unit_offsets, occurrences, sentence, token_cells, target.offsets, target.unit,
            np.full(len(target.spellings), -1), cells, row_sizes, targets, counts,
        )  # fmt: skip
        size = row_sizes[first:last].sum()
        return targets[:size], counts[:size]

    targets, counts = zip(*in_threads(index, shares_of_work(offsets_of(unit_cells))), strict=True)
    return cells, offsets_of(row_sizes), np.concatenate(targets), np.concatenate(counts)


@kernel
def _group_tokens(unit: Ints, next_place: Ints, grouped: Ints) -> None:
    for token in range(len(unit)):
        grouped[next_place[unit[token]]] = token
        next_place[unit[token]] += 1


@kernel
def _index_rows(
    first: int, last: int, unit_offsets: Ints, occurrences: Ints, sentence: Ints, token_cells: Ints,
    target_offsets: Ints, target_unit: Ints, latest: Ints, cells: Ints, row_sizes: Ints, targets: Ints,
    counts: Floats,
) -> None:  # fmt: skip
    """Visiting the tokens of one unit together lets a plain array, `latest`, do a hash table's work."""
    size = 0
    for unit in range(first, last):
        row = size
        for token in occurrences[unit_offsets[unit] : unit_offsets[unit + 1]]:
            row_cells = cells[token_cells[token] : token_cells[token + 1]]
            others = target_unit[target_offsets[sentence[token]] :]
            share = np.float32(1 / (len(row_cells) + 1))
            for j in range(len(row_cells)):
                other = np.uint32(others[j])
                if latest[other] < row:
                    latest[other] = size
                    targets[size] = other
                    size += 1
                row_cells[j] = latest[other] - row
                counts[np.uint64(latest[other])] += share
        row_sizes[unit] = size - row


@kernel
def _place_prior(
    source: Ints,
    target: Ints,
    count: Floats,
    row_offsets: Ints,
    entry_target: Ints,
    latest: Ints,
    known: Floats,
) -> None:
    for pair in range(len(source)):
        row = row_offsets[source[pair]]
        if pair == 0 or source[pair] != source[pair - 1]:
            for entry in range(row, row_offsets[source[pair] + 1]):
                latest[entry_target[entry]] = entry
        if latest[target[pair]] >= row:
            known[latest[target[pair]]] += count[pair]


@kernel
def _add_margins(source: Ints, target: Ints, count: Floats, source_sums: Floats, target_sums: Floats) -> None:
    for entry in range(len(count)):
        source_sums[np.uint32(source[entry])] += count[entry]
        target_sums[np.uint32(target[entry])] += count[entry]


@kernel
def _expect(
    first: int, last: int, source_offsets: Ints, source_unit: Ints, target_offsets: Ints, target_unit: Ints,
    cell_offsets: Ints, cells: Ints, row_offsets: Ints, weight: Floats, source_scale: Floats,
    target_scale: Floats, source_null: Floats, target_null: Floats, keep: float,
    counts: Ints, sizes: Ints, places: Ints, entries: Ints,
) -> None:  # fmt: skip
    """Add the product of both directions' posteriors to `counts`; list the cells above `keep`, if given."""
    scores = np.empty((MAX_TOKENS, MAX_TOKENS), np.float32)
    rising, falling, scale, column, row = np.empty((5, MAX_TOKENS), np.float32)
    listed = 0
    for sentence in range(first, last):
        if cell_offsets[sentence] == cell_offsets[sentence + 1]:
            continue
        sources = source_unit[source_offsets[sentence] : source_offsets[sentence + 1]]
        targets = target_unit[target_offsets[sentence] : target_offsets[sentence + 1]]
        height, width = len(sources), len(targets)
        for j in range(width):
            rising[j] = np.exp(np.float32(_TENSION * (j + 0.5) / width))
            falling[j] = 1 / rising[j]
            scale[j] = target_scale[targets[j]]
            column[j] = target_null[targets[j]] * height
        for i in range(height):
            up = np.exp(np.float32(_TENSION * (i + 0.5) / height))
            down = np.float32(1) / up
            own_cells = cells[cell_offsets[sentence] + i * width :]
            own_weight, own_scale = weight[row_offsets[sources[i]] :], source_scale[sources[i]]
            total = np.float32(source_null[sources[i]] * width)
            for j in range(width):
                score = own_weight[np.uint32(own_cells[j])] * min(up * falling[j], down * rising[j])
                scores[i, j] = score
                column[j] += score * own_scale
                total += score * scale[j]
            row[i] = 1 / total
        for j in range(width):
            column[j] = 1 / column[j]
        # Where little is known nearly every cell is plausible, so the bar rises until they fit.
        bar = np.float32(keep)
        while keep and height * width > CELLS_PER_TOKEN * (height + width):
            above = 0
            for i in range(height):
                own_scale, own_total = source_scale[sources[i]], row[i]
                for j in range(width):
                    above += scores[i, j] * max(own_scale * column[j], scale[j] * own_total) > bar
            if above <= (CELLS_PER_TOKEN - 1) * (height + width):
                break
            bar *= np.float32(1.5)
        start = listed
        for i in range(height):
            own_cells = cells[cell_offsets[sentence] + i * width :]
            own_counts, own_scale, own_total = (
                counts[row_offsets[sources[i]] :],
                source_scale[sources[i]],
                row[i],
            )
            for j in range(width):
                forward, backward = scores[i, j] * own_scale * column[j], scores[i, j] * scale[j] * own_total
                if keep == 0 or max(forward, backward) > bar:
                    own_counts[np.uint32(own_cells[j])] += np.int32(
                        forward * backward * np.float32(COUNT_SCALE)
                    )
                    if keep and listed - start < CELLS_PER_TOKEN * (height + width):
                        places[listed, 0], places[listed, 1] = i, j
                        entries[listed] = row_offsets[sources[i]] + np.int64(own_cells[j])
                        listed += 1
        sizes[sentence - first] = listed - start
