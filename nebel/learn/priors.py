"""What the word aligner is told before it reads a batch: the seed, verdicts and stored counts."""

from typing import NamedTuple

import numpy as np

from nebel.align.words.corpus import Prior
from nebel.arrays import Floats, Ints
from nebel.evidence import UNIT, Count, find, values_at
from nebel.identity import SOURCE, TARGET, pair_id, term_id
from nebel.learn.ledger import Totals
from nebel.seed import MAX_COUNT, SeedEntry
from nebel.store.counts import Counts

_TRANSLATIONS_PER_WORD = 24
_LINKED_SHARE = 0.6  # of a word's occurrences, roughly


class KnownPairs(NamedTuple):
    source_id: Ints
    target_id: Ints
    weight: Floats  # in links

    @classmethod
    def of_seed(cls, seed: list[SeedEntry]) -> "KnownPairs":
        source = np.array([term_id(entry.source, SOURCE) for entry in seed], np.int64)
        target = np.array([term_id(entry.target, TARGET) for entry in seed], np.int64)
        return cls(source, target, np.array([entry.count for entry in seed]))


def alignment_prior(
    counts: Counts, lemma_ids: tuple[Ints, Ints], own: Totals, seed: KnownPairs, verdicts: Ints
) -> Prior:
    """`own` is what the batch's works have stored already, which must not vouch for them.

    `verdicts` has a row each for source ids, target ids and acceptance.
    """
    source, target, weight = counts.word_links(lemma_ids[SOURCE], _TRANSLATIONS_PER_WORD)
    weight -= values_at(
        own.candidates["counts"][:, Count.WEIGHT], find(own.candidates["id"], pair_id(source, target))
    )
    # A doubtful link should not be the first thing that the next reading builds on.
    stored = weight / UNIT * np.minimum(weight / UNIT, 1)
    accepted = verdicts[:2, verdicts[2] == 1]
    source, target, links = map(
        np.concatenate,
        zip(
            (source, target, stored),
            seed,
            (*accepted, np.full(accepted.shape[1], 2 * MAX_COUNT)),
            strict=True,
        ),
    )
    links[np.isin(pair_id(source, target), pair_id(*verdicts[:2, verdicts[2] == 0]))] = 0
    units = []
    for ids, wanted in zip(lemma_ids, (source, target), strict=True):
        order = np.argsort(ids)
        units.append(values_at(order, find(ids[order], wanted), -1))
    prior = Prior.of_pairs(
        units[SOURCE], units[TARGET], links, (len(lemma_ids[SOURCE]), len(lemma_ids[TARGET]))
    )
    # A target word's links to source words that this batch lacks were not fetched.
    seen = counts.occurrences(lemma_ids[TARGET]) - values_at(
        own.terms["counts"][:, 0], find(own.terms["id"], lemma_ids[TARGET])
    )
    return prior._replace(target_totals=np.maximum(prior.target_totals, _LINKED_SHARE * seen))
