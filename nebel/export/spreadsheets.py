"""TSV and CSV, in which text stays text when a spreadsheet opens them."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from nebel.export.contents import Contents

# A spreadsheet set to another separator starts a cell after any comma or semicolon.
_FORMULA = re.compile(r"""(^|[,;])(['"]*[=+\-@])""")
_SIGN = re.compile(r"[=+\-@]")

_COLUMNS = ("source", "target", "confidence", "kind", "status", "sightings", "works", "varieties")


def guarded(text: str) -> str:
    """With an apostrophe before whatever would start a formula."""
    return _FORMULA.sub(r"\1'\2", text) if _SIGN.search(text) else text


def decimal(number: str, separator: str) -> str:
    """Where semicolons part the cells, decimals have a comma."""
    return number.replace(".", ",") if separator == ";" else number


def write_table(
    file: TextIO, separator: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    is_csv = separator != "\t"
    if is_csv:
        file.write("\ufeff")  # without it, Excel reads the system's code page
    writer = csv.writer(file, delimiter=separator, lineterminator="\r\n" if is_csv else "\n")
    writer.writerow(header)
    writer.writerows(rows)


def write_entries(separator: str, contents: Contents, file: TextIO) -> None:
    rows = (
        (
            guarded(pair.source),
            guarded(pair.target),
            decimal(repr(pair.confidence), separator),
            pair.kind,
            pair.status,
            pair.sightings,
            pair.works,
            " ".join(contents.varieties(pair.varieties)),
        )
        for pair in contents.pairs()
    )
    write_table(file, separator, _COLUMNS, rows)
