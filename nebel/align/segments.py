"""Cues, verses and paragraphs become segments: the sentences, or pieces of long ones, to be aligned."""

from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import numpy as np

from nebel.arrays import Floats
from nebel.formats.subtitles import Cue
from nebel.text.cleaning import NOTE, clean_cues, clean_line
from nebel.text.sentences import closes_sentence, opens_sentence, split_sentences

_LONG_SENTENCE = 220  # characters, above which a sentence may be cut where its cues end
_LONG_PAUSE = 4.0  # seconds, which no sentence spans unless its next cue shows that it goes on
_ELLIPSES = ("...", "…", "--")


class Boundary(IntEnum):
    """What follows a segment, from the worst place to end a sentence pair to the best."""

    WORD = 0
    CLAUSE = 1
    DOUBTFUL = 2
    SENTENCE = 3
    PASSAGE = 4  # a new paragraph or speaker, or a long pause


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
    cleaned = (line.replace(NOTE, "") for line in clean_cues(lines)) if verse else lines
    texts = list(filter(None, map(clean_line, cleaned)))
    return Segments(texts, [Boundary.SENTENCE] * len(texts))


def segment_cues(cues: list[Cue], language: str, verse: bool) -> Segments:
    """Split cues by speaker and sentence, and rejoin the sentences that run across cues."""
    cues = _collapse_repeats(cues)
    texts: list[str] = []
    times: list[tuple[float, float]] = []
    boundaries: list[Boundary] = []
    was_sung = False
    for (start, end, _), speech in zip(cues, clean_cues([cue.text for cue in cues]), strict=True):
        if not speech:
            continue
        # A cue may linger on the screen long after its words are said.
        pace = min(end - start, 3 + len(speech) / 5) / (len(speech) + 1)
        for turn_number, turn in enumerate(speech.split("\n")):
            sung = turn.startswith(NOTE)
            if texts:
                if turn_number or sung != was_sung:
                    boundaries[-1] = Boundary.PASSAGE
                elif not (verse or sung):
                    boundaries[-1] = _between_cues(texts[-1], turn, start - times[-1][1], language)
            was_sung = sung
            for sentence in [turn.removeprefix(NOTE)] if verse or sung else split_sentences(turn, language):
                texts.append(sentence)
                boundaries.append(Boundary.SENTENCE)
                times.append((start, start := start + pace * (len(sentence) + 1)))
    return _rejoin(texts, boundaries, times)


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
    opens = opens_sentence(after)
    if opens and pause > _LONG_PAUSE:
        return Boundary.PASSAGE
    if before.endswith(_ELLIPSES):
        return Boundary.DOUBTFUL if opens or pause > _LONG_PAUSE else Boundary.CLAUSE
    if closes_sentence(before, language):
        return Boundary.SENTENCE if opens else Boundary.DOUBTFUL
    if before.endswith((",", ";", ":", "，", "、", "،")):
        return Boundary.DOUBTFUL if opens else Boundary.CLAUSE
    return Boundary.DOUBTFUL if opens or pause > _LONG_PAUSE else Boundary.WORD


def _rejoin(texts: list[str], boundaries: list[Boundary], times: list[tuple[float, float]]) -> Segments:
    """Make sentences whole. A long one stays in pieces, for the aligner to cut where both sides agree."""
    ends = [0]
    for end, boundary in enumerate(boundaries, 1):
        if boundary >= Boundary.DOUBTFUL:
            if end - ends[-1] > 1 and sum(map(len, texts[ends[-1] : end])) > _LONG_SENTENCE:
                ends += range(ends[-1] + 1, end)
            ends.append(end)
    spans = list(pairwise(ends))
    return Segments(
        [join_texts(texts[first:end]) for first, end in spans],
        [boundaries[end - 1] for _, end in spans],
        np.array([(times[first][0], times[end - 1][1]) for first, end in spans]),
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
