"""Sentence alignment: a first pass learns the document's clock, lengths and words, and a second uses them."""

from typing import NamedTuple

import numpy as np

from nebel.align.glossary import Glossary
from nebel.align.guide import chain_anchors, fit_clock, shift_times
from nebel.align.lattice import LONGEST_RUN, Band, Side, best_alignment
from nebel.align.lexical import (
    Links,
    find_anchors,
    known_links,
    learn_links,
    merge_links,
    weigh_absences,
    weigh_words,
)
from nebel.align.segments import Boundary, Segments
from nebel.align.stems import Stems, expand_ranges, find_stems
from nebel.arrays import Floats, Ints

# What it costs, in nats, to pair across a boundary and to end a pair at it.
_COSTS = {
    Boundary.WORD: (0.0, 3.0),
    Boundary.CLAUSE: (0.0, 1.5),
    Boundary.DOUBTFUL: (0.7, 1.0),
    Boundary.SENTENCE: (2.2, 0.0),
    Boundary.PASSAGE: (4.5, 0.0),
    Boundary.SONG: (6.0, 0.0),
}
_JOIN_COSTS, _CUT_COSTS = np.array([_COSTS[boundary] for boundary in Boundary]).T
_LONE_SONG_COST = 4.0  # where only one side marks songs, the other has seldom translated them
_SKIP_COST = 2.0
_SKIP_PER_CHARACTER = 0.02

_LONGEST_SEGMENT = 2000  # characters that count; a pasted blob must not set the whole document's scales

_BAND_SECONDS = 3.0
_BAND_SEGMENTS = 10
_WIDEST_BAND = 120
_MOST_WIDENING = 600_000  # segments over all rows, which bounds the memory that an unrelated text takes


class Scales(NamedTuple):
    """How a document's two sides differ."""

    ratio: float  # target characters for each source character
    variance: float
    jitter: float


class Aligned(NamedTuple):
    spans: Ints  # see `Alignment`
    probabilities: Floats
    evidence: Floats  # the log-odds, from its words alone, that each pair is a translation


class _Text:
    def __init__(self, segments: Segments) -> None:
        texts = [text[:_LONGEST_SEGMENT] for text in segments.texts]
        self.stems: Stems = find_stems(texts)
        self.lengths = np.cumsum([0, *map(len, texts)])
        self.times = np.zeros((0, 2)) if segments.times is None else segments.times
        boundaries = np.fromiter(segments.boundaries, np.int64)
        self.sung = boundaries == Boundary.SONG
        # In captions without punctuation, the end of a cue is as good a place to cut as there is.
        usual = np.sort(_CUT_COSTS[boundaries])[len(boundaries) // 8]
        self.cuts = np.maximum(_CUT_COSTS[boundaries] - usual, 0)
        self.joins = np.concatenate(([0.0], np.cumsum(_JOIN_COSTS[boundaries] + usual / 2)))

    def __len__(self) -> int:
        return len(self.cuts)

    def side(self, scale: float, evidence: Floats, origins: Ints) -> Side:
        lengths = self.lengths * scale
        skips = _SKIP_COST + _SKIP_PER_CHARACTER * np.minimum(np.diff(lengths), 60)
        return Side(lengths, self.joins, self.cuts, skips, self.times, evidence, origins)


def align_segments(source_segments: Segments, target_segments: Segments, glossary: Glossary) -> Aligned:
    """Pair two non-empty texts. Time is used when both have it."""
    source, target = _Text(source_segments), _Text(target_segments)
    for text, other in ((source, target), (target, source)):
        if text.sung.mean() < 0.5 and not other.sung.any():
            text.cuts += _LONE_SONG_COST * text.sung
    links = known_links(source.stems, target.stems, glossary)
    anchors = find_anchors(source.stems, target.stems, links)
    timed = len(source.times) > 0 and len(target.times) > 0
    if timed:
        source.times = fit_clock(source.times, target.times, anchors)
        band = _band_by_time(source.times, target.times)
        ratio = _pace(target) / _pace(source)
    else:
        rows, columns = chain_anchors(anchors)
        band = _band_by_place(source, target, rows, columns)
        ratio = _length_ratio(source, target, rows, columns)
    scales = Scales(ratio, 3.0, 0.6 if timed else 0.0)
    first = _align(source, target, links, band, scales)

    spans = first.spans[first.probabilities > 0.5]
    links = merge_links(links, learn_links(source.stems, target.stems, spans))
    if timed:
        offsets = target.times[spans[:, 2], 0] - source.times[spans[:, 0], 0]
        source.times = shift_times(source.times, spans[:, 0], offsets, 7)
        band = _band_by_time(source.times, target.times)
    else:
        band = _band_by_place(source, target, spans[:, 0], spans[:, 2])
    spans, probabilities, evidence = _align(
        source, target, links, band, _measure_scales(source, target, spans, scales)
    )
    # These count against every partner alike, so they matter only in judging the result.
    for side, text in enumerate((source, target)):
        absences = weigh_absences(text.stems, glossary.known(text.stems, side), links[side])
        evidence += (absences[spans[:, 2 * side + 1]] - absences[spans[:, 2 * side]]) / 2
    return Aligned(spans, probabilities, evidence)


def _align(source: _Text, target: _Text, links: Links, band: Band, scales: Scales) -> Aligned:
    # A segment's words meet those of every segment that a step through its row or column can hold.
    rows, columns = np.arange(len(source)), np.arange(len(target))
    firsts = band.firsts[np.maximum(rows - LONGEST_RUN + 1, 0)]
    ends = band.ends[np.minimum(rows + LONGEST_RUN, len(source))] - 1
    forward, row_origins = weigh_words(source.stems, target.stems, links, firsts, ends, LONGEST_RUN)
    firsts, ends = (
        np.searchsorted(ends, columns, side="right"),
        np.searchsorted(firsts, columns, side="right"),
    )
    backward, column_origins = weigh_words(
        target.stems, source.stems, links.swapped(), firsts, ends, LONGEST_RUN
    )
    # Lengths are counted in the characters of the wordier script.
    spans, probabilities = best_alignment(
        source.side(max(scales.ratio, 1.0), forward, row_origins),
        target.side(max(1 / scales.ratio, 1.0), backward, column_origins),
        band,
        scales.variance,
        scales.jitter,
    )
    evidence = _pair_evidence(forward, row_origins, spans) + _pair_evidence(
        backward, column_origins, spans[:, [2, 3, 0, 1]]
    )
    return Aligned(spans, probabilities, evidence / 2)


def _pair_evidence(table: Floats, origins: Ints, spans: Ints) -> Floats:
    pairs, lines = expand_ranges(spans[:, 0], spans[:, 1])
    first, end = spans[pairs, 2], spans[pairs, 3]
    return np.bincount(pairs, table[origins[lines] + end - 1, end - first - 1], len(spans)).astype(float)


def _pace(text: _Text) -> float:
    """Characters a second, which compares two scripts even when one file covers half the film."""
    return float(text.lengths[-1] / (np.maximum(text.times[:, 1] - text.times[:, 0], 0.5).sum()))


def _length_ratio(source: _Text, target: _Text, rows: Ints, columns: Ints) -> float:
    if len(rows) < 10:
        return float(target.lengths[-1] / source.lengths[-1])
    return float(np.median(np.diff(target.lengths)[columns] / np.diff(source.lengths)[rows]))


def _measure_scales(source: _Text, target: _Text, spans: Ints, guess: Scales) -> Scales:
    """Estimate from the first pass. The guess counts as ten pairs, which steadies a short document."""
    if not len(spans):
        return guess
    ones, others = np.diff(source.lengths[spans[:, :2]])[:, 0], np.diff(target.lengths[spans[:, 2:]])[:, 0]
    ratio = others.sum() / ones.sum()
    ones, others = ones * max(ratio, 1), others * max(1 / ratio, 1)
    variance = 2 * np.mean(np.abs(ones - others) / np.sqrt((ones + others) / 2 + 10)) ** 2
    jitter = 0.0
    if guess.jitter:
        starts = source.times[spans[:, 0], 0] - target.times[spans[:, 2], 0]
        jitter = max(0.3, 1.5 * np.median(np.abs(starts)))
    weight = len(spans) / (len(spans) + 10)
    return Scales(
        *(
            float(weight * new + (1 - weight) * old)
            for new, old in zip((ratio, variance, jitter), guess, strict=True)
        )
    )


def _band_by_time(source: Floats, target: Floats) -> Band:
    starts = np.maximum.accumulate(target[:, 0])
    firsts = np.searchsorted(starts, np.concatenate(([-np.inf], source[:, 1] - _BAND_SECONDS))) - 1
    ends = np.searchsorted(starts, np.concatenate((source[:, 0] + _BAND_SECONDS, [np.inf]))) + 2
    # Times that are all alike, or out of order, say nothing, and must not make the band a square.
    if (ends - firsts).clip(0).sum() > 2 * _BAND_SEGMENTS * (len(source) + len(target)):
        middles = np.linspace(0, len(target), len(source) + 1).astype(np.int64)
        firsts, ends = middles - _BAND_SEGMENTS, middles + _BAND_SEGMENTS
    return _connected(firsts, ends, len(target))


def _band_by_place(source: _Text, target: _Text, rows: Ints, columns: Ints) -> Band:
    """Follow the line through the known points, by characters, and widen it far from them."""
    rows, columns = np.concatenate(([0], rows, [len(source)])), np.concatenate(([0], columns, [len(target)]))
    places = np.interp(source.lengths, source.lengths[rows], target.lengths[columns])
    middles = np.searchsorted(target.lengths, places)
    everyone = np.arange(len(source) + 1)
    after = np.searchsorted(rows, everyone).clip(1)
    distances = np.minimum(rows[after] - everyone, everyone - rows[after - 1])
    # Where one side has more between two points, the extra may lie anywhere.
    surplus = np.abs(np.diff(columns) - np.diff(rows))[after - 1]
    widening = np.minimum(distances // 4 + surplus, _WIDEST_BAND)
    widths = _BAND_SEGMENTS + (widening * min(1, _MOST_WIDENING / (widening.sum() + 1))).astype(np.int64)
    return _connected(middles - widths, middles + widths + 1, len(target))


def _connected(firsts: Ints, ends: Ints, columns: int) -> Band:
    """Widen a band until it never falls, and leads from the first cell to the last."""
    firsts = np.minimum.accumulate(firsts.clip(0, columns)[::-1])[::-1].copy()
    firsts[0] = 0
    ends = np.maximum(np.maximum.accumulate(ends), np.append(firsts[1:], columns) + 1)
    return Band(firsts, ends.clip(1, columns + 1))
