"""What the lexicon asks of an entry, whatever its measures say. Each is a term of the log-odds."""

import numpy as np

from nebel.arrays import Floats
from nebel.evidence import Count, Shape
from nebel.measures.statistical import share_of_its_words, word_for_word
from nebel.measures.table import CandidateTable
from nebel.text.tags import Tag
from nebel.tune import P

_FREE_COMBINATION, _SINGLE_WORK = -4.0, -1.5


def explained_away(table: CandidateTable) -> Floats:
    """Against two words whose links a phrase accounts for: "please" is "por favor", not "favor"."""
    same_source, same_target = table.whole_shares.T
    # "Wake" means "acordar" outside "wake up" too. "Give" is common outside "give up", and never "desistir".
    elsewhere = 1 - table.whole_weight / table.seen[:, 0]
    certain = same_source | (same_target & (table.description["tags"][:, 0] != Tag.VERB))
    in_phrase = table.whole_weight / (table.weight + 0.5) * np.where(certain, 1, np.clip(elsewhere, 0, 1))
    as_piece = table.mean(Count.PIECE) * table.weight / (table.weight + 0.5)
    explained = np.maximum(in_phrase, as_piece) * ~table.is_phrase
    return -P("ea", 6.0) * np.maximum(explained - P("ea0", 0.35), 0)


def free_combination(table: CandidateTable) -> Floats:
    """Against a phrase that is neither a unit nor translated otherwise than its words are."""
    works, share = table.counts[:, Count.WORKS], np.asarray(share_of_its_words(table))
    literal = table.are_both_phrases & (np.asarray(word_for_word(table)) > 0.15)
    recurs = (works >= 3) & ((share >= 0.04) | (table.description["shape"] == Shape.FORMULA))
    is_unit = recurs | ((works >= 2) & (share >= 0.3))
    return _FREE_COMBINATION * (literal & ~is_unit)


def single_work(table: CandidateTable) -> Floats:
    """Against a phrase that only one work repeats: a running joke, or one translator's free rendering."""
    return _SINGLE_WORK * (table.is_phrase & (table.counts[:, Count.WORKS] == 1))


def rule_terms(table: CandidateTable) -> dict[str, Floats]:
    return {
        rule.__name__: rule(table).astype(np.float32)
        for rule in (explained_away, free_combination, single_work)
    }
