"""Train on a batch of sentence pairs, with what is already known as the prior, and link its words."""

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from nebel.align.words import hmm
from nebel.align.words.corpus import COUNT_SCALE, Links, Prior, Side
from nebel.align.words.ibm1 import Lattice, plausible_cells
from nebel.arrays import Floats, Ints, in_threads, shares_of_work, worker_count
from nebel.tune import P


def link_words(source: Side, target: Side, prior: Prior, least: float) -> Links:
    """The links whose posterior, averaged over both directions, is at least `least`."""
    lattice = plausible_cells(source, target, prior)
    fixed = lattice.prior + _cognate_counts(source, target, lattice) + np.float32(P("alpha", 0.0001))
    sides = (source, target)
    entry_units = (lattice.entry_source, lattice.entry_target)
    frequencies = [np.bincount(side.unit, minlength=len(side.spellings)) for side in sides]
    classes = [_jump_classes(frequency) for frequency in frequencies]
    jump_counts = np.zeros((2, int(P("classes", 60)) + 1, hmm.JUMPS), np.int64)
    agreed, averaged = np.zeros((2, len(lattice.entry)), np.float32)
    count = lattice.count
    for iteration in range(int(P("it2", 3))):
        weight = count + fixed
        models = [
            _unit_model(np.bincount(units, count, len(frequency)), frequency, totals, iteration)
            for units, frequency, totals in zip(entry_units, frequencies, prior[3:], strict=True)
        ]
        jumps = hmm.jump_weights(jump_counts, P("jsm", 50.0)) ** np.float32(P("jpow", 0.8))

        def expect(share: tuple[int, int]) -> tuple[Ints, Ints]:
            links, jumped = np.zeros(len(weight), np.int64), np.zeros_like(jump_counts)
            hmm.expect(
                *share, *lattice[:4], *source[:2], *target[:2], weight, *models, *classes, jumps,
                P("own", 0.98), agreed, averaged, links, jumped,
            )  # fmt: skip
            return links, jumped

        links, jumped = zip(*in_threads(expect, shares_of_work(lattice.offsets)), strict=True)
        count, jump_counts = (sum(links) / COUNT_SCALE).astype(np.float32), sum(jumped)

    chosen = np.flatnonzero(averaged >= least)
    sentence = np.repeat(
        np.arange(len(lattice.offsets) - 1), np.diff(np.searchsorted(chosen, lattice.offsets))
    )
    return Links(
        source.offsets[sentence] + lattice.source[chosen],
        target.offsets[sentence] + lattice.target[chosen],
        np.minimum(averaged[chosen], 1),
    )


def _unit_model(linked: Floats, frequency: Ints, known: Floats, iteration: int) -> Floats:
    """Per unit: the divisor of its link counts, and its weight when linked to nothing."""
    unlinked = np.maximum(frequency - linked, 0)
    unlinked = (unlinked + P("nsm", 0.5)) / (frequency + 2 * P("nsm", 0.5)) * (frequency + known)
    null = P("null2", 0.03) * unlinked / max(unlinked.sum(), 1) + 1e-9
    return np.stack([linked + known + P("sm2", 2.0) + P("unl", 0.0) * unlinked, null], axis=1).astype(
        np.float32
    )


def _jump_classes(frequency: Ints) -> Ints:
    """The most frequent units have jump weights of their own, and all others share class 0."""
    commonest = np.argsort(-frequency, kind="stable")[: int(P("classes", 60))]
    classes = np.zeros(len(frequency), np.int32)
    classes[commonest] = np.arange(1, len(commonest) + 1)
    return classes


def _cognate_counts(source: Side, target: Side, lattice: Lattice) -> Floats:
    """Pseudo-counts for units that are spelt alike."""
    similarity = cpdist(
        np.array(source.spellings, object)[lattice.entry_source],
        np.array(target.spellings, object)[lattice.entry_target],
        scorer=LCSseq.normalized_similarity,
        dtype=np.float32,
        workers=worker_count(),
    )
    floor = P("cogmin", 0.5)
    return (P("cog", 3.0) * (np.maximum(similarity - floor, 0) / (1 - floor)) ** P("cogpow", 2.0)).astype(
        np.float32
    )
