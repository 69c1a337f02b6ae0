"""Train on a batch of sentence pairs, with what is already known as the prior, and link its words."""

import numpy as np

from nebel.align.words import hmm
from nebel.align.words.cognates import cognate_counts
from nebel.align.words.corpus import Links, Prior, Side, summed
from nebel.align.words.ibm1 import plausible_cells
from nebel.arrays import Floats, Ints, in_threads, shares_of_work

_ITERATIONS = 3
_PAIR_SMOOTHING = 0.0001
_UNIT_SMOOTHING = 2.0
_NULL_WEIGHT = 0.03
_LEFT_OUT = 0.98  # the share of a link's own count that it may not use
_JUMP_CLASSES = 60
_JUMP_SMOOTHING = 50.0
_JUMP_TEMPER = 0.8  # an exponent: jumps counted between likely links are too sharp


def link_words(source: Side, target: Side, prior: Prior, least: float) -> Links:
    """The links whose posterior, averaged over both directions, is at least `least`."""
    lattice = plausible_cells(source, target, prior)
    sides = (source, target)
    entry_units = (lattice.entry_source, lattice.entry_target)
    fixed = lattice.prior + cognate_counts(source, target, *entry_units) + np.float32(_PAIR_SMOOTHING)
    frequencies = [np.bincount(side.unit, minlength=len(side.spellings)) for side in sides]
    classes = [_jump_classes(frequency) for frequency in frequencies]
    agreed, averaged = np.zeros((2, len(lattice.entry)), np.float32)

    def iterate(count: Floats, jump_counts: Ints) -> tuple[Floats, Ints]:
        weight = count + fixed
        models = [
            _unit_model(np.bincount(units, count, len(frequency)), frequency, totals)
            for units, frequency, totals in zip(entry_units, frequencies, prior[3:], strict=True)
        ]
        jumps = hmm.jump_weights(jump_counts, _JUMP_SMOOTHING) ** np.float32(_JUMP_TEMPER)

        def expect(share: tuple[int, int]) -> tuple[Ints, Ints]:
            links, jumped = np.zeros(len(weight), np.int64), np.zeros_like(jump_counts)
            hmm.expect(
                *share, *lattice[:4], *source[:2], *target[:2], weight, *models, *classes, jumps,
                _LEFT_OUT, agreed, averaged, links, jumped,
            )  # fmt: skip
            return links, jumped

        links, jumped = zip(*in_threads(expect, shares_of_work(lattice.offsets)), strict=True)
        return summed(links), np.sum(jumped, axis=0)

    counts = lattice.links, np.zeros((2, _JUMP_CLASSES + 1, hmm.JUMPS), np.int64)
    for _ in range(_ITERATIONS):
        counts = iterate(*counts)

    chosen = np.flatnonzero(averaged >= least)
    sentence = np.repeat(
        np.arange(len(lattice.offsets) - 1), np.diff(np.searchsorted(chosen, lattice.offsets))
    )
    return Links(
        source.offsets[sentence] + lattice.source[chosen],
        target.offsets[sentence] + lattice.target[chosen],
        np.minimum(averaged[chosen], 1),
    )


def _unit_model(linked: Floats, frequency: Ints, known: Floats) -> Floats:
    """Per unit: the divisor of its link counts, and its weight when linked to nothing."""
    unlinked = np.maximum(frequency - linked, 0)
    unlinked = (unlinked + 0.5) / (frequency + 1) * (frequency + known)
    null = _NULL_WEIGHT * unlinked / max(unlinked.sum(), 1) + 1e-9
    return np.stack([linked + known + _UNIT_SMOOTHING, null], axis=1).astype(np.float32)


def _jump_classes(frequency: Ints) -> Ints:
    """The most frequent units have jump weights of their own, and all others share class 0."""
    commonest = np.argsort(-frequency, kind="stable")[:_JUMP_CLASSES]
    classes = np.zeros(len(frequency), np.int32)
    classes[commonest] = np.arange(1, len(commonest) + 1)
    return classes
