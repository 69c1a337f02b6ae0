"""Finding a song and its translation on pages whose layout is unknown.

Lines that the markup styles alike form a block. A block that mixes the two languages is split the
way that separates them best. The song is the best matched pair of blocks; alignment then confirms it.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, groupby, product
from typing import NamedTuple

from bs4 import Tag

from nebel.documents import LanguagePair, Passages
from nebel.formats.pages import Line, Page, lines_of
from nebel.text.identification import is_language
from nebel.text.resources import load_table

_FEWEST_LINES = 4
_LONGEST_LINE = 120
_LEAST_BALANCE = 0.6  # the shorter side's lines over the longer's
_RIVALS = 20  # blocks compared in each language
_COST_OF_A_PART = 1.5  # frequent words that a further split must explain
_USUAL_SHARE = 0.15  # of frequent words, assumed for a language that has no list of them
_PART_OF_A_SONG = re.compile(r"chorus|refr|verse$|stanza|bridge|estrofe|odd$|even$|active|first|last")
_LABEL = re.compile(
    r"\[.*\]|(?:composi[çc][ãa]o|compositor(?:es)?|writ(?:ers?|ten by)|songwriters?"
    r"|(?:enviad|traduzid|revisad)[ao] por|(?:submitted|translated) by)\b.*",
    re.IGNORECASE,
)


class Block(NamedTuple):
    lines: list[str]
    language: str
    selected: bool  # found by a selector, not by its looks


def verse_blocks(page: Page, selectors: Sequence[str], languages: LanguagePair) -> list[Block]:
    """Every run of verse on the page that is in either language."""
    groups: defaultdict[Hashable, list[Line]] = defaultdict(list)
    for _, run in groupby(lines_of(page.soup, verse=True), key=lambda line: id(line.ancestors)):
        lines = list(run)
        groups[tuple(map(_style, lines[0].ancestors))] += lines
    for selector in selectors:
        groups[selector] = [line for tag in page.soup.select(selector) for line in lines_of(tag, verse=True)]
    return [
        Block(lines, language, key in selectors)
        for key, group in groups.items()
        for language, lines in _by_language(_verses(group), languages)
        if len(lines) >= _FEWEST_LINES and is_language(" ".join(lines), language)
    ]


def best_pair(blocks: Sequence[Block], languages: LanguagePair) -> Passages | None:
    def balance(one: Block, other: Block) -> float:
        return min(len(one.lines), len(other.lines)) / max(len(one.lines), len(other.lines))

    def merit(pair: tuple[Block, ...]) -> tuple[int, float]:
        return sum(block.selected for block in pair), min(map(_weight, pair)) * balance(*pair) ** 3

    sides = (sorted((b for b in blocks if b.language == code), key=_weight)[-_RIVALS:] for code in languages)
    pairs = [pair for pair in product(*sides) if balance(*pair) >= _LEAST_BALANCE]
    best = max(pairs, key=merit, default=None)
    return Passages(best[0].lines, best[1].lines, verse=True) if best else None


def _weight(block: Block) -> float:
    """Readers' remarks are short lines too, but they are punctuated."""
    return sum(0.3 if line.endswith((".", "!", "?")) else 1 for line in block.lines)


def _style(tag: Tag) -> tuple[str, ...]:
    names = (
        re.sub(r"\d+", "", name) for name in [*tag.get_attribute_list("id"), *tag.get_attribute_list("class")]
    )
    return tag.name, *(name for name in names if not _PART_OF_A_SONG.search(name))


def _verses(lines: list[Line]) -> list[Line]:
    short = [line for line in lines if len(line.text) <= _LONGEST_LINE]
    return (
        [line for line in short if not _LABEL.fullmatch(line.text)] if len(short) > 0.9 * len(lines) else []
    )


def _by_language(lines: list[Line], languages: LanguagePair) -> Iterator[tuple[str, list[str]]]:
    if len(lines) < _FEWEST_LINES:
        return
    leans = _leans(lines, languages)

    def totals(parts: Sequence[Hashable]) -> dict[Hashable, float]:
        sums: defaultdict[Hashable, float] = defaultdict(float)
        for part, lean in zip(parts, leans, strict=True):
            sums[part] += lean
        return sums

    best = max(
        _splits(lines), key=lambda parts: sum(abs(s) - _COST_OF_A_PART for s in totals(parts).values())
    )
    sums = totals(best)
    for language, sign in zip(languages, (1, -1), strict=True):
        yield language, [line.text for line, part in zip(lines, best, strict=True) if sign * sums[part] > 0]


def _leans(lines: list[Line], languages: LanguagePair) -> list[float]:
    """How many more frequent words of the source language than of the target each line has."""
    source, target = (set(load_table("frequent_words").get(code, "").split()) for code in languages)

    def hits(words: list[str], frequent: set[str]) -> float:
        return sum(word in frequent for word in words) if frequent else _USUAL_SHARE * len(words)

    split = (re.findall(r"\w+", line.text.lower()) for line in lines)
    return [hits(words, source) - hits(words, target) for words in split]


def _splits(lines: list[Line]) -> Iterator[Sequence[Hashable]]:
    """The ways in which pages set a translation apart from its original, as a part for each line."""
    places = range(len(lines))
    yield [0] * len(lines)
    yield [
        (line.inner.name, *line.inner.get_attribute_list("class"), str(line.inner.get("lang")))
        for line in lines
    ]
    for depth in range(min(len(line.ancestors) for line in lines)):
        if lines[0].ancestors[depth] is not lines[-1].ancestors[depth]:
            yield [id(line.ancestors[depth]) for line in lines]
    stanzas = list(accumulate(line.after_gap for line in lines))
    yield [stanza % 2 for stanza in stanzas]
    yield [place % 2 for place in places]
    yield stanzas
    yield [2 * place < len(lines) for place in places]
