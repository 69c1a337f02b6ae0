"""Every occurrence, in one language's sentences, of a word or of something shaped like a phrase."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nebel.arrays import Bools, Ints, kernel, offsets_of
from nebel.evidence import Shape
from nebel.identity import SIDE_SEEDS, extend_hash
from nebel.measures.phrase_patterns import CLASS_BASE, MAX_PHRASE_TOKENS, Spelling, load_patterns
from nebel.text.analysis import Analysis
from nebel.text.tags import Tag

MAX_WORD_LETTERS = 40
CONTENT_TAGS = (Tag.NOUN, Tag.VERB, Tag.ADJ, Tag.ADV, Tag.INTJ, Tag.PROPN, Tag.X)

_NOT_IN_A_WORD = re.compile(r"[\d_/@:&.]|^\W*$|^'")
_SEPARATORS = ("", " ", "-")
_FORMULA, _OMITTED = int(Shape.FORMULA), int(Spelling.OMITTED)
_PUNCT, _PROPN, _CCONJ, _LEMMA = int(Tag.PUNCT), int(Tag.PROPN), int(Tag.CCONJ), int(Spelling.LEMMA)
_extend_hash = kernel(extend_hash)


class Phrases(NamedTuple):
    """Occurrences, in order of first token. A one-word formula is among them, as it is said."""

    id: Ints
    first: Ints
    last: Ints
    shape: Ints
    head: Ints  # the position of the word in its dictionary form, or -1
    pieces: Ints  # per position: an index into `Terms.spellings`, or -1


@dataclass(frozen=True)
class Terms:
    analysis: Analysis
    offsets: Ints  # int64, as kernels take them
    lemma_ids: Ints  # per lemma
    is_word: Bools  # per token: could its lemma be an entry?
    is_content: Bools
    phrases: Phrases
    spellings: list[str]
    separator: Ints  # per token: what precedes it within a phrase

    def phrase_texts(self, occurrences: Ints) -> list[str]:
        first = self.phrases.first[occurrences, None]
        tokens = np.minimum(first + np.arange(MAX_PHRASE_TOKENS), len(self.separator) - 1)
        pieces = self.phrases.pieces[occurrences]
        separators = np.where((pieces < 0) | (tokens == first), 0, self.separator[tokens])
        written = np.array([*self.spellings, ""], object)[pieces]
        return (np.array(_SEPARATORS, object)[separators] + written).sum(axis=1).tolist()


def find_terms(analysis: Analysis, language: str, side: int) -> Terms:
    patterns, tokens = load_patterns(language), analysis.tokens
    spellings = [*analysis.lemmas, *map(str.lower, tokens.forms)]
    encoded = list(map(str.encode, spellings))
    text = np.frombuffer(b" -" + b"".join(encoded), np.uint8)
    bounds = 2 + offsets_of(np.fromiter(map(len, encoded), np.int64, len(encoded)))
    lemma_ids = np.empty(len(analysis.lemmas), np.int64)
    _hash_words(SIDE_SEEDS[side], text, bounds, lemma_ids)

    wordlike = [
        len(lemma) <= MAX_WORD_LETTERS and not _NOT_IN_A_WORD.search(lemma) for lemma in analysis.lemmas
    ]
    is_word = np.array(wordlike, bool)[analysis.lemma] & ~np.isin(analysis.tag, (Tag.PUNCT, Tag.SYM))
    word_class = analysis.tag.copy()
    for number, (tags, lemmas, after) in enumerate(patterns.classes, len(Tag)):
        listed = np.fromiter(map(lemmas.__contains__, analysis.lemmas), bool, len(lemma_ids))
        places = np.flatnonzero(listed[analysis.lemma])
        previous = np.where(np.isin(places, tokens.offsets), Tag.PUNCT, analysis.tag[places - 1])
        word_class[places[np.isin(analysis.tag[places], tags) & np.isin(previous, after)]] = number
    same_word = tokens.word == np.roll(tokens.word, 1)
    separator = np.where(same_word, np.where(tokens.start == np.roll(tokens.end, 1), 0, 2), 1).astype(
        np.uint8
    )
    # A clitic such as "'s" is no entry alone, yet belongs in one.
    in_phrase = is_word | (same_word & (analysis.tag == Tag.PART))
    # No phrase ends on an article, or on a word that modifies the next one.
    before_noun = np.isin(analysis.tag, (Tag.ADJ, Tag.NOUN)) & (np.roll(analysis.tag, -1) == Tag.NOUN)
    before_noun[tokens.offsets[1:][np.diff(tokens.offsets) > 0] - 1] = False
    unfinished = before_noun | np.isin(analysis.tag, (Tag.DET, Tag.CCONJ))
    choices = np.stack([tokens.form + len(lemma_ids), analysis.lemma, analysis.inner], axis=1).astype(
        np.int32
    )

    room = len(word_class) * (MAX_PHRASE_TOKENS + 1)
    found = Phrases(
        np.empty(room, np.int64), np.empty(room, np.int32), np.empty(room, np.int32),
        np.empty(room, np.uint8), np.empty(room, np.int8), np.empty((room, MAX_PHRASE_TOKENS), np.int32),
    )  # fmt: skip
    offsets = tokens.offsets.astype(np.int64)
    size = _find_phrases(
        offsets, word_class, in_phrase, unfinished, separator, choices, patterns.shape, patterns.spelling,
        SIDE_SEEDS[side], text, bounds, *found,
    )  # fmt: skip
    return Terms(
        analysis,
        offsets,
        lemma_ids,
        is_word,
        is_word & np.isin(analysis.tag, CONTENT_TAGS),
        Phrases(*(column[:size].copy() for column in found)),
        [word.capitalize() if word in patterns.capitalised else word for word in spellings],
        separator,
    )


@kernel
def _hash_words(seed: int, text: Ints, bounds: Ints, ids: Ints) -> None:
    for word in range(len(ids)):
        ids[word] = _extend_hash(seed, text[bounds[word] : bounds[word + 1]])


@kernel
def _find_phrases(
    offsets: Ints, word_class: Ints, in_phrase: Bools, unfinished: Bools, separator: Ints, choices: Ints,
    shape_of: Ints, spelling_of: Ints, seed: int, text: Ints, bounds: Ints, ids: Ints, firsts: Ints,
    lasts: Ints, shapes: Ints, heads: Ints, pieces: Ints,
) -> int:  # fmt: skip
    size = 0
    for sentence in range(len(offsets) - 1):
        begin, end = offsets[sentence], offsets[sentence + 1]
        for first in range(begin, end):
            formula = (first == begin or word_class[first - 1] == _PUNCT) and word_class[first] != _CCONJ
            code, digit = 0, 1
            for last in range(first, min(first + MAX_PHRASE_TOKENS, end)):
                if not in_phrase[last]:
                    break
                code += (word_class[last] + 1) * digit
                digit *= CLASS_BASE
                formula = formula and word_class[last] != _PROPN
                if unfinished[last]:
                    continue
                closed = formula and (last + 1 == end or word_class[last + 1] == _PUNCT)
                for as_formula in range(0 if shape_of[code] else 1, 2 if closed else 1):
                    value, heads[size] = seed, -1
                    for place in range(MAX_PHRASE_TOKENS):
                        token, spelling = first + place, 0 if as_formula else spelling_of[code, place]
                        piece = -1 if token > last or spelling == _OMITTED else choices[token, spelling]
                        pieces[size, place] = piece
                        if spelling == _LEMMA:
                            heads[size] = place
                        if piece >= 0:
                            if place and separator[token]:
                                value = _extend_hash(value, text[separator[token] - 1 : separator[token]])
                            value = _extend_hash(value, text[bounds[piece] : bounds[piece + 1]])
                    ids[size], firsts[size], lasts[size] = value, first, last
                    shapes[size] = _FORMULA if as_formula else shape_of[code]
                    size += 1
    return size
