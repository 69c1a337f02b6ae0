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
    lists = [column.tolist() if isinstance(column, np.ndarray) else column for column in columns]
    values, row = list(chain.from_iterable(zip(*lists, strict=True))), f"({','.join('?' * len(columns))})"
    step = _ROWS_PER_STATEMENT * len(columns)
    whole = len(values) - len(values) % step
    if whole:
        connection.executemany(
            sql.format(rows="VALUES " + ",".join([row] * _ROWS_PER_STATEMENT)),
            (values[start : start + step] for start in range(0, whole, step)),
        )
    connection.executemany(
        sql.format(rows="VALUES " + row),
        (values[start : start + len(columns)] for start in range(whole, len(values), len(columns))),
    )


def integer_columns(rows: list[tuple[int, ...]], width: int) -> Records:
    return np.fromiter(chain.from_iterable(rows), np.int64, len(rows) * width).reshape(-1, width).T.copy()


def to_blobs(records: Records) -> list[bytes]:
    """Each row's bytes, less trailing zeros."""
    size = records.itemsize * int(np.prod(records.shape[1:]))
    return np.ascontiguousarray(records).view(f"S{size}").ravel().tolist() if len(records) else []


def from_blobs(blobs: Sequence[bytes], layout: np.dtype[Any]) -> Records:
    return np.array(blobs, f"S{layout.itemsize}").view(layout)
