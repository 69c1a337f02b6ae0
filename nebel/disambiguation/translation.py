"""Choose a translation for each word and phrase of some sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nebel.disambiguation.corpus import standings_of
from nebel.disambiguation.resources import Resources
from nebel.disambiguation.results import UNKNOWN
from nebel.senses.knowledge import GAP, Context, target_facts, words_of
from nebel.senses.labelling import standing
from nebel.senses.model import Decision, Model
from nebel.senses.sentences import Phrase, Sentence
from nebel.store.sense_models import SenseModels

_LEAST_SIGHTINGS = 3  # of a candidate that is offered for want of a belief


class Finding(NamedTuple):
    first: int  # tokens
    last: int
    term: str
    decision: Decision


class Translator:
    """Serves one request, so that it never holds a model or a belief that has since been withdrawn."""

    def __init__(self, store: SenseModels, resources: Resources, side: int, partial: Sentence | None) -> None:
        self._store, self._resources, self._side, self._partial = store, resources, side, partial
        self._has_models = store.rest_on(resources.grounds)
        self._particles = resources.readers[side].particles
        self._models: dict[str, Model | None] = {}

    def findings(self, sentences: Sequence[Sentence]) -> list[list[Finding]]:
        terms = {term for each in sentences for term in (*each.lemmas, *(p.text for p in each.phrases))}
        self._renderings = self._store.renderings(terms, self._side)
        self._standings = standings_of(self._renderings)
        return [
            list(self._in_sentence(sentence, decisions))
            for sentence, decisions in zip(sentences, self._decisions(sentences), strict=True)
        ]

    def _model(self, lemma: str) -> Model | None:
        if lemma not in self._models:
            packed = self._has_models and self._store.model(lemma, self._side, bilingual=bool(self._partial))
            self._models[lemma] = Model.unpack(packed) if packed else None
        return self._models[lemma]

    def _decisions(self, sentences: Sequence[Sentence]) -> list[dict[int, Decision]]:
        """For each sentence, by position, what the models say."""
        asked = [
            (number, Context(sentence, position), model)
            for number, sentence in enumerate(sentences)
            for position, lemma in enumerate(sentence.lemmas)
            if sentence.tags[position] != "PROPN" and (model := self._model(lemma))
        ]
        to_parse = {number: context.sentence for number, context, model in asked if model.reads_trees}
        self._resources.readers[self._side].add_trees(list(to_parse.values()))
        contexts = [context for _, context, _ in asked]
        vectors = self._resources.vectors(contexts) if contexts else None
        decisions: list[dict[int, Decision]] = [{} for _ in sentences]
        for row, (number, context, model) in enumerate(asked):
            sentence, position, _ = context
            facts = self._resources.facts(context, self._side, model.reads_trees)
            if self._partial:
                facts += target_facts(
                    self._partial, _gap(context, self._partial, model), words_of(model.senses)
                )
            barred = self._rejected(sentence, position)
            if not barred.issuperset(model.senses):
                decision = model.decide(facts, None if vectors is None else vectors[row], barred)
                decisions[number][position] = self._completed(
                    decision, sentence.lemmas[position], model, barred
                )
        return decisions

    def _rejected(self, sentence: Sentence, position: int) -> set[str]:
        terms = [sentence.lemmas[position], *(phrase.text for phrase in sentence.verbal_phrases(position))]
        doubted = [
            sense for term in terms for sense, held in self._standings.get(term, {}).items() if not held
        ]
        return {sense for sense in doubted if not standing(sentence, position, sense, self._standings)}

    def _completed(self, decision: Decision, lemma: str, model: Model, barred: set[str]) -> Decision:
        """Spell the senses as the lexicon does, and add, as unlikely, the beliefs that the model lacks."""
        unseen = [
            sense for sense in self._beliefs(lemma) if sense not in model.senses and sense not in barred
        ]
        odds = decision.probabilities | dict.fromkeys(unseen, 1 / (model.examples * len(model.senses)))
        spelt = {each.translation.lower(): each.translation for each in self._renderings.get(lemma, ())}
        return Decision(_shares({spelt.get(sense, sense): odds[sense] for sense in odds}), decision.reason)

    def _beliefs(self, term: str) -> list[str]:
        return [sense for sense, held in self._standings.get(term, {}).items() if held]

    def _in_sentence(self, sentence: Sentence, decisions: dict[int, Decision]) -> Iterator[Finding]:
        """A phrasal verb stands in for its verb and particles. Other phrases come before their words."""
        believed = [phrase for phrase in sentence.phrases if self._beliefs(phrase.text)]
        phrasal = [p for p in believed if p.is_verbal and sentence.lemmas[p.last] in self._particles]
        others = {phrase.first: phrase for phrase in believed if phrase not in phrasal}  # the longest stays
        phrase_end = verb_end = -1
        for position, lemma in enumerate(sentence.lemmas):
            decision = decisions.get(position)
            if verb := self._phrasal_verb([p for p in phrasal if p.first == position], decision):
                phrase_end = verb_end = verb.last
                yield verb
                continue
            if position > phrase_end and (phrase := others.get(position)):
                phrase_end = phrase.last
                yield Finding(position, phrase.last, phrase.text, self._from_lexicon(phrase.text))
            if sentence.is_word[position] and not (position <= verb_end and lemma in self._particles):
                yield Finding(position, position, lemma, decision or self._from_lexicon(lemma))

    def _phrasal_verb(self, phrases: list[Phrase], decision: Decision | None) -> Finding | None:
        """If the verb's model knows the phrase's senses, it decides: "come on Monday" is no "come on"."""
        for first, last, text, _ in reversed(phrases):
            senses = self._beliefs(text)
            if decision is None or decision.probabilities.keys().isdisjoint(senses):
                return Finding(first, last, text, self._from_lexicon(text))
            if next(iter(decision.probabilities)) in senses:
                return Finding(first, last, text, decision)
        return None

    def _from_lexicon(self, term: str) -> Decision:
        entries = self._renderings.get(term, [])
        if beliefs := {each.translation: each.sightings + 1.0 for each in entries if each.standing}:
            return Decision(
                _shares(beliefs), "the only belief" if len(beliefs) == 1 else "beliefs, by frequency"
            )
        likely = [each for each in entries if each.standing is None and each.sightings >= _LEAST_SIGHTINGS]
        reason = "candidates, by frequency; none is believed yet" if likely else UNKNOWN
        return Decision(_shares({each.translation: each.sightings for each in likely}), reason)


def _shares(odds: dict[str, float]) -> dict[str, float]:
    total = sum(odds.values())
    return {sense: odds[sense] / total for sense in sorted(odds, key=lambda sense: -odds[sense])}


def _gap(context: Context, partial: Sentence, model: Model) -> int:
    """Where the word belongs in the partial translation: the nearest gap, or translation of it."""
    expected = (context.position + 0.5) / len(context.sentence.forms) * len(partial.forms) - 0.5
    places = [n for n, lemma in enumerate(partial.lemmas) if lemma in model.senses or not lemma.strip(GAP)]
    return min(places, key=lambda place: abs(place - expected), default=round(expected))
