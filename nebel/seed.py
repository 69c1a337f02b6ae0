"""The seed lexicon: what is trusted before any text has been read."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from nebel.documents import LanguagePair
from nebel.errors import NebelError
from nebel.identity import tidy_term

BUILTIN = "builtin"

# The wheel holds the folder inside the package; a checkout has it alongside.
_PACKAGE = Path(__file__).parent
FOLDER = _PACKAGE / "seeds" if (_PACKAGE / "seeds").is_dir() else _PACKAGE.parent / "seeds"

MAX_COUNT = 5.0  # however often a seed's corpus showed a pair, a workspace's own text can outweigh it

_THOUSANDS = re.compile(r"(?<=[1-9])[\s.,'](?=\d{3}\b)|(?<=\d\d)[\s.,'](?=\d{3}\b)")

log = logging.getLogger(__name__)


class SeedEntry(NamedTuple):
    source: str
    target: str
    count: float  # type: ignore[assignment]


def load_seed(names: Sequence[str], languages: LanguagePair) -> list[SeedEntry]:
    """The entries of the named lists, each pair once, with counts capped."""
    entries: dict[tuple[str, str], SeedEntry] = {}
    for name in names:
        for source, target, count in (
            _builtin(languages) if name == BUILTIN else _users(Path(name), languages)
        ):
            entries[source.lower(), target.lower()] = SeedEntry(source, target, min(count, MAX_COUNT))
    return list(entries.values())


def _builtin(languages: LanguagePair) -> list[SeedEntry]:
    for source, target in ((0, 1), (1, 0)):
        path = FOLDER / f"{languages[source]}-{languages[target]}.tsv"
        if path.exists():
            rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:])
            return [SeedEntry(row[source], row[target], float(row[2])) for row in rows]
    return []


def _users(path: Path, languages: LanguagePair) -> list[SeedEntry]:
    from nebel.formats.tables import read_table  # most workspaces never need these imports
    from nebel.text.cleaning import clean_line

    entries = []
    for line, cells in read_table(path, ["source", "target"], ["count"], languages):
        try:
            count = float(_THOUSANDS.sub("", cells["count"]).replace(",", ".") or MAX_COUNT)
        except ValueError:
            count = -1
        if not count >= 0:
            raise NebelError(
                f"{path}, line {line}: the count {cells['count']!r} is not a number."
                " Fix or clear it; if that column holds no counts, name the columns in a header row."
            )
        source, target = (tidy_term(clean_line(cells[side])) for side in ("source", "target"))
        if count and source and target:
            entries.append(SeedEntry(source, target, count))
    if not entries:
        log.warning("The seed list %s has no row with both a source and a target.", path)
    if _is_turned(entries, languages):
        raise NebelError(
            f"{path}: its source column seems to hold {languages.target!r}."
            f" Head the two columns {languages.target} and {languages.source}, or swap them."
        )
    return entries


def _is_turned(entries: list[SeedEntry], languages: LanguagePair) -> bool:
    """Whether the shipped seed knows far more of the pairs when they are read backwards."""
    known = {entry[:2] for entry in _builtin(languages)}
    pairs = {(entry.source.lower(), entry.target.lower()) for entry in entries}
    return len(known & {pair[::-1] for pair in pairs}) > 2 * len(known & pairs) + 1
