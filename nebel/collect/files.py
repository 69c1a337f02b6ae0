"""Documents from a user's files and folders."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice
from pathlib import Path
from typing import IO

from nebel.collect.pairing import Match, Version, match_two, match_versions, versions_of
from nebel.collect.walking import Problem, absolute, list_files
from nebel.documents import Content, Document, Edition, FilePair, LanguagePair, TextFile, Unreadable
from nebel.errors import UnusableDocumentError
from nebel.formats.archives import StoredFile
from nebel.formats.bitext import Segment, looks_line_parallel, parallel_segments, portions
from nebel.formats.gettext import read_catalogue
from nebel.formats.sampling import column_languages, declared_languages, written_language
from nebel.formats.streams import MAX_TEXT_BYTES, read_whole
from nebel.formats.tables import WORKBOOK_REMEDY, WORKBOOKS, table_segments
from nebel.formats.tmx import read_tmx
from nebel.formats.xliff import read_xliff
from nebel.text.languages import folder_label, identify, language_name, language_of, pair_in

Reader = Callable[[IO[bytes], LanguagePair, StoredFile], Iterator[Segment]]
_Piece = tuple[str, Content, str | None]  # the end of a document's name, its content and its variety

_LIKELY_LANGUAGES = 5
_SAMPLED = 20  # documents
_NO_LANGUAGES = LanguagePair("qaa", "qab")  # codes that are reserved for private use
_CATALOGUES = (".po", ".mo")
_TABLES = (".tsv", ".csv", ".tab")
_READERS: dict[str, Reader] = {
    ".tmx": lambda stream, languages, file: read_tmx(stream, languages),
    **dict.fromkeys(
        [".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"],
        lambda stream, languages, file: read_xliff(stream, languages),
    ),
    **dict.fromkeys(
        _CATALOGUES, lambda stream, languages, file: read_catalogue(stream, languages, language_of(file.path))
    ),
    **dict.fromkeys(
        _TABLES, lambda stream, languages, file: table_segments(stream, languages, file.path.stem)
    ),
}
_REMEDIES = {
    **dict.fromkeys(WORKBOOKS, WORKBOOK_REMEDY),
    **dict.fromkeys(
        [".rar", ".7z", ".tar", ".tgz", ".bz2", ".xz"], "only zip and gzip are opened; unpack it first"
    ),
    ".zip": "archives are opened to a limit of one level; unpack the outer one first",
}
_UNKNOWN_KIND = (
    "its name shows no format that Nebel reads in {0}; "
    "give subtitles, text, x.{0.source} with x.{0.target}, TMX, XLIFF, PO, MO, TSV or CSV"
)


@dataclass(frozen=True)
class Finding:
    """A pair of files, or a bilingual file, that has been found and not yet read."""

    name: str
    paths: tuple[Path, ...]  # what it is read from
    size: int  # bytes on disk, for showing progress
    _read: Callable[[], Iterable[_Piece]]

    def documents(self, origin: str = "files", *, edition: bool = False) -> Iterator[Document]:
        """At least one. A fault comes out as an `Unreadable` document, never as an exception.

        With `edition`, a file that was read to its end closes with the list of its parts.
        """
        name = os.fsencode(self.name).decode(errors="backslashreplace")  # a name need not be valid UTF-8
        try:
            parts = []
            for part, content, variety in self._read():
                parts.append(name + part)
                yield Document(name + part, content, origin, variety)
            if edition:
                yield Document(name, Edition(parts), origin)
        except UnusableDocumentError as error:
            yield Document(name, Unreadable(str(error).encode(errors="replace").decode()), origin)


def find_documents(
    paths: Sequence[Path], languages: LanguagePair, origin: str = "files"
) -> Iterator[Document]:
    """Every document under `paths`, in order of name, each read only when it is asked for."""
    for finding in survey(paths, languages):
        yield from finding.documents(origin)


def survey(paths: Sequence[Path], languages: LanguagePair) -> list[Finding]:
    """Pair the files under `paths` by their names, without reading them."""
    files, problems = list_files(paths)
    given = {str(absolute(path)) for path in paths}
    if match := _given_together(files, paths, languages):
        return [_paired(match, languages)]
    versions = versions_of(files, languages)
    matches, unmatched = match_versions(versions, languages)
    findings = [_paired(match, languages) for match in matches]
    for file in files:
        suffix = file.path.suffix.lower()
        if suffix in _READERS and (file.name in given or not _is_foreign_catalogue(file, languages)):
            findings.append(_finding(file.name, [file], partial(_read_bilingual, file, languages)))
        elif suffix in _REMEDIES:
            problems.append(Problem(file.name, file.on_disk, _REMEDIES[suffix]))
    problems += _partnerless(unmatched, matches, languages, given)
    if not findings:
        explained = {problem.name for problem in problems}
        unexplained = [file for file in files if file.name in given - explained]
        problems += [
            Problem(file.name, file.on_disk, _UNKNOWN_KIND.format(languages)) for file in unexplained
        ]
    return sorted([*findings, *map(_refused, problems)], key=lambda finding: finding.name)


def guess_languages(paths: Sequence[Path]) -> LanguagePair | None:
    """The pair of languages that most files' names give, or else their text, with English first."""
    files, _ = list_files(paths)
    if len(files) == len(paths) == 2:
        first, second = (language_of(file.path) for file in files)
        if first and second and first.code != second.code:
            return LanguagePair(*sorted([first.code, second.code], key=lambda code: code != "en"))
    readings = (
        tag for f in files for tag in {language_of(f.path), folder_label(f.path.parent.parts).language}
    )
    named = Counter(tag.code for tag in readings if tag)
    likely = sorted(named, key=lambda code: (code != "pt", -named[code], code))[:_LIKELY_LANGUAGES]
    votes: Counter[LanguagePair] = Counter()
    for pair in map(LanguagePair._make, combinations(sorted({"en", *likely}, key=_source_first), 2)):
        votes[pair] = len(match_versions(versions_of(files, pair), pair)[0])
    for file in files:
        suffix, language = file.path.suffix.lower(), language_of(file.path)
        if suffix in _READERS and (stated := pair_in(file.path.stem)):
            votes[LanguagePair(*sorted(stated, key=_source_first))] += 1
        elif suffix in _CATALOGUES and language and language.code != "en":
            votes[LanguagePair("en", language.code)] += 1
    votes = +votes or Counter(
        filter(None, map(_pair_among, islice(_shown_languages(files, paths), _SAMPLED)))
    )
    return max(votes, key=lambda pair: (votes[pair], "en" in pair, "pt" in pair), default=None)


def _given_together(files: list[StoredFile], paths: Sequence[Path], languages: LanguagePair) -> Match | None:
    if len(files) == 2 and {str(absolute(path)) for path in paths} == {file.name for file in files}:
        return match_two(files[0], files[1], languages)
    return None


def _shown_languages(files: list[StoredFile], paths: Sequence[Path]) -> Iterator[list[str]]:
    """The languages within each document."""
    together = _given_together(files, paths, _NO_LANGUAGES)
    matches = [together] if together else match_versions(versions_of(files, _NO_LANGUAGES), _NO_LANGUAGES)[0]
    for match in matches:
        yield [code for version in match if (code := written_language(version.files[0]))]
    for file in files:
        if (suffix := file.path.suffix.lower()) in _TABLES:
            yield column_languages(file)
        elif suffix in _READERS:
            codes = declared_languages(file)
            yield ["en", *codes] if suffix in _CATALOGUES and len(codes) == 1 else codes


def _pair_among(codes: list[str]) -> LanguagePair | None:
    usual_first = sorted(dict.fromkeys(codes), key=lambda code: (code != "en", code != "pt"))
    return LanguagePair(*sorted(usual_first[:2], key=_source_first)) if usual_first[1:] else None


def _source_first(code: str) -> tuple[bool, str]:
    return code != "en", code


def _finding(name: str, files: Sequence[StoredFile], read: Callable[[], Iterable[_Piece]]) -> Finding:
    return Finding(name, tuple(dict.fromkeys(f.on_disk for f in files)), sum(f.size for f in files), read)


def _refused(problem: Problem) -> Finding:
    def refuse() -> Iterable[_Piece]:
        raise UnusableDocumentError(problem.reason)

    return Finding(problem.name, (problem.on_disk,), 0, refuse)


def _paired(match: Match, languages: LanguagePair) -> Finding:
    files = [*match.source.files, *match.target.files]
    return _finding(match.target.files[0].name, files, partial(_read_match, match, languages))


def _read_match(match: Match, languages: LanguagePair) -> Iterator[_Piece]:
    if _is_turned(match, languages):
        match = Match(match.target, match.source)
    source, target = match.source.files[0], match.target.files[0]
    variety = match.target.language.variety if match.target.language else None
    kinds = {match.source.kind, match.target.kind}
    if "lines" in kinds or (kinds == {"text"} and looks_line_parallel(source, target, languages)):
        yield from _in_portions(parallel_segments(source, target, languages, variety))
    else:
        yield "", FilePair(_contents(match.source), _contents(match.target)), variety


def _is_turned(match: Match, languages: LanguagePair) -> bool:
    """Whether files whose names give no language, such as `x.src` and `x.tgt`, are the other way round."""
    if any(language_of(version.path, languages) for version in match):
        return False
    return tuple(written_language(version.files[0]) for version in match) == languages[::-1]


def _contents(version: Version) -> list[TextFile]:
    contents = []
    for file in version.files:
        with file.open() as stream:
            name = file.path.name.encode(errors="replace").decode()
            contents.append(TextFile(name, read_whole(stream, MAX_TEXT_BYTES)))
    return contents


def _read_bilingual(file: StoredFile, languages: LanguagePair) -> Iterator[_Piece]:
    with file.open() as stream:
        yield from _in_portions(_READERS[file.path.suffix.lower()](stream, languages, file))


def _in_portions(segments: Iterable[Segment]) -> Iterator[_Piece]:
    portion = None
    for portion in portions(segments):
        yield f"#{portion.label}", portion.bitext, portion.variety
    if portion is None:
        raise UnusableDocumentError("it holds no finished translation")


def _is_foreign_catalogue(file: StoredFile, languages: LanguagePair) -> bool:
    """A program's `locale/` folder holds dozens of languages, which nobody wants listed as faults."""
    if file.path.suffix.lower() not in _CATALOGUES:
        return False
    installed = file.path.parent.name == "LC_MESSAGES"
    locale = file.path.parent.parent.name if installed else file.path.stem
    if language := identify(locale):
        is_locale = installed or not locale[:3].isalpha() or len(locale) == 2  # not `app.po`
        return is_locale and (language.code == "en" or language.code not in languages)
    return installed


def _partnerless(
    unmatched: Sequence[Version], matches: Sequence[Match], languages: LanguagePair, given: set[str]
) -> Iterator[Problem]:
    used = {(version.folder, version.words): version for match in matches for version in match[::-1]}
    for version in unmatched:
        file, twin = version.files[0], used.get((version.folder, version.words))
        if version.code is None:
            if version.kind == "text" and file.name not in given:
                continue  # a README or a release's notes
            example = f"{file.path.stem}.{languages.source}{file.path.suffix}"
            reason = f"its name gives no language; name it like {example}"
        elif version.code not in languages:
            if twin:
                continue  # one more translation of a text that is learnt
            reason = (
                f"its name says {language_name(version.code)}, but this workspace learns {languages}; "
                "rename it, or use another workspace, with --languages"
            )
        elif twin and twin.code == version.code:
            reason = f"{twin.path.name} was read in its place"
        else:
            lacking = languages[version.code == languages.source]
            example = (
                f"{file.path.stem}.{lacking}" if version.kind == "lines" else f"x.{lacking}{file.path.suffix}"
            )
            reason = f"it has no {language_name(lacking)} partner; put one beside it, named alike ({example})"
        yield Problem(file.name, file.on_disk, reason)
