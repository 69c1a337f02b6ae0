"""Words as numbers: the first letters of each, without case or accents, for a whole text at once."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from nebel.arrays import Ints

STEM_LETTERS = 5
LETTER_BITS = 12
_MARKS = {"?": "?", "？": "?", "؟": "?", "!": "!", "！": "!"}


class Stems(NamedTuple):
    vocabulary: Ints  # the distinct stems, sorted; the first letter is in the highest bits
    words: Ints  # each word's place in the vocabulary
    lines: Ints  # each word's line
    starts: Ints  # where each line's words start, and where the last line's end


def find_stems(lines: list[str]) -> Stems:
    """Question and exclamation marks count as words, since they survive translation into any script."""
    text = " ".join(["", *lines, " " * STEM_LETTERS])
    codes = np.frombuffer(text.encode("utf-32-le", errors="replace"), np.uint32)
    seen = np.bincount(codes)
    table = np.zeros(len(seen), np.int32)
    table[seen > 0] = [_fold(code) for code in np.flatnonzero(seen).tolist()]
    letters = table.take(codes)
    goes_on = np.concatenate(([False], (letters[1:] > 0) & (letters[:-1] > 0)))
    firsts = np.flatnonzero((letters != 0) & ~goes_on)
    stems = np.abs(letters[firsts]).astype(np.int64)
    within = np.ones(len(firsts), np.bool_)
    for place in range(1, STEM_LETTERS):
        within &= goes_on[firsts + place]
        stems = (stems << LETTER_BITS) + letters[firsts + place] * within
    starts = np.searchsorted(firsts, np.cumsum([1, *(len(line) + 1 for line in lines)]))
    vocabulary, words = np.unique(stems, return_inverse=True)
    return Stems(vocabulary, words, np.repeat(np.arange(len(lines)), np.diff(starts)), starts)


def expand_ranges(firsts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every member of every range, as the range's number and the member."""
    sizes = ends - firsts
    ranges = np.repeat(np.arange(len(sizes)), sizes)
    return ranges, np.arange(len(ranges)) + (ends - np.cumsum(sizes))[ranges]


def find_all(keys: Ints, ordered: Ints) -> tuple[Ints, Ints]:
    """Every pair of places where `keys` and the sorted array `ordered` hold the same value."""
    return expand_ranges(np.searchsorted(ordered, keys), np.searchsorted(ordered, keys, side="right"))


@cache
def _fold(code: int) -> int:
    """A letter's plain form; negative for a character that is a word alone; zero between words."""
    character = chr(code)
    if character in _MARKS:
        return -ord(_MARKS[character])
    if unicodedata.category(character)[0] not in "LMN":
        return 0
    if 0x3040 <= code <= 0x9FFF:
        return -code
    if 0xAC00 <= code <= 0xD7AF:  # decomposing a Hangul syllable would leave only its first sound
        return code
    return ord(unicodedata.normalize("NFKD", character.lower())[0])
