"""What is already known to translate what, as hints for sentence alignment."""

from collections.abc import Iterable

import numpy as np

from nebel.align.stems import Stems, find_all, find_stems
from nebel.arrays import Ints


class Glossary:
    """Pairs of words, kept as stems so that most inflections match too. Phrases are ignored."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        words = [(source, target) for source, target in pairs if " " not in source and " " not in target]
        source, target = (find_stems([pair[side] for pair in words]) for side in (0, 1))
        left, right = find_all(source.lines, target.lines)
        width = len(target.vocabulary)
        links = np.unique(source.words[left] * width + target.words[right])
        self._sources = source.vocabulary[links // width]
        self._targets = target.vocabulary[links % width]
        self._known = source.vocabulary, target.vocabulary

    def links(self, source: Stems, target: Stems) -> tuple[Ints, Ints]:
        """The known pairs that two texts hold, as places in their vocabularies."""
        source_words, entries = find_all(source.vocabulary, self._sources)
        found, target_words = find_all(self._targets[entries], target.vocabulary)
        return source_words[found], target_words

    def known(self, stems: Stems, side: int) -> Ints:
        """The places in a vocabulary of the words that have a translation. Side 0 is the source."""
        return find_all(stems.vocabulary, self._known[side])[0]
