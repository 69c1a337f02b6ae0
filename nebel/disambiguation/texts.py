"""A caller's text as clean sentences, with the way back to its own offsets."""

import re
from typing import NamedTuple

from nebel.errors import UsageError
from nebel.text.folding import normalise
from nebel.text.sentences import split_sentences

MAX_CHARACTERS = 200_000
MAX_SENTENCE_CHARACTERS = 2000

# A character with its combining marks, or a run of other characters that normalisation leaves alone.
_PIECE = re.compile(r"[!-~]+(?![\u0300-\u036f])|[^\s\u200b\ufeff\x00-\x1f\ud800-\udfff][\u0300-\u036f]*")
_LINE = re.compile(r"[^\n\r]+")


class Stretch(NamedTuple):
    """A sentence. `origins` has, for each character, where it starts and ends in the caller's text."""

    text: str
    origins: list[tuple[int, int]]


def sentences_in(text: str, language: str) -> list[Stretch]:
    """The end of a line ends a sentence."""
    if len(text) > MAX_CHARACTERS:
        raise UsageError(f"The text is over the limit of {MAX_CHARACTERS:,} characters. Give it in parts.")
    stretches = []
    for line in _LINE.finditer(text):
        clean, origins = _clean(text, *line.span())
        start = 0
        for sentence in split_sentences(clean, language):
            if len(sentence) > MAX_SENTENCE_CHARACTERS:
                raise UsageError(
                    f"The sentence that starts {sentence[:30]!r} is over the limit of"
                    f" {MAX_SENTENCE_CHARACTERS:,} characters. Break it into lines."
                )
            start = clean.index(sentence, start)
            stretches.append(Stretch(sentence, origins[start : start + len(sentence)]))
            start += len(sentence)
    return stretches


def _clean(text: str, start: int, end: int) -> Stretch:
    pieces: list[str] = []
    origins: list[tuple[int, int]] = []
    for match in _PIECE.finditer(text, start, end):
        if origins and origins[-1][1] < match.start():
            pieces.append(" ")
            origins.append((origins[-1][1], match.start()))
        pieces.append(normalise(match[0]))
        if match[0].isascii():
            origins += [(place, place + 1) for place in range(*match.span())]
        else:
            origins += [match.span()] * len(pieces[-1])
    return Stretch("".join(pieces), origins)
