"""Spelling in one normal form, and with case and accents set aside."""

import re
import unicodedata
from typing import Literal

_ACCENTS = re.compile("[\u0300-\u036f]")
# Normalising takes quadratic time over a pile of marks. Unicode's stream-safe format also stops at 30.
_PILE = re.compile(r"([^\0-\u02ff\w]{30})[^\0-\u02ff\w]+")
_HARMLESS_LENGTH = 300


def normalise(text: str, form: Literal["NFC", "NFD"] = "NFC") -> str:
    return unicodedata.normalize(form, _PILE.sub(r"\1", text) if len(text) > _HARMLESS_LENGTH else text)


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return normalise(_ACCENTS.sub("", normalise(text.casefold(), "NFD")))


def printable(text: str, limit: int | None = 1000) -> str:
    """Crawled text must not forge a log line or steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text[:limit])
