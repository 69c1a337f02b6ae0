"""Undoing what spreadsheets do to words: truth values, dates, lost letters and automatic capitals."""

import re

from nebel.store.database import Database
from nebel.store.spellings import usual_spelling

# A spreadsheet reads these words as truth values, and saves them in capitals in its own language.
TRUTH_WORDS = {
    "en": ("false", "true"),
    "pt": ("falso", "verdadeiro"),
    "es": ("falso", "verdadero"),
    "it": ("falso", "vero"),
    "fr": ("faux", "vrai"),
    "de": ("falsch", "wahr"),
    "nl": ("onwaar", "waar"),
}
_TRUTH_VALUES = {word.upper(): value for words in TRUTH_WORDS.values() for value, word in enumerate(words)}

# Numbers, dates such as `05-May` or `mai/05`, times, prices, and errors such as `#NAME?`.
_VALUE = re.compile(r"(?=.*\d)(?:[\d\W]|[^\W\d]{3}(?=[-/.]|$)|E[+-]|[AP]M|R\$)+|#[A-Z/0]+[?!]?")


def restored(cell: str, original: str | None, language: str) -> str:
    """What the cell held before a spreadsheet saved it. `original` is what Nebel wrote there, if it did.

    Any other difference from `original` is the person's own edit, and stands.
    """
    if original is not None and (
        _VALUE.fullmatch(cell)
        or (cell in _TRUTH_VALUES and original.upper() in _TRUTH_VALUES)
        or _lost_letters(cell, original)
    ):
        return original
    if cell in _TRUTH_VALUES and language in TRUTH_WORDS:
        return TRUTH_WORDS[language][_TRUTH_VALUES[cell]]
    return cell


def _lost_letters(cell: str, original: str) -> bool:
    """A code page has `?` for the letters that it lacks."""
    return len(cell) == len(original) and all(
        seen == meant or (seen in "?\ufffd" and not meant.isascii())
        for seen, meant in zip(cell, original, strict=True)
    )


def without_automatic_capital(database: Database, term: str, side: int, *, doubt: bool) -> str:
    """Lower a lone first capital if the workspace's text does. If it lacks the word, lower it in `doubt`."""
    if not term[:1].isupper() or term[1:] != term[1:].lower():
        return term
    usual = usual_spelling(database, term.split()[0], side)
    return term[0].lower() + term[1:] if (usual[0].islower() if usual else doubt) else term
