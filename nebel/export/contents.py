"""What a format is given to write, and the count of what it leaves out."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial

from nebel.documents import LanguagePair
from nebel.selection import Selection
from nebel.store.exports import Pair, Snapshot

# Why a format cannot hold a pair, or None if it can.
Objection = Callable[[Pair], str | None]

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


class Contents:
    def __init__(
        self, snapshot: Snapshot, selection: Selection, languages: LanguagePair, reverse: bool
    ) -> None:
        self.languages = languages
        self.written = 0
        self.left_out: Counter[str] = Counter()
        self._snapshot, self._selection, self._reverse = snapshot, selection, reverse
        self.varieties = cache(partial(_variety_names, snapshot.varieties))

    def pairs(self) -> Iterator[Pair]:
        for pair in self._snapshot.pairs(self._selection, reverse=self._reverse, by_headword=False):
            self.written += 1
            yield pair


def _variety_names(bits: dict[str, int], mask: int) -> list[str]:
    return [name for name, bit in bits.items() if mask >> bit & 1]
