"""Glosses and the hierarchy of nouns, read in place from WordNet's database files."""

import mmap
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from nebel.errors import NebelError

_PARTS = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
_CACHED = 1 << 15
_GLOSS_WORD = re.compile(r"[a-z]{3,}")
# WordNet's lexicographer files 03 to 28 hold the nouns.
_NOUN_FILES = """entity act animal artifact attribute body cognition communication event feeling food group
location motive object person phenomenon plant possession process quantity relation shape state substance
time""".split()  # noqa: SIM905
_FIRST_NOUN_FILE = 3
_PEOPLE = re.compile(r"i|me|you|he|him|she|her|we|us|whom?|\w+sel(?:f|ves)|(?:some|any|every|no)(?:one|body)")


class Synset(NamedTuple):
    name: str  # its first word
    file: int
    hypernym: int | None
    gloss: frozenset[str]


class WordNet:
    def __init__(self, folder: Path) -> None:
        folder = folder / "dict" if (folder / "dict").is_dir() else folder
        self._files = {}
        for name in (f"{kind}.{part}" for kind in ("index", "data") for part in _PARTS.values()):
            try:
                with (folder / name).open("rb") as file:
                    self._files[name] = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            except (OSError, ValueError) as error:
                raise NebelError(
                    f"{folder} is not WordNet's folder: {name} is missing or empty. Name the folder that"
                    " holds it, such as /usr/share/wordnet from Debian's wordnet-base."
                ) from error
        self.synsets = lru_cache(_CACHED)(self._synsets)
        self.classes = lru_cache(_CACHED)(self._classes)

    def _synsets(self, lemma: str, tag: str) -> list[Synset]:
        """A word's meanings, most frequent first."""
        if tag not in _PARTS or not (fields := self._index_line(lemma, _PARTS[tag])):
            return []
        return [self._synset(int(offset), _PARTS[tag]) for offset in fields[-int(fields[2]) :]]

    def _classes(self, lemma: str, tag: str) -> list[str]:
        """What a noun or pronoun usually is: its broad category, then its hypernyms from the nearest up."""
        if tag == "PROPN" or (tag == "PRON" and _PEOPLE.fullmatch(lemma)):
            return ["person"]
        if tag != "NOUN" or not (meanings := self.synsets(lemma, tag)):
            return []
        synset = meanings[0]
        classes = [_NOUN_FILES[synset.file - _FIRST_NOUN_FILE], synset.name]
        while synset.hypernym is not None:
            synset = self._synset(synset.hypernym, "noun")
            classes.append(synset.name)
        return list(dict.fromkeys(classes))

    def _index_line(self, lemma: str, part: str) -> list[bytes]:
        """The index is sorted, and is searched by halves."""
        index, key = self._files[f"index.{part}"], lemma.encode() + b" "
        low, high = 0, len(index)
        while low < high:
            start = index.rfind(b"\n", 0, (low + high) // 2) + 1
            line = _line_at(index, start)
            if line.startswith(key):
                return line.split()
            low, high = (start + len(line) + 1, high) if line < key else (low, start)
        return []

    def _synset(self, offset: int, part: str) -> Synset:
        line = _line_at(self._files[f"data.{part}"], offset).decode(errors="replace").lower()
        if not line.startswith(f"{offset:08} "):
            raise NebelError(f"WordNet's data.{part} does not match its index. Install WordNet again.")
        head, _, gloss = line.partition("|")
        fields = head.split()
        up = next((place for place, field in enumerate(fields) if field in ("@", "@i")), None)
        words = " ".join(fields[4 : 4 + 2 * int(fields[3], 16) : 2])
        hypernym = None if up is None else int(fields[up + 1])
        return Synset(fields[4], int(fields[1]), hypernym, frozenset(_GLOSS_WORD.findall(f"{words} {gloss}")))


def _line_at(file: mmap.mmap, start: int) -> bytes:
    end = file.find(b"\n", start)
    return file[start : end if end >= 0 else len(file)]
