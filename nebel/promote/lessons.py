"""What the promoter is taught: the primer, the seed and its own earlier beliefs. Verdicts check it."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nebel.arrays import Bools, Floats, Ints
from nebel.evidence import Count
from nebel.measures.table import CandidateTable
from nebel.promote.bayes import Lessons, Promoter, Values, train

PRIMER = Path(__file__).with_name("primer.npz")

STRATA = 4
FIRM = 0.9  # the confidence from which a belief teaches
# A lesson of the primer weighs 1. Inferred lessons are easy ones, and too many would skew calibration.
_VERDICT_WEIGHT = 2.0  # among the lessons that are held back
_SEED_WEIGHT = 0.1
_BELIEF_WEIGHT = 0.02
_SAMPLE = 3000  # of the seed's and beliefs' lessons
_HELD_BACK = 8  # one source term in this many
_LEAST_HELD_BACK = 50
_TOLERANCE = 1.02


class Standing(NamedTuple):
    """What is already held of each candidate in a table."""

    in_seed: Bools
    believed: Bools  # by the machine, and firmly
    accepted: Bools
    rejected: Bools


def strata(table: CandidateTable) -> Ints:
    """Each is judged its own way: words linked once, words linked more, a word and a phrase, two phrases."""
    return np.where(table.is_phrase, 2 + table.are_both_phrases, table.counts[:, Count.SIGHTINGS] > 1)


@cache
def primer() -> Lessons:
    """The measures of model-labelled candidates from open corpora, without their words.

    The seed has no wrong entries and no doubtful right ones, so it cannot teach where the line between them
    runs. These lessons can, and they let a workspace with no seed start out calibrated.
    """
    with np.load(PRIMER) as file:
        values = dict(zip(file["measures"].tolist(), file["values"].astype(np.float32), strict=True))
        return Lessons(values, file["stratum"], file["right"], np.ones(len(file["right"]), np.float32))


@cache
def primed_promoter(measures: frozenset[str]) -> Promoter:
    """Trained on the primer alone."""
    lessons = primer()
    return train(lessons._replace(values={name: v for name, v in lessons.values.items() if name in measures}))


def workspace_lessons(table: CandidateTable, values: Values, standing: Standing) -> tuple[Lessons, Lessons]:
    """The lessons to train on, and those from the seed and verdicts held back to check the result.

    No verdict is trained on here, since they are no fair sample: `nebel.promote.emphasis` learns from them.
    """
    trusted = (standing.in_seed | standing.believed | standing.accepted) & ~standing.rejected
    judged = standing.accepted | standing.rejected
    # A rival is taught as wrong only if it was never repeated and nothing marks it as a synonym.
    unsupported = ~trusted & (table.counts[:, Count.WORKS] == 1) & (values["synonym_of_belief"] == 0)

    def rivals_of(chosen: Bools) -> Bools:
        return unsupported & (table.best_rival(table.weight * chosen) > table.weight)

    from_seed = standing.in_seed | rivals_of(standing.in_seed & trusted)
    weight: Floats = np.select(
        [judged, from_seed, trusted | rivals_of(trusted)],
        [_VERDICT_WEIGHT, _SEED_WEIGHT, _BELIEF_WEIGHT],
    ).astype(np.float32)
    # Ids are hashes, so the lowest are a random sample that stays the same from cycle to cycle.
    inferred = np.flatnonzero((weight > 0) & ~judged & ~table.is_name)
    sampled = judged.copy()
    sampled[inferred[np.argsort(table.id[inferred] % 65521, kind="stable")[:_SAMPLE]]] = True
    held_back = (table.description["source_id"] % 65521 % _HELD_BACK == 0) & (judged | from_seed)
    lessons = Lessons(values, strata(table), trusted, weight)
    return lessons.where(sampled & ~held_back & ~judged), lessons.where(sampled & held_back)


def better_of(challenger: Promoter, incumbent: Promoter | None, held_back: Lessons) -> Promoter:
    """A retrained promoter is adopted unless it does worse on lessons that neither has seen."""
    if (
        incumbent is None
        or incumbent.measures != challenger.measures
        or len(held_back.right) < _LEAST_HELD_BACK
    ):
        return challenger
    return challenger if challenger.loss(held_back) <= _TOLERANCE * incumbent.loss(held_back) else incumbent
