"""Languages as people write them: `en`, `eng`, `English`, `pt_br`, `pob`, `Português (Brasil)`."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path, PurePath
from typing import NamedTuple

from nebel.documents import LanguagePair
from nebel.errors import UsageError
from nebel.text.folding import fold

UNKNOWN = "und"

_WORD = re.compile(r"[^\W_]+")
_LOCALE = re.compile(r"([a-z]{2,3})((?:[-_][a-z0-9]{2,8})*)(?:[.@][\w-]+)?", re.IGNORECASE)
_LONGEST_SPELLING = 3  # words
_FOLDERS_ABOVE = 3  # as far as `pt/Show/Season 1/x.srt`

# What players and release groups put after a subtitle's language.
_FLAGS = frozenset({"sdh", "hi", "cc", "forced", "default", "full", "utf8", "auto", "orig"})


class Language(NamedTuple):
    code: str
    variety: str | None = None  # such as `pt-BR`


class Label(NamedTuple):
    """What a name says: its language, if any, and its other words."""

    language: Language | None
    words: tuple[str, ...]


def words_of(name: str) -> tuple[str, ...]:
    """The words of a name or heading, without case, accents or punctuation."""
    return tuple(_WORD.findall(fold(name)))


@cache
def _table() -> list[list[str]]:
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines[1:]]


@cache
def _spellings() -> dict[tuple[str, ...], Language]:
    known = {}
    for tag, name, others, regions in _table():
        code, _, region = tag.partition("-")
        for spelling in [tag, name, *others.split(",")]:
            words = words_of(spelling)
            known[words] = Language(code, tag if region else None)
            for usual in regions.split():
                known[*words, usual.lower()] = Language(code, f"{code}-{usual}")
    return known


def language_name(code: str) -> str:
    """The English name, for messages."""
    return next((name for tag, name, *_ in _table() if tag == code), code)


def three_letters(code: str) -> str:
    """The ISO 639-3 code, which the table lists first among a language's other spellings."""
    return next((others[:3] for tag, _, others, _ in _table() if tag == code), code)


def identify(tag: str) -> Language | None:
    """Read a whole language code, locale or name. Any three letters pass as an ISO 639-3 code."""
    if known := _spellings().get(words_of(tag)):
        return known
    if not (locale := _LOCALE.fullmatch(tag.strip())):
        return None
    code, subtags = locale[1].lower(), words_of(locale[2])
    if known := _spellings().get((code,)):
        code = known.code
    elif len(code) == 2:
        return None
    regions = [subtag.upper() for subtag in subtags if len(subtag) == 2 or subtag.isdigit()]
    return Language(code, f"{code}-{regions[0]}" if regions else None)


def parse_pair(text: str) -> LanguagePair:
    """Read `en-es`, `eng,por`, `en-pt-BR` or `English-Portuguese`. Regions are dropped."""
    words = words_of(text)
    if words not in _spellings():  # `pt-BR` is one language, although `br` is Breton
        for cut in reversed(range(1, len(words))):
            source, target = _whole(words[:cut]), _whole(words[cut:])
            if source and target and source.code != target.code:
                return LanguagePair(source.code, target.code)
    raise UsageError(f"{text!r} is not two different languages. Give two ISO 639 codes, such as en-pt.")


def _whole(words: tuple[str, ...]) -> Language | None:
    return identify(words[0]) if len(words) == 1 else _spellings().get(words)


def _spelt(words: tuple[str, ...], expected: Collection[str]) -> Language | None:
    if len(words) == 1 and words[0] in expected:
        return Language(words[0])
    if words == ("br",):  # in a file's name this is Brazil far more often than Breton
        return Language("pt", "pt-BR")
    return _spellings().get(words)


def label_of(name: str, expected: Collection[str] = ()) -> Label:
    """Find the language at the end of `name`. Elsewhere titles hold too many look-alikes
    (`It`, `Dr. No`), so only the `expected` codes count there."""
    words = words_of(name)
    end = len(words)
    while end > 1 and words[end - 1] in _FLAGS:
        end -= 1
    if "hi" in words[end:] and not _spelt(words[end - 1 : end], expected):
        end = words.index("hi", end) + 1  # Hindi, not "hearing impaired"
    # The full stop in `news.en-pt.pt` keeps it from reading as pt-PT.
    doubled = end > 1 and f"{words[end - 1]}.{words[end - 1]}" in fold(name)
    for stop in range(end, 0, -1):
        for start in range(max(0, stop - (1 if doubled else _LONGEST_SPELLING)), stop):
            language = _spelt(words[start:stop], expected)
            if language and (stop == end or language.code in expected):
                return Label(language, words[:start] + words[stop:end])
    return Label(None, words)


def pair_in(name: str) -> LanguagePair | None:
    """The two languages in a name such as `memory.en-es` or `glossary_pt_en`."""
    last = label_of(name)
    first = label_of(" ".join(last.words))
    if first.language and last.language and first.language.code != last.language.code:
        return LanguagePair(first.language.code, last.language.code)
    return None


def folder_label(folders: Sequence[str], expected: Collection[str] = ()) -> Label:
    """The language of the nearest folder that names just one, and the path without that word."""
    for depth in reversed(range(len(folders))[-_FOLDERS_ABOVE:]):
        language, words = label_of(folders[depth], expected)
        if language and not pair_in(folders[depth]):
            rest = [" ".join(words)] if words else []
            return Label(language, (*folders[:depth], *rest, *folders[depth + 1 :]))
    return Label(None, tuple(folders))


def suffix_language(path: PurePath, expected: Collection[str] = ()) -> Language | None:
    """The language of `corpus.en` or `corpus.pt_BR`."""
    return _spelt(words_of(path.suffix), expected)


def language_of(path: PurePath, expected: Collection[str] = ()) -> Language | None:
    """The language that a file's name, or else its folder, gives."""
    return (
        suffix_language(path, expected)
        or label_of(path.stem, expected).language
        or folder_label(path.parent.parts, expected).language
    )
