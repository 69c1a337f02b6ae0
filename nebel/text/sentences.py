"""Sentence boundaries."""

import re
from functools import cache

from nebel.text.resources import load_table

CLOSERS = "\"'”’»«“)]」』 "
OPENERS = "\"'“‘„«»([¿¡-–— "
FULL_STOPS = ".?!…。？！؟।"

_POSSIBLE_END = re.compile(
    rf"[{FULL_STOPS}](?=.)(?<![{FULL_STOPS}].)[{FULL_STOPS}]*+[{re.escape(CLOSERS.strip())}]*+"
    r"(?: »(?= ))?(?: |(?<=[。？！」』])(?=.))"
)
_ORDINALS_TAKE_A_STOP = {"cs", "da", "de", "fi", "hr", "hu", "no", "pl", "sk", "sl", "tr"}


def split_sentences(text: str, language: str) -> list[str]:
    """Split clean text, whose only white space is single spaces."""
    if not _POSSIBLE_END.search(text):
        return [text] if text else []
    sentences, start = [], 0
    for match in _POSSIBLE_END.finditer(text):
        end = match.end()
        before = text[max(start, end - 24) : end].rstrip()
        if opens_sentence(text[end : end + 6]) and closes_sentence(before, language):
            sentences.append(text[start:end].rstrip())
            start = end
    return [*sentences, text[start:]] if start < len(text) else sentences


def opens_sentence(text: str) -> bool:
    first = text.lstrip(OPENERS)[:1]
    return first.isalnum() and not first.islower()


def closes_sentence(text: str, language: str) -> bool:
    """Whether `text` ends in a sentence's punctuation, and not in an abbreviation or an initial."""
    if not text.endswith("."):
        return (text.rstrip(CLOSERS)[-1:] or " ") in FULL_STOPS
    word = text[text.rfind(" ") + 1 : -1].lstrip(OPENERS)
    if len(word) <= 2 and word.isdigit():
        return language not in _ORDINALS_TAKE_A_STOP and " " in text
    is_initial = word.isupper() and word != "I" and (len(word) == 1 or word[-2] == ".")
    return not is_initial and word not in _abbreviations(language)


@cache
def _abbreviations(language: str) -> frozenset[str]:
    table = load_table("abbreviations")
    words = f"{table['any']} {table.get(language, '')}"
    return frozenset(f"{words} {words.upper()}".split())
