"""The runs of words that could be names, and what the entity model sees of each."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nebel.discourse.wordlists import Wordlists, load_wordlists
from nebel.discourse.words import Sentence, Word, top_word
from nebel.text.grammar import load_grammar
from nebel.text.lemmas import Lemmatiser, Vocabulary
from nebel.text.tags import Tag

LONGEST_NAME = 12
_NEVER_NAMES = (Tag.INTJ, Tag.VERB, Tag.AUX, Tag.ADV, Tag.PRON)
_OPENERS = frozenset('«"“(:-–—')


class Candidate(NamedTuple):
    sentence: int
    start: int
    end: int
    features: list[str]


class Describer:
    def __init__(self, language: str, models: Path | None) -> None:
        self._lists: Wordlists = load_wordlists(language, models)
        self._look_up = Lemmatiser(language, load_grammar(language, models), Vocabulary()).look_up

    def candidates(self, sentence: Sentence) -> Iterator[Candidate]:
        words = sentence.words
        shapes = [self._shape(word, words) for word in words]
        for start, first in enumerate(words):
            # The capital of a greeting or a verb that opens a sentence means nothing.
            if not _is_capitalised(first) or (shapes[start][0] == "^" and first.tag in _NEVER_NAMES):
                continue
            gap = 0
            for last in words[start : start + LONGEST_NAME]:
                if _is_capitalised(last) or last.form[0].isdigit():
                    gap = 0
                    features = self._features(words, shapes, start, last.index + 1)
                    yield Candidate(first.sentence, start, last.index + 1, features)
                elif (gap := gap + 1) > 2 or not self._lists.is_a("connectives", last.lower):
                    break

    def _shape(self, word: Word, words: list[Word]) -> str:
        """Of a capitalised word, whether it is also an ordinary one, and what the lists say of it."""
        if not _is_capitalised(word):
            closed = word.tag in (Tag.ADP, Tag.DET, Tag.PUNCT, Tag.CCONJ)
            return word.lower if closed else self._lists.nouns.get(word.lemma, word.tag.name)
        opens = word.index == 0 or words[word.index - 1].form in _OPENERS
        entry = self._look_up(word.lower)
        case = "I" if len(word.form.rstrip(".")) == 1 else "U" if word.form.isupper() else "C"
        kind = self._lists.names.get(word.lower) or self._lists.nouns.get(word.lower, "")
        return f"{'^' * opens}{case}{'w' if entry and entry.islower() else ''}{kind}"

    def _features(self, words: list[Word], shapes: list[str], start: int, end: int) -> list[str]:
        def shape(place: int) -> str:
            return shapes[place] if 0 <= place < len(words) else "|"

        def lower(place: int) -> str:
            return words[place].lower if 0 <= place < len(words) else "|"

        own = words[start:end]
        first, last, top = own[0], own[-1], top_word(own)
        text = " ".join(word.lower for word in own)
        size = min(len(own), 4)
        listed = self._lists.names.get(text, "")
        before, after = shape(start - 1), shape(end)
        cut_before = start > 0 and _is_capitalised(words[start - 1])
        cut_after = end < len(words) and _is_capitalised(words[end])
        # What follows a connective decides whether the name goes on past it.
        beyond = " ".join(shape(place)[:2] for place in range(end, end + 3))
        behind = " ".join(shape(place)[:2] for place in range(start - 3, start))
        loose = sum(word.head is None or not start <= word.head.index < end for word in own)
        features = [
            f"text {text}",
            f"shapes {' '.join(shapes[start:end])}",
            f"outline {' '.join(mark.lstrip('^')[:1] for mark in shapes[start:end])}",
            f"first {first.lower}",
            f"first {first.lower} {size > 1}",
            f"last {last.lower}",
            f"first-shape {shapes[start]} {size}",
            f"last-shape {shapes[end - 1]} {size > 1}",
            f"listed {listed} {size > 1}",
            f"listed {listed} {cut_before or cut_after}",
            f"cut {cut_before} {cut_after}",
            f"whole {shapes[start].lstrip('^')} {size > 1} {cut_before} {cut_after}",
            f"whole {shapes[start].lstrip('^')} {shapes[end - 1]} {cut_before or cut_after}",
            f"titled {before.lstrip('^')} {shapes[start]} {cut_after}",
            f"before {before} {shapes[start][:2]}",
            f"after {after} {size > 1}",
            f"previous {lower(start - 1)}",
            f"previous-two {lower(start - 2)} {lower(start - 1)}",
            f"previous-shapes {shape(start - 2)} {before}",
            f"next {lower(end)}",
            f"next-shapes {after} {shape(end + 1)}",
            f"beyond {beyond}",
            f"behind {behind}",
            f"kind-beyond {shapes[start].lstrip('^')} {after[:2]} {beyond.count('C') > 0}",
            f"loose {min(loose, 3)}",
            f"tags {first.tag.name} {shapes[start][:3]} {size > 1}",
            *(f"word {word.lower}" for word in own[1:]),
            *(f"inner {mark}" for mark in shapes[start + 1 : end]),
        ]
        if not cut_before and not cut_after:
            features += [f"ending {word.lower[-count:]}" for word in (first, last) for count in (1, 2, 3, 4)]
            features.append(f"beginning {first.lower[:3]}")
            features += [f"part {word.lower}" for word in own if _is_capitalised(word)]
            features += [f"ordinary {sum('w' in mark for mark in shapes[start:end]) * 2 // len(own)} {size}"]
            features += self._syntax(top, shapes, range(start, end))
        return features

    def _syntax(self, top: Word, shapes: list[str], own: range) -> Iterator[str]:
        outside = [child for child in top.children if child.index not in own]
        article, preposition = (
            next((child.lower for child in outside if child.label == label), "") for label in ("det", "case")
        )
        yield f"role {top.label}"
        yield f"article {article} {shapes[own.start].lstrip('^')[:2]}"
        # "A Ford" and "o Benfica" take the article of an unsaid "empresa" or "clube", whatever their ending.
        yield f"agreement {article} {top.lower[-1]}"
        yield f"agreement {article} {top.lower[-1]} {len(own) > 1} {top.tag.name}"
        yield f"marked {top.label} {preposition} {article}"
        if top.head:
            yield f"governor {top.label} {top.head.lemma}"
            yield f"governor {preposition} {top.head.lemma}"
            if top.head.head and top.label in ("conj", "appos"):
                yield f"second-governor {top.head.label} {top.head.head.lemma}"
                yield f"second-governor-shape {top.head.label} {shapes[top.head.head.index]}"
            yield f"verb-class {top.label} {self._lists.verb_is('saying', top.head.lemma)}"
            yield f"governor-shape {top.label} {preposition} {shapes[top.head.index]}"
        for child in outside:
            yield f"child {child.label} {shapes[child.index]}"
            if child.label in ("appos", "nmod", "acl", "amod"):
                yield f"child {child.label} {child.lemma}"


def _is_capitalised(word: Word) -> bool:
    return word.form != word.lower
