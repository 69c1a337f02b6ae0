"""Plain text: lyrics, a sentence or paragraph to the line, or hard-wrapped paragraphs."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

_BLANK_LINES = re.compile(r"\n\s*\n")
_ENDS_SENTENCE = re.compile(r"[.?!…。？！:;][\"'”’») ]{0,3}$")
_HOLDS_SENTENCES = re.compile(r"[^\W\d]{3}[.?!][\"”’»]? [\"“«¿¡]?[^\W\da-zß-ÿа-я]|[。？！].")
_BROKEN_WORD = re.compile(r"(?<=[a-zß-ÿ])-\n(?=[a-zß-ÿ])")
_WIDEST_VERSE = 60


class PlainText(NamedTuple):
    passages: list[str]
    layout: Literal["verses", "sentences", "paragraphs"]


def read_plain_text(text: str) -> PlainText:
    """Tell the layout from how the lines, which end in LF, are filled and punctuated."""
    blocks = [[line.strip() for line in block.split("\n")] for block in _BLANK_LINES.split(text.strip())]
    lines = [line for block in blocks for line in block]
    if len(blocks) == len(lines) and "\n\n\n" in text.strip():  # a blank line after every line
        blocks = [[line.strip() for line in block.split("\n") if line] for block in text.split("\n\n\n")]
    finished = sum(1 for line in lines if _ENDS_SENTENCE.search(line[-4:])) / len(lines)
    several = sum(1 for line in lines if _HOLDS_SENTENCES.search(line)) / len(lines)
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    if _is_wrapped(blocks, width) and (width > _WIDEST_VERSE or several > 0.15):
        return PlainText([_BROKEN_WORD.sub("-", "\n".join(block)) for block in blocks], "paragraphs")
    if width <= _WIDEST_VERSE and finished < 0.7:
        return PlainText(lines, "verses")
    return PlainText(lines, "paragraphs" if several > 0.15 or width > 500 else "sentences")


def _is_wrapped(blocks: list[list[str]], width: int) -> bool:
    """Most lines break in mid-sentence, just where the next word would not have fitted."""
    wraps = [
        len(line) + len(following.partition(" ")[0]) >= 0.85 * width and not _ENDS_SENTENCE.search(line[-4:])
        for block in blocks
        for line, following in pairwise(block)
    ]
    return sum(wraps) > 0.6 * len(wraps)
