"""A language's phrase patterns, compiled to tables that a run of up to four word classes indexes."""

import tomllib
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nebel.arrays import Ints
from nebel.evidence import Shape
from nebel.text.tags import Tag

MAX_PHRASE_TOKENS = 4
CLASS_BASE = len(Tag) + 8  # leaves room for seven word classes beside the tags

_FOLDER = Path(__file__).parent / "patterns"


class Spelling(IntEnum):
    """How a token is written in an entry."""

    AS_SAID = 0
    LEMMA = 1
    AGREEING = 2
    OMITTED = 3


_MARKS = {"*": Spelling.LEMMA, "~": Spelling.AGREEING, "_": Spelling.OMITTED}


class WordClass(NamedTuple):
    tags: list[Tag]
    lemmas: frozenset[str]
    after: list[Tag]


@dataclass(frozen=True)
class PhrasePatterns:
    """The code of a run of classes has each class plus one as a digit in CLASS_BASE."""

    shape: Ints  # by code; WORD where no pattern matches
    spelling: Ints  # by code and position
    classes: list[WordClass]  # numbered on from the tags
    capitalised: frozenset[str]


@cache
def load_patterns(language: str) -> PhrasePatterns:
    path = _FOLDER / f"{language}.toml"
    data = tomllib.loads((path if path.exists() else _FOLDER / "default.toml").read_text(encoding="utf-8"))
    classes = data.get("classes", {})
    digits = {name: number + 1 for number, name in enumerate([*Tag.__members__, *classes])}
    shapes = np.zeros(CLASS_BASE**MAX_PHRASE_TOKENS, np.uint8)
    spellings = np.zeros((len(shapes), MAX_PHRASE_TOKENS), np.uint8)
    for shape in Shape:
        for pattern in data.get(shape.name.lower(), []):
            for choice in product(*map(_options, pattern.split())):
                slots = [slot for slot in choice if slot]
                code = sum(digits[name] * CLASS_BASE**place for place, (name, _) in enumerate(slots))
                if not shapes[code]:
                    shapes[code] = shape
                    spellings[code, : len(slots)] = [spelling for _, spelling in slots]
    members = [
        WordClass(
            [Tag[tag] for tag in member["tags"]],
            frozenset(member["words"]),
            [Tag[tag] for tag in member.get("after", Tag.__members__)],
        )
        for member in classes.values()
    ]
    return PhrasePatterns(shapes, spellings, members, frozenset(data.get("capitalised", [])))


def _options(slot: str) -> list[tuple[str, Spelling] | None]:
    spelling = _MARKS.get(slot.rstrip("?")[-1], Spelling.AS_SAID)
    options: list[tuple[str, Spelling] | None] = [(name, spelling) for name in slot.rstrip("?*~_").split("|")]
    return [*options, None] if slot.endswith("?") else options
