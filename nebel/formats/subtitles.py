"""Timed text: SRT, WebVTT, SubViewer, ASS/SSA, MicroDVD and LRC, told apart by content."""

import re
import warnings
from collections.abc import Sequence
from itertools import compress, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from nebel.arrays import Floats
from nebel.errors import UnusableDocumentError


class Cue(NamedTuple):
    start: float  # seconds
    end: float
    text: str  # lines as shown, with their markup


class Subtitles(NamedTuple):
    cues: list[Cue]
    notes: list[str]
    verse: bool = False


def read_subtitles(text: str) -> Subtitles | None:
    """The non-empty cues of `text`, whose lines end in LF, in order of time. None if it is not timed."""
    text = "\n" + text
    if "\n\n\n" in text and not _ADJACENT_LINES.search(text):
        text = text.replace("\n\n", "\n")  # a blank line after every line
    for read in (_read_substation, _read_timing_lines, _read_microdvd, _read_lrc):
        if subtitles := read(text):
            cues = [cue for cue in subtitles.cues if cue.text]
            # ASS and LRC list their lines in any order.
            parts = _pasted_parts(cues) if read in (_read_timing_lines, _read_microdvd) else [cues]
            notes = [f"its times start again, so it is read as {len(parts)} parts"] if parts[1:] else []
            cues = join_parts([sorted(part, key=itemgetter(0)) for part in parts])
            return Subtitles(cues, subtitles.notes + notes, subtitles.verse)
    return None


def join_parts(parts: list[list[Cue]]) -> list[Cue]:
    """Put the parts of a film on one clock. A part whose times already run on is left where it is."""
    joined: list[Cue] = []
    for cues in filter(None, parts):
        shift = joined[-1].end if joined and cues[0].start < joined[-1].start else 0.0
        joined += [Cue(start + shift, end + shift, text) for start, end, text in cues] if shift else cues
    return joined


_LEAST_STEP_BACK = 30  # seconds
_SHORTEST_PART = 10  # cues
_LEAST_COLLISIONS = 0.2


def _pasted_parts(cues: list[Cue]) -> list[list[Cue]]:
    """Cut where the clock starts again. A stray cue, or a second speaker's track, fits between the others."""
    steps_back = np.flatnonzero(np.diff([cue.start for cue in cues]) < -_LEAST_STEP_BACK) + 1
    cuts: list[int] = []
    earlier: list[Cue] = []
    for first, end in pairwise([0, *steps_back.tolist(), len(cues)]):
        if len(run := cues[first:end]) >= _SHORTEST_PART:
            if earlier and _collisions(earlier, run) >= _LEAST_COLLISIONS:
                cuts.append(first)
            earlier = run
    return [cues[first:end] for first, end in pairwise([0, *cuts, len(cues)])]


def _collisions(earlier: list[Cue], later: list[Cue]) -> float:
    """How many later cues start while an earlier one is shown, as a share of the shorter run."""
    starts, ends = np.sort([cue[:2] for cue in earlier], axis=0).T
    moments = [cue.start for cue in later]
    shown = np.searchsorted(starts, moments, side="right") > np.searchsorted(ends, moments, side="right")
    return float(shown.sum() / min(len(earlier), len(later)))


def _skipped(line_numbers: list[int]) -> list[str]:
    if not line_numbers:
        return []
    places = ", ".join(map(str, line_numbers[:5])) + (" and more" if len(line_numbers) > 5 else "")
    return [f"cues skipped for a damaged time: {len(line_numbers)} (line {places})"]


_ADJACENT_LINES = re.compile(r"[^\n]\n[^\n]")

# SRT and WebVTT. pysubs2 drops times that lack a fraction and glues a damaged cue to the one before.
_TIME = r"(?:(\d{1,3}) ?: ?)?(\d\d?) ?: ?(\d\d?(?:[,.:] ?\d{1,9})?)"
_UNTIL = r"(?:[ \t]*+[-–—>][-–—> \t]*+|,(?=\d\d?:\d\d:\d\d\.))"  # SubViewer has a comma
_TIMING_LINE = re.compile(
    rf"\n[ \t]*+(?:(?:\d++[ \t]++)?{_TIME}{_UNTIL}{_TIME}(?!\S)(.*)"
    r"|(?=.*-->)(?=.*\d:\d).*)"
)
_DECIMAL_POINT = str.maketrans(",:", "..", " ")
_CUE_SETTINGS = re.compile(r"\s(?:align|line|position|region|size|vertical|[XY][12]):\S+")
_WEBVTT_EXTRAS = re.compile(r"\n\n(?:(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*+|.+\Z)")


def _read_timing_lines(text: str) -> Subtitles | None:
    fields = _TIMING_LINE.split(text)
    webvtt = fields[0].lstrip().startswith("WEBVTT")
    if len(fields) == 1:
        return Subtitles([], []) if webvtt else None
    bodies = fields[8::8]
    if webvtt:
        bodies = [_WEBVTT_EXTRAS.sub("", body) for body in [*bodies[:-1], bodies[-1] + "\n"]]
    endings = [body.rstrip().rpartition("\n") for body in bodies[:-1]]
    # Only in a file that numbers its cues is a number before a timing line not dialogue.
    numbered = [last.strip().isdigit() for _, _, last in endings]
    if 2 * sum(numbered) > len(numbered):
        bodies[:-1] = [
            ending[0] if number else body
            for body, ending, number in zip(bodies, endings, numbered, strict=False)
        ]
    starts, ends = (_seconds(*(fields[first + part :: 8] for part in range(3))) for first in (1, 4))
    texts = [
        (_CUE_SETTINGS.sub("", rest) + body if rest else body).strip()
        for rest, body in zip(fields[7::8], bodies, strict=True)
    ]
    sound = (starts >= 0) & (starts <= ends)
    cues = list(compress(map(Cue._make, zip(starts.tolist(), ends.tolist(), texts, strict=True)), sound))
    if sound.all():
        return Subtitles(cues, [])
    line_numbers = np.cumsum([between.count("\n") + 1 for between in fields[:-1:8]])
    return Subtitles(cues, _skipped(line_numbers[~sound].tolist())) if cues or webvtt else None


def _seconds(
    hours: Sequence[str | None], minutes: Sequence[str | None], seconds: Sequence[str | None]
) -> Floats:
    """Columns of a file's times to seconds, negative where a time could not be read."""
    decimals = ";".join([field or "-1" for field in seconds]).translate(_DECIMAL_POINT).split(";")
    wholes = np.array([[int(field or 0) for field in column] for column in (hours, minutes)])
    return 3600 * wholes[0] + 60 * wholes[1] + np.fromiter(map(float, decimals), float)


_EVENT = re.compile(
    r"\s*Dialogue:[^,]*(?:, ?\d\d?:\d\d?:\d\d?[.:]\d{1,3} ?){2}(?:,[^,]*){2}(?:,[-\d ]*){3},.*,"
)
_TYPESETTING = re.compile(r"\\(?:move|i?clip|org|p[1-9]|[kK][fo]?\d)")
_OVERRIDE = re.compile(r"\{[^}]*+\}|(\{.*)")  # after one brace that is never closed, none is
_SIGN_STYLE = re.compile(r"(?i)sign|credit|title(?<!subtitle)|kara|romaji|kanji|typeset|\b(?:op|ed)\d*\b")


def _read_substation(text: str) -> Subtitles | None:
    """Keep speech. Signs, karaoke and drawings show by their tags, their effect or their style's name."""
    if "Dialogue:" not in text or not re.search(r"(?i)\[(?:events|script info)\]", text):
        return None
    import pysubs2  # only this format pays for the import

    lines = [(number, line) for number, line in enumerate(text.split("\n")) if "Dialogue:" in line[:12]]
    damaged = [number for number, line in lines if not _EVENT.match(line)]
    sound = "\n".join(line for _, line in lines if _EVENT.match(line) and not _TYPESETTING.search(line))
    sound = sound.replace("Marked=", "")  # SSA's flag stands where ASS has a layer
    try:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of empty margins
            events = pysubs2.SSAFile.from_string(f"[Events]\n{sound}", format_="ass").events
    except ValueError as error:
        raise UnusableDocumentError(f"damaged ASS subtitles ({error}); save the file again") from error
    sign_styles = set(filter(_SIGN_STYLE.search, {event.style for event in events}))
    speech = [event for event in events if event.style not in sign_styles and event.effect != "fx"]
    flowing = [event for event in speech if r"\pos" not in event.text]
    if 10 * len(flowing) >= len(speech):  # otherwise the file positions its dialogue too
        speech = flowing
    cues = [
        Cue(event.start / 1000, event.end / 1000, _shown(event.text))
        for event in speech
        if event.end > event.start
    ]
    return Subtitles(cues, _skipped(damaged))


def _shown(text: str) -> str:
    """As pysubs2's `plaintext`, which takes quadratic time over open braces."""
    return _OVERRIDE.sub(r"\1", text).replace(r"\h", " ").replace(r"\n", "\n").replace(r"\N", "\n").strip()


_MICRODVD_LINE = re.compile(r"\n[ \t]*+\{(\d{1,7})\}\{(\d{0,7})\}(.*)")
_FRAME_RATE = re.compile(r"[1-9]\d\d?(?:[.,]\d+)?")
_USUAL_FRAME_RATE = 23.976


def _read_microdvd(text: str) -> Subtitles | None:
    lines = _MICRODVD_LINE.findall(text)
    if not _most_lines(len(lines), text):
        return None
    rate, notes = _USUAL_FRAME_RATE, [f"no frame rate declared; took {_USUAL_FRAME_RATE}"]
    if lines[0][:2] in (("0", "0"), ("1", "1")):
        declared = lines.pop(0)[2].strip()
        if not _FRAME_RATE.fullmatch(declared):
            raise UnusableDocumentError(
                f"{declared[:40]!r} stands where MicroDVD declares its frame rate; "
                "make the first line {1}{1}23.976, or the film's own rate"
            )
        rate, notes = float(declared.replace(",", ".")), []
    cues = [
        Cue(
            int(start) / rate,
            max(int(start), int(end or 0)) / rate,
            re.sub(r"(?:^|\|)/?", "\n", body).strip(),
        )
        for start, end, body in lines
    ]
    return Subtitles(cues, notes)


_LRC_TIME = r"\[(\d{1,3}):(\d\d?(?:[.:,]\d{1,3})?)\]"
_LRC_LINE = re.compile(rf"\n[ \t]*+(?P<times>(?:{_LRC_TIME} ?){{1,30}})(?P<words>.*)")
_LRC_HEADER = re.compile(r"\n\[[a-zA-Z#]+:.*")
_LAST_VERSE_SECONDS = 5.0


def _read_lrc(text: str) -> Subtitles | None:
    """A line lasts until the next begins, and a line with several times is sung at each."""
    lines = list(_LRC_LINE.finditer(text))
    if not lines or not _most_lines(len(lines), _LRC_HEADER.sub("", text)):
        return None
    minutes, seconds, words = zip(
        *(
            (*time, words)
            for line in lines
            for words in [line["words"].strip()]
            for time in re.findall(_LRC_TIME, line["times"])
        ),
        strict=True,
    )
    starts = _seconds([None] * len(words), minutes, seconds).tolist()
    verses = sorted(zip(starts, words, strict=True), key=itemgetter(0))
    verses.append((verses[-1][0] + _LAST_VERSE_SECONDS, ""))
    return Subtitles([Cue(start, end, words) for (start, words), (end, _) in pairwise(verses)], [], True)


def _most_lines(count: int, text: str) -> bool:
    return count > 0 and 2 * count >= sum(1 for line in text.split("\n") if line.strip())
