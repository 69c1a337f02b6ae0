"""Arrays into and out of SQLite, with as little work per row in Python as possible."""

import json
import sqlite3
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from nebel.evidence import Records

_ROWS_PER_STATEMENT = 500


def listed(values: Records | Sequence[Any]) -> str:
    """The argument for `json_each(?)`."""
    return json.dumps(values.tolist() if isinstance(values, np.ndarray) else values)


def write_rows(connection: sqlite3.Connection, sql: str, *columns: Records | Sequence[Any]) -> None:
    """Run `sql`, whose `{rows}` stands for a VALUES list. Many rows to a statement halve the cost of each."""
    row = f"({','.join('?' * len(columns))})"
    for start in range(0, len(columns[0]), _ROWS_PER_STATEMENT):
        parts = (column[start : start + _ROWS_PER_STATEMENT] for column in columns)
        rows = list(zip(*map(_values, parts), strict=True))
        if len(rows) == _ROWS_PER_STATEMENT:
            connection.execute(
                sql.format(rows="VALUES " + ",".join([row] * len(rows))), [*chain.from_iterable(rows)]
            )
        else:  # one more length of statement would cost more to compile than it saves
            connection.executemany(sql.format(rows="VALUES " + row), rows)


def _values(column: Records | Sequence[Any]) -> Sequence[Any]:
    """An array's row that is more than one value becomes its bytes, less trailing zeros."""
    if not isinstance(column, np.ndarray):
        return column
    if column.dtype.names or column.ndim > 1:
        column = np.ascontiguousarray(column).view(f"S{column[0].nbytes}").ravel()
    return column.tolist()


def for_ids(connection: sqlite3.Connection, sql: str, ids: Records | Sequence[int]) -> int:
    """Run `sql`, whose one argument is a list of ids, a few at a time. Returns how many rows it changed."""
    starts = range(0, len(ids), _ROWS_PER_STATEMENT)
    portions = ([listed(ids[start : start + _ROWS_PER_STATEMENT])] for start in starts)
    return connection.executemany(sql, portions).rowcount


def integer_columns(rows: list[tuple[int, ...]], width: int) -> Records:
    return np.fromiter(chain.from_iterable(rows), np.int64, len(rows) * width).reshape(-1, width).T.copy()


def from_blobs(blobs: Sequence[bytes], layout: np.dtype[Any]) -> Records:
    return np.array(blobs, f"S{layout.itemsize}").view(layout)
