"""Statistical measures: association, alignment probabilities, and competition among rivals."""

import numpy as np
from scipy.special import xlogy

from nebel.arrays import Floats, Ints
from nebel.evidence import Count
from nebel.measures.registry import measure
from nebel.measures.table import CandidateTable


@measure()
def log_likelihood(table: CandidateTable) -> Floats:
    """Dunning's (1993) G² over sentence pairs, negative where the terms avoid each other."""
    source, target, total = *table.seen.T.astype(np.float64), table.sentence_pairs
    both = np.minimum(table.weight, table.seen.min(axis=1))
    cells = (both, source - both, target - both, total - source - target + both)
    margins = (source, total - source, target, total - target)
    entropies = [sum(xlogy(count, count) for count in np.maximum(counts, 0)) for counts in (cells, margins)]
    return 2 * (entropies[0] - entropies[1] + xlogy(total, total)) * np.sign(both * total - source * target)


@measure()
def mutual_information(table: CandidateTable) -> Floats:
    """Pointwise, divided by its highest value (Bouma 2009), so that it does not grow with the store."""
    total = table.sentence_pairs + 10.0
    joint = np.minimum(table.weight, table.seen.min(axis=1)) / total
    return np.log(joint * total**2 / table.seen.prod(axis=1)) / -np.log(joint)


@measure()
def link_dice(table: CandidateTable) -> Floats:
    return table.dice


@measure()
def target_given_source(table: CandidateTable) -> Floats:
    return table.weight / (table.seen[:, 0] + 0.5)


@measure()
def source_given_target(table: CandidateTable) -> Floats:
    return table.weight / (table.seen[:, 1] + 0.5)


@measure()
def links(table: CandidateTable) -> Floats:
    return table.weight


@measure()
def link_posterior(table: CandidateTable) -> Floats:
    """The aligner's average certainty."""
    return table.weight / table.counts[:, Count.SIGHTINGS]


@measure()
def linked_when_together(table: CandidateTable) -> Floats:
    """Terms that often meet and are seldom linked are neighbours, not translations."""
    return table.weight / (table.counts[:, Count.TOGETHER] + 0.5)


@measure()
def exclusive_links(table: CandidateTable) -> Floats:
    return table.mean(Count.EXCLUSIVE)


@measure()
def lead_for_source(table: CandidateTable) -> Floats:
    return np.log((table.dice + 0.01) / (table.best_rival(table.dice) + 0.01))


@measure()
def lead_for_target(table: CandidateTable) -> Floats:
    return np.log((table.weight + 0.2) / (table.target_rival + 0.2))


@measure(categorical=True)
def support_and_share(table: CandidateTable) -> Ints:
    """The number of links together with their share: a small share matters less as links add up."""
    share = table.weight / (table.seen.min(axis=1) + 0.5)
    return np.digitize(table.weight, (1.3, 2.5, 6)) * 4 + np.digitize(share, (0.04, 0.15, 0.4))


@measure()
def piece_of_phrase(table: CandidateTable) -> Floats:
    return table.mean(Count.PIECE)


@measure(categorical=True)
def explained_by_phrase(table: CandidateTable) -> Ints:
    """How much of two words' evidence one phrase accounts for, and on which side that phrase is longer."""
    share = np.digitize(table.whole_weight / (table.weight + 0.5), (0.3, 0.6))
    return np.where(share, share + 2 * (table.whole_shares @ (1, 2)), 0)


@measure()
def share_of_its_words(table: CandidateTable) -> Floats:
    """A phrase that holds most of the links between its words is a unit, not an accident."""
    weakest = np.where(table.part_weight[:, 1] > 0, table.part_weight.min(axis=1), table.part_weight[:, 0])
    return np.where(table.is_phrase, table.weight / (weakest + 0.5), np.nan)


@measure()
def share_of_strongest_words(table: CandidateTable) -> Floats:
    return np.where(table.is_phrase, table.weight / (table.part_weight.max(axis=1) + 0.5), np.nan)


@measure()
def word_for_word(table: CandidateTable) -> Floats:
    """How well a phrase's words translate each other outside it."""
    weight = table.weight[:, None]
    outside = (
        2
        * np.maximum(table.part_weight - weight, 0)
        / np.maximum(table.part_seen.sum(axis=2) - 2 * weight + 2, 2)
    )
    return np.where(
        table.is_phrase, np.where(table.part_weight[:, 1] > 0, outside.min(axis=1), outside[:, 0]), np.nan
    )


@measure()
def cohesion(table: CandidateTable) -> Floats:
    """On a phrase's looser side, the share of its rarest linked word's occurrences that the phrase holds."""
    rarest = np.where(table.part_seen > 0, table.part_seen, np.inf).min(axis=1)
    return np.where(table.is_phrase, (table.seen / (rarest + 1)).min(axis=1), np.nan)
