"""Synonyms and antonyms from a MyThes `.dat` file, as LibreOffice ships them."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from nebel.errors import NebelError
from nebel.formats.decoding import decode

_NOTE = re.compile(r"\s*\(([^()]*)\)\s*")
_OPPOSITE = re.compile(r"ant[oôó]n|gegen", re.IGNORECASE)
_LOOSER = re.compile(r"generic|related|oberbegriff", re.IGNORECASE)


class Thesaurus(NamedTuple):
    synonyms: dict[str, set[str]]
    antonyms: dict[str, set[str]]


def load_thesaurus(path: Path, language: str) -> Thesaurus:
    """A line `word|2` is followed by two lines of meanings, each `(label)|other|other (note)`."""
    try:
        lines = decode(path.read_bytes(), [language]).lower().split("\n")
    except OSError as error:
        raise NebelError(f"{path}: {error.strerror}. Correct `thesauri` in nebel.toml.") from error
    thesaurus, word = Thesaurus(defaultdict(set), defaultdict(set)), ""
    for line in lines:
        head, *others = line.strip().split("|")
        if len(others) == 1 and others[0].isdigit():
            word = head
            continue
        for other in others:
            note = head + "".join(_NOTE.findall(other))
            if not _LOOSER.search(note):
                (thesaurus.antonyms if _OPPOSITE.search(note) else thesaurus.synonyms)[word].add(
                    _NOTE.sub("", other)
                )
    if not word:
        raise NebelError(f"{path} is not a MyThes thesaurus. Name the .dat file in `thesauri` in nebel.toml.")
    return thesaurus
