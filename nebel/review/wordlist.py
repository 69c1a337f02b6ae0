"""Pairs that are known without any text, such as the seed's, by spelling."""

import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from nebel.documents import LanguagePair
from nebel.seed import BUILTIN, load_seed
from nebel.text.folding import fold

Pair = tuple[str, str]


class WordList:
    def __init__(self, pairs: Iterable[Pair]) -> None:
        self.spellings: dict[str, list[tuple[int, Pair]]] = {}
        for pair in pairs:
            for side in (0, 1):
                self.spellings.setdefault(fold(pair[side]), []).append((side, pair))

    def terms_spelt(self, spelling: str) -> list[tuple[int, str]]:
        """The side and text of the terms that are written so, accents aside."""
        return list(dict.fromkeys((side, pair[side]) for side, pair in self.spellings.get(spelling, ())))

    def pairs_of(self, side: int, term: str) -> list[Pair]:
        listed = self.spellings.get(fold(term), ())
        return [pair for where, pair in listed if where == side and pair[side].lower() == term.lower()]


def seed_list(folder: Path, languages: LanguagePair) -> WordList:
    return WordList((source, target) for source, target, _ in load_seed(_seed_names(folder), languages))


def _seed_names(folder: Path) -> Sequence[str]:
    """Checking all the settings takes longer than a look-up may, and the two usual values need no check."""
    with suppress(OSError, ValueError):
        names = tomllib.loads((folder / "nebel.toml").read_text(encoding="utf-8")).get("seed", [BUILTIN])
        if names in ([], [BUILTIN]):
            return names
    from nebel.settings import load_settings

    return load_settings(folder).seed
