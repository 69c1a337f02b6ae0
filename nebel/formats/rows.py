"""Rows of cells from CSV or TSV, whatever the separator."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from statistics import mode
from typing import NamedTuple

from nebel.errors import UnusableDocumentError
from nebel.formats.bitext import single_spaced

_SEPARATORS = "\t;,|"  # in order of preference, since text is full of commas
_SAMPLE_LINES = 200
_MAX_LINES_IN_A_CELL = 20
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[\t;, ]*\r?', re.IGNORECASE)
_QUOTED_CELL = re.compile(r'(?<![^\t;,|\n])"(?:[^"\t]|"")*+"')
_QUOTED = re.compile(r'"(?:[^"]|"")*+"\r?')


class Cells(NamedTuple):
    line: int
    values: list[str]


def read_rows(lines: Iterable[str]) -> Iterator[Cells]:
    """The rows that are not empty, with single spaces as white space."""
    lines = iter(lines)
    sample = list(islice(lines, _SAMPLE_LINES))
    separator, width = _layout(sample)
    if sample and (declared := _DECLARED_SEPARATOR.fullmatch(sample[0])):
        separator, sample[0] = declared[1], ""
    everything = chain(sample, lines)
    for line, values in _tabbed(everything, width) if separator == "\t" else _quoted(everything, separator):
        if any(values := [single_spaced(value) for value in values]):
            yield Cells(line, values)


def _layout(sample: list[str]) -> tuple[str, int]:
    """The separator, and the usual number of cells. A separator is in nearly every row below the title."""
    rows = [row for row in _QUOTED_CELL.sub("x", "\n".join(sample)).split("\n") if row.strip()]
    holding = {mark: [place for place, row in enumerate(rows) if mark in row] for mark in _SEPARATORS}
    commonest = max(_SEPARATORS, key=lambda mark: len(holding[mark]))
    if not holding[commonest]:
        return "\t", 1
    steady = (
        mark
        for mark, places in holding.items()
        if len(places) >= 0.6 * len(holding[commonest]) and len(places) >= 0.9 * (len(rows) - places[0])
    )
    separator = next(steady, commonest)
    return separator, mode(rows[place].count(separator) + 1 for place in holding[separator])


def _quoted(lines: Iterable[str], separator: str) -> Iterator[Cells]:
    ended = (line.replace("\r", " ").rstrip(" ") + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for values in reader:
            yield Cells(line, values)
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnusableDocumentError(
            f"line {line} is not valid CSV ({error}); check its quotation marks, or save the table as TSV"
        ) from error


def _tabbed(lines: Iterator[str], width: int) -> Iterator[Cells]:
    """Spreadsheets quote cells, while corpora have stray quotation marks: only whole cells are unquoted."""
    ahead = deque(islice(lines, _MAX_LINES_IN_A_CELL))
    line = 1
    while ahead:
        values, span = ahead[0].split("\t"), 1
        if _is_open(values[-1]):
            values, span = _across_lines(ahead, width) or (values, span)
        yield Cells(line, [_unquoted(value) for value in values])
        line += span
        for _ in range(span):
            ahead.popleft()
        ahead.extend(islice(lines, span))


def _is_open(value: str) -> bool:
    return value.startswith('"') and value.count('"') % 2 == 1


def _across_lines(ahead: deque[str], width: int) -> tuple[list[str], int] | None:
    for span in range(2, len(ahead) + 1):
        values = "\n".join(islice(ahead, span)).split("\t")
        if len(values) > width:
            break
        closed = all(_QUOTED.fullmatch(value) for value in values if "\n" in value or _is_open(value))
        if closed and len(values) == width:
            return values, span
    return None


def _unquoted(value: str) -> str:
    return value.rstrip("\r")[1:-1].replace('""', '"') if _QUOTED.fullmatch(value) else value
