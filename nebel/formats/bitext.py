"""Text that is already aligned: line-parallel (Moses) files, and the portions that all bitext is cut into."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from nebel.documents import Bitext, LanguagePair
from nebel.errors import UnusableDocumentError
from nebel.formats.archives import StoredFile
from nebel.formats.streams import text_lines

PORTION_PAIRS = 2000
_PORTION_CHARACTERS = 8_000_000
_LONGER_THAN_A_SONG = 200  # lines
_LONGER_THAN_A_SENTENCE = 300  # characters, on average
_TIMED = re.compile(r"-->|^[\[{]\d")
_SENTENCE_END = re.compile(r"[.!?…。][\"'”’») ]*$")


class Segment(NamedTuple):
    """One record of bitext. An empty side is kept, for the learner to drop and count."""

    source: str
    target: str
    variety: str | None = None


class Portion(NamedTuple):
    label: str  # such as `2001-4000`
    bitext: Bitext
    variety: str | None


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def other_languages(found: Sequence[str], languages: LanguagePair) -> UnusableDocumentError:
    return UnusableDocumentError(
        f"its languages are {', '.join(found)}, but this workspace learns {languages}; "
        "use another workspace, with --languages"
    )


def portions(segments: Iterable[Segment]) -> Iterator[Portion]:
    """Cut into bounded portions, each of one variety."""
    held: defaultdict[str | None, Bitext] = defaultdict(lambda: Bitext([], []))
    characters: Counter[str | None] = Counter()
    seen: Counter[str | None] = Counter()

    def release(variety: str | None) -> Portion:
        bitext = held.pop(variety)
        del characters[variety]
        span = f"{seen[variety] - len(bitext.source) + 1}-{seen[variety]}"
        return Portion(
            span if variety == next(iter(seen)) else f"{variety or 'plain'}:{span}", bitext, variety
        )

    for source, target, variety in segments:
        bitext = held[variety]
        bitext.source.append(single_spaced(source))
        bitext.target.append(single_spaced(target))
        seen[variety] += 1
        characters[variety] += len(source) + len(target)
        if len(bitext.source) == PORTION_PAIRS or characters[variety] > _PORTION_CHARACTERS:
            yield release(variety)
    yield from map(release, list(held))


def _lines(file: StoredFile, languages: LanguagePair) -> Iterator[str]:
    with file.open() as stream:
        yield from text_lines(stream, languages)


def _count(lines: Iterable[str]) -> tuple[int, int]:
    """How many lines there are, and how many up to the last that has text."""
    total = filled = 0
    for total, line in enumerate(lines, 1):
        if line and not line.isspace():
            filled = total
    return total, filled


def _shared_length(source: Iterable[str], target: Iterable[str]) -> int | None:
    """The number of pairs, or None if the sides differ by more than blank lines at the end."""
    (source_total, source_filled), (target_total, target_filled) = _count(source), _count(target)
    if source_total == target_total:
        return source_total
    return source_filled if source_filled == target_filled else None


def parallel_segments(
    source: StoredFile, target: StoredFile, languages: LanguagePair, variety: str | None = None
) -> Iterator[Segment]:
    """Line by line. Both files are counted first: one lost line would spoil every pair after it."""
    length = _shared_length(_lines(source, languages), _lines(target, languages))
    if length is None:
        counts = [_count(_lines(file, languages))[0] for file in (source, target)]
        raise UnusableDocumentError(
            f"{source.path.name} has {counts[0]:,} lines and {target.path.name} has {counts[1]:,}; "
            "line-parallel files need the same number of lines"
        )
    for left, right in islice(
        zip(_lines(source, languages), _lines(target, languages), strict=False), length
    ):
        yield Segment(left, right, variety)


def looks_line_parallel(source: StoredFile, target: StoredFile, languages: LanguagePair) -> bool:
    """Whether two `.txt` files are a corpus of sentences, rather than a song, prose or subtitles."""
    rows = islice(
        zip_longest(_lines(source, languages), _lines(target, languages), fillvalue=""), PORTION_PAIRS
    )
    try:
        sample = [(left.strip(), right.strip()) for left, right in rows]
    except UnusableDocumentError:  # a whole book on one line; any other fault shows again when it is read
        return False
    filled = [(left, right) for left, right in sample if left or right]
    if not filled:
        return False

    def share(hits: Iterable[object]) -> float:
        return sum(map(bool, hits)) / len(filled)

    return (
        share(_TIMED.search(left) for left, _ in filled) < 0.1
        and sum(len(left) for left, _ in filled) / len(filled) < _LONGER_THAN_A_SENTENCE
        and (
            len(filled) > _LONGER_THAN_A_SONG or share(_SENTENCE_END.search(s[-5:]) for s, _ in filled) > 0.7
        )
        and share(abs(len(left) - len(right)) < 10 + 0.2 * len(left + right) for left, right in filled) > 0.9
        and _shared_length(_lines(source, languages), _lines(target, languages)) is not None
    )
