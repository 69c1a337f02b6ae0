"""Bilingual tables as spreadsheets save them: finding the header and the columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count, dropwhile, islice
from pathlib import Path
from statistics import mode
from typing import IO, NamedTuple

from nebel.documents import LanguagePair
from nebel.errors import NebelError, UnusableDocumentError
from nebel.formats.archives import stored_file
from nebel.formats.bitext import Segment, other_languages
from nebel.formats.rows import Cells, read_rows
from nebel.formats.streams import text_lines
from nebel.text.languages import Language, label_of, language_name, pair_in, words_of

WORKBOOKS = frozenset({".xlsx", ".xls", ".ods"})
WORKBOOK_REMEDY = "workbooks are not read; save the sheet as CSV"

_HEADER_WITHIN = 20  # rows
# Exports put an apostrophe before whatever a spreadsheet would take for a formula.
_GUARDED = re.compile(r"""(^|[,;])'(['"]*[=+\-@])""")
_SIDES = ("source", "target")
_SYNONYMS = {
    **dict.fromkeys(["src", "original", "origem", "term", "termo", "word", "palavra"], "source"),
    **dict.fromkeys(["tgt", "trg", "translation", "traducao", "destino"], "target"),
    **dict.fromkeys(["frequency", "freq"], "count"),
    **dict.fromkeys(["veredito", "veredicto"], "verdict"),
}
_FILLERS = frozenset(
    {"text", "sentence", "segment", "term", "word", "phrase", "source", "target", "translation"}
)


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # every column asked for; "" where the row has none


class _Layout(NamedTuple):
    places: dict[str, int]
    width: int
    variety: str | None = None
    headings: frozenset[str] = frozenset()


def read_table(
    path: Path, columns: Sequence[str], optional: Sequence[str], languages: LanguagePair
) -> list[Row]:
    """Read the named columns, which include `source` and `target`. With no header they come in order.

    Rows with no word on either side, such as rules and sums, are left out.
    """
    if path.suffix.lower() in WORKBOOKS:
        raise NebelError(f"{path}: {WORKBOOK_REMEDY}")
    try:
        with stored_file(path).open() as stream:
            layout, rows = _open_table(stream, columns, optional, languages, path.stem)
            table = [_checked(row, layout, [*columns, *optional]) for row in rows]
    except UnusableDocumentError as error:
        raise NebelError(f"{path}: {error}") from error
    return [row for row in table if any(words_of(row.cells[side]) for side in _SIDES)]


def table_segments(stream: IO[bytes], languages: LanguagePair, name: str) -> Iterator[Segment]:
    """A row whose text holds an unquoted separator cannot be split safely, so it comes out empty."""
    layout, rows = _open_table(stream, _SIDES, (), languages, name)
    # Learnt as text, Nebel's own guesses would vouch for themselves.
    if layout.headings >= {"verdict", "correction"} or layout.headings == {*_SIDES, "verdict"}:
        raise UnusableDocumentError("it is a review sheet, and no evidence; give it to `nebel verdicts`")
    if layout.headings >= {"confidence", "sightings"} or name.lower().endswith(".deepl"):
        raise UnusableDocumentError(
            "it is an exported lexicon, and no evidence; to start from it, make it a `seed`"
        )
    for row in rows:
        source, target = (
            ("", "") if _overflows(row, layout) else (_cell(row, layout, side) for side in _SIDES)
        )
        yield Segment(source, target, layout.variety)


def unguarded(text: str) -> str:
    return _GUARDED.sub(r"\1\2", text)


def _cell(row: Cells, layout: _Layout, column: str) -> str:
    place = layout.places.get(column, len(row.values))
    return row.values[place] if place < len(row.values) else ""


def _overflows(row: Cells, layout: _Layout) -> bool:
    return any(row.values[layout.width :])


def _checked(row: Cells, layout: _Layout, columns: Sequence[str]) -> Row:
    if _overflows(row, layout):
        raise UnusableDocumentError(
            f"line {row.line} has {len(row.values)} cells where the table has {layout.width}; "
            "put quotation marks around text that holds the separator"
        )
    return Row(row.line, {column: unguarded(_cell(row, layout, column)) for column in columns})


def _open_table(
    stream: IO[bytes], columns: Sequence[str], optional: Sequence[str], languages: LanguagePair, name: str
) -> tuple[_Layout, Iterator[Cells]]:
    rows = read_rows(text_lines(stream, languages))
    top = list(islice(rows, _HEADER_WITHIN))
    for number, row in enumerate(top):
        if layout := _headed(row, [*columns, *optional], languages):
            if missing := [column for column in columns if column not in layout.places]:
                spoken = dict(zip(_SIDES, map(language_name, languages), strict=True))
                wanted = repr(missing[0]) + (f" or {spoken[missing[0]]!r}" if missing[0] in spoken else "")
                raise UnusableDocumentError(
                    f"the header on line {row.line} lacks the column {wanted}; add it"
                )
            return layout, (below for below in chain(top[number + 1 :], rows) if below.values != row.values)
    body = list(dropwhile(lambda row: sum(map(bool, row.values)) < 2, top))  # a title has one cell
    if top and not body:
        raise UnusableDocumentError(f"it has only one column; it needs {', '.join(columns)}")
    return _unheaded(body, columns, optional, languages, name), chain(body, rows)


def _heading_language(heading: str, languages: LanguagePair) -> Language | None:
    label = label_of(" ".join(word for word in words_of(heading) if word not in _FILLERS), languages)
    return None if label.words else label.language


def _headed(row: Cells, columns: Sequence[str], languages: LanguagePair) -> _Layout | None:
    """A heading that names a language outranks one that says `source` or `target`."""
    places: dict[str, int] = {}
    variety = None
    spoken = [_heading_language(heading, languages) for heading in row.values]
    for place, language in enumerate(spoken):
        if (
            language
            and language.code in languages
            and (side := _SIDES[languages.index(language.code)]) not in places
        ):
            places[side] = place
            variety = language.variety if side == "target" else variety
    names = [(words_of(heading) or ("",)) for heading in row.values]
    for meanings in ({}, _SYNONYMS):
        for place, (first, *rest) in enumerate(names):
            column = meanings.get(first, first)
            if column in columns and _FILLERS.issuperset(rest) and place not in places.values():
                places.setdefault(column, place)
    headings = frozenset(_SYNONYMS.get(first, first) for first, *_ in names)
    return _Layout(places, len(row.values), variety, headings) if len(places) > 1 else None


def _unheaded(
    body: list[Cells], columns: Sequence[str], optional: Sequence[str], languages: LanguagePair, name: str
) -> _Layout:
    if not body:
        return _Layout({}, 0)
    spoken = {language.code for cell in body[0].values if (language := _heading_language(cell, languages))}
    if len(spoken) > 1 and spoken.intersection(languages):
        raise other_languages(sorted(spoken), languages)
    width = mode(len(row.values) for row in body)
    # Row numbers, ids and empty margins are not text.
    textual = [
        place
        for place in range(width)
        if any(letter.isalpha() for row in body for letter in "".join(row.values[place : place + 1]))
    ]
    if len(textual) < 2 or width < len(columns):
        raise UnusableDocumentError(f"its columns are unclear; add a header row: {', '.join(columns)}")
    sides = textual[:2] if pair_in(name) != languages[::-1] else textual[1::-1]
    names = [*columns, *optional]
    places = dict(zip(names, chain(sides, count(textual[1] + 1)), strict=False))
    named = label_of(name).language
    variety = named.variety if named and named.code == languages.target else None
    return _Layout(places, max(width, max(places.values()) + 1), variety)
