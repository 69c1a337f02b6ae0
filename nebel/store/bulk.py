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
        rows = list(
            zip(*(part.tolist() if isinstance(part, np.ndarray) else part for part in parts), strict=True)
        )
        if len(rows) == _ROWS_PER_STATEMENT:
            connection.execute(
                sql.format(rows="VALUES " + ",".join([row] * len(rows))), [*chain.from_iterable(rows)]
            )
        else:  # one more length of statement would cost more to compile than it saves
            connection.executemany(sql.format(rows="VALUES " + row), rows)


def integer_columns(rows: list[tuple[int, ...]], width: int) -> Records:
    return np.fromiter(chain.from_iterable(rows), np.int64, len(rows) * width).reshape(-1, width).T.copy()


def to_blobs(records: Records) -> list[bytes]:
    """Each row's bytes, less trailing zeros."""
    size = records.itemsize * int(np.prod(records.shape[1:]))
    return np.ascontiguousarray(records).view(f"S{size}").ravel().tolist() if len(records) else []


def from_blobs(blobs: Sequence[bytes], layout: np.dtype[Any]) -> Records:
    return np.array(blobs, f"S{layout.itemsize}").view(layout)
