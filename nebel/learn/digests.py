"""What identifies a reading, whatever its encoding, timing, case and punctuation."""

import re
from typing import NamedTuple

from nebel.documents import Bitext, Content, Reading
from nebel.identity import digest

_MARKS_PER_WORK = 32
_MARK_LETTERS = 16  # shorter sentences turn up in every film

_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) != "\n")
_TYPOGRAPHY = re.compile("[\u2010-\u205e«»¡¿´♪♫]")


class Digests(NamedTuple):
    text: int
    pairs: list[int]
    marks: list[int]  # the lowest digests of its sentences: a sample that other releases mostly share


def is_one_work(content: Content) -> bool:
    return not isinstance(content, Bitext) or content.one_work


def digests_of(reading: Reading, one_work: bool) -> Digests:
    sources = _bare([pair.source for pair in reading.pairs])
    targets = _bare([pair.target for pair in reading.pairs])
    pairs = [digest(b"%b\t%b" % pair) for pair in zip(sources, targets, strict=True)]
    marks = set()
    if one_work:
        sources, targets = _bare(reading.source_sentences), _bare(reading.target_sentences)
        marks = {digest(sentence) for sentence in sources if len(sentence) >= _MARK_LETTERS}
    return Digests(digest(b"".join([*sources, b"\t", *targets])), pairs, sorted(marks)[:_MARKS_PER_WORK])


def _bare(sentences: list[str]) -> list[bytes]:
    text = _TYPOGRAPHY.sub("", "\n".join(sentences).lower())
    return text.encode(errors="replace").translate(None, _PUNCTUATION).split(b"\n")
