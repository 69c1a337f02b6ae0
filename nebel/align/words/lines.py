"""Word links for line-parallel text of any length. Stems are the units, so no language model is loaded."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nebel.align.words.aligner import link_words
from nebel.align.words.corpus import MAX_TOKENS, Prior, Side
from nebel.arrays import Ints, run_of_each
from nebel.documents import LanguagePair
from nebel.text.folding import fold
from nebel.text.tokens import number, tokenize

_STEM_LETTERS = 5
_LIKELY = 0.48
_PORTION_AREA = 3_000_000_000  # products of line lengths: about 120 million cells, and 1 GB
_PORTION_LINES = 300_000
_CARRIED_PAIRS = 500_000


@dataclass(frozen=True)
class LineLinks:
    """The links of consecutive lines, in order. Iterate for each line's list of (i, j)."""

    offsets: Ints  # per line
    source: Ints  # the position of a space-separated word in its line
    target: Ints
    too_long: int  # lines without links for that reason

    def __iter__(self) -> Iterator[list[tuple[int, int]]]:
        links = list(zip(self.source.tolist(), self.target.tolist(), strict=True))
        return (links[start:end] for start, end in pairwise(self.offsets.tolist()))

    def pharaoh(self) -> bytes:
        """A line of `i-j` links for each line."""
        positions = range(max(self.source.max(initial=0), self.target.max(initial=0)) + 1)
        left, right = (np.array([form % n for n in positions]) for form in (b"%d-", b"%d "))
        cells = np.stack([left[self.source], right[self.target]], axis=1).ravel()
        return (
            np.insert(cells, 2 * self.offsets[1:], b"\n").tobytes().replace(b"\0", b"").replace(b" \n", b"\n")
        )


def link_lines(
    lines: Iterable[tuple[str, str]],
    languages: LanguagePair,
    seed: Iterable[tuple[str, str, float]] = (),
    *,
    tokenized: bool = False,
) -> Iterator[LineLinks]:
    """Lines have single spaces. Each portion's links are the next one's prior, which bounds the memory."""
    known: Counter[tuple[str, str]] = Counter()
    for source, target, count in seed:
        if " " not in source + target:
            known[_stem(source), _stem(target)] += round(count)
    portion: list[tuple[str, str]] = []
    area = 0
    for pair in lines:
        if area > _PORTION_AREA or len(portion) == _PORTION_LINES:
            yield _link_portion(portion, languages, tokenized, known, carry=True)
            known, portion, area = Counter(dict(known.most_common(_CARRIED_PAIRS))), [], 0
        portion.append(pair)
        area += len(pair[0]) * len(pair[1])
    if portion:
        yield _link_portion(portion, languages, tokenized, known, carry=False)


def _stem(word: str) -> str:
    return fold(word)[:_STEM_LETTERS]


def _link_portion(
    pairs: list[tuple[str, str]],
    languages: LanguagePair,
    tokenized: bool,
    known: Counter[tuple[str, str]],
    carry: bool,
) -> LineLinks:
    sides, words, units = [], [], []
    for side, language in enumerate(languages):
        tokens = tokenize([pair[side] for pair in pairs], language, pretokenized=tokenized)
        unit, stems = number(list(map(_stem, tokens.forms)))
        sides.append(Side(tokens.offsets.astype(np.int64), unit[tokens.form], stems))
        words.append(tokens.word)
        place = dict(zip(stems, range(len(stems)), strict=True))
        units.append(np.array([place.get(pair[side], -1) for pair in known], np.int64))
    source, target = sides
    sizes = len(source.spellings), len(target.spellings)
    links = link_words(
        source, target, Prior.of_pairs(units[0], units[1], np.fromiter(known.values(), float), sizes), _LIKELY
    )
    if carry:
        keys, counts = np.unique(
            source.unit[links.source].astype(np.int64) << 32 | target.unit[links.target], return_counts=True
        )
        for key, count in zip(keys.tolist(), counts.tolist(), strict=True):
            known[source.spellings[key >> 32], target.spellings[key & 0xFFFFFFFF]] += count

    # Several tokens can come from one word, so the same link between words can come up twice.
    line = run_of_each(source.offsets)[links.source].astype(np.int64)
    keys = np.sort(line << 40 | words[0][links.source].astype(np.int64) << 20 | words[1][links.target])
    keys = keys[np.diff(keys, prepend=-1) != 0]
    too_long = np.maximum(np.diff(source.offsets), np.diff(target.offsets)) > MAX_TOKENS
    offsets = np.searchsorted(keys, np.arange(len(pairs) + 1) << 40)
    return LineLinks(offsets, keys >> 20 & 0xFFFFF, keys & 0xFFFFF, int(too_long.sum()))
