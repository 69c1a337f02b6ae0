"""Linguistic measures: tags, affix patterns learnt from beliefs, synonyms and antonyms."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from nebel.arrays import Bools, Floats, Ints
from nebel.evidence import Count
from nebel.measures.registry import measure
from nebel.measures.table import CandidateTable
from nebel.text.dictionaries import dictionary
from nebel.text.tags import Tag
from nebel.text.tokens import number

_LONGEST_PREFIX = 3
_SHORTEST_ROOT = 4

# Noun or name, verb, adjective, adverb, interjection, function word; untagged words are not measured.
_CLASS = np.full(len(Tag), 5.0)
_CLASS[[Tag.NOUN, Tag.PROPN, Tag.VERB, Tag.ADJ, Tag.ADV, Tag.INTJ, Tag.X]] = 0, 0, 1, 2, 3, 4, np.nan


@measure()
def same_tag(table: CandidateTable) -> Floats:
    tagged = (table.description["tags"] != Tag.X).all(axis=1)
    return np.where(tagged, table.mean(Count.SAME_TAG), np.nan)


@measure(categorical=True)
def tag_pair(table: CandidateTable) -> Floats:
    return _CLASS[table.description["tags"]] @ (6, 1)


@measure(categorical=True)
def phrase_shape(table: CandidateTable) -> Ints:
    return table.description["shape"] * 2 + (table.mean(Count.PIECE) > 0.5)


@measure(categorical=True)
def name_on_one_side(table: CandidateTable) -> Ints:
    return np.digitize(table.mean(Count.NAME), (0.1, 0.4, 0.6))


@measure(categorical=True)
def headwords(table: CandidateTable) -> Floats | None:
    """For each side: a word of the language, something unknown such as a typo, or an inflected form."""
    if not SUPPORTED_LANGUAGES.issuperset(table.knowledge.languages):
        return None

    def status(look_up: Callable[[str], str | None], term: str) -> int:
        lemma = term if " " in term else look_up(term) or look_up(term.capitalize())
        return 1 if lemma is None else 2 * (lemma.lower() != term)

    source, target = (
        column.map(partial(status, dictionary(language).get), np.float32)
        for column, language in zip(table.columns, table.knowledge.languages, strict=True)
    )
    return source * 3 + target


def _tally(pairs: list[Ints], names: list[list[str]]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(pairs[0]), np.float32), tuple(pairs)), shape=tuple(map(len, names)))


def _read(matrix: sparse.csr_array, pairs: list[Ints]) -> Floats:
    matrix.sort_indices()
    return matrix[tuple(pairs)]


def _tally_by(
    table: CandidateTable, part_of: Callable[[str], str]
) -> tuple[sparse.csr_array, list[Ints], Floats]:
    """Count beliefs by a part of each term. Also gives each candidate's cell, and the other beliefs in it."""
    graph = table.belief_graph
    parts, names = zip(*(number(list(map(part_of, terms))) for terms in graph.terms), strict=True)
    tally = _tally([part[terms] for part, terms in zip(parts, graph.beliefs, strict=True)], list(names))
    cells = [part[column.index] for part, column in zip(parts, table.columns, strict=True)]
    return tally, cells, _read(tally, cells) - graph.believed


def _affix_pattern(table: CandidateTable, affix_of: Callable[[str], str]) -> Floats:
    """How much more often than chance other beliefs join these two affixes."""
    tally, (source, target), others = _tally_by(table, affix_of)
    expected = tally.sum(axis=1)[source] * tally.sum(axis=0)[target] / max(tally.sum(), 1)
    return np.log((others + 1) / (expected + 1))


@measure(uses_beliefs=True)
def suffix_pattern(table: CandidateTable) -> Floats:
    return _affix_pattern(table, lambda term: term[-3:])


@measure(uses_beliefs=True)
def prefix_pattern(table: CandidateTable) -> Floats:
    return _affix_pattern(table, lambda term: term[:_LONGEST_PREFIX])


@measure(uses_beliefs=True, categorical=True)
def synonym_of_belief(table: CandidateTable) -> Ints:
    """How often a source word that shares a believed translation with this one has this target too."""
    graph, (source, target) = table.belief_graph, (column.index for column in table.columns)
    matrix = _tally(graph.beliefs, graph.terms)
    paths = _read(matrix @ matrix.T @ matrix, [source, target])
    through_itself = graph.believed * (matrix.sum(axis=1)[source] + matrix.sum(axis=0)[target] - 1)
    return np.minimum(paths - through_itself, 2)


@measure(uses_beliefs=True, categorical=True)
def kin_of_belief(table: CandidateTable) -> Bools:
    """Another belief joins the same two roots, as "friend" = "amigo" for "friendly" = "amigável"."""
    return _tally_by(table, lambda term: term[:_SHORTEST_ROOT])[2] > 0


def _related(table: CandidateTable, relatives: Callable[[int, str], set[str]]) -> Bools:
    """Is the candidate a belief with one of its terms swapped for a relative?"""
    partners: list[defaultdict[str, set[str]]] = [defaultdict(set), defaultdict(set)]
    for source, target in table.knowledge.beliefs:
        partners[0][source].add(target)
        partners[1][target].add(source)
    near: set[tuple[str, str]] = set()
    for side, column in enumerate(table.columns):
        for term in column.distinct:
            for relative in relatives(side, term) - {term}:
                near.update(
                    (partner, term) if side else (term, partner)
                    for partner in partners[side].get(relative, ())
                )
    return np.fromiter(map(near.__contains__, zip(table.source, table.target, strict=True)), bool, len(table))


@measure(uses_beliefs=True, categorical=True)
def antonym_of_belief(table: CandidateTable) -> Bools:
    """One term is a believed one with a short prefix, as "infeliz" is for "happy"."""

    def unprefixed(_: int, term: str) -> set[str]:
        return set() if " " in term or len(term) < _SHORTEST_ROOT + 2 else {term[2:], term[_LONGEST_PREFIX:]}

    return _related(table, unprefixed)


@measure(uses_beliefs=True, categorical=True)
def thesaurus(table: CandidateTable) -> Ints | None:
    """1 for a synonym of a belief, and 2 for an antonym."""
    books = table.knowledge.thesauri
    if not any(books):
        return None

    def related(relation: int) -> Bools:
        return _related(
            table, lambda side, term: book[relation].get(term, set()) if (book := books[side]) else set()
        )

    return np.where(related(1), 2, related(0))
