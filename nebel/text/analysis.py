"""Sentences to tokens, tags and lemmas. A sentence's analysis never depends on the rest of the batch."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nebel.arrays import Bools
from nebel.text.features import Case, Evidence, Observer, letter_case, neighbour, where
from nebel.text.grammar import base_language, load_grammar, model_file, parse_tags
from nebel.text.lemmas import Lemmatiser, Vocabulary
from nebel.text.tagger import Model
from nebel.text.tags import Tag
from nebel.text.tokens import Int32s, Tokens, number, tokenize

Tags = NDArray[np.uint8]

_TAGS = len(Tag)
_NAME = int(Tag.PROPN)
# After one of these, a participle before a noun is a verb with its object: "I ordered pizza".
_BEFORE_VERB = (Tag.PRON, Tag.AUX, Tag.NOUN, Tag.PROPN, Tag.ADV, Tag.PART, Tag.VERB, Tag.CCONJ, Tag.SCONJ)


@dataclass(frozen=True)
class Analysis:
    """`tag`, `lemma` and `inner` have one element for each token."""

    tokens: Tokens
    tag: Tags
    lemma: Int32s
    """Index into `lemmas`."""
    inner: Int32s
    """Index into `lemmas` of the token's form inside a phrase whose head noun is put in the singular.

    It is the lemma, except for a noun's modifiers: "vermelhas" gives "vermelha", and "frozen" stays.
    """
    lemmas: list[str]
    """Distinct, and in lower case."""


def analyse(
    sentences: Sequence[str], language: str, *, models: Path | None = None, pretokenized: bool = False
) -> Analysis:
    """Analyse sentences as `tokenize` takes them. `models` is searched before the shipped models."""
    tokens = tokenize(sentences, language, pretokenized=pretokenized, models=models)
    return _analyser(base_language(language), models).analyse(tokens)


@lru_cache(maxsize=4)
def _analyser(language: str, models: Path | None) -> "Analyser":
    path = model_file(language, ".npz", models)
    model = Model.load(path) if path else None
    vocabulary = model.vocabulary if model else Vocabulary()
    return Analyser(Lemmatiser(language, load_grammar(language, models), vocabulary), model)


class Analyser:
    def __init__(self, lemmatiser: Lemmatiser, model: Model | None) -> None:
        self._lemmatiser = lemmatiser
        self._grammar = lemmatiser.grammar
        self._model = model
        self._observer = Observer(lemmatiser)
        self._not_names = frozenset(self._grammar.not_names.split())

    def analyse(self, tokens: Tokens) -> Analysis:
        if self._model is None:
            return self._analyse_untagged(tokens)
        evidence = self._observer.observe(tokens)
        tag = self._model.tag(evidence)
        names = np.flatnonzero(_among(tag, Tag.PROPN))
        tag[names[_holds(self._not_names.__contains__, evidence.spellings, evidence.spelling[names])]] = (
            Tag.NOUN
        )
        chosen = self._apply_contexts(evidence, tag)

        # A name keeps its own spelling, so names are told apart by form and other words by spelling.
        name = _among(tag, Tag.PROPN)
        reading, keys = _distinct(np.where(name, tokens.form, evidence.spelling) * _TAGS + tag)
        lemma_of = self._lemmatiser.lemma
        words = [
            tokens.forms[word].lower() if kind == _NAME else lemma_of(evidence.spellings[word], kind)
            for word, kind in map(divmod, keys, repeat(_TAGS))
        ]
        for lemma, places in chosen:
            reading[places] = len(words)
            words.append(lemma)

        modifiers = np.flatnonzero(self._modifiers(evidence, tag))
        modifier, spellings = _distinct(evidence.spelling[modifiers])
        inner = reading.copy()
        inner[modifiers] = len(words) + modifier
        words += [self._lemmatiser.modifier(evidence.spellings[spelling]) for spelling in spellings]
        index, lemmas = number(words)
        return Analysis(tokens, tag, index[reading], index[inner], lemmas)

    def _apply_contexts(self, evidence: Evidence, tag: Tags) -> list[tuple[str, NDArray[np.intp]]]:
        """Retag homographs in place, and return the lemmas that their contexts choose, with the tokens."""
        spellings = [*evidence.spellings, ""]
        previous = neighbour(evidence.spelling, evidence.offsets, -1, len(spellings) - 1)
        following = neighbour(evidence.spelling, evidence.offsets, 1, len(spellings) - 1)
        chosen = []
        for context in self._grammar.contexts:
            places = np.flatnonzero(_among(tag, *parse_tags(context.tags)))
            tests = (
                (context.word, evidence.spelling),
                (context.previous, previous),
                (context.following, following),
            )
            for pattern, spelling in tests:
                places = places[_holds(re.compile(pattern).fullmatch, spellings, spelling[places])]
            if context.tag:
                tag[places] = Tag[context.tag]
            if context.lemma and len(places):
                chosen.append((context.lemma, places))
        return chosen

    def _modifiers(self, evidence: Evidence, tag: Tags) -> Bools:
        previous = neighbour(tag, evidence.offsets, -1, Tag.PUNCT)
        if self._grammar.modifiers_follow:
            beside_noun = _among(previous, Tag.NOUN)
        else:
            following = neighbour(tag, evidence.offsets, 1, Tag.PUNCT)
            beside_noun = _among(following, Tag.NOUN) & ~_among(previous, *_BEFORE_VERB)
        agreeing = (Tag.ADJ, Tag.DET) if self._grammar.modifiers_agree else (Tag.ADJ,)
        modifies = _among(tag, *agreeing)
        verbs = np.flatnonzero(_among(tag, Tag.VERB) & beside_noun)
        endings = tuple(self._grammar.participle_endings)
        modifies[verbs] = _holds(
            lambda form: form.endswith(endings), evidence.spellings, evidence.spelling[verbs]
        )
        return modifies

    def _analyse_untagged(self, tokens: Tokens) -> Analysis:
        tag = np.fromiter(map(_evident_tag, tokens.forms), np.uint8, len(tokens.forms))[tokens.form]
        name = (letter_case(tokens) == Case.CAPITAL) & _among(tag, Tag.X)
        name &= ~where(lambda form: form.lower() in self._not_names, tokens.forms)[tokens.form]
        tag[name] = Tag.PROPN
        reading, keys = _distinct(tokens.form * 2 + name)
        index, lemmas = number(
            [(str.lower if key % 2 else self._lemmatiser.untagged)(tokens.forms[key // 2]) for key in keys]
        )
        return Analysis(tokens, tag, index[reading], index[reading], lemmas)


def _evident_tag(form: str) -> Tag:
    if any(map(str.isalpha, form)):
        return Tag.X
    return Tag.NUM if any(map(str.isalnum, form)) else Tag.PUNCT


def _among(tag: Tags, *wanted: Tag) -> Bools:
    return np.isin(np.arange(_TAGS), wanted).take(tag)


def _holds(test: Callable[[str], object], strings: list[str], chosen: Int32s) -> Bools:
    """The test's result for each chosen string. Each distinct one is tested once."""
    which, present = _distinct(chosen)
    return where(test, [strings[i] for i in present])[which]


def _distinct(keys: Int32s) -> tuple[Int32s, list[int]]:
    """`np.unique` for small keys, without the sort: each key's rank, and the distinct keys."""
    present = np.zeros(keys.max(initial=0) + 1, np.bool_)
    present[keys] = True
    return (np.cumsum(present, dtype=np.int32) - 1)[keys], np.flatnonzero(present).tolist()
