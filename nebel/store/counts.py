"""The sums of all documents' evidence, and the candidates that contend to be entries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nebel.evidence import DESCRIPTION, RECORD, Records, find, values_at
from nebel.store.bulk import for_ids, from_blobs, integer_columns, listed, write_rows
from nebel.store.database import Database
from nebel.store.sql import AMONG


class Contenders(NamedTuple):
    id: Records
    description: Records  # DESCRIPTION
    source: list[str]
    target: list[str]


def _strongest(column: str, columns: str, condition: str = "1") -> str:
    """SQL for the heaviest contenders with each given value of `column`. The limit bounds a term's cost."""
    return (
        f"SELECT {columns} FROM json_each(?) AS wanted CROSS JOIN contenders AS c ON c.id IN (SELECT id"
        f" FROM contenders WHERE {column} = wanted.value AND {condition}"
        " ORDER BY weight DESC, id DESC LIMIT ?)"
    )


class Counts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _integers(self, sql: str, width: int, *parameters: object) -> Records:
        return integer_columns(self._database.rows(sql, parameters), width)

    def occurrences(self, terms: Records) -> Records:
        """The number of sentence pairs that hold each term."""
        sql = "SELECT t.id, sentence_pairs FROM json_each(?) CROSS JOIN terms AS t ON t.id = value"
        ids, counts = self._integers(sql, 2, listed(np.unique(terms)))
        return values_at(counts, find(ids, terms))

    def records(self, ids: Records) -> Records:
        """A RECORD for each id, all zeros for one that is not stored."""
        wanted, place = np.unique(ids, return_inverse=True)
        if not self._database.fact("candidates"):
            return np.zeros(len(ids), RECORD)
        sql = "SELECT coalesce(record, x'') FROM json_each(?) LEFT JOIN candidates AS c ON c.id = value"
        return from_blobs([row[0] for row in self._database.rows(sql, [listed(wanted)])], RECORD)[place]

    def word_links(self, sources: Records, limit: int) -> Records:
        """Source id, target id and weight of each word's heaviest translations."""
        sql = _strongest("source_id", "source_id, target_id, weight", "shape = 0")
        return self._integers(sql, 3, listed(np.sort(sources)), limit)

    def of_sources(self, sources: Records, limit: int) -> Contenders:
        columns = "c.id, source_id, target_id, shape, source_tag, target_tag, first_part, second_part"
        rows = self._database.rows(
            _strongest("source_id", columns + ", source, target"), [listed(sources), limit]
        )
        numbers = integer_columns([row[:8] for row in rows], 8)
        description = np.zeros(len(rows), DESCRIPTION)
        description["source_id"], description["target_id"], description["shape"] = numbers[1:4]
        description["tags"], description["parts"] = numbers[4:6].T, numbers[6:].T
        return Contenders(numbers[0], description, [row[8] for row in rows], [row[9] for row in rows])

    def heaviest_of_targets(self, targets: Records, limit: int) -> Records:
        """Target id, candidate id and weight."""
        return self._integers(_strongest("target_id", "target_id, c.id, weight"), 3, listed(targets), limit)

    def heaviest_wholes(self, parts: Records) -> Records:
        """A word candidate's id, then the weight, source id and target id of a phrase that holds it."""
        return np.hstack(
            [
                self._integers(
                    _strongest(part, f"{part}, weight, source_id, target_id", f"{part} != 0"),
                    4,
                    listed(parts),
                    1,
                )
                for part in ("first_part", "second_part")
            ]
        )

    def weights(self, ids: Records) -> Records:
        """Id, weight, source id and target id of those among the candidates that contend, sorted by id."""
        sql = f"SELECT id, weight, source_id, target_id FROM contenders WHERE id {AMONG} ORDER BY id"
        return self._integers(sql, 4, listed(np.unique(ids)))

    def add_terms(self, changes: Records) -> None:
        ids, amounts = changes["id"], changes["counts"][:, 0]
        with self._database.transaction() as connection:
            write_rows(
                connection,
                "INSERT INTO terms {rows} ON CONFLICT DO UPDATE"
                " SET sentence_pairs = sentence_pairs + excluded.sentence_pairs",
                ids[amounts != 0],
                amounts[amounts != 0],
            )
            fallen, unseen = ids[amounts < 0], f"terms WHERE id {AMONG} AND sentence_pairs = 0"
            for_ids(connection, f"DELETE FROM forms WHERE term_id IN (SELECT id FROM {unseen})", fallen)
            for_ids(connection, f"DELETE FROM {unseen}", fallen)

    def add_forms(self, forms: Sequence[tuple[str, int, str, str, int]]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("INSERT OR IGNORE INTO forms VALUES (?, ?, ?, ?, ?)", forms)

    def put_records(self, ids: Records, records: Records, added: int = 0) -> None:
        with self._database.transaction() as connection:
            write_rows(connection, "INSERT OR REPLACE INTO candidates {rows}", ids, records)
            self._database.add_to_fact("candidates", added)

    def remove_records(self, ids: Records) -> None:
        with self._database.transaction() as connection:
            removed = for_ids(connection, f"DELETE FROM candidates WHERE id {AMONG}", ids)
            self._database.add_to_fact("candidates", -removed)

    def add_contenders(self, contenders: Contenders, weights: Records) -> None:
        about = contenders.description
        with self._database.transaction() as connection:
            write_rows(
                connection, "INSERT INTO contenders {rows}", contenders.id, about["source_id"],
                about["target_id"], weights, about["shape"], *about["tags"].T, *about["parts"].T,
                contenders.source, contenders.target,
            )  # fmt: skip
            write_rows(connection, "INSERT OR IGNORE INTO stale {rows}", np.unique(about["source_id"]))

    def reweigh_contenders(self, ids: Records, weights: Records, leaving: Records) -> None:
        with self._database.transaction() as connection:
            mark = f"INSERT OR IGNORE INTO stale SELECT source_id FROM contenders WHERE id {AMONG}"
            for_ids(connection, mark, np.concatenate([ids, leaving]))
            connection.executemany(
                "UPDATE contenders SET weight = ?2 WHERE id = ?1 AND weight != ?2",
                zip(ids.tolist(), weights.tolist(), strict=True),
            )
            for_ids(connection, f"DELETE FROM contenders WHERE id {AMONG}", leaving)
