"""How far the words of two stretches of text speak for their being translations of each other.

A word that has a link is either translated by a linked word, or finds one by chance. The evidence is
the log-odds of what it finds, so that a rare word weighs much and a common one little.
"""

from typing import NamedTuple

import numpy as np

from nebel.align.glossary import Glossary
from nebel.align.stems import LETTER_BITS, STEM_LETTERS, Stems, expand_ranges, find_all
from nebel.arrays import Floats, Ints, kernel

_USUAL_RATE = 0.5  # how often a word is translated by a word that it is linked to
_LEAST_ASSOCIATION = 16.0  # G², which chance reaches about once in 15,000 pairs of words
_ANCHOR_OCCURRENCES = 4
_LONGEST_LESSON = 60  # words; a longer pair says little about which word goes with which


class Links(NamedTuple):
    """Words that may translate each other, as places in the two vocabularies."""

    source: Ints
    target: Ints

    def swapped(self) -> "Links":
        return Links(self.target, self.source)


def known_links(source: Stems, target: Stems, glossary: Glossary) -> Links:
    """The glossary's pairs, and names, numbers, marks and cognates: words that begin alike."""
    beginnings = source.vocabulary >> LETTER_BITS
    left, right = find_all(beginnings, target.vocabulary >> LETTER_BITS)
    stems = source.vocabulary[left]
    first_letters = stems >> LETTER_BITS * (STEM_LETTERS - 1)
    # Words of one or two letters are alike by accident.
    telling = (stems % (1 << LETTER_BITS * (STEM_LETTERS - 2)) > 0) | (first_letters < ord("a"))
    return merge_links(Links(left[telling], right[telling]), Links(*glossary.links(source, target)))


def merge_links(first: Links, second: Links) -> Links:
    keys = _distinct(np.concatenate([(links.source << 32) + links.target for links in (first, second)]))
    return Links(keys >> 32, keys & 0xFFFFFFFF)


def learn_links(source: Stems, target: Stems, spans: Ints) -> Links:
    """Words that keep meeting in the sentence pairs `spans` (Dunning's log-likelihood ratio)."""
    sizes = np.maximum(np.diff(source.starts[spans[:, :2]]), np.diff(target.starts[spans[:, 2:]]))
    spans = spans[sizes[:, 0] <= _LONGEST_LESSON]
    source_pairs, source_words, source_counts = _repeated_words(source, spans[:, 0], spans[:, 1])
    target_pairs, target_words, target_counts = _repeated_words(target, spans[:, 2], spans[:, 3])
    left, right = find_all(source_pairs, target_pairs)
    keys, both = np.unique((source_words[left] << 32) + target_words[right], return_counts=True)
    keys, both = keys[both > 1], both[both > 1]
    ones, others = source_counts[keys >> 32], target_counts[keys & 0xFFFFFFFF]
    total = len(spans)
    close = (2 * both >= 0.3 * (ones + others)) & (both * total > ones * others)
    keys, both, ones, others = keys[close], both[close], ones[close], others[close]
    cells = np.stack([both, ones - both, others - both, total - ones - others + both])
    margins = np.stack([ones, total - ones, others, total - others])
    association = 2 * (_x_log_x(cells).sum(0) - _x_log_x(margins).sum(0) + _x_log_x(np.array(total)))
    keys = keys[association >= _LEAST_ASSOCIATION]
    return Links(keys >> 32, keys & 0xFFFFFFFF)


def find_anchors(source: Stems, target: Stems, links: Links) -> tuple[Ints, Ints, Floats]:
    """The source and target lines that share a rare linked word, and a weight of up to 1 for each."""
    ones = np.bincount(links.source, np.bincount(target.words)[links.target])[links.source]
    others = np.bincount(links.target, np.bincount(source.words)[links.source])[links.target]
    rivals = np.maximum(ones, others)
    rare = np.flatnonzero(rivals <= _ANCHOR_OCCURRENCES)
    used, rows = _occurrences(source, links.source[rare])
    found, columns = _occurrences(target, links.target[rare[used]])
    return rows[found], columns, rivals[rare[used[found]]] ** -0.5


def weigh_absences(stems: Stems, known: Ints, linked: Ints) -> Floats:
    """Running sums, by line, of the evidence of `known` words whose translations are nowhere in the text."""
    absent = np.zeros(len(stems.vocabulary))
    absent[known] = np.log(1 - _USUAL_RATE)
    absent[linked] = 0
    return np.concatenate(([0.0], np.cumsum(absent[stems.words])))[stems.starts]


def weigh_words(
    side: Stems, other: Stems, links: Links, firsts: Ints, ends: Ints, longest: int
) -> tuple[Floats, Ints]:
    """The evidence of each line's words against the other side's lines from `firsts` to `ends`.

    Returns a table and each line's origin in it: row `origin + last`, column `size - 1` is for the `size`
    lines that end with line `last`.
    """
    order = np.argsort(links.source, kind="stable")
    link_starts = np.searchsorted(links.source[order], np.arange(len(side.vocabulary) + 1))
    counts = np.bincount(other.words)
    # In a short text, counts say little about how rare a word is.
    frequencies = np.bincount(links.source, counts[links.target], len(side.vocabulary)) / (
        len(other.words) + 50
    )
    origins = np.cumsum(ends - firsts) - ends
    table = np.zeros((int((ends - firsts).sum()), longest), np.float32)
    _weigh(
        side.words, side.starts, other.words, other.starts, link_starts, links.target[order],
        frequencies, firsts, ends, origins, np.zeros(len(other.vocabulary), np.int64), table,
    )  # fmt: skip
    return table, origins


@kernel
def _weigh(
    words: Ints,
    starts: Ints,
    other_words: Ints,
    other_starts: Ints,
    link_starts: Ints,
    linked: Ints,
    frequencies: Floats,
    firsts: Ints,
    ends: Ints,
    origins: Ints,
    wanted_by: Ints,
    table: Floats,
) -> None:
    """Each linked word of a line gets a bit; `wanted_by` holds the bits that each other word answers."""
    rarities = np.empty(62)
    answered = np.empty(len(other_starts), np.int64)
    for line in range(len(firsts)):
        count, end = 0, starts[line]
        while end < starts[line + 1] and count < len(rarities):
            word = words[end]
            end += 1
            if frequencies[word] > 0:
                for link in range(link_starts[word], link_starts[word + 1]):
                    wanted_by[linked[link]] |= 1 << count
                rarities[count] = 1 / frequencies[word]
                count += 1
        if count == 0:
            continue
        all_missed = count * np.log(1 - _USUAL_RATE)
        for last in range(firsts[line], ends[line]):
            bits = 0
            for place in range(other_starts[last], other_starts[last + 1]):
                bits |= wanted_by[other_words[place]]
            answered[last] = bits
            for size in range(min(table.shape[1], last - firsts[line] + 1)):
                bits |= answered[last - size]
                evidence = all_missed
                if bits:
                    share = 1 / (other_starts[last + 1] - other_starts[last - size])
                    odds = 1.0
                    for bit in range(count):
                        if bits >> bit & 1:
                            odds *= 1 + _USUAL_RATE / (1 - _USUAL_RATE) * min(1 + rarities[bit] * share, 1e3)
                    evidence += np.log(odds)
                table[origins[line] + last, size] = evidence
        for place in range(starts[line], end):
            for link in range(link_starts[words[place]], link_starts[words[place] + 1]):
                wanted_by[linked[link]] = 0


def _occurrences(stems: Stems, words: Ints) -> tuple[Ints, Ints]:
    """Every occurrence of each of `words`, as its place in `words` and its line."""
    keys = np.sort((stems.words << 32) + stems.lines)
    places, found = expand_ranges(np.searchsorted(keys, words << 32), np.searchsorted(keys, words + 1 << 32))
    return places, keys[found] & 0xFFFFFFFF


def _repeated_words(stems: Stems, firsts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
    """Each pair's distinct words that other pairs hold too, and the number of pairs that hold each word."""
    pairs, places = expand_ranges(stems.starts[firsts], stems.starts[ends])
    keys = _distinct((pairs << 32) + stems.words[places])
    pairs, words = keys >> 32, keys & 0xFFFFFFFF
    counts = np.bincount(words)
    repeated = counts[words] > 1
    return pairs[repeated], words[repeated], counts


def _distinct(keys: Ints) -> Ints:
    """Several times faster than `np.unique`, which hashes."""
    keys = np.sort(keys)
    return keys[np.diff(keys, prepend=-1) != 0]


def _x_log_x(counts: Ints) -> Floats:
    return np.log(np.maximum(counts, 1.0)) * counts.astype(float)
