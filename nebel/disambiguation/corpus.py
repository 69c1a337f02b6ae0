"""A workspace's sentence pairs, as labelled examples of its words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nebel.arrays import run_of_each
from nebel.identity import SOURCE, TARGET
from nebel.measures.terms import find_terms
from nebel.senses.knowledge import Context
from nebel.senses.labelling import OPEN_CLASSES, Label, Link, Occurrence, Standings, label
from nebel.senses.sentences import Reader, Sentence, Tree
from nebel.store.database import Database
from nebel.store.sense_examples import Place, SenseExamples
from nebel.store.sense_models import Rendering, SenseModels, Word
from nebel.text.analysis import analyse
from nebel.text.tags import Tag

MAX_OCCURRENCES = 4000  # sampled of one word
MAX_FUNCTION_WORD_OCCURRENCES = 600
_PAIRS_AT_ONCE = 50_000
_TREES_AT_ONCE = 2000


class _Pair(NamedTuple):
    sides: tuple[Sentence, Sentence]
    links: tuple[list[Link], list[Link]]  # seen from each side
    work: int


@dataclass(frozen=True)
class Sample:
    """Some occurrences of a word, each with its place and label."""

    word: Word
    places: list[Place]
    occurrences: list[Occurrence]
    labels: list[Label | None]
    is_open_class: bool  # only such words are worth a parse

    @property
    def examples(self) -> list[tuple[Occurrence, Label]]:
        return [(each, found) for each, found in zip(self.occurrences, self.labels, strict=True) if found]

    @property
    def contexts(self) -> list[Context]:
        return [Context(each.sentence, each.position) for each, _ in self.examples]

    @property
    def senses(self) -> list[str]:
        return [found.sense for found in self.labels if found]


def standings_of(renderings: dict[str, list[Rendering]]) -> Standings:
    return {
        term: {each.translation.lower(): each.standing for each in entries if each.standing is not None}
        for term, entries in renderings.items()
    }


class Corpus:
    def __init__(self, database: Database, readers: Sequence[Reader]) -> None:
        self._store, self._models, self._readers = SenseExamples(database), SenseModels(database), readers

    def catch_up(self) -> None:
        """List the words of new documents, and clear what is left of departed ones."""
        for document in self._store.unlisted():
            pairs = self._store.sentence_pairs(document)
            words = {
                (side, lemma): sentences
                for side in (SOURCE, TARGET)
                for lemma, sentences in self._sentences_by_lemma([pair[side] for pair in pairs], side).items()
            }
            self._store.add(document, pairs, words)
        self.clear_departed()

    def clear_departed(self) -> None:
        for serial in self._store.departed():
            self._store.clear(serial)

    def _sentences_by_lemma(self, texts: list[str], side: int) -> dict[str, list[int]]:
        reader = self._readers[side]
        analysis = analyse(texts, reader.language, models=reader.models)
        terms = find_terms(analysis, reader.language, side)
        words = terms.is_word & (analysis.tag != Tag.PROPN)
        sentences = defaultdict(list)
        for lemma, sentence in zip(
            analysis.lemma[words].tolist(), run_of_each(terms.offsets)[words].tolist(), strict=True
        ):
            sentences[analysis.lemmas[lemma]].append(sentence)
        return sentences

    def samples(self, words: Iterable[Word]) -> Iterator[list[Sample]]:
        """Labelled samples, in groups that share their sentences and fit in memory."""
        group: dict[Word, list[Place]] = {}
        wanted: set[Place] = set()
        for word in words:
            group[word] = self._store.sample(word.id, MAX_OCCURRENCES)
            wanted.update(group[word])
            if len(wanted) >= _PAIRS_AT_ONCE:
                yield self._labelled(group, wanted)
                group, wanted = {}, set()
        if group:
            yield self._labelled(group, wanted)

    def _labelled(self, group: dict[Word, list[Place]], wanted: set[Place]) -> list[Sample]:
        pairs = self._read(wanted)
        return [self._sample(word, places, pairs) for word, places in group.items()]

    def _sample(self, word: Word, places: list[Place], pairs: dict[Place, _Pair]) -> Sample:
        side, held, occurrences = word.side, [], []
        for place in filter(pairs.__contains__, places):
            sides, links, work = pairs[place]
            for position, lemma in enumerate(sides[side].lemmas):
                if lemma == word.lemma and sides[side].tags[position] != "PROPN":
                    held.append(place)
                    occurrences.append(Occurrence(sides[side], position, sides[1 - side], links[side], work))
        tags = Counter(each.sentence.tags[each.position] in OPEN_CLASSES for each in occurrences)
        is_open_class = tags[True] >= tags[False]
        if not is_open_class:
            del held[MAX_FUNCTION_WORD_OCCURRENCES:], occurrences[MAX_FUNCTION_WORD_OCCURRENCES:]
        phrases = {
            phrase.text for each in occurrences for phrase in each.sentence.verbal_phrases(each.position)
        }
        standings = standings_of(self._models.renderings({word.lemma, *phrases}, side))
        return Sample(word, held, occurrences, label(occurrences, standings), is_open_class)

    def _read(self, places: set[Place]) -> dict[Place, _Pair]:
        by_document = defaultdict(list)
        for serial, sentence in sorted(places):
            by_document[serial].append(sentence)
        found = []
        for serial, sentences in by_document.items():
            if excerpt := self._store.excerpt(serial, sentences):
                links = excerpt.links[np.isin(excerpt.links["sentence"], sentences)]
                spans = defaultdict(list)
                for sentence, *link in zip(
                    *(
                        column.tolist()
                        for column in (links["sentence"], *links["spans"].T[::2], links["percent"])
                    ),
                    strict=True,
                ):
                    spans[sentence].append(link)
                found += [
                    (Place(serial, n), pair, spans[n], excerpt.work) for n, pair in excerpt.pairs.items()
                ]
        sources = self._readers[SOURCE].read([pair.source for _, pair, _, _ in found])
        targets = self._readers[TARGET].read([pair.target for _, pair, _, _ in found])
        return {
            place: _pair(source, target, links, work)
            for (place, _, links, work), source, target in zip(found, sources, targets, strict=True)
        }

    def add_trees(self, side: int, sentences: dict[Place, Sentence]) -> None:
        """A sentence is parsed once, and its tree is stored."""
        places = sorted(place for place, sentence in sentences.items() if sentence.tree is None)
        for start in range(0, len(places), _TREES_AT_ONCE):
            chunk = places[start : start + _TREES_AT_ONCE]
            for place, (heads, relations) in self._store.trees(side, chunk).items():
                if len(heads) == len(sentences[place].forms):  # another tagger may cut tokens otherwise
                    sentences[place].tree = Tree(heads, relations)
            new = [place for place in chunk if sentences[place].tree is None]
            self._readers[side].add_trees([sentences[place] for place in new])
            self._store.add_trees(side, [(place, tree) for place in new if (tree := sentences[place].tree)])


def _pair(source: Sentence, target: Sentence, starts: list[list[int]], work: int) -> _Pair:
    """Stored links name their tokens by first character."""
    left, right = ({start: token for token, start in enumerate(side.starts)} for side in (source, target))
    links = [Link(left[a], right[b], percent / 100) for a, b, percent in starts if a in left and b in right]
    return _Pair((source, target), (links, [Link(b, a, posterior) for a, b, posterior in links]), work)
