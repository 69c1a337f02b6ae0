"""Sentences to flat arrays of tokens. Each distinct word is split once, and arrays do the rest."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count, pairwise, repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nebel.text.grammar import Grammar, load_grammar

Int32s = NDArray[np.int32]
_Spans = list[tuple[int, int]]

_APOSTROPHES = "’‘ʼ´`"
# `\w` leaves out combining marks, and so would cut Indic, Arabic and Hebrew words at every vowel.
_MARKS = (
    "\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05bf-\u05c7\u0610-\u061a\u064b-\u065f\u0670"
    "\u0900-\u0963\u0966-\u0dff\u200c\u200d"
)
_HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HIRAGANA = "\u3041-\u309f"
_KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff"
_SOUTHEAST_ASIAN = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"
_UNSPACED = _HAN + _HIRAGANA + _KATAKANA + _SOUTHEAST_ASIAN
_LETTERS = rf"(?:[^\W_{_UNSPACED}]++|[{_MARKS}])++"
_PIECE = re.compile(
    rf"""(?:https?://|www\.)[!-~]*[\w/]
    | [a-zA-Z0-9][\w.+-]{{0,63}}+@[\w-]++(?:\.[\w-]++)+
    | (?:[a-zA-Z]\.){{2,}}+(?!\.)
    | \d++(?:[.,:/]\d++)++
    | (?P<word>{_LETTERS}(?:[-'&]{_LETTERS})*+)
    | [{_HIRAGANA}]+ | [{_KATAKANA}]+ | [{_SOUTHEAST_ASIAN}](?:(?=\W)[{_SOUTHEAST_ASIAN}])*
    | \.+ | -+ | \S""",
    re.VERBOSE,
)
_LONGEST_STUTTER = 3


@dataclass(frozen=True)
class Tokens:
    """The tokens of many sentences. Sentence `i` has the tokens from `offsets[i]` to `offsets[i + 1]`."""

    offsets: Int32s
    form: Int32s
    """Index into `forms`."""
    forms: list[str]
    """The distinct tokens as written, with every kind of apostrophe as `'`."""
    start: Int32s
    end: Int32s
    """Character offsets within the sentence, end exclusive."""
    word: Int32s
    """Which of the sentence's space-separated words the token came from."""


def tokenize(
    sentences: Sequence[str], language: str, *, pretokenized: bool = False, models: Path | None = None
) -> Tokens:
    """Split sentences whose only white space is single spaces; `pretokenized` splits on those alone.

    The hyphen before a clitic, a stutter ("w-what") and the tense ending after a mesoclitic
    ("dar-te-ei") belong to no token.
    """
    kind, distinct = number(chain.from_iterable(_words(sentences)))
    split = _whole if pretokenized else _splitter(load_grammar(language, models)).split
    bounds = list(map(split, distinct))
    piece_form, forms = number(
        [word[start:end] for word, spans in zip(distinct, bounds, strict=True) for start, end in spans]
    )
    piece_bounds = np.fromiter(chain.from_iterable(chain.from_iterable(bounds)), np.int32)
    pieces_of_kind = np.fromiter(map(len, bounds), np.int32)

    words_of_sentence = np.fromiter(map(str.count, sentences, repeat(" ")), np.int32) + 1
    word_offsets = _offsets(words_of_sentence)
    first_word = np.repeat(word_offsets[:-1], words_of_sentence)
    word_start = _offsets(np.fromiter(map(len, distinct), np.int32)[kind] + 1)
    word_start = word_start[:-1] - word_start[first_word]

    pieces_of_word = pieces_of_kind[kind]
    token_offsets = _offsets(pieces_of_word)
    word = np.repeat(np.arange(len(kind), dtype=np.int32), pieces_of_word)
    piece = (_offsets(pieces_of_kind)[kind] - token_offsets[:-1])[word] + np.arange(len(word))
    return Tokens(
        offsets=token_offsets[word_offsets],
        form=piece_form[piece],
        forms=forms,
        start=word_start[word] + piece_bounds[0::2][piece],
        end=word_start[word] + piece_bounds[1::2][piece],
        word=word - first_word[word],
    )


def _words(sentences: Sequence[str]) -> Iterator[list[str]]:
    """A few sentences at a time, since a batch's words would take ten times the memory of its text."""
    for start in range(0, len(sentences), 500):
        text = " ".join(sentences[start : start + 500])
        for apostrophe in _APOSTROPHES:
            text = text.replace(apostrophe, "'")
        yield text.split(" ")


def number(strings: Iterable[str]) -> tuple[Int32s, list[str]]:
    """Each string's index among the distinct strings, and those in order of first appearance."""
    index: defaultdict[str, int] = defaultdict(count().__next__)
    return np.fromiter(map(index.__getitem__, strings), np.int32), list(index)


def _offsets(sizes: Int32s) -> Int32s:
    offsets = np.zeros(len(sizes) + 1, np.int32)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def _whole(word: str) -> _Spans:
    return [(0, len(word))] if word else []


def _is_spaced(letters: str) -> bool:
    return letters.isascii() or max(letters) < _SOUTHEAST_ASIAN[0]


class _Splitter:
    """Finds the tokens of one space-separated word."""

    def __init__(self, grammar: Grammar) -> None:
        self._unsplit = frozenset(grammar.unsplit)
        self._unsplit_endings = tuple(grammar.unsplit_endings)
        self._prefixes = frozenset(grammar.prefixes)
        self._proclitics = tuple(grammar.proclitics)
        self._enclitics = tuple(grammar.enclitics)
        self._hyphen_clitics = frozenset(grammar.hyphen_clitics)
        self._mesoclitic_endings = frozenset(grammar.mesoclitic_endings)
        self._cuts = {split.replace(" ", ""): split.index(" ") for split in grammar.splits}

    def split(self, word: str) -> _Spans:
        # Nearly every word is plain letters, perhaps before one mark of punctuation.
        size = len(word)
        plain = word.isalpha()
        core = word if plain else word[:-1]
        if (plain or (core.isalpha() and word[-1] in ",.?!")) and _is_spaced(core):
            if plain and word.lower() not in self._cuts:
                return _whole(word)
            if core.lower() not in self._cuts and word.lower() not in self._unsplit:
                return [(0, size - 1), (size - 1, size)]

        spans: _Spans = []
        position = 0
        while piece := _PIECE.search(word, position):
            start, position = piece.span()
            if piece["word"] is None:
                spans.append((start, position))
            elif start and word[start - 1 : position].lower() in self._unsplit and spans[-1][0] == start - 1:
                spans[-1] = (start - 1, position)
            elif self._keeps_mark(word[start : position + 1].lower(), word[position + 1 : position + 2]):
                position = min(position + 1, size)
                spans.append((start, position))
            else:
                spans += self._split_hyphens(word, start, position)
        return spans

    def _keeps_mark(self, marked: str, following: str) -> bool:
        """Is the full stop or apostrophe after these letters part of the word, as in "mr." and "doin'"?"""
        if marked.endswith("."):
            return marked in self._unsplit and following != "."
        return marked.endswith("'") and (marked in self._unsplit or marked.endswith(self._unsplit_endings))

    def _split_hyphens(self, word: str, start: int, end: int) -> _Spans:
        if "-" not in word[start:end] or word[start:end].lower() in self._unsplit:
            return self._split_contraction(word, start, end)
        parts = word[start:end].split("-")
        first = 0
        for part, following in pairwise(parts):
            if not self._is_stutter(part.lower(), following.lower()):
                break
            start += len(part) + 1
            first += 1
        parts = parts[first:]

        if (
            len(parts) > 2
            and parts[-1].lower() in self._mesoclitic_endings
            and parts[-2].lower() in self._hyphen_clitics
        ):
            end -= len(parts.pop()) + 1
        clitics: _Spans = []
        # A verb has no hyphen of its own, so "bem-te-vi" and "louva-a-deus" stay whole.
        if all(part.lower() in self._hyphen_clitics for part in parts[1:]):
            for part in reversed(parts[1:]):
                clitics.append((end - len(part), end))
                end -= len(part) + 1
        return self._split_contraction(word, start, end) + clitics[::-1]

    def _is_stutter(self, part: str, following: str) -> bool:
        if part in self._prefixes or part.isdigit():
            return False
        return following.startswith(part) and (len(part) <= _LONGEST_STUTTER or part == following)

    def _split_contraction(self, word: str, start: int, end: int) -> _Spans:
        lower = word[start:end].lower()
        if lower in self._unsplit or len(lower) != end - start:
            return [(start, end)]
        if lower in self._cuts:
            return [(start, start + self._cuts[lower]), (start + self._cuts[lower], end)]
        left = next((len(clitic) for clitic in self._proclitics if lower.startswith(clitic)), 0)
        right = len(lower)
        cuts = {0, left, right}
        while lower.endswith(self._enclitics, left + 1, right):
            right -= next(
                len(clitic) for clitic in self._enclitics if lower.endswith(clitic, left + 1, right)
            )
            cuts.add(right)
        return list(pairwise(start + cut for cut in sorted(cuts)))


_splitter = lru_cache(maxsize=8)(_Splitter)
