"""The names under which a stored text has arrived again."""

from collections.abc import Iterable
from typing import NamedTuple

from nebel.store.bulk import listed
from nebel.store.database import Database
from nebel.store.sql import AMONG


class Copy(NamedTuple):
    name: str
    origin: str
    copyrighted: bool
    text_digest: int


class Copies:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _select(self, column: str, values: list[str] | list[int]) -> list[Copy]:
        sql = f"SELECT * FROM copies WHERE {column} {AMONG} ORDER BY name"
        return list(map(Copy._make, self._database.rows(sql, [listed(values)])))

    def named(self, names: list[str]) -> list[Copy]:
        return self._select("name", names)

    def of_texts(self, digests: list[int]) -> list[Copy]:
        return self._select("text_digest", digests)

    def record(self, copies: Iterable[Copy]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?)", copies)

    def drop(self, names: list[str]) -> None:
        with self._database.transaction() as connection:
            connection.execute(f"DELETE FROM copies WHERE name {AMONG}", [listed(names)])

    def drop_other_parts(self, file: str, parts: list[str]) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                f"DELETE FROM copies WHERE name BETWEEN ? || '#' AND ? || '$' AND NOT name {AMONG}",
                [file, file, listed(parts)],
            )

    def hand_over(self, copy: Copy) -> None:
        """From now on, the stored document goes by the copy's name."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE documents SET name = ?, origin = ?, copyrighted = ? WHERE text_digest = ?", copy
            )
