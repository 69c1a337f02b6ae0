"""Train and evaluate the models of a workspace's words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from nebel.disambiguation.corpus import Corpus, Sample, standings_of
from nebel.disambiguation.resources import Resources
from nebel.disambiguation.results import TrainingReport
from nebel.identity import SOURCE, TARGET
from nebel.senses.evaluation import WordEvaluation, evaluate
from nebel.senses.knowledge import target_facts, words_of
from nebel.senses.learning import Examples, learnable, train
from nebel.senses.sentences import Sentence
from nebel.store.database import Database
from nebel.store.sense_examples import Place
from nebel.store.sense_models import SenseModels, Word

_WORDS_PER_WRITE = 25

Progress = Callable[[float], None]  # takes the share that is done


class Trainer:
    def __init__(self, database: Database, resources: Resources) -> None:
        self.corpus = Corpus(database, resources.readers)
        self._store, self._resources = SenseModels(database), resources

    def take_stock(self) -> None:
        """Bring the examples up to date with the documents, beliefs and settings."""
        self._resources.check()
        self._store.adopt(self._resources.grounds, self._resources.parsers)
        self.corpus.catch_up()
        self._store.note_changed_beliefs()

    def train(self, words: Sequence[Word], progress: Progress = lambda share: None) -> TrainingReport:
        """A word that is no longer ambiguous loses its model."""
        trained = examples = 0
        pending: list[tuple[Word, list[bytes]]] = []
        serials: set[int] = set()
        for done, (sample, found) in enumerate(self._examples(words), 1):
            pending.append((sample.word, _models(sample, found) if found else []))
            serials.update(place.serial for place in sample.places)
            trained, examples = trained + bool(found), examples + (len(found.senses) if found else 0)
            if len(pending) == _WORDS_PER_WRITE or done == len(words):
                self._store.save(pending, serials)
                pending, serials = [], set()
            progress(done / len(words))
        return TrainingReport(trained, examples, self._store.count())

    def evaluate(
        self, words: Sequence[Word], *, bilingual: bool
    ) -> Iterator[tuple[Word, WordEvaluation | None]]:
        """None for a word that is not ambiguous, or that only one work has."""
        for sample, examples in self._examples(words):
            works = [occurrence.work for occurrence, _ in sample.examples]
            if not examples or len(set(works)) < 2:
                yield sample.word, None
                continue
            examples = _with_translations(sample, examples) if bilingual else examples
            yield sample.word, evaluate(examples, works, len(sample.labels), self._synonymy(sample.word))

    def _synonymy(self, word: Word) -> Callable[[str, str], bool]:
        """Two senses are synonyms if the lexicon believes both to translate some other term as well."""

        @cache
        def other_meanings(sense: str) -> set[str]:
            held = standings_of(self._store.renderings([sense], 1 - word.side)).get(sense, {})
            return {term for term in held if held[term] and term.partition(" ")[0] != word.lemma}

        return lambda one, other: not other_meanings(one).isdisjoint(other_meanings(other))

    def _examples(self, words: Iterable[Word]) -> Iterator[tuple[Sample, Examples | None]]:
        """Each word's sample, with its examples if it is ambiguous."""
        for group in self.corpus.samples(words):
            ambiguous = {sample.word: sample for sample in group if len(learnable(sample.senses)) > 1}
            for side in (SOURCE, TARGET):
                self.corpus.add_trees(
                    side, _worth_parsing(s for s in ambiguous.values() if s.word.side == side)
                )
            vectors = self._resources.vectors([c for sample in ambiguous.values() for c in sample.contexts])
            for sample in group:
                if sample.word not in ambiguous:
                    yield sample, None
                    continue
                facts = [
                    self._resources.facts(c, sample.word.side, sample.is_open_class) for c in sample.contexts
                ]
                own, vectors = (
                    (None, None) if vectors is None else (vectors[: len(facts)], vectors[len(facts) :])
                )
                yield sample, Examples(facts, sample.senses, own)


def _worth_parsing(samples: Iterable[Sample]) -> dict[Place, Sentence]:
    return {
        place: occurrence.sentence
        for sample in samples
        if sample.is_open_class
        for place, occurrence, label in zip(sample.places, sample.occurrences, sample.labels, strict=True)
        if label
    }


def _models(sample: Sample, examples: Examples) -> list[bytes]:
    """One model for a sentence alone, and one for a sentence with a partial translation."""
    both = examples, _with_translations(sample, examples)
    return [train(each, reads_trees=sample.is_open_class).pack() for each in both]


def _with_translations(sample: Sample, examples: Examples) -> Examples:
    hidden = words_of(learnable(examples.senses))
    facts = [
        own + target_facts(occurrence.translation, label.position, hidden)
        for own, (occurrence, label) in zip(examples.facts, sample.examples, strict=True)
    ]
    return replace(examples, facts=facts)
