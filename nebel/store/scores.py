"""The promoter's side of the lexicon: what is due for scoring, and what scoring decided."""

import json
from typing import NamedTuple

import numpy as np

from nebel.evidence import Records
from nebel.store.bulk import for_ids, integer_columns, listed, write_rows
from nebel.store.database import Database
from nebel.store.sql import AMONG

_COMMONEST_BELIEFS = "FROM entries WHERE believed AND kind = 'word' ORDER BY sightings DESC LIMIT ?"


class Scored(NamedTuple):
    """Columns of `entries`, under the same names."""

    id: Records
    source_id: Records
    target_id: Records
    source: Records
    target: Records
    kind: Records
    source_tag: Records
    score: Records
    promoted: Records
    sightings: Records
    works: Records
    first_seen: Records
    varieties: Records


class Event(NamedTuple):
    entry: int
    event: str
    score: float
    reason: str


class Scores:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _ids(self, sql: str, *parameters: object) -> Records:
        return integer_columns(self._database.rows(sql, parameters), 1)[0]

    def stale_sources(self, limit: int) -> Records:
        return self._ids("SELECT source_id FROM stale LIMIT ?", limit)

    def sources_after(self, source: int, limit: int) -> Records:
        sql = "SELECT DISTINCT source_id FROM contenders WHERE source_id > ? ORDER BY source_id LIMIT ?"
        return self._ids(sql, source, limit)

    def promoted(self, sources: Records) -> Records:
        return np.sort(
            self._ids(f"SELECT id FROM entries WHERE source_id {AMONG} AND promoted", listed(sources))
        )

    def verdicts(self) -> Records:
        """A row each for source ids, target ids and acceptance."""
        sql = "SELECT source_id, target_id, verdict FROM entries WHERE verdict IS NOT NULL ORDER BY id"
        return integer_columns(self._database.rows(sql), 3)

    def judged_pairs(self) -> list[tuple[str, str, int]]:
        return self._database.rows(
            "SELECT source, target, verdict FROM entries WHERE verdict IS NOT NULL ORDER BY id"
        )

    def commonest_beliefs(self, limit: int) -> list[tuple[str, str]]:
        return self._database.rows(f"SELECT source, target {_COMMONEST_BELIEFS}", [limit])

    def inflected_beliefs(self, limit: int) -> list[tuple[str, str]]:
        """Beliefs with each form of one side that does not begin like its lemma, such as "went" or "fui"."""
        return self._database.rows(
            f"WITH common AS (SELECT * {_COMMONEST_BELIEFS})"
            " SELECT iif(side, source, form), iif(side, form, target) FROM common CROSS JOIN forms"
            " ON term_id IN (source_id, target_id) WHERE substr(form, 1, 5) != substr(lemma, 1, 5)",
            [limit],
        )

    def replace(
        self,
        sources: Records,
        scored: Scored,
        measures: list[str],
        explanations: Records,
        events: list[Event],
    ) -> None:
        """Make `scored` the entries of these source terms. Verdicts stay as they are."""
        columns = [*Scored._fields, "measure_list", "explanation"]
        updates = ", ".join(f"{column} = excluded.{column}" for column in columns[3:])
        with self._database.bulk_transaction() as connection:
            connection.execute(
                "INSERT OR IGNORE INTO measure_lists (names) VALUES (?)", [json.dumps(measures)]
            )
            names = self._database.value(
                "SELECT id FROM measure_lists WHERE names = ?", [json.dumps(measures)]
            )
            held = self._ids(f"SELECT id FROM entries WHERE source_id {AMONG}", listed(sources))
            gone = np.setdiff1d(held, scored.id)
            for_ids(connection, f"DELETE FROM entries WHERE id {AMONG} AND verdict IS NULL", gone)
            unscored = "score = 0, promoted = 0, sightings = 0, works = 0, explanation = NULL"
            for_ids(connection, f"UPDATE entries SET {unscored} WHERE id {AMONG}", gone)
            write_rows(
                connection,
                f"INSERT INTO entries ({', '.join(columns)}) {{rows}} ON CONFLICT DO UPDATE SET {updates}",
                *scored,
                [names] * len(scored.id),
                explanations,
            )
            connection.executemany("INSERT INTO history VALUES (NULL, ?, strftime('%s'), ?, ?, ?)", events)
            promoted = [event.entry for event in events if event.event == "promoted"]
            for_ids(connection, f"UPDATE entries SET promoted_at = strftime('%s') WHERE id {AMONG}", promoted)
            for_ids(connection, f"DELETE FROM stale WHERE source_id {AMONG}", sources)

    def vectors(self, model: str, terms: list[str]) -> dict[str, Records]:
        sql = "SELECT term, vector FROM json_each(?) CROSS JOIN term_vectors ON model = ? AND term = value"
        return {
            term: np.frombuffer(raw, "<f2") for term, raw in self._database.rows(sql, [listed(terms), model])
        }

    def add_vectors(self, model: str, vectors: dict[str, Records]) -> None:
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT OR IGNORE INTO term_vectors VALUES (?, ?, ?)",
                ((model, term, vector.tobytes()) for term, vector in vectors.items()),
            )
