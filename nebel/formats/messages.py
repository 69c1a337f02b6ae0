"""Messages of software, without what is meant for the program."""

import html
import re

from nebel.documents import LanguagePair
from nebel.formats.bitext import Segment
from nebel.text.languages import Language

_PLACEHOLDER = re.compile(
    r"""
      (?<!\d)%(?:\(\w{1,60}\)|\d{1,2}\$)?[-+\#0']?[\d*]{0,3}(?:\.[\d*]{1,3})?[hlLzjt]{0,2}[a-zA-Z@]  # printf
    | %\d{1,2}                                    # Qt
    | [$%]?\{\{?[^{}]{0,60}\}\}?                  # braces
    | \$[A-Za-z_]\w*(?:\.\w+|\[\w+\])*\|?         # shell variables
    | </?[A-Za-z][^<>]{0,200}>                    # markup
    | \([_&~]\w\)                                 # an accelerator after its label
    """,
    re.VERBOSE,
)
_ACCELERATOR = re.compile(r"[_&~](?=[^\W\d_])")
_CONTEXT_PREFIX = re.compile(r"^[\w ]{1,40}\^")  # `female^Ready`, as some games write msgctxt


def message_segment(source: str, target: str) -> Segment:
    source, target = (_without_placeholders(text) for text in (source, target))
    return Segment(_without_accelerator(source, target), _without_accelerator(target, source))


def oriented(segment: Segment, written: Language, translated: Language, languages: LanguagePair) -> Segment:
    """Put a message and its translation in the workspace's order."""
    if written.code == languages.source:
        return Segment(segment.source, segment.target, translated.variety)
    return Segment(segment.target, segment.source, written.variety)


def _without_placeholders(text: str) -> str:
    text = _PLACEHOLDER.sub(" ", _CONTEXT_PREFIX.sub("", text).replace("%%", "% "))
    return re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text)


def _without_accelerator(text: str, other_side: str) -> str:
    """`E_xit` loses its mark. `R&D` keeps it, and so does `file_name`, which the other side repeats."""
    if len(_ACCELERATOR.findall(text)) != 1:
        return text
    word = next(word for word in text.split() if _ACCELERATOR.search(word))
    is_literal = word.strip(".,:;!?\"'“”()") in other_side or (word.isupper() and word[0].isalpha())
    return text if is_literal else _ACCELERATOR.sub("", text)
