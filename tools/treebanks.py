"""Read Universal Dependencies treebanks."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nebel.text.tags import Tag


class Word(NamedTuple):
    form: str
    lemma: str
    tag: Tag
    written: str = ""
    """On the first word of a contraction, the contraction as written."""
    size: int = 1
    """On the first word of a contraction, how many words it holds."""


def read_corpus(path: Path) -> str:
    """The text of a file, which may be gzipped."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
        return str(file.read())


def read_treebank(path: Path) -> Iterator[list[Word]]:
    """The sentences of a CoNLL-U file. Spaces inside a word become `_`."""
    words: list[Word] = []
    written, size = "", 1
    for line in [*read_corpus(path).split("\n"), ""]:
        if not line.strip():
            if words:
                yield words
            words = []
        elif not line.startswith("#"):
            position, form, lemma, tag = line.replace(" ", "_").split("\t")[:4]
            if "-" in position:
                first, last = map(int, position.split("-"))
                written, size = form, last - first + 1
            elif "." not in position:
                words.append(Word(form, form if lemma == "_" else lemma, Tag[tag], written, size))
                written, size = "", 1
