"""Train a tagger from Universal Dependencies treebanks. docs/languages.md has the commands.

A first model learns from the treebank. It tags the lines of plain text that have `word/TAG` marks, obeying
them, and a second model learns from those too. That one tags all the text for the final model.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from nebel.text.features import OPEN_TAGS, Fact, Observer, tag_bits
from nebel.text.grammar import load_grammar
from nebel.text.lemmas import Lemmatiser, Vocabulary
from nebel.text.tagger import Model, feature_buckets
from nebel.text.tags import Tag
from nebel.text.tokens import Int32s, tokenize
from tools.treebanks import Word, read_treebank

Sentence = list[Word]
_Item = TypeVar("_Item")

FOLDS = 5
REGULARISATION = 0.03
KEPT_FEATURES = 150_000
HIDDEN_WORDS = 0.3
SHOUTED_SENTENCES = 0.06
TEXT_WEIGHT = 0.3
MARKED_WEIGHT = 4.0
COMMON_LEMMA = 5
SHINGLE = 5

_MARK = re.compile(rf"/({'|'.join(Tag.__members__)})\b")


@dataclass(frozen=True)
class Example:
    words: Sentence
    weight: float = 1.0


def without(sentences: list[Sentence], excluded: Iterable[str]) -> list[Sentence]:
    """Drop the sentences that match an excluded one, even where the two are tokenised differently."""

    def shingles(text: str) -> set[tuple[str, ...]]:
        words = re.findall(r"[^\W_]+", text.lower())
        return {tuple(words[i : i + SHINGLE]) for i in range(max(1, len(words) - SHINGLE + 1))}

    banned = set().union(*map(shingles, excluded))
    own = (shingles(" ".join(word.form for word in sentence)) for sentence in sentences)
    return [
        sentence for sentence, runs in zip(sentences, own, strict=True) if 3 * len(runs & banned) < len(runs)
    ]


class Trainer:
    def __init__(self, language: str, models: Path) -> None:
        self._language = language
        self._models = models
        self._grammar = load_grammar(language, models)
        self._spell = self._lemmatiser(Vocabulary()).spell

    def train(self, treebank: list[Sentence], text: list[str]) -> Model:
        model = self._fit(treebank, [])
        marked = [line for line in text if _MARK.search(line)]
        for lines in (marked, text if text != marked else []):
            if lines:
                model = self._fit(treebank, list(self._tag_text(lines, model)))
        return model

    def _lemmatiser(self, vocabulary: Vocabulary) -> Lemmatiser:
        return Lemmatiser(self._language, self._grammar, vocabulary)

    def _as_written(self, sentence: Sentence) -> Sentence:
        """The sentence as Nebel's tokeniser would cut it: contractions such as "do" whole."""
        words = []
        position = 0
        while position < len(sentence):
            word = sentence[position]
            parts = sentence[position : position + word.size]
            position += word.size
            if word.written and len(tokenize([word.written], self._language, models=self._models).form) == 1:
                tag = Tag.ADP if word.tag == Tag.SCONJ else word.tag
                parts = [Word(word.written, word.lemma if parts[-1].tag == Tag.DET else word.written, tag)]
            words += parts
        return words

    def _tag_text(self, lines: list[str], model: Model) -> Iterator[Example]:
        lines = list(dict.fromkeys(" ".join(line.split()) for line in lines))
        random.Random(0).shuffle(lines)
        tokens = tokenize([_MARK.sub("", line) for line in lines], self._language, models=self._models)
        lemmatiser = self._lemmatiser(model.vocabulary)
        evidence = Observer(lemmatiser).observe(tokens)
        for line, first, last in zip(lines, tokens.offsets, tokens.offsets[1:], strict=False):
            for mark in _MARK.finditer(line):
                end = len(_MARK.sub("", line[: mark.start()]))
                evidence.allowed[first:last][tokens.end[first:last] == end] = tag_bits(Tag[mark[1]])
        words = [
            Word(tokens.forms[form], lemmatiser.lemma(evidence.spellings[spelling], tag), Tag(tag))
            for form, spelling, tag in zip(
                tokens.form, evidence.spelling, model.tag(evidence).tolist(), strict=True
            )
        ]
        for line, first, last in zip(lines, tokens.offsets, tokens.offsets[1:], strict=False):
            if first < last:
                yield Example(words[first:last], MARKED_WEIGHT if _MARK.search(line) else TEXT_WEIGHT)

    def _vocabulary(self, treebank: list[Sentence], text: list[Example]) -> Vocabulary:
        tags: defaultdict[str, Counter[Tag]] = defaultdict(Counter)
        lemmas: defaultdict[tuple[Tag, str], Counter[str]] = defaultdict(Counter)
        uses: Counter[tuple[Tag, str]] = Counter()
        for word in (word for sentence in treebank for word in sentence):
            form, lemma = self._spell(word.form), self._spell(word.lemma)
            tags[form][word.tag] += 1
            lemmas[word.tag, form][lemma] += 1
            uses[word.tag, lemma] += 1
        for example in text:
            for word in example.words:
                form = self._spell(word.form)
                if example.weight == MARKED_WEIGHT:
                    tags[form][word.tag] += 1
                # A mistagged "garota" must not vouch for the verb "garotar": only the infinitive can.
                uses[word.tag, word.lemma] += form == word.lemma or word.tag != Tag.VERB

        vocabulary = Vocabulary()
        for form, counts in tags.items():
            likely = [tag for tag, count in counts.most_common(3) if count * 20 >= counts.total()]
            vocabulary.tags[form] = "".join(chr(ord("A") + tag) for tag in likely) + "?" * (
                counts.total() < 3
            )
        look_up = self._lemmatiser(vocabulary).look_up
        for (tag, form), choices in lemmas.items():
            lemma, count = choices.most_common(1)[0]
            # A lemma seen once that the dictionary lacks is often a slip.
            if tag != Tag.PROPN and (count > 1 or look_up(lemma) or not look_up(form)):
                vocabulary.lemmas.setdefault(tag.name, {})[form] = lemma
        for (tag, lemma), count in uses.items():
            if tag in OPEN_TAGS and count:
                vocabulary.familiarity.setdefault(tag.name, {})[lemma] = 1 + (count >= COMMON_LEMMA)
        return vocabulary

    def _fit(self, treebank: list[Sentence], text: list[Example]) -> Model:
        written = [self._as_written(sentence) for sentence in treebank]
        both = [
            split + [word for word in whole if word not in split]
            for split, whole in zip(treebank, written, strict=True)
        ]
        chance = random.Random(0)
        parts = []
        for fold in range(FOLDS):
            # Each fold is described by the others' vocabulary, so it has unknown words as new text does.
            vocabulary = self._vocabulary(_outside(both, fold), _outside(text, fold))
            observer = Observer(self._lemmatiser(vocabulary))
            plain = [Example(words) for words in _inside(treebank, fold)] + _inside(text, fold)
            varied = [Example(words) for words in _inside(written, fold)]
            varied += [example for example in _inside(text, fold) if example.weight == MARKED_WEIGHT]
            varied = [
                _shouted(example) if chance.random() < SHOUTED_SENTENCES else example for example in varied
            ]
            parts += [
                self._rows(plain, observer, 0, chance),
                self._rows(varied, observer, HIDDEN_WORDS, chance),
            ]
        buckets, weights = _solve(*(np.concatenate(column) for column in zip(*parts, strict=True)))
        return Model(buckets, weights, self._vocabulary(both, text))

    def _rows(
        self, examples: list[Example], observer: Observer, hidden: float, chance: random.Random
    ) -> tuple[Int32s, np.ndarray, np.ndarray]:
        """Features, tags and weights. Some content words are hidden, so that context must do the work."""
        lines = [" ".join(word.form for word in example.words) for example in examples]
        evidence = observer.observe(tokenize(lines, self._language, pretokenized=True))
        tags = np.array([word.tag for example in examples for word in example.words], np.uint8)
        functional = set(evidence.spelling[~np.isin(tags, (*OPEN_TAGS, Tag.PROPN))].tolist())
        for spelling, facts in enumerate(evidence.facts):
            if chance.random() < hidden and spelling not in functional:
                facts[Fact.WORD] = chance.getrandbits(32)
                facts[Fact.SEEN], facts[Fact.KIND] = 0, facts[Fact.READINGS]
        weights = np.repeat([example.weight for example in examples], np.diff(evidence.offsets))
        # Where the grammar leaves no choice there is nothing to learn.
        unsettled = np.bitwise_count(evidence.allowed) > 1
        return feature_buckets(evidence, tags)[unsettled], tags[unsettled], weights[unsettled]


def _inside(items: list[_Item], fold: int) -> list[_Item]:
    return items[len(items) * fold // FOLDS : len(items) * (fold + 1) // FOLDS]


def _outside(items: list[_Item], fold: int) -> list[_Item]:
    return items[: len(items) * fold // FOLDS] + items[len(items) * (fold + 1) // FOLDS :]


def _shouted(example: Example) -> Example:
    return replace(example, words=[word._replace(form=word.form.upper()) for word in example.words])


def _solve(features: Int32s, tags: np.ndarray, weights: np.ndarray) -> tuple[Int32s, np.ndarray]:
    """Fit a multi-class SVM, and keep its strongest features as bytes."""
    used = np.bincount(features.ravel()) > 1
    buckets = np.flatnonzero(used).astype(np.int32)
    kept = used[features]
    columns = (np.cumsum(used, dtype=np.int32) - 1)[features[kept]]
    offsets = np.concatenate([[0], np.cumsum(kept.sum(axis=1))]).astype(np.int32)
    matrix = csr_matrix((np.ones(len(columns)), columns, offsets), shape=(len(tags), len(buckets)))
    svm = LinearSVC(
        C=REGULARISATION, multi_class="crammer_singer", fit_intercept=False, tol=0.1, random_state=0
    )
    svm.fit(matrix, tags, sample_weight=weights)

    strongest = np.sort(np.argsort(-np.abs(svm.coef_).max(axis=0), kind="stable")[:KEPT_FEATURES])
    scores = np.zeros((len(strongest), len(Tag)))
    scores[:, svm.classes_] = svm.coef_.T[strongest]
    return buckets[strongest], np.rint(scores * 127 / np.abs(scores).max()).astype(np.int8)


def _lines(paths: list[Path]) -> list[str]:
    lines = (line for path in paths for line in path.read_text(encoding="utf-8-sig").splitlines())
    return [line for line in lines if line.strip() and not line.startswith("#")]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", help="a code such as es")
    parser.add_argument("treebanks", nargs="+", type=Path, help="CoNLL-U files, plain or gzipped")
    parser.add_argument(
        "--models", required=True, type=Path, help="gets LANGUAGE.npz; may hold LANGUAGE.toml"
    )
    parser.add_argument("--text", nargs="+", type=Path, default=[], help="plain text, a sentence a line")
    parser.add_argument(
        "--exclude", nargs="+", type=Path, default=[], help="sentences to leave out, one a line"
    )
    options = parser.parse_args(arguments)

    read = [sentence for path in options.treebanks for sentence in read_treebank(path)]
    treebank = without(read, _lines(options.exclude))
    model = Trainer(options.language, options.models).train(treebank, _lines(options.text))
    options.models.mkdir(parents=True, exist_ok=True)
    path = options.models / f"{options.language}.npz"
    model.save(path)
    print(f"{path}: trained on {len(treebank):,} sentences; {len(read) - len(treebank):,} were excluded")


if __name__ == "__main__":
    main()
