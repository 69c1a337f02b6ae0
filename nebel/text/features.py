"""What the tagger sees of each token: hashed facts about its form, and how it is capitalised."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from struct import Struct
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from nebel.arrays import Bools, Ints
from nebel.text.grammar import parse_tags
from nebel.text.lemmas import CACHED_FORMS, Lemmatiser
from nebel.text.tags import Tag
from nebel.text.tokens import Int32s, Tokens, number

ANY_TAG = (1 << len(Tag)) - 1
OPEN_TAGS = (int(Tag.NOUN), int(Tag.ADJ), int(Tag.VERB))

_DIGITS = re.compile(r"\d+")
_OPENERS = frozenset([*".!?…:\"“«([-–—♪♫¿¡*'", "..", "...", "--"])


class Fact(IntEnum):
    """The columns of `Evidence.facts`."""

    WORD = 0
    LAST1 = 1
    LAST2 = 2
    LAST3 = 3
    LAST4 = 4
    FIRST3 = 5
    SEEN = 6
    """The tags that training saw on the form."""
    READINGS = 7
    """How familiar its lemma would be as a noun, an adjective and a verb."""
    ENTRY = 8
    """How the dictionary's lemma differs from it, and which related forms the dictionary holds."""
    LISTED = 9
    """Whether the dictionary has it in lower case and with a capital; whether it has a hyphen or digit."""
    KIND = 10
    """SEEN if it was seen, else READINGS."""
    ALLOWED = 11
    """Not a hash: one bit for each tag that the grammar allows."""


class Case(IntEnum):
    NONE = 0
    LOWER = 1
    CAPITAL = 2
    UPPER = 3
    INITIAL = 4
    """A capital that starts a sentence or a quotation."""
    SHOUTED = 5
    """In a sentence that has no lower case."""


@dataclass(frozen=True)
class Evidence:
    offsets: Int32s
    spellings: list[str]
    facts: NDArray[np.uint32]
    """A row for each of `spellings`."""
    spelling: Int32s
    case: NDArray[np.uint8]
    allowed: NDArray[np.uint32]
    """For each token, a bit for each tag that it may have."""


class Observer:
    """Gathers the evidence for a language's tagger."""

    def __init__(self, lemmatiser: Lemmatiser) -> None:
        self._lemmatiser = lemmatiser
        self._clitics = frozenset(lemmatiser.grammar.hyphen_clitics)
        self._allowed: dict[str, int] = {}
        for names, words in lemmatiser.grammar.tags.items():
            self._allowed |= dict.fromkeys(words.split(), tag_bits(*parse_tags(names)))
        self._facts: Callable[[str], bytes] = lru_cache(CACHED_FORMS)(self._describe)

    def observe(self, tokens: Tokens) -> Evidence:
        spelling_of_form, spellings = number(list(map(self._lemmatiser.spell, tokens.forms)))
        spelling = spelling_of_form[tokens.form]
        facts = np.frombuffer(bytearray().join(map(self._facts, spellings)), np.uint32).reshape(-1, len(Fact))
        allowed = facts[:, Fact.ALLOWED][spelling]
        if self._clitics:
            clitic = np.flatnonzero(where(self._clitics.__contains__, spellings)[spelling])
            clitic = clitic[tokens.start[clitic] > 0]
            before = clitic - 1
            joined = (tokens.word[clitic] == tokens.word[before]) & (
                tokens.start[clitic] == tokens.end[before] + 1
            )
            allowed[before[joined]] = tag_bits(Tag.VERB, Tag.AUX)
            allowed[clitic[joined]] = tag_bits(Tag.PRON)
        return Evidence(tokens.offsets, spellings, facts, spelling, letter_case(tokens), allowed)

    def _describe(self, form: str) -> bytes:
        lemmatiser = self._lemmatiser
        look_up = lemmatiser.look_up
        allowed = self._allowed.get(form, ANY_TAG)
        shape = ""
        if not form.isalpha():
            form = _DIGITS.sub("0", form)
            shape = f"{'-' in form}{'0' in form}{form.islower()}"
            if not any(map(str.isalnum, form)):
                allowed &= tag_bits(Tag.PUNCT, Tag.SYM, Tag.CCONJ, Tag.PART) if form in "&'" else _MARKS
        if form[-1].isalnum():
            allowed &= _NO_PUNCTUATION

        readings = ""
        lemmas = [lemmatiser.reading(form, tag) for tag in OPEN_TAGS]
        familiarity = list(map(lemmatiser.familiarity, lemmas, OPEN_TAGS))
        for lemma, familiar in zip(lemmas, familiarity, strict=True):
            readings += "-" if lemma is None else "012abc"[familiar + 3 * (lemma == form)]
        # The dictionary makes a rare verb of many an everyday word: "lindo" is not from "lindar".
        if not familiarity[-1] and any(familiarity) and lemmas[-1] not in lemmas[:-1]:
            allowed = allowed & _NO_VERB or allowed
        lemma = look_up(form)
        entry = "?" if lemma is None else "=" if lemma == form else lemma[-2:]
        for probe in lemmatiser.grammar.probes:
            related = look_up(form + probe)
            entry += "-" if related is None else "=" if related == form else "+"
        capital = look_up(form.capitalize())
        listed = f"{lemma and lemma.islower()}{capital and capital.islower()}{shape}"
        seen = lemmatiser.vocabulary.tags.get(form, "")
        facts = (form, form[-1], form[-2:], form[-3:], form[-4:], form[:3], seen, readings, entry, listed)
        return _ROW.pack(*map(crc32, map(str.encode, facts)), crc32((seen or readings).encode()), allowed)


def tag_bits(*tags: int) -> int:
    return sum(1 << tag for tag in tags)


_ROW = Struct(f"={len(Fact)}I")
_MARKS = tag_bits(Tag.PUNCT, Tag.SYM)
_NO_PUNCTUATION = ~tag_bits(Tag.PUNCT)
_NO_VERB = ~tag_bits(Tag.VERB, Tag.AUX)


def where(test: Callable[[str], object], strings: list[str]) -> Bools:
    return np.fromiter(map(test, strings), np.bool_, len(strings))


def letter_case(tokens: Tokens) -> NDArray[np.uint8]:
    """The `Case` of each token."""
    case = np.fromiter(map(_case, tokens.forms), np.uint8, len(tokens.forms))[tokens.form]
    opens = where(_OPENERS.__contains__, tokens.forms)
    initial = neighbour(opens[tokens.form], tokens.offsets, -1, True)
    unshouted = np.concatenate([[0], np.cumsum(case == np.uint8(Case.LOWER))])[tokens.offsets]
    shouted = np.repeat(np.diff(unshouted) == 0, np.diff(tokens.offsets))
    case[initial & (case == np.uint8(Case.CAPITAL))] = Case.INITIAL
    case[shouted & (case == np.uint8(Case.UPPER))] = Case.SHOUTED
    return case


def neighbour(values: NDArray[Any], offsets: Ints, step: int, outside: int) -> NDArray[Any]:
    """The value of the previous (-1) or next (1) token, or `outside` past the end of the sentence."""
    shifted = np.roll(values, -step)
    filled = np.diff(offsets) > 0
    shifted[offsets[:-1][filled] if step < 0 else offsets[1:][filled] - 1] = outside
    return shifted


def _case(form: str) -> int:
    if form.islower():
        return Case.LOWER
    if form.isupper():
        return Case.UPPER if len(form) > 1 else Case.CAPITAL
    return Case.NONE if form == form.lower() else Case.CAPITAL
