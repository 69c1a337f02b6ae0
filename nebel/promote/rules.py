"""What the lexicon asks of an entry, whatever its measures say. Each is a term of the log-odds."""

import numpy as np

from nebel.arrays import Floats
from nebel.evidence import Count, Shape
from nebel.measures.statistical import share_of_its_words, word_for_word
from nebel.measures.table import CandidateTable
from nebel.text.tags import Tag

_PER_EXPLAINED_SHARE = 6.0
_HARMLESS_SHARE = 0.35
_SEED_TERM = (1, 3), (1.5, 2.5)  # by count
_RECURRENCE_TERM = (1, 2, 3, 5), (-1.5, 0, 0.4, 0.8)  # by works
_MUTUAL_TERM, _MANY_WORKS = ((0.3, 0.6), (0, 2.2)), ((4, 20), (0, 1))
_FREE_COMBINATION = -4.0


def explained_away(table: CandidateTable) -> Floats:
    """Against two words whose links a phrase accounts for: "please" is "por favor", not "favor"."""
    same_source, same_target = table.whole_shares.T
    # "Wake" means "acordar" outside "wake up" too. "Give" is common outside "give up", and never "desistir".
    elsewhere = 1 - table.whole_weight / table.seen[:, 0]
    certain = same_source | (same_target & (table.description["tags"][:, 0] != Tag.VERB))
    certain |= table.mean(Count.SAME_TAG) < 0.5  # "excuse" and "licença" meet only in "excuse me"
    in_phrase = table.whole_weight / (table.weight + 0.5) * np.where(certain, 1, np.clip(elsewhere, 0, 1))
    as_piece = table.mean(Count.PIECE) * table.weight / (table.weight + 0.5)
    explained = np.maximum(in_phrase, as_piece) * ~table.is_phrase
    return -_PER_EXPLAINED_SHARE * np.maximum(explained - _HARMLESS_SHARE, 0)


def free_combination(table: CandidateTable) -> Floats:
    """Against a phrase that is neither a unit nor translated otherwise than its words are."""
    works, share = table.counts[:, Count.WORKS], np.asarray(share_of_its_words(table))
    literal = table.are_both_phrases & (np.asarray(word_for_word(table)) > 0.15)
    recurs = (works >= 3) & ((share >= 0.04) | (table.description["shape"] == Shape.FORMULA))
    is_unit = recurs | ((works >= 2) & (share >= 0.3))
    return _FREE_COMBINATION * (literal & ~is_unit)


def phrase_recurrence(table: CandidateTable) -> Floats:
    """A phrase that only one work repeats is a running joke, or one translator's free rendering.

    The primer cannot teach this, since in bitext every sentence pair is a work of its own.
    """
    # A single word's usual translation is no joke, even if only one work has the word.
    usual = table.columns[0].map(lambda term: " " not in term, bool) & (2 * table.weight > table.seen[:, 0])
    repeats = np.where(usual, table.counts[:, Count.SIGHTINGS], table.counts[:, Count.WORKS])
    return table.is_phrase * np.interp(repeats, *_RECURRENCE_TERM)


def overwhelming_evidence(table: CandidateTable) -> Floats:
    """For terms that mostly translate each other, work after work, whatever their tags.

    Treebanks disagree: "today" is a noun, and "hoje" an adverb.
    """
    strength = np.interp(table.dice, *_MUTUAL_TERM) * np.interp(table.counts[:, Count.WORKS], *_MANY_WORKS)
    return strength * (table.whole_weight < _HARMLESS_SHARE * table.weight)


def rule_terms(table: CandidateTable, seed_counts: Floats) -> dict[str, Floats]:
    """`seed_counts` is 0 for a candidate that the seed lacks.

    The seed's term is fixed too: as a measure, it would predict the seed's own lessons perfectly.
    """
    terms = {
        rule.__name__: rule(table)
        for rule in (explained_away, free_combination, phrase_recurrence, overwhelming_evidence)
    }
    terms["seed"] = (seed_counts > 0) * np.interp(seed_counts, *_SEED_TERM)
    return {name: term.astype(np.float32) for name, term in terms.items()}
