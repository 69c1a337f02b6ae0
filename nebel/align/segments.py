"""Cues, verses and paragraphs become segments: the sentences, or pieces of long ones, to be aligned."""

import re
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import numpy as np

from nebel.arrays import Floats
from nebel.formats.subtitles import Cue
from nebel.text.cleaning import NOTE, clean_cues, clean_line
from nebel.text.sentences import CLOSERS, FULL_STOPS, closes_sentence, opens_sentence, split_sentences

_LONG_SENTENCE = 320  # characters, above which a sentence may be cut where its cues end
_LONG_RUN = 100  # the same, for words that end in no full stop
_LONG_PAUSE = 5.0  # seconds, which no sentence spans unless its next cue shows that it goes on
_ELLIPSES = ("...", "…", "--")
_HEADING = re.compile(r"[\w-]+(?: \w+)?:")
_CLAUSE_ENDS = (*_ELLIPSES, ",", ";", ":", "，", "、", "،")


class Boundary(IntEnum):
    """What follows a segment, from the worst place to end a sentence pair to the best."""

    WORD = 0
    CLAUSE = 1
    DOUBTFUL = 2
    SENTENCE = 3
    PASSAGE = 4  # a new paragraph or speaker, or a long pause
    SONG = 5  # the segment is sung


# Looking a member up in its class is slow enough to show.
_DOUBTFUL, _SENTENCE, _PASSAGE, _SONG = list(Boundary)[Boundary.DOUBTFUL :]


@dataclass(frozen=True)
class Segments:
    texts: list[str]
    boundaries: list[Boundary]
    times: Floats | None = None  # a row of start and end, in seconds, for each segment


def segment_paragraphs(paragraphs: list[str], language: str) -> Segments:
    texts: list[str] = []
    boundaries: list[Boundary] = []
    for paragraph in paragraphs:
        if sentences := split_sentences(clean_line(paragraph), language):
            texts += sentences
            boundaries += [Boundary.SENTENCE] * (len(sentences) - 1) + [Boundary.PASSAGE]
    return Segments(texts, boundaries)


def segment_lines(lines: list[str], verse: bool) -> Segments:
    """A segment for each line. Verses lose their labels, such as `[Chorus]`."""
    cleaned = (" ".join(turns).replace(NOTE, "") for turns in clean_cues(lines)) if verse else lines
    # A verse that is a word or two and a colon names a singer or a part of the song.
    texts = [text for text in map(clean_line, cleaned) if text and not (verse and _HEADING.fullmatch(text))]
    return Segments(texts, [Boundary.SENTENCE] * len(texts))


def segment_cues(cues: list[Cue], language: str, verse: bool) -> Segments:
    """Split cues by speaker and sentence, and rejoin the sentences that run across cues."""
    cues = _collapse_repeats(cues)
    texts: list[str] = []
    times: list[float] = []  # start and end by turns
    boundaries: list[Boundary] = []
    for (start, end, _), turns in zip(cues, clean_cues([cue.text for cue in cues], language), strict=True):
        size = sum(map(len, turns)) + len(turns)
        # A cue may linger on the screen long after its words are said.
        pace = min(end - start, 3 + size / 5) / (size or 1)
        for turn in turns:
            sung = turn[0] == NOTE
            if texts and boundaries[-1] is not _SONG and not verse:
                same_speaker = turn is turns[0] and not sung
                pause = start - times[-1]
                boundaries[-1] = _between_cues(texts[-1], turn, pause, language) if same_speaker else _PASSAGE
            for sentence in (turn.removeprefix(NOTE),) if verse or sung else split_sentences(turn, language):
                texts.append(sentence)
                boundaries.append(_SONG if sung else _DOUBTFUL if sentence.endswith(_ELLIPSES) else _SENTENCE)
                times += start, (start := start + pace * (len(sentence) + 1))
    return _rejoin(texts, boundaries, np.array(times).reshape(-1, 2))


def join_texts(texts: list[str]) -> str:
    """Join segments, without the dots that only carry a sentence from one cue to the next."""
    if len(texts) == 1:
        return texts[0]
    parts = [texts[0]]
    for text in texts[1:]:
        words = text.lstrip(".… ") or text
        if words != text or not opens_sentence(text):
            parts[-1] = parts[-1].removesuffix("...").removesuffix("…").rstrip() or parts[-1]
        parts.append(words)
    return " ".join(parts)


def _between_cues(before: str, after: str, pause: float, language: str) -> Boundary:
    if after[0].isupper() or opens_sentence(after):
        if pause > _LONG_PAUSE:
            return _PASSAGE
        return (
            _SENTENCE if closes_sentence(before, language) and not before.endswith(_ELLIPSES) else _DOUBTFUL
        )
    if pause > _LONG_PAUSE:
        return _DOUBTFUL
    if before.endswith(_CLAUSE_ENDS):
        return Boundary.CLAUSE
    return _DOUBTFUL if closes_sentence(before, language) else Boundary.WORD


def _rejoin(texts: list[str], boundaries: list[Boundary], times: Floats) -> Segments:
    """Make sentences whole. A long or unpunctuated one stays in pieces, to be cut where both sides agree."""
    ends = [0]
    for end, boundary in enumerate(boundaries, 1):
        if boundary >= _DOUBTFUL:
            if end - ends[-1] > 1:
                longest = _LONG_SENTENCE if texts[end - 1].rstrip(CLOSERS)[-1:] in FULL_STOPS else _LONG_RUN
                if sum(map(len, texts[ends[-1] : end])) > longest:
                    ends += range(ends[-1] + 1, end)
            ends.append(end)
    edges = np.array(ends)
    return Segments(
        [join_texts(texts[first:end]) for first, end in pairwise(ends)],
        [boundaries[end - 1] for end in ends[1:]],
        np.column_stack((times[edges[:-1], 0], times[edges[1:] - 1, 1])),
    )


def _collapse_repeats(cues: list[Cue]) -> list[Cue]:
    """Drop a cue's copies in other layers, and the text that rolling captions carry over."""
    cues = cues[:1] + [
        cue
        for last, cue in pairwise(cues)
        if cue.text != last.text or cue.start >= (last.start + last.end) / 2
    ]
    rolled = sum(_rolls_on(last, cue) for last, cue in pairwise(cues[:60]))
    if rolled < max(2, len(cues[:60]) / 4):
        return cues
    return cues[:1] + [cue._replace(text=_new_text(last, cue)) for last, cue in pairwise(cues)]


def _rolls_on(last: Cue, cue: Cue) -> bool:
    first_word = cue.text[:20].partition(" ")[0].partition("\n")[0].partition("<")[0]
    return first_word in last.text and _new_text(last, cue) != cue.text


def _new_text(last: Cue, cue: Cue) -> str:
    if cue.start - last.end > 1:
        return cue.text
    shown, lines = (list(filter(None, map(clean_line, text.split("\n")))) for text in (last.text, cue.text))
    # A cue that adds nothing is said again, unless it is the flash between two rolls.
    most = len(lines) if cue.end - cue.start < 0.1 else len(lines) - 1
    for carried in range(min(most, len(shown), 4), 0, -1):
        if shown[-carried:] == lines[:carried]:
            return "\n".join(lines[carried:])
    old, new = " ".join(shown) + " ", " ".join(lines)
    return new.removeprefix(old) if new.startswith(old) else cue.text
