"""Which file translates which, judged by names alone. Alignment later confirms it by content."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Literal, NamedTuple

from nebel.documents import LanguagePair
from nebel.formats.archives import StoredFile
from nebel.text.languages import Language, folder_label, label_of, suffix_language, words_of

Kind = Literal["timed", "text", "lines"]

_KINDS: dict[str, Kind] = {
    **dict.fromkeys([".srt", ".vtt", ".ass", ".ssa", ".sub", ".sbv", ".lrc"], "timed"),
    ".txt": "text",
}
_SIDE_SUFFIXES = {".src": 0, ".tgt": 1, ".trg": 1}
_MAX_RIVALS = 50  # a looser key that more files share than this says nothing
_PART = re.compile(r"(?<![^\W_])(?:cd|dis[ck])[ ._-]?(\d)(?:[ ._-]?of[ ._-]?\d)?(?![^\W_])", re.IGNORECASE)
_EPISODE = re.compile(
    r"(?:[st]|\bseason |\btemporada )(\d{1,2}) ?(?:e|ep|episode|episodio) ?(\d{1,3})(?!\d)"
    r"|\b(\d{1,2})x(\d{2,3})\b"
    r"|\b()(?:e|ep|episode|episodio) ?(\d{1,3})\b"
)
_TRACK = re.compile(r"\d{1,2}_[A-Z][a-z]{3,}")  # `2_English`, as tracks come out of a video
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_QUALITY = re.compile(r" (?:\d{3,4}p|web|webrip|webdl|bluray|b[dr]rip|dvdrip|dvd|hdtv|xvid|[xh]26[45])\b")


@dataclass(frozen=True)
class Version:
    """A text in one language: one file, or the parts of a film."""

    files: tuple[StoredFile, ...]
    kind: Kind
    language: Language | None
    folder: tuple[str, ...]  # without the language
    words: tuple[str, ...]  # of the name, without the language

    @property
    def path(self) -> PurePath:
        return self.files[0].path

    @property
    def code(self) -> str | None:
        return self.language.code if self.language else None


class Match(NamedTuple):
    source: Version
    target: Version


def kind_of(path: PurePath, expected: Sequence[str]) -> Kind | None:
    """None for a file that is not one side of a text."""
    language = _corpus_language(path, expected)
    return _KINDS.get(path.suffix.lower()) or ("lines" if language and language.code in expected else None)


def _corpus_language(path: PurePath, expected: Sequence[str]) -> Language | None:
    """Of `corpus.en`, or of `corpus.src`, which is in the first of the `expected` languages."""
    side = _SIDE_SUFFIXES.get(path.suffix.lower())
    return Language(expected[side]) if expected and side is not None else suffix_language(path, expected)


def versions_of(files: Iterable[StoredFile], expected: Sequence[str]) -> list[Version]:
    """Label the files that can be one side of a text, and join the parts of each film."""
    grouped: defaultdict[Hashable, list[Version]] = defaultdict(list)
    for file in files:
        if kind := kind_of(file.path, expected):
            whole = _PART.sub("", file.path.name).casefold()
            is_part = kind == "timed" and _PART.search(file.path.name)
            grouped[(file.path.parent, whole) if is_part else file.name].append(
                _labelled(file, kind, expected)
            )
    return [replace(parts[0], files=tuple(part.files[0] for part in parts)) for parts in grouped.values()]


def _stem(path: PurePath, kind: Kind) -> str:
    return _PART.sub("", path.stem) if kind == "timed" else path.stem


def _labelled(file: StoredFile, kind: Kind, expected: Sequence[str]) -> Version:
    stem = _stem(file.path, kind)
    named, words = (
        (_corpus_language(file.path, expected), words_of(stem))
        if kind == "lines"
        else label_of(stem, expected)
    )
    housed, folder = folder_label(file.path.parent.parts, expected)
    if named and not (housed and housed.code == named.code):
        return Version((file,), kind, named, file.path.parent.parts, words)
    return Version((file,), kind, named if named and named.variety else housed, folder, words)


def _release(version: Version) -> tuple[str, tuple[int, ...]]:
    """The title in a release's name, and its season and episode, or its year."""
    name = "" if _TRACK.fullmatch(version.path.stem) else " ".join(version.words)
    if episode := _EPISODE.search(name):
        numbers = tuple(int(number) for number in episode.groups() if number)
        return _YEAR.sub("", name[: episode.start()]).strip(), numbers
    name = _QUALITY.split(name)[0]
    if years := [year for year in _YEAR.finditer(name) if year.start()]:
        return name[: years[-1].start()].strip(), (int(years[-1][0]),)
    return name, ()


Key = Callable[[Version], Hashable | None]

# From sure to loose. Any number of translations may share an original by these keys.
_SURE_KEYS: list[Key] = [
    lambda v: (v.folder, v.words, v.kind == "lines"),
    lambda v: (v.folder, _release(v)) if v.kind == "timed" else None,
]
# These take only an original that is still free, and only when there is no choice.
_LOOSE_KEYS: list[Key] = [
    lambda v: (v.words, v.kind),
    lambda v: _release(v) if v.kind == "timed" and all(_release(v)) else None,
    lambda v: (v.folder, _release(v)[1]) if v.kind == "timed" and _release(v)[1] else None,
    lambda v: (
        (v.folder, _release(v)[0]) if v.kind == "timed" and not _EPISODE.search(" ".join(v.words)) else None
    ),
]


def _by_folder(version: Version, languages: LanguagePair) -> Version:
    """In `Português/Johnny English.srt` the last word is part of the title."""
    language, folder = folder_label(version.path.parent.parts, languages)
    return replace(
        version, language=language, folder=folder, words=words_of(_stem(version.path, version.kind))
    )


def _as(code: str, version: Version) -> Version:
    """In `x.srt` beside `x.pt.srt`, the plain name is the other language."""
    words = words_of(_stem(version.path, version.kind))
    return replace(version, language=Language(code), folder=version.path.parent.parts, words=words)


def _likeness(source: Version, target: Version) -> tuple[bool, int, bool, int]:
    theirs, ours = set(words_of(source.path.stem)), set(words_of(target.path.stem))
    same_extent = ("forced" in theirs) == ("forced" in ours)
    return same_extent, len(theirs & ours), source.path.suffix == target.path.suffix, -len(theirs)


class _Matcher:
    def __init__(self, languages: LanguagePair) -> None:
        self.languages = languages
        self.matches: list[Match] = []
        self._taken: set[str] = set()

    def is_free(self, version: Version) -> bool:
        return version.files[0].name not in self._taken

    def match(self, versions: Sequence[Version], key: Key, *, sure: bool) -> None:
        sources = defaultdict(list)
        for version in versions:
            if version.code == self.languages.source and (sure or self.is_free(version)):
                sources[key(version)].append(version)
        sources.pop(None, None)
        for target in versions:
            if target.code == self.languages.target and self.is_free(target):
                rivals = [
                    s for s in sources.get(key(target), [])[: _MAX_RIVALS + 1] if s.files != target.files
                ]
                if 1 <= len(rivals) <= (_MAX_RIVALS if sure else 1):
                    source = max(rivals, key=lambda rival: _likeness(rival, target))
                    self.matches.append(Match(source, target))
                    self._taken.update([source.files[0].name, target.files[0].name])


def match_versions(versions: Sequence[Version], languages: LanguagePair) -> tuple[list[Match], list[Version]]:
    """The pairs, and the versions left without a partner."""
    matcher = _Matcher(languages)

    def free() -> list[Version]:
        return list(filter(matcher.is_free, versions))

    for key in _SURE_KEYS:
        matcher.match(versions, key, sure=True)
    matcher.match([_by_folder(version, languages) for version in free()], _SURE_KEYS[0], sure=True)
    for named, plain in (languages, languages[::-1]):
        beside = [
            replace(v, folder=v.path.parent.parts) if v.code == named else _as(plain, v) for v in free()
        ]
        matcher.match([v for v in beside if v.kind != "lines"], _SURE_KEYS[0], sure=True)
    for key in _LOOSE_KEYS:
        matcher.match(versions, key, sure=False)
    for named, plain in (languages, languages[::-1]):
        beside = [v if v.language else _as(plain, v) for v in free() if v.code == named or not v.language]
        matcher.match(beside, _SURE_KEYS[1], sure=False)
    return matcher.matches, free()


def match_two(first: StoredFile, second: StoredFile, languages: LanguagePair) -> Match | None:
    """Two files given together are a pair whatever their names, unless the names contradict it."""
    kinds = {kind_of(file.path, languages) for file in (first, second)}
    if None in kinds or ("lines" in kinds and "timed" in kinds):
        return None
    one, other = (versions_of([file], languages)[0] for file in (first, second))
    if one.code == languages.target or other.code == languages.source:
        one, other = other, one
    if one.code not in (languages.source, None) or other.code not in (languages.target, None):
        return None
    return Match(one, other)
