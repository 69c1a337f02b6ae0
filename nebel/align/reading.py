"""A document becomes sentence pairs, or is set aside with the reason."""

from dataclasses import replace
from itertools import compress

import numpy as np

from nebel.align.agreement import judge_alignment, judge_bitext
from nebel.align.glossary import Glossary
from nebel.align.segments import Segments, join_texts, segment_lines, segment_paragraphs
from nebel.align.sentences import align_segments
from nebel.align.sides import MAX_SENTENCES, TOO_MANY_SENTENCES, segment_files
from nebel.documents import (
    Bitext,
    Content,
    Edition,
    FilePair,
    LanguagePair,
    Passages,
    Reading,
    SentencePair,
    Unreadable,
)
from nebel.errors import UnusableDocumentError
from nebel.text.cleaning import clean_line, is_garbled, is_untranslated
from nebel.text.identification import guess_language, is_language
from nebel.text.sentences import FULL_STOPS

MAX_CHARACTERS = 1000
MAX_WORDS = 150

_LEAST_IN_STEP = 0.25
_LEAST_LEGIBLE = 0.75
_LANGUAGE_SAMPLE = 200  # lines


def read_document(content: Content, languages: LanguagePair, glossary: Glossary) -> Reading:
    """The pairs worth learning from. Raises `UnusableDocumentError` for a document to set aside."""
    reading = _read(content, languages, glossary)
    legible = _legible(reading.pairs)
    pairs = [pair for pair in legible if not is_untranslated(pair.source, pair.target)]
    if not pairs:
        raise UnusableDocumentError("both sides hold the same text; supply a translation")
    notes = [
        *reading.notes,
        *_counted(
            "pairs left out for letters garbled by a wrong encoding", len(reading.pairs) - len(legible)
        ),
        *_counted("untranslated pairs left out", len(legible) - len(pairs)),
    ]
    return replace(reading, pairs=pairs, notes=notes)


def align_sentences(content: Content, languages: LanguagePair, glossary: Glossary) -> list[SentencePair]:
    """As `read_document`, but keeps the pairs that read the same in both languages."""
    return _read(content, languages, glossary).pairs


def _legible(pairs: list[SentencePair]) -> list[SentencePair]:
    if not is_garbled(" ".join([text for pair in pairs for text in pair[:2]])):
        return pairs
    legible = [pair for pair in pairs if not is_garbled(f"{pair.source} {pair.target}")]
    if len(legible) < _LEAST_LEGIBLE * len(pairs):
        raise UnusableDocumentError(
            "its accented letters are garbled, as when a file mixes two encodings or was converted twice; "
            "save it again as UTF-8, or get another copy"
        )
    return legible


def _read(content: Content, languages: LanguagePair, glossary: Glossary) -> Reading:
    match content:
        case Unreadable(reason):
            raise UnusableDocumentError(reason)
        case Edition():
            raise UnusableDocumentError("it only lists a file's parts")
        case Bitext():
            return _read_bitext(content, languages, glossary)
        case Passages(source_lines, target_lines, verse):
            source, target = (
                segment_lines(lines, verse) if verse else segment_paragraphs(lines, language)
                for lines, language in zip((source_lines, target_lines), languages, strict=True)
            )
            names, notes = ["the source", "the translation"], []
        case FilePair(source_files, target_files):
            source, source_notes = segment_files(source_files, languages.source, languages)
            target, target_notes = segment_files(target_files, languages.target, languages)
            names = [" + ".join(file.name for file in files) for files in (source_files, target_files)]
            notes = source_notes + target_notes
    _check_substance(source.texts, target.texts, names[0])
    _check_substance(target.texts, source.texts, names[1])
    _check_languages(source.texts, target.texts, languages, names)
    pairs = _pair_segments(source, target, glossary, notes)
    return Reading(pairs, source.texts, target.texts, notes)


def _pair_segments(
    source: Segments, target: Segments, glossary: Glossary, notes: list[str]
) -> list[SentencePair]:
    spans, probabilities, evidence = align_segments(source, target, glossary)
    kept, confidences = judge_alignment(evidence, probabilities)
    paired = np.diff(spans[kept])[:, ::2].sum(axis=0)
    if max(paired[0] / len(source.texts), paired[1] / len(target.texts)) < _LEAST_IN_STEP:
        raise UnusableDocumentError(
            "the two sides do not say the same things; check that they are the same episode or text"
        )
    notes += _counted("pairs left out in stretches that do not match", int((~kept).sum()))
    pairs = [
        SentencePair(join_texts(source.texts[top:bottom]), join_texts(target.texts[left:right]), confidence)
        for (top, bottom, left, right), confidence in zip(
            spans[kept].tolist(), confidences[kept].clip(0, 1).round(4).tolist(), strict=True
        )
    ]
    short = [pair for pair in pairs if _fits(pair.source) and _fits(pair.target)]
    notes += _too_long(len(pairs) - len(short), len(short))
    return short


def _read_bitext(bitext: Bitext, languages: LanguagePair, glossary: Glossary) -> Reading:
    if len(bitext.source) != len(bitext.target):
        raise UnusableDocumentError(
            f"the sides have {len(bitext.source)} and {len(bitext.target)} lines; make them line up"
        )
    source, target = list(map(clean_line, bitext.source)), list(map(clean_line, bitext.target))
    full = [line for line, (one, other) in enumerate(zip(source, target, strict=True)) if one and other]
    if not full:
        raise UnusableDocumentError("no pair has text on both sides")
    lines = [line for line in full if _fits(source[line]) and _fits(target[line])]
    notes = _counted("pairs left out for an empty side", len(source) - len(full))
    notes += _too_long(len(full) - len(lines), len(lines))
    source, target = [source[line] for line in lines], [target[line] for line in lines]
    _check_languages(source, target, languages, ["the source side", "the target side"])
    kept, confidences = judge_bitext(source, target, glossary)
    strays = np.flatnonzero(~kept)
    pairs = list(map(SentencePair, source, target, confidences.round(4).tolist()))
    if len(strays):
        place = f"from pair {lines[strays[0]] + 1} to {lines[strays[-1]] + 1}"
        if len(strays) > (1 - _LEAST_IN_STEP) * len(pairs):
            raise UnusableDocumentError(
                f"the sides do not translate each other {place}; look for a missing or extra line"
            )
        notes.append(f"pairs left out as out of step: {len(strays)} ({place})")
        pairs = list(compress(pairs, kept))
    return Reading(pairs, source, target, notes)


def _check_substance(texts: list[str], others: list[str], name: str) -> None:
    """Refuse too much text, and too little: sites answer a refused download with a notice."""
    if not texts:
        raise UnusableDocumentError(
            f"{name} holds no text besides markup, labels and adverts; get another copy"
        )
    if len(texts) > MAX_SENTENCES:
        raise UnusableDocumentError(f"{name} has {TOO_MANY_SENTENCES}")
    distinct = len(set(texts))
    if distinct < 10 and len(set(others)) > 10 * distinct + 10:
        raise UnusableDocumentError(f"{name} holds only a notice ({texts[0][:60]!r}); get another copy")


def _check_languages(source: list[str], target: list[str], languages: LanguagePair, names: list[str]) -> None:
    untranslated = set(source).intersection(target)
    for texts, language, name in zip((source, target), languages, names, strict=True):
        lines = [line for line in texts[:: len(texts) // _LANGUAGE_SAMPLE + 1] if line not in untranslated]
        sample = " ".join(filter(_is_running_text, lines))
        if not is_language(sample, language):
            found = guess_language(sample)
            remedy = "if the sides are swapped, name or head each by its language"
            raise UnusableDocumentError(
                f"{name} is not in the language {language!r}"
                + (f" but seems to be in {found!r}" if found else "")
                + f"; {remedy if found in languages else 'check its language code'}"
            )


def _is_running_text(line: str) -> bool:
    """Headwords, names and labels have no frequent words to judge a language by."""
    spaces = line.count(" ")
    return spaces > 3 or (spaces > 1 and line[-1] in FULL_STOPS) or (len(line) > 20 and line[-1] >= "\u3000")


def _fits(text: str) -> bool:
    return len(text) <= 2 * MAX_WORDS or (len(text) <= MAX_CHARACTERS and text.count(" ") < MAX_WORDS)


def _too_long(count: int, rest: int) -> list[str]:
    limit = f"the limit of {MAX_CHARACTERS:,} characters or {MAX_WORDS} words a side"
    if not rest:
        raise UnusableDocumentError(f"every pair is over {limit}; split the text into sentences")
    return _counted(f"pairs left out for being over {limit}", count)


def _counted(what: str, count: int) -> list[str]:
    return [f"{what}: {count}"] if count else []
